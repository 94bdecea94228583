"""Compression by an output's name. The same content always gives the same bytes."""

import bz2
import gzip
import lzma
from collections.abc import Callable
from functools import partial
from typing import IO, Any


def _zstandard(file: IO[bytes]) -> Any:
    import zstandard

    return zstandard.ZstdCompressor(write_checksum=True).stream_writer(file, closefd=False)


COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".zst": _zstandard,
    ".zstd": _zstandard,
}
