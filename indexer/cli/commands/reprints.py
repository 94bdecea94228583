"""The command that shows who reprints whom: reprints."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from indexer.cli.options.common import Format, FormatName, Timezone, Workers
from indexer.cli.options.outcome import ReportLanguage
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Target

if TYPE_CHECKING:
    from indexer import Reprints

_FIGURES = ("Articles", "Given", "Taken", "Credited", "Median delay")


def reprints(
    crawl: Annotated[
        list[str], Argument(metavar="CRAWL", help="Articles with a URL and a date.", show_default=False)
    ],
    *,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FOLDER", help="Where the pages and the rows are written."),
    ] = None,
    against: Annotated[
        bool, Option("--against", help="Also compare with the index; it is only read.")
    ] = False,
    ours: Annotated[
        list[str] | None, Option(metavar="OUTLET", help="List only the copies of its articles. Repeatable.")
    ] = None,
    outlet_field: Annotated[
        str | None,
        Option(metavar="FIELD", help="The field that names the outlet.  [default: the URL's site]"),
    ] = None,
    since: Annotated[
        str | None, Option(metavar="WHEN", help="List only the copies from then on: 2024-05-03, or 7d.")
    ] = None,
    date_field: Annotated[
        str | None, Option(metavar="FIELD", help="The field with the date, if its name is unusual.")
    ] = None,
    timezone: Timezone = None,
    report_language: ReportLanguage = "vi",
    format: Format = "table",
    workers: Workers = None,
    reading: Reading,
    target: Target,
) -> None:
    """See which outlets reprint which, with the evidence.

    Example: trunglap reprints crawl.jsonl -o dang-lai --ours tuoitre.vn --since 7d
    """
    import indexer
    from indexer.cli.views.progress import Reporter

    with target.open() if against else nullcontext() as index, Reporter() as reporter:
        found = indexer.reprints(
            crawl,
            output,
            against=index,
            ours=ours or (),
            outlet_field=outlet_field,
            date_field=date_field,
            since=since,
            timezone=timezone,
            options=reading.options(),
            language=report_language,
            workers=workers,
            observer=reporter,
        )
    _print(format, found, output)
    reporter.exit_if_rejected()


def _print(format: FormatName, found: "Reprints", folder: Path | None) -> None:
    """JSON Lines and CSV have a row for each copy, and the table one for each outlet."""
    from indexer import Reprint
    from indexer.cli.views.printer import Printer, counted, printable, table

    printer = Printer(format, Reprint.COLUMNS)
    if format != "table":
        for entry in (row.to_dict() for row in found):
            printer.json(entry) if format == "jsonl" else printer.rows([list(entry.values())])
        return
    outlets = table("Outlet", *_FIGURES, numeric=_FIGURES)
    for one in found.outlets:
        counts = (f"{count:,}" for count in (one.articles, one.given, one.taken, one.credited))
        delay = "" if one.median_lag_hours is None else f"{one.median_lag_hours:,.1f} h"
        outlets.add_row(printable(one.name), *counts, delay)
    if found.outlets:
        printer.console.print(outlets)
        printer.line()
    excerpts = sum(one.excerpts for one in found.outlets)
    kinds = f"{counted(len(found.rows) - excerpts, 'reprint')} and {counted(excerpts, 'excerpt')}"
    printer.line(f"{kinds} among {counted(found.articles, 'article')}.")
    if folder:
        printer.line(f"Open {folder / 'index.html'}. The pages to send are in {folder / 'outlets'}.")
