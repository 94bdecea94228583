"""Reading an index. What stays open between calls is checked against the files on each."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from indexer.errors import StoreError
from indexer.stores.embedded.folder import Folder
from indexer.stores.embedded.records import About, Records
from indexer.stores.embedded.search_files import are_whole, is_tantivy_failure, is_withheld, stamp_of
from indexer.stores.embedded.search_index import SearchIndex
from indexer.stores.embedded.view import View
from indexer.stores.embedded.writer import COMMIT_SECONDS, Writer
from indexer.stores.protocol import Hit, Probe, require_filterable

T = TypeVar("T")

_TRIES = 5
_PAUSE_SECONDS = 0.02


class _UnusableError(Exception):
    """The search index is missing, far behind or of other records."""


class _DamagedError(_UnusableError):
    """The search index opens, and gives what cannot be true."""


class Reader:
    """Whoever finds the search index unusable mends it, or else makes one of their own in memory."""

    def __init__(self, folder: Folder, writer: Writer) -> None:
        self._folder, self._writer = folder, writer
        self._mutex = threading.RLock()
        self._records: Records | None = None
        self._view: View | None = None

    def read(self, reading: Callable[[Records], T]) -> T:
        with self._mutex:
            try:
                with self._folder.failures():
                    return self._read(reading)
            except (StoreError, KeyboardInterrupt):
                self.close()
                raise

    def about(self) -> About:
        about = self.read(Records.about)
        self._folder.require_known(about.format)
        return about

    def find(self, probes: Sequence[Probe]) -> list[list[Hit]]:
        with self._mutex:
            may_lag = False
            for tries_left in reversed(range(_TRIES)):
                try:
                    return self.read(partial(self._find, probes, may_lag))
                except _UnusableError as fault:
                    is_damaged = isinstance(fault, _DamagedError)
                if self._mend(anew=is_damaged):
                    continue
                if is_damaged or tries_left == 1:
                    self._view = self.read(_in_memory)
                elif self._view and self._view.committed.is_in_memory:
                    self._view = None
                may_lag = self.read(_has_busy_writer)
                if tries_left < _TRIES - 1:
                    time.sleep(_PAUSE_SECONDS)  # a commit that is under way can look like damage
        raise StoreError(f"{self._folder.search} is damaged. Delete it, and it is rebuilt.")

    def problems(self) -> tuple[str, ...]:
        """Every file of the search index is checked, and it is mended where that can be done."""
        search = self._folder.search
        if is_withheld(search):
            return (
                f"You may not read {search}, so searches start slowly. Ask its owner to run `chmod -R +r`.",
            )
        with self._folder.failures():
            if (stamp := stamp_of(search)) is None or are_whole(search, all_of_them=True):
                return ()
        if stamp_of(search) != stamp:
            return ()
        with self._mutex:
            if self._mend(anew=True):
                return (f"{search} was damaged, and has been rebuilt. Check the disk.",)
        return (f"{search} is damaged. Delete it, and it is rebuilt.",)

    def close(self) -> None:
        with self._mutex:
            records, self._records, self._view = self._records, None, None
            if records:
                records.close()

    def _read(self, reading: Callable[[Records], T]) -> T:
        for _ in range(_TRIES):
            records, self._records = self._records, None
            records = self._records = self._folder.current(records)
            try:
                result = reading(records)
            except Exception:
                if not (records.read_only and records.is_stale()):
                    raise
            else:
                # SQLite does not guard a reader of a file at rest against a writer who wakes it.
                if not (records.read_only and records.is_stale()):
                    return result
        raise StoreError(f"{self._folder} keeps changing while it is read. Try again.")

    def _find(self, probes: Sequence[Probe], may_lag: bool, records: Records) -> list[list[Hit]]:
        # Opened before the snapshot, the search index cannot be ahead of it.
        view = self._current_view(records)
        with records.snapshot():
            about = records.about()
            self._folder.require_known(about.format)
            if any(probe.filter for probe in probes):
                require_filterable(about.format)
            if not about.last_change:
                return [[] for _ in probes]
            if not (view and view.committed.can_follow(about) and (view.follow(records, about) or may_lag)):
                raise _UnusableError
            try:
                found = [view.search(probe) for probe in probes]
            except BaseException as error:
                raise _DamagedError if is_tantivy_failure(error) else error from None
            wanted = {row for rows in found for row in rows}
            hit_of = records.hits(wanted, about.format)
            missing = wanted - hit_of.keys()
            if missing != records.deleted(missing) or any(len(set(rows)) < len(rows) for rows in found):
                raise _DamagedError
        return [[hit_of[row] for row in rows if row in hit_of] for rows in found]

    def _current_view(self, records: Records) -> View | None:
        if not self._view or self._view.committed.is_outdated():
            committed = SearchIndex.existing(self._folder.search, records.pragma("user_version"))
            # The last view is still true, where the new commit cannot be read.
            self._view = View(committed) if committed else self._view
        return self._view

    def _mend(self, *, anew: bool) -> bool:
        """False without leave to write, or while a writer is at work."""
        if self.read(lambda records: records.read_only):
            return False
        if self._writer.try_to_mend(anew=anew):
            self._view = None
            return True
        with self._folder.failures():
            self._folder.wait_for_mending()
        return False


def _has_busy_writer(records: Records) -> bool:
    """Whether the search index may be far behind only because its next commit is not yet due."""
    return records.was_written_within(COMMIT_SECONDS)


def _in_memory(records: Records) -> View:
    with records.snapshot():
        about = records.about()
        search = SearchIndex(None, about.format)
        search.apply(records.changes_after(0))
    search.commit(about)
    search.stop_writing()
    return View(search)
