"""How groups of duplicates, and the figures of `dedupe`, are printed."""

from typing import TYPE_CHECKING

from indexer.api.presentation import GROUP_COLUMNS, group_rows
from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer, counted

if TYPE_CHECKING:
    from indexer import Deduplicated, Group


_LARGEST_GROUPS = 5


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
