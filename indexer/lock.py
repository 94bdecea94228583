"""A lock between processes."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_POLL_SECONDS = 0.01
_opening = threading.Lock()  # closing a file that was just made would drop another thread's lock on it


class Lock:
    """An open SQLite transaction: it works on every system, and ends with its process however that dies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None

    @property
    def held(self) -> bool:
        return self._connection is not None

    def acquire(self, seconds: float) -> bool:
        """Waits that long for another holder to let go. Unlike SQLite's own wait, Ctrl-C ends this one."""
        deadline = time.monotonic() + seconds
        while not self._try():
            if time.monotonic() >= deadline:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def release(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def trying(self, seconds: float = 0) -> Iterator[bool]:
        """Says whether the lock was acquired, and if so holds it until the block ends."""
        try:
            yield self.acquire(seconds)
        finally:
            self.release()

    def _try(self) -> bool:
        with _opening, suppress(FileExistsError):
            self._path.touch(exist_ok=False)  # as the umask allows; SQLite would never let the group write
        connection = sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            connection.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        self._connection = connection
        return True
