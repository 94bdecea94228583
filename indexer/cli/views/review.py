"""How a class's table is printed."""

from pathlib import Path

from indexer import Review, Reviewed
from indexer.cli.options.common import FormatName
from indexer.cli.views.printer import Printer, printable, table
from indexer.report.labels import Labels

_SHARES = {
    "copied": "Copied",
    "from_library": "Library",
    "from_peers": "Class",
    "reworded": "Reworded",
    "quoted": "Quoted",
}
_APART = {"cited": "Cited", "uncited_quoted": "Uncited", "own_earlier": "Own", "translated": "Translated"}
_COLUMNS = ("id", "name", *_SHARES, "top_source", "group", "warnings", "report", "number", *_APART)


def print_review(format: FormatName, review: Review, folder: Path, is_filed: bool) -> None:
    printer = Printer(format, _COLUMNS)
    if format == "table":
        _show(printer, review, folder)
        if is_filed:
            _show_filed(printer, review)
        return
    for row in review.submissions:
        if format == "jsonl":
            printer.json(row.to_dict())
        else:
            values = row.to_dict() | {"warnings": _codes(row)}
            printer.rows([[values[column] for column in _COLUMNS]])


def _show(printer: Printer, review: Review, folder: Path) -> None:
    labels = Labels("en")
    columns = _SHARES | {
        name: title for name, title in _APART.items() if any(getattr(row, name) for row in review.submissions)
    }
    rows = table("Name", *columns.values(), "Group", numeric=(*columns.values(), "Group"))
    for row in review.submissions:
        shares = (getattr(row, name) for name in columns)
        shown = ("-" if share is None else labels.percent(share) for share in shares)
        rows.add_row(printable(row.name), *shown, str(row.group or ""))
    printer.console.print(rows)
    printer.line()
    for row in review.submissions:
        for warning in row.warnings:
            printer.line(f"{row.name}: {warning.code}: {warning.message}", "yellow")
    if review.front_matter:
        printer.line("Front matter was set aside; the page shows it.")
    printer.line(f"Open {folder / 'index.html'}. The reports to send are in {folder / 'students'}.")


def _show_filed(printer: Printer, review: Review) -> None:
    printer.line("The submissions were added to the index.")
    if unnumbered := sum(row.copied is not None and not row.number for row in review.submissions):
        printer.line(
            f"{unnumbered} of them had no student number, so a later version will count as a copy. "
            "Give --roster, and run this again.",
            "yellow",
        )


def _codes(row: Reviewed) -> str:
    return " ".join(dict.fromkeys(warning.code for warning in row.warnings))
