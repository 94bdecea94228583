"""Find duplicated and reused text, Vietnamese first.

The names here are the public API. Every module below this package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_EXPORTS = {
    "api.comparison": ("Word", "analyze", "compare"),
    "api.deduplication": ("dedupe",),
    "api.outputs": ("write_report",),
    "api.reprints": ("reprints",),
    "api.review": ("review",),
    "api.sources": ("read",),
    "api.index": ("Index",),
    "document": ("Document", "Heading", "ReadWarning", "Rejected"),
    "errors": ("InputError", "StoreError", "TrunglapError", "UnknownIndexError"),
    "matching.options": ("Evidence", "Scoring"),
    "readers.options": ("ReadOptions",),
    "results": ("Answer", "Coverage", "Difference", "Discount", "Edit", "Match", "Passage"),
    "stores.location": ("Connection",),
    "topics.clustering": ("Cluster", "Clustering"),
    "deduplication.files": ("Deduplicated",),
    "deduplication.groups": ("Duplicate", "Group"),
    "harvesting.harvest": ("Harvested",),
    "indexing.ingest": ("Indexed",),
    "pipeline.observer": ("Observer",),
    "reprinting.results": ("Outlet", "Reprint", "Reprints"),
    "reviewing.results": ("Review", "Reviewed"),
    "search.options": ("Search",),
    "sync.options": ("SyncOptions",),
    "sync.results": ("SyncChange", "Synced"),
    "indexing.status": ("Status",),
}

if TYPE_CHECKING:
    from indexer.api.comparison import Word as Word, analyze as analyze, compare as compare
    from indexer.api.deduplication import dedupe as dedupe
    from indexer.api.index import Index as Index
    from indexer.api.outputs import write_report as write_report
    from indexer.api.reprints import reprints as reprints
    from indexer.api.review import review as review
    from indexer.api.sources import read as read
    from indexer.deduplication.files import Deduplicated as Deduplicated
    from indexer.deduplication.groups import Duplicate as Duplicate, Group as Group
    from indexer.document import (
        Document as Document,
        Heading as Heading,
        ReadWarning as ReadWarning,
        Rejected as Rejected,
    )
    from indexer.errors import (
        InputError as InputError,
        StoreError as StoreError,
        TrunglapError as TrunglapError,
        UnknownIndexError as UnknownIndexError,
    )
    from indexer.harvesting.harvest import Harvested as Harvested
    from indexer.indexing.ingest import Indexed as Indexed
    from indexer.indexing.status import Status as Status
    from indexer.matching.options import Evidence as Evidence, Scoring as Scoring
    from indexer.pipeline.observer import Observer as Observer
    from indexer.readers.options import ReadOptions as ReadOptions
    from indexer.reprinting.results import Outlet as Outlet, Reprint as Reprint, Reprints as Reprints
    from indexer.results import (
        Answer as Answer,
        Coverage as Coverage,
        Difference as Difference,
        Discount as Discount,
        Edit as Edit,
        Match as Match,
        Passage as Passage,
    )
    from indexer.reviewing.results import Review as Review, Reviewed as Reviewed
    from indexer.search.options import Search as Search
    from indexer.stores.location import Connection as Connection
    from indexer.sync.options import SyncOptions as SyncOptions
    from indexer.sync.results import SyncChange as SyncChange, Synced as Synced
    from indexer.topics.clustering import Cluster as Cluster, Clustering as Clustering
else:
    __all__ = sorted(name for names in _EXPORTS.values() for name in names)

    def __getattr__(name: str) -> object:
        # Each is loaded on first use, so that `trunglap --help` does not wait for numpy.
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"indexer.{module}"), name)
        raise AttributeError(f"module 'indexer' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
