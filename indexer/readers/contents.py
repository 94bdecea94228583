"""What an open file holds: documents, records or more files. Nothing here opens a path or a URL."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from indexer.readers import archives, limits
from indexer.readers.compression import unpacked
from indexer.readers.detection import Item, kind_of, reader_for
from indexer.readers.failures import Unreadable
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


def contents_of(
    source: Source, kind: str, allowance: limits.Allowance | None = None, depth: int = 0
) -> Iterator[Item | Input]:
    """`depth` is the number of archives that the source lies in."""
    match kind:
        case "feed":
            raise Unreadable("a feed is not followed from a folder, archive or upload; give it by itself")
        case "archive":
            return _files_in(source, allowance or limits.Allowance(), depth + 1)
        case "warc":
            from indexer.readers.web.warc import read_warc

            return read_warc(source)
    return reader_for(kind)(source)


def contents_of_packed(
    name: str,
    opener: Callable[[], IO[bytes]],
    options: ReadOptions,
    allowance: limits.Allowance,
    depth: int = 0,
) -> Iterator[Item | Input]:
    """The contents of a file that came inside something else, and that may unpack only so far."""
    with opener() as stream:
        source = Source(name, unpacked(stream, allowance), options)
        yield from contents_of(source, kind_of(source), allowance, depth)


def _files_in(source: Source, allowance: limits.Allowance, depth: int) -> Iterator[Input]:
    if depth > limits.ARCHIVE_NESTING:
        raise Unreadable(f"archives are nested over the limit of {limits.ARCHIVE_NESTING} levels; unpack it")
    for entry in archives.entries_of(source.stream, allowance):
        name = f"{source.name}/{entry.path}"
        yield Input(name, contents_of_packed(name, entry.open, source.options, allowance, depth), named=False)
        allowance.spend(0)  # once a compressed entry has used it up, the rest is refused as one
