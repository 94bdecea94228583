"""What `Index.sync` and `Index.watch` run. The server's client is loaded only when one is called."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.stores.location import Location
from indexer.sync.options import SyncOptions
from indexer.sync.results import SyncChange, Synced

if TYPE_CHECKING:
    from indexer.sync.following import Follower

__all__ = ["OnChange", "SyncOptions", "Synced", "follower_of"]

OnChange = Callable[[SyncChange], object]


def follower_of(
    location: Location,
    workers: int | None,
    source: str,
    options: SyncOptions | None,
    evidence: Evidence | None,
    observer: Observer,
    on_change: OnChange | None,
) -> "Follower":
    if not location.is_cluster:
        raise InputError("`sync` follows an index on a server. Give --store that server's URL.")
    if not isinstance(source, str) or not isinstance(options, SyncOptions | None):
        raise InputError("Give the name of the index to follow, and then a SyncOptions.")
    from indexer.sync.following import Follower

    matcher = Matcher(evidence=evidence)
    return Follower(
        location, source, options or SyncOptions(), matcher, workers, observer, on_change or _ignore
    )


def _ignore(_: SyncChange) -> None:
    pass
