"""Paths, pipes and URLs to the documents, records and rejections that they hold."""

import logging
import os
import sys
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from indexer.document import Rejected
from indexer.errors import InputError
from indexer.readers import limits
from indexer.readers.detection import (
    LINES_TRIED,
    Item,
    begins_json_lines,
    is_record,
    kind_of,
    opens_json,
    reader_for,
)
from indexer.readers.encodings import decoding
from indexer.readers.failures import Unreadable
from indexer.readers.files import files_in, name_of, spooled, unpacked
from indexer.readers.options import ReadOptions
from indexer.readers.records.json_records import bounded_lines, utf8_records
from indexer.readers.source import Source
from indexer.readers.web.addresses import is_url, shown

if TYPE_CHECKING:
    from indexer.readers.web.urls import Collector

STDIN = "-"


class Input(NamedTuple):
    name: str
    items: Iterator[Item]
    """Lazy, and may raise `Unreadable`."""
    named: bool = True
    """False for a file that was only found in a folder."""
    live: bool = False
    """Whether someone may be waiting for an answer before they send the next record."""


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


class Opener:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._files_read: set[str] = set()

    def inputs_in(self, name: str) -> Iterator[Input]:
        if name == STDIN:
            yield Input(name, self._read_pipe(sys.stdin.buffer, name), live=True)
        elif is_url(name):
            yield Input(shown(name), self._collector.read_url(name))
        elif (path := Path(name)).is_dir():
            found = None
            for found in files_in(path):
                if isinstance(found, Rejected):
                    yield Input(found.origin, iter([found]))
                elif self._is_new(found):
                    yield Input(name_of(found), self._read_file(found, named=False), named=False)
            if found is None:
                yield Input(name_of(path), iter(()))
        elif self._is_new(path):
            yield Input(name_of(path), self._read_file(path), live=path.is_fifo())

    def _is_new(self, path: Path) -> bool:
        """A file read twice would be its own duplicate, and whoever deleted that would lose it."""
        if (real := os.path.realpath(path)) in self._files_read:
            logging.getLogger(__name__).warning("%s was read already, and is skipped", name_of(path))
            return False
        self._files_read.add(real)
        return True

    @cached_property
    def _collector(self) -> "Collector":
        from indexer.readers.web.urls import Collector

        return Collector(self._options)

    def _read_file(self, path: Path, named: bool = True) -> Iterator[Item]:
        try:
            with path.open("rb", buffering=1 << 18) as stream:
                if stream.seekable():
                    yield from self._read_stream(stream, name_of(path), named)
                else:
                    yield from self._read_pipe(stream, name_of(path))
        except OSError as error:
            raise Unreadable(f"cannot be read ({error.strerror or error}); check the file") from None

    def _read_stream(self, stream: IO[bytes], name: str, named: bool = True) -> Iterator[Item]:
        with unpacked(stream) as content:
            source = Source(name, content, self._options)
            if (kind := kind_of(source)) != "feed":
                yield from reader_for(kind)(source)
            elif named:
                yield from self._collector.read_feed(source)
            else:
                raise Unreadable("a feed in a folder is not followed; give it as an input itself")

    def _read_pipe(self, pipe: IO[bytes], name: str) -> Iterator[Item]:
        """UTF-8 JSON Lines is passed on line by line. Anything else is read to its end first."""
        encoding = self._options.encoding
        head, is_json_lines = _first_lines(pipe, self._options)
        if is_json_lines and (not encoding or decoding.named(encoding) == decoding.UTF8):
            yield from utf8_records(chain(head, bounded_lines(pipe)), name)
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
