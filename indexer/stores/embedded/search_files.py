"""The files of a tantivy index: whether they have changed, whether they are whole, and who may use them."""

import json
import os
import shutil
import stat
import struct
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

_LISTING = "meta.json"
_FOOTER_END = struct.Struct("<II")  # the length of the footer's JSON, and a magic number
_CHECKED_ON_OPENING = 64 * 2**20
_BLOCK = 2**18


def is_tantivy_failure(error: BaseException) -> bool:
    """It raises ValueError, or a Rust panic, which is no Exception and cannot be imported."""
    return type(error) is ValueError or type(error).__name__ == "PanicException"


def stamp_of(folder: Path) -> tuple[int, ...] | None:
    """It changes with each commit and merge, as each puts a new listing in the place of the old."""
    try:
        listing = (folder / _LISTING).stat()
    except OSError:
        return None
    return listing.st_ino, listing.st_mtime_ns, listing.st_size


def are_whole(folder: Path, *, all_of_them: bool = False) -> bool:
    """Whether the files match their checksums, which tantivy writes and never reads.

    A large index would be slow to open, so unless `all_of_them` are asked for, the largest are passed over.
    The columns of row numbers never are: damage there would name the wrong documents.
    """
    try:
        segments = json.loads((folder / _LISTING).read_bytes())["segments"]
        live = {segment["segment_id"].replace("-", "") for segment in segments}
    except (OSError, ValueError, LookupError, TypeError):
        return False
    files = []
    for path in folder.iterdir():
        if path.stem in live:
            with suppress(FileNotFoundError):  # merged away meanwhile
                files.append((path.stat(), path))
    spent = 0
    for status, path in sorted(files, key=lambda file: file[0].st_size):
        spent += status.st_size
        if all_of_them or spent <= _CHECKED_ON_OPENING or path.suffix == ".fast":
            with suppress(FileNotFoundError):
                if not _matches_checksum(path, status.st_size, status.st_ctime_ns):
                    return False
    return True


@lru_cache(maxsize=4096)
def _matches_checksum(path: Path, size: int, changed: int) -> bool:
    """The time at which it was last `changed` lets a file be read only once."""
    with path.open("rb") as file:
        try:
            file.seek(max(size - _FOOTER_END.size, 0))
            length, _ = _FOOTER_END.unpack(file.read())
            file.seek(left := max(size - _FOOTER_END.size - length, 0))
            written = json.loads(file.read(length))["crc"]
        except (struct.error, ValueError, LookupError, TypeError):
            return False
        file.seek(checksum := 0)
        while block := file.read(min(left, _BLOCK)):
            checksum, left = zlib.crc32(block, checksum), left - len(block)
    return bool(checksum == written)


def is_withheld(folder: Path) -> bool:
    """Whether another user has kept its listing to themselves."""
    return stamp_of(folder) is not None and not os.access(folder / _LISTING, os.R_OK)


def share(folder: Path, like: Path) -> None:
    """Give the files the permissions of another. tantivy keeps its listings to their owner."""
    mode = stat.S_IMODE(like.stat().st_mode)
    for path in folder.iterdir():
        with suppress(OSError):  # another user's, or merged away
            if stat.S_IMODE(path.stat().st_mode) != mode:
                path.chmod(mode)


@contextmanager
def linked(folder: Path) -> Iterator[Path]:
    """A stand-in for a folder that may only be read, since tantivy makes a lock file even to read."""
    with tempfile.TemporaryDirectory(prefix="trunglap-", ignore_cleanup_errors=True) as scratch:
        shutil.copyfile(folder / _LISTING, Path(scratch, _LISTING))
        for path in folder.iterdir():
            if path.name != _LISTING and not path.name.startswith("."):
                Path(scratch, path.name).symlink_to(path)
        yield Path(scratch)
