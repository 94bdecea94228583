"""The command that checks a whole class: review."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from indexer.cli.options.common import Format, Workers
from indexer.cli.options.matching import Translating, ignored_texts
from indexer.cli.options.outcome import ReportLanguage
from indexer.cli.options.reading import Reading
from indexer.cli.options.store import Target
from indexer.matching.options import ONE_SENTENCE


def review(
    submissions: Annotated[
        list[str], Argument(metavar="SUBMISSIONS", help="A folder or a ZIP of the class.", show_default=False)
    ],
    *,
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where the pages are written.")],
    against: Annotated[bool, Option("--against", help="Also check against the index.")] = False,
    file_in: Annotated[
        bool, Option("--file-in", help="Then add the submissions to the index, under their numbers.")
    ] = False,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="The class list, as CSV or Excel: names and numbers.")
    ] = None,
    decisions: Annotated[
        Path | None, Option(metavar="FILE", help="The dismissals that the class's page saved.")
    ] = None,
    ignore: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Text that anyone may use, beyond what is detected.")
    ] = None,
    reworded: Annotated[bool, Option(help="Also look for reworded passages.")] = True,
    min_passage: Annotated[
        int, Option(metavar="SYLLABLES", help="The shortest passage that counts.")
    ] = ONE_SENTENCE,
    report_language: ReportLanguage = "vi",
    format: Format = "table",
    workers: Workers = None,
    translating: Translating,
    reading: Reading,
    target: Target,
) -> None:
    """See who in a class copied what, with a report for each.

    Example: trunglap review bai-nop.zip -o ket-qua --against
    """
    import indexer
    from indexer.cli.views.progress import Reporter
    from indexer.cli.views.review import print_review

    with target.open(workers) if against or file_in else nullcontext() as index, Reporter() as reporter:
        reviewed = indexer.review(
            submissions,
            output,
            against=index if against else None,
            file_in=index if file_in else None,
            roster=roster,
            decisions=decisions,
            ignore=ignored_texts(ignore),
            reworded=reworded,
            translated=translating.translated,
            translation_model=translating.translation_model,
            min_passage=min_passage,
            options=reading.options(),
            language=report_language,
            observer=reporter,
        )
    print_review(format, reviewed, output, file_in)
    reporter.exit_if_rejected()
