"""The Store protocol in a folder."""

import shutil
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from indexer.document import Rejected
from indexer.errors import InputError, StoreError, UnknownIndexError
from indexer.stores.embedded.lock import Lock
from indexer.stores.embedded.records import (
    APPLICATION_ID,
    Change,
    Records,
    create_file,
    files_of,
    remove_files,
)
from indexer.stores.embedded.search_index import SearchIndex, is_tantivy_failure
from indexer.stores.protocol import FORMAT, Entry, Probe, Stored, StoreInfo

_RECORDS, _SEARCH, _WRITING, _CATCHING_UP = "records.sqlite", "search", "writing.lock", "catching-up.lock"
_COMMIT_SECONDS = 30  # how far readers may lag behind a long write
_CATCH_UP_SECONDS = 3600


class EmbeddedStore:
    """One writer at a time, from its first write until it closes, and any number of readers.

    Whoever finds the search index behind the records, with no writer at work, brings it up to date.
    """

    def __init__(self, root: Path, name: str) -> None:
        self._root, self._name, self._folder = root, name, root / name
        self._writing, self._catching_up = Lock(self._folder / _WRITING), Lock(self._folder / _CATCHING_UP)
        self._opened: Records | None = None
        self._search: SearchIndex | None = None
        self._committed_at = 0.0

    def create(self, analyser: str) -> None:
        with self._failures():
            if (self._folder / _RECORDS).exists():
                return
            if self._root.is_file():
                raise InputError(f"{self._root} is a file. Give --store a folder, or a cluster's URL.")
            self._folder.mkdir(parents=True, exist_ok=True)
            ours = {*files_of(self._folder / _RECORDS), self._folder / _WRITING, self._folder / _CATCHING_UP}
            # Another writer may have made the whole index meanwhile.
            if not (ours.issuperset(self._folder.iterdir()) or (self._folder / _RECORDS).exists()):
                raise self._not_ours()
            with self._alone():
                if not (self._folder / _RECORDS).exists():
                    create_file(self._folder / _RECORDS, analyser)

    def analyser(self) -> str:
        with self._reading() as records:
            return records.analyser()

    def info(self) -> StoreInfo:
        with self._reading() as records:
            return StoreInfo("embedded", records.count(), records.pragma("user_version"), records.analyser())

    def put(self, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        with self._writer() as records:
            with records.transaction():
                changes = records.put(entries)
            self._follow(records, changes)
        return []

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        with self._reading() as records:
            return records.get(ids)

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        with self._reading() as records:
            return records.content_hashes(ids)

    def delete(self, ids: Collection[str]) -> set[str]:
        with self._writer() as records:
            with records.transaction():
                rows = records.delete(ids)
            self._follow(records, [(row, None) for row in rows.values()])
        return set(rows)

    def scan(self, skip_clusters: Collection[str] = ()) -> Iterator[Stored]:
        with self._reading() as records:
            yield from records.scan(skip_clusters)

    def search(self, probes: Sequence[Probe]) -> list[list[str]]:
        with self._reading() as records:
            search = self._searchable(records)
            hits = [search.search(probe) for probe in probes]
            id_of = records.ids_of({row for rows in hits for row in rows})
        return [[id_of[row] for row in rows if row in id_of] for rows in hits]

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        with self._writer() as records, records.transaction():
            records.set_clusters(labels)

    def count_clusters(self) -> dict[str, int]:
        with self._reading() as records:
            return records.count_clusters()

    def read_state(self, key: str) -> Any:
        with self._reading() as records:
            return records.read_state(key)

    def write_state(self, key: str, value: Any) -> None:
        with self._writer() as records:
            records.write_state(key, value)

    def refresh(self) -> None:
        with self._reading() as records:
            if self._writing.held and self._search and self._search.mark != records.version():
                self._commit(records, self._search)

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        with self._writer() as records:
            with records.transaction():
                for entries in batches:
                    records.put(entries)
                records.set_analyser(analyser)
            with self._alone():
                self._catch_up(records)

    def drop(self) -> None:
        with self._reading(), self._alone():
            self._take_writing_lock()
            self._close_files()
            shutil.rmtree(self._folder / _SEARCH, ignore_errors=True)
            remove_files(self._folder / _RECORDS)
        self.close()
        with suppress(OSError):  # what others put in the folder stays
            for name in (_WRITING, _CATCHING_UP):
                (self._folder / name).unlink()
            self._folder.rmdir()

    def close(self) -> None:
        self._close_files()
        self._writing.release()

    def _close_files(self) -> None:
        search, records, self._search, self._opened = self._search, self._opened, None, None
        if search:
            with suppress(ValueError):  # a failed merge loses nothing
                search.stop_writing()
        if records:
            records.close()

    def _not_ours(self) -> InputError:
        return InputError(
            f"{self._folder} was not made by trunglap, so it is left alone. Use another --index."
        )

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            fix = "Check the disk's free space and the folder's permissions"
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in (
                sqlite3.SQLITE_CORRUPT,
                sqlite3.SQLITE_NOTADB,
            ):
                fix = f"Restore {_RECORDS} from a backup, or index the documents into another --store"
            raise self._failed(error, fix) from error
        except BaseException as error:
            if not is_tantivy_failure(error):
                raise
            fix = f"Check the disk's free space, or delete {self._folder / _SEARCH}, which is rebuilt"
            raise self._failed(error, fix) from error

    def _failed(self, error: BaseException, fix: str) -> StoreError:
        self.close()
        cause = " ".join(str(error).split()).rstrip(".")
        return StoreError(f"The store in {self._folder} failed: {cause}. {fix}; then run this again.")

    @contextmanager
    def _reading(self) -> Iterator[Records]:
        with self._failures():
            if self._opened and self._opened.is_gone():
                self.close()
            self._opened = self._opened or self._open()
            yield self._opened

    def _open(self) -> Records:
        if not (self._folder / _RECORDS).is_file():
            raise UnknownIndexError.at(str(self._root), self._name)
        records = self._opened = Records(self._folder / _RECORDS)
        ours, version = records.pragma("application_id") == APPLICATION_ID, records.pragma("user_version")
        if ours and version <= FORMAT:
            return records
        self.close()
        if not ours:
            raise self._not_ours()
        raise StoreError(f"{self._folder} is in format {version}, from a later trunglap. Upgrade to open it.")

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """While the search index is being mended, others wait rather than search half of it."""
        if not self._catching_up.acquire(_CATCH_UP_SECONDS):
            raise StoreError(
                f"Another process is still rebuilding {self._folder / _SEARCH}. Try again later."
            )
        try:
            yield
        finally:
            self._catching_up.release()

    def _take_writing_lock(self) -> None:
        if not (self._writing.held or self._writing.acquire(0)):
            raise StoreError(
                f"Another process is writing to {self._folder}, and the embedded store takes one writer at a "
                "time. Wait for it to end; queries work meanwhile."
            )

    @contextmanager
    def _writer(self) -> Iterator[Records]:
        with self._reading() as records:
            try:
                if not self._writing.held:
                    with self._alone():
                        self._take_writing_lock()
                        self._catch_up(records)
                yield records
            except BaseException:
                self.close()  # the search index may have missed a write: the next use catches it up
                raise

    def _searchable(self, records: Records) -> SearchIndex:
        if not self._writing.held and not (self._search and self._search.mark == records.version()):
            self._search = SearchIndex.existing(self._folder / _SEARCH)
            if not (self._search and self._search.mark == records.version()):
                self._mend(records)
        if self._search is None or self._search.mark is None:
            raise StoreError(
                f"{self._folder / _SEARCH} is damaged. Let the running writer end; then try again."
            )
        return self._search

    def _mend(self, records: Records) -> None:
        if records.read_only:
            self._search = SearchIndex(None)
            self._search.apply(records.changes_after(0))
            self._commit(records, self._search)
            return
        with self._alone():
            if not self._writing.acquire(0):
                self._search = SearchIndex.existing(self._folder / _SEARCH)
                return
            try:
                self._catch_up(records).stop_writing()
            except BaseException:
                self._close_files()
                raise
            finally:
                self._writing.release()

    def _catch_up(self, records: Records) -> SearchIndex:
        if self._search:
            self._search.stop_writing()
        identity, last_change = records.version()
        search = SearchIndex.existing(self._folder / _SEARCH)
        if not (search and search.mark and search.mark[0] == identity and search.mark[1] <= last_change):
            search = SearchIndex.empty(self._folder / _SEARCH)
        self._search, self._committed_at = search, time.monotonic()
        if search.mark != (identity, last_change):
            search.apply(records.changes_after(search.mark[1] if search.mark else 0))
            self._commit(records, search)
        return search

    def _follow(self, records: Records, changes: list[Change]) -> None:
        assert self._search
        self._search.apply(changes)
        if time.monotonic() > self._committed_at + _COMMIT_SECONDS:
            self._commit(records, self._search)

    def _commit(self, records: Records, search: SearchIndex) -> None:
        search.commit(records.version())
        self._committed_at = time.monotonic()
