"""What an operator needs to know of an index."""

from dataclasses import dataclass

from indexer.analysis.version import analyser_problem
from indexer.stores.protocol import Store
from indexer.topics.clustering import Clustering, describe_clusters
from indexer.translation.library import vectors_problem


@dataclass(frozen=True)
class Status:
    index: str
    server: str
    documents: int
    format: int
    analyser: str
    clustering: Clustering | None
    problems: tuple[str, ...]
    """Each with its fix."""
    vectors: str | None = None
    """The model of its sentences' vectors, where it has them."""


def status_of(store: Store, index: str) -> Status:
    info, clustering = store.info(), describe_clusters(store)
    problems = [*info.problems, analyser_problem(info.analyser), vectors_problem(store)]
    if clustering and clustering.unassigned:
        problems.append(
            f"{clustering.unassigned:,} documents have no cluster id. Searches still see them; "
            "run `trunglap cluster` to give them one."
        )
    found = tuple(filter(None, problems))
    return Status(
        index,
        info.server,
        info.documents,
        info.format,
        info.analyser,
        clustering,
        found,
        store.vectors.model(),
    )
