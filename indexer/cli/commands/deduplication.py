"""The commands that find groups of duplicates: groups and dedupe."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from indexer.cli.exits import tell
from indexer.cli.options.common import Format, Inputs, Workers
from indexer.cli.options.matching import Judging
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Target
from indexer.errors import InputError

_KEEP = "Which document of a group stays."


def groups(
    *,
    keep: Annotated[str, Option(metavar="longest|earliest", help=_KEEP)] = "longest",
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
        found = index.groups(keep=keep, evidence=judging.options(), observer=reporter)
    print_groups(format, found)


def dedupe(
    inputs: Inputs,
    *,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="KEPT", help="The kept records, or - for stdout.")
    ] = None,
    groups: Annotated[
        Path | None, Option(metavar="FILE", help="What was dropped, and for which record.")
    ] = None,
    keep: Annotated[str, Option(metavar="longest|earliest|first", help=_KEEP)] = "longest",
    against: Annotated[bool, Option("--against", help="Also drop what --index in --store holds.")] = False,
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
    from indexer.api.presentation import STDOUT, check_outputs
    from indexer.cli.views.groups import dedupe_counts, dedupe_summary
    from indexer.cli.views.index import print_counts
    from indexer.cli.views.progress import Reporter

    if not (output or dry_run):
        raise InputError("Give -o a file for the kept records, or --dry-run for the figures alone.")
    check_outputs([path for path in (output, groups) if path], judging.ignore or ())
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
        )
    if format == "table" or STDOUT in (output, groups):
        for line in dedupe_summary(outcome, reporter.rejected):
            tell(line, to_stdout=STDOUT not in (output, groups))
    else:
        print_counts(format, dedupe_counts(outcome, reporter.rejected), "")
    reporter.exit_if_rejected()
