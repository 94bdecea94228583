"""How an index's status, clusters and groups are printed."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer, counted, table
from indexer.cli.views.terminal_text import printable
from indexer.writers.records import GROUP_COLUMNS, group_rows

if TYPE_CHECKING:
    from indexer import Clustering, Deduplicated, Group, Status

_LARGEST_GROUPS = 5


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
        printer.json(facts | _clustering_keys(clustering) | {"problems": status.problems})
    elif format == "csv":
        printer.rows(
            [[*facts.values(), len(clustering.clusters) if clustering else 0, " ".join(status.problems)]]
        )
    else:
        for name, value in (facts | {"documents": f"{status.documents:,}"}).items():
            printer.line(f"{name.capitalize():11}{value}")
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


def print_groups(format: FormatName, groups: "list[Group]") -> None:
    printer = Printer(format, GROUP_COLUMNS)
    for group in groups:
        if format == "jsonl":
            printer.json(group.to_dict())
        elif format == "csv":
            printer.rows(group_rows(group.to_dict()))
        else:
            printer.line(group.keep, "bold")
            for one in group.duplicates:
                printer.line(f"  {one.verdict:6}{one.similarity:.2f}  {one.id}")
    if format == "table":
        duplicates = counted(sum(len(group.duplicates) for group in groups), "duplicate")
        printer.line(f"{counted(len(groups), 'group')}, with {duplicates}.")


def dedupe_counts(outcome: "Deduplicated", rejected: int) -> dict[str, int]:
    dropped = {verdict: outcome.dropped(verdict) for verdict in ("exact", "near")}
    read = outcome.kept + outcome.dropped() + rejected
    return {"read": read, "kept": outcome.kept, "dropped": outcome.dropped(), **dropped, "rejected": rejected}


def dedupe_summary(outcome: "Deduplicated", rejected: int) -> list[str]:
    totals = (
        "Read {read:,}: kept {kept:,}, dropped {dropped:,} ({exact:,} exact, {near:,} near), "
        "rejected {rejected:,}."
    )
    largest = [
        f"{len(group.duplicates):7,} dropped for {group.keep}" for group in outcome.groups[:_LARGEST_GROUPS]
    ]
    return [
        totals.format(**dedupe_counts(outcome, rejected)),
        *(["Largest groups:", *largest] if largest else []),
    ]
