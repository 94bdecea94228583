"""The commands that need no index: compare and analyze."""

from typing import Annotated

from typer import Argument

from indexer.cli.options.common import Format, OptionalInputs
from indexer.cli.options.matching import (
    Judging,
    Measuring,
    Reworded,
    Rules,
    Translating,
    Weights,
    assignments,
    numbers,
)
from indexer.cli.options.outcome import Outcome
from indexer.cli.options.reading import Reading, Text, given_documents
from indexer.errors import InputError


def compare(
    a: Annotated[str, Argument(metavar="A", help="The text to check.")],
    b: Annotated[str, Argument(metavar="B", help="Its possible source.")],
    *,
    reworded: Reworded = False,
    format: Format = "table",
    outcome: Outcome,
    judging: Judging,
    translating: Translating,
    measuring: Measuring,
    reading: Reading,
) -> None:
    """Compare two documents, with no index.

    Example: trunglap compare essay.docx source.html
    """
    import indexer
    from indexer.api.comparison import answer_for_pair
    from indexer.api.sources import only
    from indexer.cli.views.answers import MATCH_COLUMNS, match_row
    from indexer.cli.views.printer import Printer

    outcome.check([a, b, *(judging.ignore or ())])
    ours, theirs = (only(indexer.read(name, reading.options()), name) for name in (a, b))
    scoring, evidence = measuring.options(), judging.options(reworded, translating)
    answer = answer_for_pair(ours, theirs, scoring, evidence)
    [match] = answer.matches
    printer = Printer(format, [*MATCH_COLUMNS, *match.measures])
    if format == "jsonl":
        printer.json(match.to_dict())
    elif format == "csv":
        printer.rows([[*match_row(match), *match.to_dict()["measures"].values()]])
    else:
        from indexer.cli.views.comparison import show_comparison

        show_comparison(printer.console, answer)
    outcome.conclude([answer], options=[scoring, evidence])


def analyze(
    inputs: OptionalInputs = None,
    *,
    text: Text = None,
    format: Format = "table",
    rule: Rules = None,
    weight: Weights = None,
    reading: Reading,
) -> None:
    """Show the typed words and their weights.

    Example: trunglap analyze --text "Giá vàng SJC tăng 2%"
    """
    from indexer import Scoring
    from indexer.api.comparison import analyze_many
    from indexer.cli.views.answers import WORD_COLUMNS, print_words
    from indexer.cli.views.printer import Printer
    from indexer.cli.views.progress import Reporter
    from indexer.document import name_of

    if not inputs and text is None:
        raise InputError("There is nothing to analyse. Give an INPUT or --text.")
    scoring = Scoring(rules=assignments(rule, "--rule"), weights=numbers(weight, "--weight"))
    reporter, items = Reporter(), given_documents(inputs, text, None, reading)
    printer = Printer(format, WORD_COLUMNS)
    for document, language, words in analyze_many(items, scoring, reporter):
        print_words(printer, name_of(document), document, language, words)
    reporter.exit_if_rejected()
