"""The command that checks a whole class: review."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indexer import Evidence
from indexer.cli.options.common import Format, Workers
from indexer.cli.options.matching import ignored_texts
from indexer.cli.options.outcome import ReportLanguage
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Target


def review(
    submissions: Annotated[
        list[str], Argument(metavar="SUBMISSIONS", help="A folder or a ZIP of the class.", show_default=False)
    ],
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where the pages are written.")],
    against: Annotated[
        bool, Option("--against", help="Also check against the index; it is only read.")
    ] = False,
    ignore: Annotated[
        list[Path] | None, Option(metavar="FILE", help="The cover and the question.  [default: detected]")
    ] = None,
    reworded: Annotated[bool, Option(help="Also look for reworded passages.")] = True,
    min_passage: Annotated[
        int, Option(metavar="SYLLABLES", help="The shortest passage that counts.")
    ] = Evidence.min_passage,
    report_language: ReportLanguage = "vi",
    format: Format = "table",
    workers: Workers = None,
    reading: Reading,
    target: Target,
) -> None:
    """See who in a class copied what, with a report for each.

    Example: trunglap review bai-nop.zip -o ket-qua --against
    """
    import indexer
    from indexer.cli.views.progress import Reporter
    from indexer.cli.views.review import print_review

    with target.open(workers) if against else nullcontext() as index, Reporter() as reporter:
        reviewed = indexer.review(
            submissions,
            output,
            against=index,
            ignore=ignored_texts(ignore),
            reworded=reworded,
            min_passage=min_passage,
            options=reading.options(),
            language=report_language,
            observer=reporter,
        )
    print_review(format, reviewed, output)
    reporter.exit_if_rejected()
