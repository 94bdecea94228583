"""Files that appear only when they are complete."""

import bz2
import gzip
import lzma
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from indexer.drafts import Draft, remove_drafts
from indexer.errors import InputError

STDOUT = Path("-")


def _zstandard(file: IO[bytes]) -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    return zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1})


COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),
    ".xz": partial(lzma.LZMAFile, mode="wb", preset=1),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".zst": _zstandard,
    ".zstd": _zstandard,
}
"""By an output's name. The same content always gives the same bytes."""


@dataclass(frozen=True)
class Packed:
    """Chunks that are compressed already, if their file's name says so."""

    chunks: Iterable[bytes]

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.chunks)


def check_outputs(outputs: Sequence[Path], inputs: Sequence[str | os.PathLike[str]]) -> None:
    """Refuse before any work is done."""
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("Two outputs are the same file. Give each a name of its own.")
    for output in outputs:
        if output.is_dir():
            raise InputError(f"{output} is a folder. Give the name of a file to write.")
        if not output.parent.is_dir():
            raise InputError(f"Cannot write {output}: there is no folder {output.parent}. Make it first.")
        if output.is_file() and any(_is_read(output, os.fspath(name)) for name in inputs):
            raise InputError(
                f"{output} is also an input, and inputs are never overwritten. Give another name."
            )


def identity_of(path: Path) -> object:
    """Equal for all names of a file. Paths do not tell: a disk may ignore case, or be mounted twice."""
    with suppress(OSError):
        if (status := path.stat()).st_ino:
            return status.st_dev, status.st_ino
    return os.path.realpath(path)


def identity_of_stdin() -> object:
    with suppress(OSError, ValueError):
        status = os.fstat(sys.stdin.fileno())
        return status.st_dev, status.st_ino
    return None


def _is_read(output: Path, input: str) -> bool:
    with suppress(OSError, ValueError):
        if input == "-":
            return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
        return any(path.samefile(input) for path in (output, *output.resolve().parents))
    return False


def write_whole(files: Iterable[tuple[Path, Iterable[bytes]]], *, tidy: bool = True) -> None:
    """No file takes its name until all are written. A name that ends in .gz, .zst or the like is compressed.

    With `tidy`, the drafts that a killed run left of these files are deleted.
    """
    with ExitStack() as cleanup:
        drafts = []
        for path, chunks in files:
            if path == STDOUT:
                sys.stdout.buffer.writelines(chunks)
                sys.stdout.buffer.flush()
                continue
            with _failures(path):
                if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced by renaming
                    _write(path, path.suffix.lower(), chunks)
                    continue
                draft = cleanup.enter_context(Draft(path.resolve()))
                _write(draft.path, path.suffix.lower(), chunks)
                draft.make_durable()
            drafts.append((draft, path))
        for draft, path in drafts:
            with _failures(path):
                draft.publish()
    if tidy:
        remove_drafts(path.resolve() for _, path in drafts)


def _write(path: Path, suffix: str, chunks: Iterable[bytes]) -> None:
    with path.open("wb", buffering=1 << 18) as file:
        if suffix in COMPRESSORS and not isinstance(chunks, Packed):
            with COMPRESSORS[suffix](file) as packed:
                for chunk in chunks:
                    packed.write(chunk)
        else:
            file.writelines(chunks)


@contextmanager
def _failures(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot write {path}: {cause}. Check the disk's free space and permissions."
        ) from None
