"""Paths, pipes and URLs to the documents, records and rejections that they hold."""

import logging
import os
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from indexer.document import Rejected
from indexer.errors import InputError, Unreadable
from indexer.fetching.addresses import is_url, shown
from indexer.readers import limits
from indexer.readers.compression import unpacked
from indexer.readers.contents import Input, contents_of
from indexer.readers.detection import LINES_TRIED, Item, begins_json_lines, is_record, kind_of, opens_json
from indexer.readers.encodings import decoding
from indexer.readers.files import files_in, name_of, spooled
from indexer.readers.options import ReadOptions
from indexer.readers.records.json_records import bounded_lines, decoded_records, utf8_records
from indexer.readers.source import Source

if TYPE_CHECKING:
    from indexer.readers.web.urls import Collector

log = logging.getLogger(__name__)

STDIN = "-"


class Shard(NamedTuple):
    """One file, pipe or URL, which can be read apart from the others, in any process."""

    name: str
    """The normalised path, or the URL without its password."""
    location: str
    named: bool = True
    """False for a file that was only found in a folder."""
    fault: str = ""
    """Why it cannot be read, where listing its folder showed that."""

    @property
    def path(self) -> Path | None:
        """The file, if it is one that can be read twice."""
        is_path = self.location != STDIN and not is_url(self.location)
        return path if is_path and (path := Path(self.location)).is_file() else None


def check_exists(name: str) -> None:
    if name == STDIN or is_url(name):
        return
    try:
        os.stat(name)  # noqa: PTH116 (Path takes an empty name for the current folder)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        if "://" in name:
            raise InputError(f"Cannot read '{shown(name)}'. Give a path, or an http or https URL.") from None
        raise InputError(f"There is no file or folder '{name and name_of(name)}'. Check the path.") from None
    except OSError as error:
        raise InputError(f"Cannot read '{name_of(name)}': {error.strerror}. Check the path.") from None


def shards_in(names: Iterable[str]) -> Iterator[Shard]:
    """A file read twice would be its own duplicate, and whoever deleted that would lose it."""
    listed: set[str] = set()
    for name in names:
        if name == STDIN or is_url(name):
            yield Shard(shown(name), name)
            continue
        found, is_folder = None, Path(name).is_dir()
        for found in files_in(Path(name)) if is_folder else [Path(name)]:
            if isinstance(found, Rejected):
                yield Shard(found.origin, found.origin, fault=found.cause)
            elif (real := os.path.realpath(found)) in listed:
                log.warning("%s was read already, and is skipped", name_of(found))
            else:
                listed.add(real)
                yield Shard(name_of(found), str(found.absolute()), named=not is_folder)
        if found is None:
            log.warning("%s holds no documents", name_of(name))


class Opener:
    """Opens the shards of one run. With `by_line`, a pipe is JSON Lines whatever it looks like."""

    def __init__(self, options: ReadOptions, by_line: bool = False) -> None:
        if options.encoding:
            decoding.named(options.encoding)
        self._options, self._by_line = options, by_line

    def open(self, shard: Shard) -> Input:
        items: Iterator[Item | Input]
        if shard.fault:
            return Input(shard.name, iter([Rejected(shard.name, shard.fault)]))
        if is_url(shard.location):
            return Input(shard.name, self._collector.read_url(shard.location))
        if shard.location == STDIN:
            live, items = True, self._read_pipe(sys.stdin.buffer, shard.name)
        else:
            live, items = shard.named and Path(shard.location).is_fifo(), self._read_file(shard)
        return Input(shard.name, items, shard.named, live, by_line=live and self._by_line)

    @cached_property
    def _collector(self) -> "Collector":
        from indexer.readers.web.urls import Collector

        return Collector(self._options)

    def _read_file(self, shard: Shard) -> Iterator[Item | Input]:
        try:
            with Path(shard.location).open("rb", buffering=1 << 18) as stream:
                if stream.seekable():
                    yield from self._read_stream(stream, shard.name, shard.named)
                else:
                    yield from self._read_pipe(stream, shard.name)
        except Unreadable:
            raise
        except OSError as error:
            raise Unreadable(f"cannot be read ({error.strerror or error}); check the file") from None

    def _read_stream(self, stream: IO[bytes], name: str, named: bool = True) -> Iterator[Item | Input]:
        source = Source(name, unpacked(stream), self._options)
        kind = kind_of(source)
        return self._collector.read_feed(source) if kind == "feed" and named else contents_of(source, kind)

    def _read_pipe(self, pipe: IO[bytes], name: str) -> Iterator[Item | Input]:
        """JSON Lines is passed on line by line. Anything else is read to its end first."""
        encoding = decoding.named(self._options.encoding or "utf-8")
        head, is_json_lines = ([], True) if self._by_line else _first_lines(pipe, self._options)
        if is_json_lines and encoding == decoding.UTF8:
            yield from utf8_records(chain(head, bounded_lines(pipe)), name)
        elif self._by_line:
            yield from decoded_records(pipe, name, encoding)
        elif head:
            with spooled(chain(head, iter(partial(pipe.read, limits.MB), b"")), limits.FILE_BYTES) as copy:
                yield from self._read_stream(copy, name)


def _first_lines(pipe: IO[bytes], options: ReadOptions) -> tuple[list[bytes], bool]:
    """No more lines than it takes to tell whether they are JSON Lines, of which the first may be broken."""
    head: list[bytes] = []
    texts: list[str] = []
    while len(texts) < LINES_TRIED and len(head) < 1000 and (line := pipe.readline(limits.TEXT_BYTES)):
        head.append(line)
        if len(line) == limits.TEXT_BYTES:
            break
        if text := decoding.UTF8.decode(line).strip():
            texts.append(text)
            if opens_json(texts[0]):
                break
            if begins_json_lines(texts[0]) or is_record(text, options):
                return head, True
    return head, False
