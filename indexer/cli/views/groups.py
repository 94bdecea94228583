"""How groups of duplicates, and the figures of `dedupe`, are printed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer, counted
from indexer.results import SAFE_TO_DROP, VERDICTS
from indexer.writers.records import GROUP_COLUMNS, group_rows

if TYPE_CHECKING:
    from indexer import Deduplicated, Group


_LISTED_LINES, _LINE_WIDTH = 10, 100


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
                printer.line(f"  {one.verdict:5} {one.similarity:.2f}  {one.id}")
    if format == "table":
        duplicates = counted(sum(len(group.duplicates) for group in groups), "duplicate")
        printer.line(f"{counted(len(groups), 'group')}, with {duplicates}.")


def dedupe_counts(outcome: "Deduplicated", rejected: int, more: Sequence[str] = ()) -> dict[str, int]:
    """`more` names the figures that the options gave a meaning: other verdicts, and `cut_lines`."""
    dropped: dict[str, int] = {verdict: outcome.dropped(verdict) for verdict in SAFE_TO_DROP}
    read = outcome.kept + outcome.dropped() + rejected
    counts = {
        "read": read,
        "kept": outcome.kept,
        "dropped": outcome.dropped(),
        **dropped,
        "rejected": rejected,
    }
    return counts | {
        name: outcome.cut_lines if name == "cut_lines" else outcome.dropped(name) for name in more
    }


def dedupe_summary(outcome: "Deduplicated", counts: dict[str, int]) -> list[str]:
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if verdict in counts)
    totals = "Read {read:,}: kept {kept:,}, dropped {dropped:,} ({verdicts}), rejected {rejected:,}."
    lines = [totals.format(**counts, verdicts=verdicts)]
    if outcome.largest:
        lines += ["Largest groups:", *(f"{size:7,} dropped for {keep}" for keep, size in outcome.largest)]
    if "cut_lines" in counts:
        commonest = outcome.repeated_lines[:_LISTED_LINES]
        lines.append(
            f"Cut {counted(outcome.cut_lines, 'repeated line')}." + " The commonest:" * bool(commonest)
        )
        lines += (f"{holders:7,} held {_shortened(line)}" for line, holders in commonest)
    return lines


def _shortened(line: str) -> str:
    return line if len(line) <= _LINE_WIDTH else f"{line[:_LINE_WIDTH]}..."
