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
_COLUMNS = ("id", "name", *_SHARES, "top_source", "group", "warnings", "report")


def print_review(format: FormatName, review: Review, folder: Path) -> None:
    printer = Printer(format, _COLUMNS)
    if format == "table":
        _show(printer, review, folder)
        return
    for row in review.submissions:
        if format == "jsonl":
            printer.json(row.to_dict())
        else:
            values = row.to_dict() | {"warnings": _codes(row)}
            printer.rows([[values[column] for column in _COLUMNS]])


def _show(printer: Printer, review: Review, folder: Path) -> None:
    labels = Labels("en")
    rows = table("Name", *_SHARES.values(), "Group", numeric=(*_SHARES.values(), "Group"))
    for row in review.submissions:
        shares = (getattr(row, name) for name in _SHARES)
        shown = ("-" if share is None else labels.percent(share) for share in shares)
        rows.add_row(printable(row.name), *shown, str(row.group or ""))
    printer.console.print(rows)
    printer.line()
    for row in review.submissions:
        for warning in row.warnings:
            printer.line(f"{row.name}: {warning.code}: {warning.message}", "yellow")
    if review.front_matter:
        printer.line("Front matter that nearly everyone has was set aside; the page shows it.")
    printer.line(f"Open {folder / 'index.html'}. The reports to send are in {folder / 'students'}.")


def _codes(row: Reviewed) -> str:
    return " ".join(dict.fromkeys(warning.code for warning in row.warnings))
