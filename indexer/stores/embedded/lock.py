"""A lock between processes."""

import sqlite3
from pathlib import Path


class Lock:
    """An open SQLite transaction: it works on every system, and ends with its process however that dies."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None

    @property
    def held(self) -> bool:
        return self._connection is not None

    def acquire(self, seconds: float) -> bool:
        """Waits that long for another holder to let go."""
        connection = sqlite3.connect(self._path, seconds, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            connection.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        self._connection = connection
        return True

    def release(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
