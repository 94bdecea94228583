"""The one writer of an index. All the threads of a process queue for it."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from indexer.errors import StoreError
from indexer.lock import Lock
from indexer.stores.embedded.folder import Folder
from indexer.stores.embedded.records import Change, Records
from indexer.stores.embedded.search_files import share
from indexer.stores.embedded.search_index import SearchIndex
from indexer.stores.protocol import Entry

WAIT_SECONDS = 3.0  # long enough for another process's single write
COMMIT_SECONDS = 30  # how far readers may lag behind a long run of large writes
_FEW = range(16, 256)  # rows that may wait for a commit: as many as it holds, within this range

_writers: WeakValueDictionary[Path, "Writer"] = WeakValueDictionary()
_choosing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_writers.clear)  # a child holds none of its parent's locks


def writer_of(folder: Folder) -> "Writer":
    with _choosing:
        return _writers.setdefault(folder.path.resolve(), Writer(folder))


class Writer:
    """Writes go to the records at once, and to the search index when enough of them have gathered."""

    def __init__(self, folder: Folder) -> None:
        self._folder, self._lock = folder, Lock(folder.writing_lock)
        self._queue = threading.RLock()
        self._runs = 0
        self._records: Records | None = None
        self._search: SearchIndex | None = None
        self._applied = 0  # the last change that an open tantivy writer was given
        self._committed_at = 0.0
        self._is_rebuilding = False

    @contextmanager
    def run(self) -> Iterator[None]:
        """The lock between processes is taken at the first write, and kept until the last run ends."""
        with self._queue:
            self._runs += 1
        try:
            yield
        finally:
            with self._queue:
                self._runs -= 1
                if not self._runs:
                    self._let_go()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """No other thread or process writes during the block."""
        with self._queue, self.run():
            if self._is_rebuilding:
                raise StoreError(f"{self._folder} is being reindexed. Write to it when that has ended.")
            with self._folder.failures():
                is_ours = self._take_lock(WAIT_SECONDS)
            if not is_ours:
                raise StoreError(
                    f"Another process is writing to {self._folder}, and the embedded store takes one writer "
                    "at a time. Wait for it to end; queries work meanwhile."
                )
            yield

    def put(self, entries: Sequence[Entry]) -> None:
        changes: list[Change] = []
        with self.transaction(changes) as records:
            changes += records.put(entries)

    @contextmanager
    def transaction(self, changes: Sequence[Change] = ()) -> Iterator[Records]:
        """`changes` may list all that the block wrote, once it ends. That spares reading it back."""
        with self.turn(), self._working() as records:
            # Made before the write, so that the first batch is no segment of its own for searches to visit.
            if not self._usable_search(records):
                with self._folder.mending():
                    self._make_search(records)
            with records.transaction():
                yield records
            if search := self._usable_search(records):
                self._follow(search, records, commit=False, last=changes)

    def commit(self) -> None:
        """Commit what a run of large writes has given to the search index."""
        with self._queue:
            if (search := self._search) and search.is_writing:
                with self._working() as records:
                    self._commit(search, records)

    def try_to_mend(self, *, anew: bool = False) -> bool:
        """Bring the search index up to date, or make it `anew`. False if another writer is at work."""
        if not self._queue.acquire(blocking=False):
            return False
        try:
            with self.run(), self._folder.failures():
                if self._is_rebuilding or not self._take_lock(0):
                    return False
                with self._working() as records, self._folder.mending():
                    self.commit()
                    self._close_search()  # what is open may be whole while its files are not
                    if not anew and (search := self._usable_search(records)):
                        self._follow(search, records, commit=True)
                    else:
                        self._make_search(records)
                return True
        finally:
            self._queue.release()

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        with self.turn(), self._working() as records, ExitStack() as mending:
            self.commit()
            self._is_rebuilding = True
            try:
                with records.transaction():
                    records.begin_anew(analyser)
                    for entries in batches:
                        records.put(entries)
                    mending.enter_context(self._folder.mending())
            finally:
                self._is_rebuilding = False
            self._make_search(records)

    def drop(self) -> None:
        with self.turn(), self._folder.failures():
            with self._folder.mending():
                self._close_files()
                self._folder.remove_data()
            self._lock.release()
            self._folder.remove_rest()

    def close(self) -> None:
        """Free the files, unless another thread is writing."""
        if self._queue.acquire(blocking=False):
            try:
                if not self._runs:
                    self._close_files()
            finally:
                self._queue.release()

    def _take_lock(self, seconds: float) -> bool:
        self._open()  # a missing index is named, and no lock file is made for it
        if self._lock.held or self._lock.acquire(seconds):
            return True
        if not seconds:
            return False
        self._folder.wait_for_mending()  # the holder may be only a reader who mends
        return self._lock.acquire(seconds / 10)

    def _open(self) -> Records:
        records, self._records = self._records, None
        self._records = self._folder.current(records)
        if self._records is not records:
            self._close_search()
            self._records.limit_log()
        self._folder.require_known(self._records.pragma("user_version"))
        return self._records

    @contextmanager
    def _working(self) -> Iterator[Records]:
        try:
            with self._folder.failures():
                yield self._open()
        except BaseException:
            self._close_files()  # the search index may have missed a write: the next use catches it up
            raise

    def _usable_search(self, records: Records) -> SearchIndex | None:
        about, search = records.about(), self._search
        if not search or (search.is_outdated() and not search.is_writing):
            search = self._search = SearchIndex.existing(self._folder.search, about.format)
        return search if search and search.can_follow(about) else None

    def _make_search(self, records: Records) -> None:
        self._close_search()
        self._search = SearchIndex.empty(self._folder.search, records.about().format)
        self._search.apply(records.changes_after(0))
        self._commit(self._search, records)

    def _follow(
        self, search: SearchIndex, records: Records, *, commit: bool, last: Sequence[Change] = ()
    ) -> None:
        """Give the search index what it lacks, unless that is so little that readers can make up for it."""
        if not search.is_writing:
            few = 1 if commit else min(max(search.documents, _FEW.start), _FEW.stop)
            if records.count_changes_after(search.last_change, few) < few:
                return
            self._applied, self._committed_at = search.last_change, time.monotonic()
        before, self._applied = self._applied, records.about().last_change
        # Readers that fall behind a long run see only its last commit, which must hold all earlier writes.
        had_waiting = self._applied > before + 1
        search.apply(last if last and not had_waiting else records.changes_after(before))
        is_large = records.count_changes_after(self._applied - 1, _FEW.start) == _FEW.start
        # A large write is likely to have more behind it, and few commits make few segments to search.
        if commit or had_waiting or not is_large or time.monotonic() > self._committed_at + COMMIT_SECONDS:
            self._commit(search, records, go_on=is_large and not commit)
        else:
            share(self._folder.search, like=self._folder.records)  # a merge may have made a new listing

    def _commit(self, search: SearchIndex, records: Records, *, go_on: bool = False) -> None:
        try:
            search.commit(records.about())
            share(self._folder.search, like=self._folder.records)
            self._committed_at = time.monotonic()
        finally:
            if not go_on:
                self._close_search()

    def _let_go(self) -> None:
        try:
            self.commit()
        finally:
            self._lock.release()

    def _close_search(self) -> None:
        search, self._search = self._search, None
        if search and search.is_writing:
            with suppress(ValueError, OSError):  # a failed merge loses nothing
                search.stop_writing()
                share(self._folder.search, like=self._folder.records)

    def _close_files(self) -> None:
        self._close_search()
        records, self._records = self._records, None
        if records:
            records.close()
