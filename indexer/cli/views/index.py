"""How an index's counts, status and clusters are printed."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer, printable, table

if TYPE_CHECKING:
    from indexer import Clustering, Status


def print_counts(format: FormatName, counts: dict[str, int], sentence: str) -> None:
    printer = Printer(format, list(counts))
    if format == "jsonl":
        printer.json(counts)
    elif format == "csv":
        printer.rows([list(counts.values())])
    else:
        print(printable(sentence))


def print_status(format: FormatName, status: "Status") -> None:
    facts = {name: getattr(status, name) for name in ("index", "server", "documents", "format", "analyser")}
    clustering = status.clustering
    printer = Printer(format, [*facts, "clusters", "problems"])
    if format == "jsonl":
        printer.json(
            facts | _clustering_keys(clustering) | {"vectors": status.vectors, "problems": status.problems}
        )
    elif format == "csv":
        printer.rows(
            [[*facts.values(), len(clustering.clusters) if clustering else 0, " ".join(status.problems)]]
        )
    else:
        for name, value in (facts | {"documents": f"{status.documents:,}"}).items():
            printer.line(f"{name.capitalize():11}{value}")
        if status.vectors:
            printer.line(f"{'Vectors':11}{status.vectors}")
        printer.line(f"{'Clusters':11}{len(clustering.clusters) if clustering else 'none yet'}")
        if clustering:
            printer.line()
            print_clustering(format, clustering)
        for problem in status.problems:
            printer.line(f"Problem: {problem}", "yellow")


def _clustering_keys(clustering: "Clustering | None") -> dict[str, Any]:
    return asdict(clustering) if clustering else {"clusters": [], "homogeneity": None, "unassigned": None}


def print_clustering(format: FormatName, clustering: "Clustering") -> None:
    printer = Printer(format, ("cluster", "size", "words"))
    if format == "jsonl":
        printer.json(_clustering_keys(clustering))
    elif format == "csv":
        printer.rows((cluster.id, cluster.size, ", ".join(cluster.words)) for cluster in clustering.clusters)
    else:
        clusters = table("Cluster", "Size", "Telling words", numeric=("Cluster", "Size"))
        for cluster in clustering.clusters:
            clusters.add_row(str(cluster.id), f"{cluster.size:,}", printable(", ".join(cluster.words)))
        printer.console.print(clusters)
        if clustering.homogeneity is not None:
            printer.line(f"Homogeneity index F: {clustering.homogeneity:.5f} (lower is more homogeneous)")
