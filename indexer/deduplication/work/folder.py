"""The work folder. A file in it is finished or absent, under a name that says what it was made from."""

import hashlib
import mmap
import os
import pickle
import platform
import shutil
import sqlite3
import struct
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, Literal

from indexer.analysis.version import analyser_version
from indexer.drafts import drafted
from indexer.errors import InputError
from indexer.lock import Lock

_LAYOUT = 3
"""Raise it with any change to what a stage writes."""
_LOCK = "trunglap-work.lock"
_PAGES = 1 << 16  # bytes
_KEY_DIGITS = 24
_PREFIX = "trunglap-"
_TEMPORARY_LOCK = "temporary.lock"


@cache
def _release() -> str:
    return version("trunglap")


@dataclass(frozen=True)
class Place:
    """A name in the work folder, for a file or for more names."""

    path: Path
    durable: bool
    """Whether it outlives the run, and so must be on the disk before it takes its name."""

    def __truediv__(self, name: str | int) -> "Place":
        return replace(self, path=self.path / str(name))

    def beside(self, suffix: str) -> "Place":
        return replace(self, path=self.path.with_name(f"{self.path.name}.{suffix}"))

    def keyed(self, kind: str, *sources: object) -> "Place":
        """A name that changes with the `repr` of anything that its files are made from."""
        text = ascii((_LAYOUT, _release(), analyser_version(), sources))
        return self / f"{kind}-{hashlib.sha256(text.encode()).hexdigest()[:_KEY_DIGITS]}"

    def exists(self) -> bool:
        return self.path.exists()

    @contextmanager
    def drafted(self) -> Iterator[Path]:
        """A path to write, which takes this name at the end. Two workers may be writing the same file."""
        with _failures(self.path if self.durable else None):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with drafted(self.path, durable=self.durable) as draft:
                yield draft

    @contextmanager
    def column(self, size: int, format: Literal["B", "I"]) -> Iterator[memoryview]:
        """An array of zeros to fill, which lies in this file and not in the process's own memory.

        It is unmapped before it takes its name, as Windows renames no file that is open.
        """
        with self.drafted() as draft, draft.open("w+b") as file:
            # Written out, since a full disk would kill a process that wrote to a sparse file's map.
            for _ in range(size * struct.calcsize(format) // _PAGES + 1):
                file.write(bytes(_PAGES))
            file.flush()
            with mmap.mmap(file.fileno(), 0) as mapped, memoryview(mapped).cast(format) as column:
                yield column

    @contextmanager
    def writing(self) -> Iterator[IO[bytes]]:
        with self.drafted() as draft, draft.open("wb", buffering=1 << 20) as file:
            yield file

    def save(self, value: object) -> None:
        with self.writing() as file:
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)

    def load(self) -> Any:
        with self.path.open("rb") as file:
            return pickle.load(file)

    def keep_only(self, kind: str, wanted: Collection["Place"]) -> None:
        """Delete what was made of this kind from other inputs or options."""
        names = {place.path.name for place in wanted}
        for path in self.path.glob(f"{kind}-{'[0-9a-f]' * _KEY_DIGITS}"):
            if path.name not in names:
                (self / path.name).delete()

    def delete(self) -> None:
        """It first loses its name, so that a kill leaves no half of it to be taken for the whole."""
        with _failures(self.path):
            shutil.rmtree(trash := self.path.with_name("deleted"), ignore_errors=True)
            shutil.rmtree(self.path.rename(trash), ignore_errors=True)


@contextmanager
def work_folder(given: Path | None) -> Iterator[Place]:
    """The user's folder, held against other runs, or else a temporary one."""
    with ExitStack() as stack:
        with _failures(given):
            if given:
                stack.enter_context(_held(given))
            path = given or stack.enter_context(_temporary_folder())
        yield Place(path.resolve(), durable=bool(given))


@contextmanager
def _failures(path: Path | None) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, OSError) and (isinstance(error, ConnectionError) or not error.errno):
            raise  # a closed pipe, or a scheduler that is gone
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"Cannot use {path or 'a temporary file'}: {cause}. "
            "Give --work-dir, or TMPDIR, a folder that can be written and has more room."
        ) from None


@contextmanager
def _held(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / _LOCK).exists() and any(path.name != "lost+found" for path in folder.iterdir()):
        raise InputError(f"{folder} holds other files. Give --work-dir a new or empty folder.")
    with Lock(folder / _LOCK).trying() as is_held:
        if not is_held:
            raise InputError(f"Another run is using {folder}. Wait for it, or give another --work-dir.")
        yield


@contextmanager
def _temporary_folder() -> Iterator[Path]:
    """A folder that the next run deletes, if this one is killed outright."""
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name, ExitStack() as stack:
        folder = Path(name)
        _delete_abandoned(folder)
        # It is marked only once it is locked, so on a disk with no locks it is never taken for abandoned.
        with suppress(sqlite3.Error):
            if stack.enter_context(Lock(folder / _TEMPORARY_LOCK).trying()):
                (folder / _mark()).touch()
        yield folder


def _delete_abandoned(own: Path) -> None:
    """This user's marked folders beside it, whose lock is free."""
    for folder in own.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, sqlite3.Error):
            status = folder.lstat()
            if status.st_uid == own.stat().st_uid and not folder.is_symlink() and (folder / _mark()).exists():
                with Lock(folder / _TEMPORARY_LOCK).trying() as is_free:
                    pass  # Windows deletes no file that is open
                if is_free:
                    shutil.rmtree(folder)


def _mark() -> str:
    """It names the machine, as a lock may not show on another that shares the disk."""
    return f"temporary-on-{hashlib.sha256(os.fsencode(platform.node())).hexdigest()[:12]}"
