"""The command that sorts an index into topics."""

from typing import Annotated

from typer import Option

from indexer.cli.options.common import Format, Workers
from indexer.cli.options.store import Target


def cluster(
    *,
    k: Annotated[
        int | None, Option("--k", metavar="N", help="How many clusters.  [default: by the index's size]")
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="The same seed gives the same clusters.")] = 0,
    format: Format = "table",
    workers: Workers = None,
    target: Target,
) -> None:
    """Sort the index's documents into topics with k-means.

    Example: trunglap cluster --k 10
    """
    from indexer.cli.views.index import print_clustering
    from indexer.cli.views.progress import Reporter

    with target.open(workers) as index, Reporter() as reporter:
        clustering = index.cluster(k, seed=seed, observer=reporter)
    print_clustering(format, clustering)
