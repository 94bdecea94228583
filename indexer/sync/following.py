"""Running a sync once, or round after round."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from tempfile import TemporaryDirectory
from time import monotonic, sleep

from indexer.analysis.version import analyser_version, require_current
from indexer.errors import InputError, TrunglapError, UnknownIndexError
from indexer.matching.matcher import Matcher
from indexer.pipeline.observer import Observer
from indexer.stores import open_store
from indexer.stores.elasticsearch.failures import RefusedError
from indexer.stores.elasticsearch.followed import FollowedIndex
from indexer.stores.location import Location
from indexer.stores.protocol import Store
from indexer.sync.mirror import Mirror, Rehearsal
from indexer.sync.options import SyncOptions
from indexer.sync.results import SyncChange, Synced
from indexer.sync.rounds import Round
from indexer.sync.source import Source

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 86_400
_CENSUS_EVERY = 3600
"""Seconds. A deletion and a very late insertion in one round leave the numbers of documents as they were."""


@dataclass
class Follower:
    """Keeps the index at `location` in step with `source`, on the same server."""

    location: Location
    source: str
    options: SyncOptions
    matcher: Matcher
    workers: int | None
    observer: Observer
    on_change: Callable[[SyncChange], object]

    def once(self, always_prune: bool = True) -> Synced:
        """All that a round knows comes from the index's state, so a failed one leaves nothing behind."""
        began, query = monotonic(), self.options.filter
        with ExitStack() as stack:
            followed = FollowedIndex(self.location, self.source, dict(query) if query else None)
            source = Source(stack.enter_context(closing(followed)), self.options)
            store = stack.enter_context(closing(open_store(self.location)))
            if self.options.dry_run:
                mirror = self._rehearsal(store, stack)
            else:
                store.create(analyser_version())
                stack.enter_context(store.lease("sync"))
                mirror = self._mirror(store)
            done = Round(source, mirror, self.options, self.observer, self.on_change).run(always_prune)
        return replace(done, seconds=monotonic() - began)

    def watch(self, seconds: float) -> Iterator[Synced]:
        if not isinstance(seconds, int | float) or not 0 < seconds <= _LONGEST_PAUSE:
            raise InputError(f"Give --watch a number of seconds, above 0 and up to {_LONGEST_PAUSE}.")
        if self.options.dry_run:
            raise InputError("A dry run would show the same changes in every round. Leave out --watch.")
        return self._rounds(seconds)

    def _rounds(self, seconds: float) -> Iterator[Synced]:
        """Wrong usage and refusals end the first round. Once one has worked, anything may pass."""
        has_worked, last_failure, next_census = False, "", 0.0
        while True:
            is_census_due = monotonic() >= next_census
            try:
                done = self.once(always_prune=is_census_due)
            except TrunglapError as error:
                if not has_worked and isinstance(error, InputError | RefusedError):
                    raise
                if str(error) != last_failure:
                    log.warning("%s Trying again every %g s.", error, seconds)
                last_failure = str(error)
            else:
                if last_failure:
                    log.warning("The sync works again.")
                has_worked, last_failure = True, ""
                if is_census_due:
                    next_census = monotonic() + _CENSUS_EVERY
                yield done
            sleep(seconds)

    def _mirror(self, store: Store) -> Mirror:
        require_current(store.analyser())
        return Mirror(self.location, store, self.matcher, self.workers)

    def _rehearsal(self, store: Store, stack: ExitStack) -> Mirror:
        location = Location(stack.enter_context(TemporaryDirectory(prefix="trunglap-")))
        scratch = stack.enter_context(closing(open_store(location)))
        scratch.create(analyser_version())
        try:
            return Rehearsal(self._mirror(store), location, scratch)
        except UnknownIndexError:
            return Mirror(location, scratch, self.matcher, self.workers)
