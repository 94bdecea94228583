"""Compressed streams, read as their content."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from contextlib import suppress
from typing import IO, Any

from indexer.errors import Damaged
from indexer.readers import limits

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_ZSTANDARD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # the second is pzstd's first frame
_DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)
_LONG_WINDOW: dict[int, int] = {zstd.DecompressionParameter.window_log_max: 31}  # dumps use `--long=31`
_STEP = 1 << 16


def unpacked(stream: IO[bytes], allowance: limits.Allowance | None = None) -> IO[bytes]:
    """The content of a seekable stream, whether or not it is compressed. The caller closes the stream."""
    magic = stream.read(10)
    stream.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return checked(gzip.GzipFile(fileobj=stream, mode="rb"), allowance)
    if magic.startswith(b"\xfd7zXZ"):
        return checked(lzma.LZMAFile(stream), allowance)
    if re.match(rb"BZh\d1AY&SY", magic):
        return checked(bz2.BZ2File(stream), allowance)
    if _ZSTANDARD.match(magic):
        return checked(zstd.ZstdFile(stream, options=_LONG_WINDOW, zstd_dict=_dictionary(stream)), allowance)
    return stream


def _dictionary(stream: IO[bytes]) -> zstd.ZstdDict | None:
    """A `.warc.zst` may begin with the dictionary of its records, in a frame that decoders skip."""
    head = stream.read(8)
    size = int.from_bytes(head[4:], "little") if head.startswith(b"\x5d\x2a\x4d\x18") else 0
    content = stream.read(min(size, limits.TEXT_BYTES))
    stream.seek(0)
    if _ZSTANDARD.match(content):
        content = limits.read_whole(checked(zstd.ZstdFile(io.BytesIO(content))))
    with suppress(ValueError):  # any other frame
        return zstd.ZstdDict(content)
    return None


def checked(content: Any, allowance: limits.Allowance | None = None, step: int = _STEP) -> IO[bytes]:
    """A decompressor, read `step` bytes at a time, with one error for all kinds of damage."""
    return io.BufferedReader(_Checked(content, allowance, step), _STEP)


class _Checked(io.RawIOBase):
    def __init__(self, content: Any, allowance: limits.Allowance | None, step: int) -> None:
        self._content, self._allowance, self._step = content, allowance, step
        self._position = self._furthest = 0
        self._failed = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self._next(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        """Forwards it reads, so that what is passed over is checked and counted too."""
        if whence == os.SEEK_END:
            while self._next(_STEP):
                pass
        target = offset if whence == os.SEEK_SET else self._position + offset
        if target < self._position:
            self._content.seek(0)
            self._position, self._failed = 0, False
        while self._position < target and self._next(target - self._position):
            pass
        return self._position

    def _next(self, size: int) -> bytes:
        try:
            if self._failed:  # a decompressor that is asked again may report a clean end
                raise EOFError
            chunk: bytes = self._content.read1(min(size, self._step))
        except _DAMAGE:
            self._failed = True
            raise Damaged("the compressed data is corrupt or cut short; copy the file again") from None
        self._position += len(chunk)
        if self._allowance and self._position > self._furthest:
            fresh, self._furthest = self._position - self._furthest, self._position
            self._allowance.spend(fresh)
        return chunk
