"""What an open file holds: documents, records or more files. Nothing here opens a path or a URL."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from indexer.errors import Unreadable
from indexer.readers import archives, limits
from indexer.readers.compression import unpacked
from indexer.readers.detection import Item, kind_of, reader_for
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source


class Input(NamedTuple):
    """A file, pipe or URL that is being read."""

    name: str
    items: Iterator["Item | Input"]
    """Lazy, and may raise `Unreadable`. An archive gives an Input for each of its files."""
    named: bool = True
    """False for a file that was only found in a folder or an archive."""
    live: bool = False
    """Whether someone may be waiting for an answer before they send the next record."""
    by_line: bool = False
    """Whether each record stands alone, so that no number of bad ones is wrong usage."""


class Enclosure(NamedTuple):
    """What a file came in: archives, an upload, or nothing."""

    allowance: limits.Allowance
    archives: int = 0


def contents_of(source: Source, kind: str, enclosure: Enclosure | None = None) -> Iterator[Item | Input]:
    enclosure = enclosure or Enclosure(limits.Allowance(limits.ARCHIVE_BYTES))
    match kind:
        case "feed":
            raise Unreadable("a feed is not followed from a folder, archive or upload; give it by itself")
        case "old_word" if enclosure.allowance.is_upload:  # LibreOffice might follow its links
            raise Unreadable("a .doc file is not read from an upload; save it as .docx")
        case "archive":
            return _files_in(source, enclosure._replace(archives=enclosure.archives + 1))
    return reader_for(kind)(source)


def contents_of_enclosed(
    name: str, opener: Callable[[], IO[bytes]], options: ReadOptions, enclosure: Enclosure
) -> Iterator[Item | Input]:
    """The contents of a file that came inside something else, and that may unpack only so far."""
    with opener() as stream:
        source = Source(name, unpacked(stream, enclosure.allowance), options, allowance=enclosure.allowance)
        yield from contents_of(source, kind_of(source), enclosure)


def _files_in(source: Source, enclosure: Enclosure) -> Iterator[Input]:
    if enclosure.archives > limits.ARCHIVE_NESTING:
        raise Unreadable(f"archives are nested over the limit of {limits.ARCHIVE_NESTING} levels; unpack it")
    for entry in archives.entries_of(source.stream, enclosure.allowance):
        name = f"{source.name}/{entry.path}"
        yield Input(name, contents_of_enclosed(name, entry.open, source.options, enclosure), named=False)
        enclosure.allowance.spend(0)  # once an entry has used it up, the rest is refused as one
