"""Folders walked, and files opened and unpacked."""

import bz2
import gzip
import lzma
import os
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from indexer.document import Rejected
from indexer.readers import limits
from indexer.readers.failures import Unreadable

# Dot files, Office's lock files, and what Windows and macOS leave in folders.
_HIDDEN = re.compile(r"\..*|~\$.*|thumbs\.db|desktop\.ini|__macosx", re.IGNORECASE | re.DOTALL)


def name_of(path: str | os.PathLike[str]) -> str:
    """The normalised path, with any bytes that are not UTF-8 escaped."""
    return os.fsencode(Path(os.path.normpath(path)).as_posix()).decode("utf-8", "backslashreplace")


def files_in(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path | Rejected]:
    try:
        if (real := folder.resolve()) in above:  # a link that leads back up
            return
        paths = sorted(path for path in folder.iterdir() if not _HIDDEN.fullmatch(path.name))
        for path in paths:
            if path.is_dir():
                yield from files_in(path, above | {real})
            elif path.is_file():
                yield path
            else:
                yield Rejected(name_of(path), "a broken link, a pipe or a device, not a file; remove it")
    except OSError as error:
        yield Rejected(
            name_of(folder), f"the folder cannot be read ({error.strerror}); check its permissions"
        )


@contextmanager
def unpacked(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The content of a seekable stream, whether or not it is compressed."""
    magic = stream.read(10)
    stream.seek(0)
    content: object = stream
    if magic.startswith(b"\x1f\x8b"):
        content = gzip.GzipFile(fileobj=stream, mode="rb")
    elif magic.startswith(b"\xfd7zXZ"):
        content = lzma.LZMAFile(stream)  # noqa: SIM115 (the caller owns the file)
    elif re.match(rb"BZh\d1AY&SY", magic):
        content = bz2.BZ2File(stream)
    try:
        yield cast(IO[bytes], content)
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile):
        raise Unreadable("the compressed data is corrupt or cut short; copy the file again") from None


@contextmanager
def spooled(chunks: Iterable[bytes], limit: int) -> Iterator[IO[bytes]]:
    """A pipe's or a download's bytes as a seekable stream."""
    with tempfile.TemporaryFile() as copy:
        for chunk in chunks:
            copy.write(chunk)
            if copy.tell() > limit:
                raise limits.too_large("the input", limit)
        copy.seek(0)
        yield copy
