"""How groups of duplicates, and the figures of `dedupe`, are printed."""

from collections.abc import Sequence
from itertools import islice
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
    """`more` names the figures that the options gave a meaning: other verdicts, `leaks` and `cut_lines`."""
    dropped: dict[str, int] = {verdict: outcome.dropped(verdict) for verdict in SAFE_TO_DROP}
    read = outcome.kept + outcome.dropped() + rejected
    counts = {
        "read": read,
        "kept": outcome.kept,
        "dropped": outcome.dropped(),
        **dropped,
        "rejected": rejected,
    }
    others = {"cut_lines": outcome.cut_lines, "leaks": outcome.leaking}
    return counts | {name: others[name] if name in others else outcome.dropped(name) for name in more}


def dedupe_summary(outcome: "Deduplicated", counts: dict[str, int], is_marked: bool) -> list[str]:
    verdicts = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS if verdict in counts)
    totals = "Read {read:,}: kept {kept:,}, dropped {dropped:,} ({verdicts}), rejected {rejected:,}."
    lines = [totals.format(**counts, verdicts=verdicts)]
    if is_marked:
        lines.append("With --mark, the dropped records are written too.")
    if outcome.largest:
        lines += ["Largest groups:", *(f"{size:7,} dropped for {keep}" for keep, size in outcome.largest)]
    if "cut_lines" in counts:
        commonest = outcome.repeated_lines[:_LISTED_LINES]
        lines.append(
            f"Cut {counted(outcome.cut_lines, 'repeated line')}." + " The commonest:" * bool(commonest)
        )
        lines += (f"{holders:7,} held {_shortened(line)}" for line, holders in commonest)
    return lines + dedupe_notes(outcome)


def dedupe_notes(outcome: "Deduplicated") -> list[str]:
    """What a row of figures has no room for."""
    lines = []
    for one in outcome.leaks:
        leaked = f"{len(one.leaked):,} of {counted(one.items, 'item')} leaked"
        lines.append(f"{one.test_set}: {leaked}, into {counted(one.records, 'record')}.")
        lines += (
            f"{count:7,} dropped for {item}" for item, count in islice(one.leaked.items(), _LISTED_LINES)
        )
        if len(one.leaked) > _LISTED_LINES:
            lines.append(f"        and {len(one.leaked) - _LISTED_LINES:,} more, which --groups names")
    if outcome.guarded_cells:
        lines.append(
            f"An apostrophe was put before {counted(outcome.guarded_cells, 'cell')} that a spreadsheet would "
            "run as a formula. A .jsonl or .json output needs none."
        )
    return lines


def _shortened(line: str) -> str:
    return line if len(line) <= _LINE_WIDTH else f"{line[:_LINE_WIDTH]}..."
