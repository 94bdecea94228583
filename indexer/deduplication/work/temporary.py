"""A temporary work folder, which the next run deletes if this one is killed outright."""

import hashlib
import os
import platform
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_PREFIX = "trunglap-"
_LOCK = "temporary.lock"


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """SQLite's lock is the same on every system, and ends with the process. It raises if another has it."""
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as lock:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def temporary_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name, ExitStack() as stack:
        folder = Path(name)
        _delete_abandoned(folder)
        # It is marked only once it is locked, so on a disk with no locks it is never taken for abandoned.
        with suppress(sqlite3.Error):
            stack.enter_context(locked(folder / _LOCK))
            (folder / _mark()).touch()
        yield folder


def _delete_abandoned(own: Path) -> None:
    """This user's marked folders beside it, whose lock is free."""
    for folder in own.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, sqlite3.Error):
            status = folder.lstat()
            if status.st_uid == own.stat().st_uid and not folder.is_symlink() and (folder / _mark()).exists():
                with locked(folder / _LOCK):
                    pass
                shutil.rmtree(folder)


def _mark() -> str:
    """It names the machine, as a lock may not show on another that shares the disk."""
    return f"temporary-on-{hashlib.sha256(os.fsencode(platform.node())).hexdigest()[:12]}"
