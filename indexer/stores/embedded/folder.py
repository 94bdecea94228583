"""An index's folder: its files, and what to say when they fail."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.errors import InputError, StoreError, UnknownIndexError
from indexer.lock import Lock
from indexer.stores.embedded.records import (
    APPLICATION_ID,
    Records,
    ZstdError,
    create_file,
    files_of,
    remove_files,
)
from indexer.stores.embedded.search_files import is_tantivy_failure
from indexer.stores.protocol import FORMAT, lease_is_held

_MENDING_SECONDS = 3600


class Folder:
    def __init__(self, root: Path, name: str) -> None:
        self._root, self._name = root, name
        self._shown, self.path = root / name, (root / name).absolute()
        self.records, self.search = self.path / "records.sqlite", self.path / "search"
        self.writing_lock, self._mending_lock = self.path / "writing.lock", self.path / "catching-up.lock"

    def __str__(self) -> str:
        return str(self._shown)

    def create(self, analyser: str) -> None:
        if self.records.exists():
            return
        if self._root.is_file():
            raise InputError(f"{self._root} is a file. Give --store a folder, or a cluster's URL.")
        self.path.mkdir(parents=True, exist_ok=True)
        ours = {*files_of(self.records), self.writing_lock, self._mending_lock}
        # Another writer may have made the whole index meanwhile.
        if not (ours.issuperset(self.path.iterdir()) or self.records.exists()):
            raise self._not_ours()
        with self.mending():
            if not self.records.exists():
                create_file(self.records, analyser)

    def current(self, records: Records | None) -> Records:
        """The connection that was given if it still shows the truth, and else a new one."""
        if records and not records.is_stale():
            return records
        if records:
            records.close()
        if not self.records.is_file():
            raise UnknownIndexError.at(str(self._root), self._name)
        records = Records(self.records)
        try:
            if records.pragma("application_id") != APPLICATION_ID:
                raise self._not_ours()
            self.require_known(records.pragma("user_version"))
        except BaseException:
            records.close()
            raise
        return records

    def require_known(self, format: int) -> None:
        if format > FORMAT:
            raise StoreError(f"{self} is in format {format}, from a later trunglap. Upgrade to open it.")

    def remove_data(self) -> None:
        shutil.rmtree(self.search, ignore_errors=True)
        remove_files(self.records)

    def remove_rest(self) -> None:
        with suppress(OSError):  # what others put in the folder stays
            for lock in (self.writing_lock, self._mending_lock, *self.path.glob("lease-*.lock")):
                lock.unlink()
            self.path.rmdir()

    @contextmanager
    def mending(self) -> Iterator[None]:
        """While the search index is being made again, others wait rather than search half of it."""
        with Lock(self._mending_lock).trying(_MENDING_SECONDS) as is_held:
            if not is_held:
                raise StoreError(
                    f"Another process is still rebuilding {self._shown / 'search'}. Try again later."
                )
            yield

    @contextmanager
    def lease(self, name: str) -> Iterator[None]:
        lock = Lock(self.path / f"lease-{name}.lock")
        with self.failures():
            if not lock.acquire(0):
                raise lease_is_held(name)
        try:
            yield
        finally:
            lock.release()

    def wait_for_mending(self) -> None:
        with self.mending():
            pass

    @contextmanager
    def failures(self) -> Iterator[None]:
        """Turns the libraries' errors into one that names the fix."""
        try:
            yield
        except (sqlite3.Error, OSError, ZstdError) as error:
            fix = "Check the disk's free space and the folder's permissions"
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if isinstance(error, ZstdError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                fix = (
                    f"Restore {self.records.name} from a backup, or index the documents into another --store"
                )
            raise self._failed(error, fix) from error
        except BaseException as error:
            if not is_tantivy_failure(error):
                raise
            fix = f"Check the disk's free space, or delete {self._shown / 'search'}, which is rebuilt"
            raise self._failed(error, fix) from error

    def _failed(self, error: BaseException, fix: str) -> StoreError:
        cause = " ".join(str(error).split()).rstrip(".")
        return StoreError(f"The store in {self} failed: {cause}. {fix}; then run this again.")

    def _not_ours(self) -> InputError:
        return InputError(f"{self} was not made by trunglap, so it is left alone. Use another --index.")
