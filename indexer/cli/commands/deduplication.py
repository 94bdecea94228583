"""The commands that find groups of duplicates: groups and dedupe."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from indexer.cli.exits import tell
from indexer.cli.options.common import Format, Inputs, MinCoverage, Timezone, Workers, listed
from indexer.cli.options.matching import Judging
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Target
from indexer.errors import InputError

_KEEP = "Which document of a group stays: longest, earliest"
_BY_FIELD = ", max:FIELD, min:FIELD or prefer:FIELD=A,B."
DateField = Annotated[
    str | None, Option(metavar="FIELD", help="The date for --keep earliest.  [default: the usual names]")
]


def groups(
    *,
    keep: Annotated[str, Option(metavar="RULE", help=_KEEP + _BY_FIELD)] = "longest",
    date_field: DateField = None,
    timezone: Timezone = None,
    min_coverage: MinCoverage = None,
    format: Format = "table",
    workers: Workers = None,
    judging: Judging,
    target: Target,
) -> None:
    """List the index's groups of duplicates.

    Example: trunglap groups --format jsonl
    """
    from indexer.cli.views.groups import print_groups
    from indexer.cli.views.progress import Reporter

    with target.open(workers) as index, Reporter() as reporter:
        found = index.groups(
            keep=keep,
            evidence=judging.options(),
            observer=reporter,
            min_coverage=min_coverage,
            date_field=date_field,
            timezone=timezone,
        )
    print_groups(format, found)


def dedupe(
    inputs: Inputs,
    *,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="KEPT", help="A file, a FOLDER/ for a file per input, or - for stdout."
        ),
    ] = None,
    groups: Annotated[
        Path | None, Option(metavar="FILE", help="What was dropped, and for which record.")
    ] = None,
    test_set: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="Also drop the records that leak its items. Repeatable."),
    ] = None,
    test_field: Annotated[
        list[str] | None, Option(metavar="FIELD", help="The text of a test item. Repeat it to join several.")
    ] = None,
    keep: Annotated[str, Option(metavar="RULE", help=f"{_KEEP}, first{_BY_FIELD}")] = "longest",
    exact_only: Annotated[bool, Option("--exact-only", help="Drop no near copies.")] = False,
    mark: Annotated[
        str | None, Option(metavar="FIELD", help="Write every record, with the id that it duplicates here.")
    ] = None,
    date_field: DateField = None,
    timezone: Timezone = None,
    min_coverage: MinCoverage = None,
    drop_contained: Annotated[
        bool, Option("--drop-contained", help="Also drop a text that lies inside a kept one.")
    ] = False,
    against: Annotated[bool, Option("--against", help="Also drop what --index in --store holds.")] = False,
    drop_on: Annotated[
        list[str] | None,
        Option(metavar="VERDICTS", help="With --against: partial takes the index for a test set."),
    ] = None,
    cut_repeated: Annotated[
        int | None, Option(metavar="N", help="Cut the lines that N or more kept documents hold.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Also write a page on what went.")
    ] = None,
    report_language: Annotated[Literal["vi", "en"], Option(help="Of the report's labels.")] = "vi",
    work_dir: Annotated[
        Path | None, Option(metavar="DIR", help="Keep finished stages here, and go on from them.")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Report, and write no kept records.")] = False,
    format: Format = "table",
    workers: Workers = None,
    judging: Judging,
    reading: Reading,
    target: Target,
) -> None:
    """Drop the exact and near copies from files.

    Example: trunglap dedupe crawl.jsonl -o kept.jsonl --groups dropped.jsonl
    """
    import indexer
    from indexer.cli.views.groups import dedupe_counts, dedupe_notes, dedupe_summary
    from indexer.cli.views.index import print_counts
    from indexer.cli.views.progress import Reporter
    from indexer.writers.output_files import STDOUT, check_outputs

    if not (output or dry_run):
        raise InputError("Give -o a file for the kept records, or --dry-run for the figures alone.")
    files = [Path(path) for path in (output, groups, report) if path]
    check_outputs([path for path in files if path.is_file()], judging.ignore or ())
    with target.open() if against else nullcontext() as index, Reporter() as reporter:
        outcome = indexer.dedupe(
            inputs,
            None if dry_run else output,
            groups=groups,
            keep=keep,
            against=index,
            options=reading.options(),
            evidence=judging.options(),
            workers=workers,
            observer=reporter,
            date_field=date_field,
            min_coverage=min_coverage,
            drop_contained=drop_contained,
            drop_on=listed(drop_on),
            cut_repeated=cut_repeated,
            report=report,
            report_language=report_language,
            work_dir=work_dir,
            scheduler=scheduler,
            list_groups=False,
            test_set=test_set or None,
            test_field=test_field,
            exact_only=exact_only,
            mark=mark,
            timezone=timezone,
        )
    asked = {
        "partial": min_coverage or drop_contained or outcome.leaks,
        "template": "template" in listed(drop_on) or outcome.dropped("template"),
        "leaks": outcome.leaks,
        "cut_lines": cut_repeated,
    }
    counts = dedupe_counts(outcome, reporter.rejected, [name for name in asked if asked[name]])
    if format == "table" or STDOUT in files:
        for line in dedupe_summary(outcome, counts, bool(mark)):
            tell(line, to_stdout=STDOUT not in files)
    else:
        print_counts(format, counts, "")
        for line in dedupe_notes(outcome):
            tell(line)
    reporter.exit_if_rejected()
