"""The commands that check texts: query, admit, compare and analyze."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from indexer.cli.options import common
from indexer.cli.options.common import (
    Format,
    Inputs,
    Judging,
    Measuring,
    OptionalInputs,
    Reading,
    Searching,
    Workers,
)
from indexer.cli.options.outcome import Outcome
from indexer.cli.options.store import Creation, Target
from indexer.errors import InputError

if TYPE_CHECKING:
    from indexer import Answer, Document, Index, Rejected

Text = Annotated[str | None, Option("--text", metavar="TEXT", help="A text, in place of an input.")]


def query(
    inputs: OptionalInputs = None,
    *,
    text: Text = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of --text.")] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="A stored document, in place of an input.")
    ] = None,
    format: Format = "table",
    workers: Workers = None,
    searching: Searching,
    outcome: Outcome,
    judging: Judging,
    measuring: Measuring,
    reading: Reading,
    target: Target,
) -> None:
    """List each document's copies, then related documents.

    Example: trunglap query thesis.pdf --report thesis.html
    """
    from indexer.cli.views.progress import Reporter

    if not (inputs or ids) and text is None:
        raise InputError("There is nothing to look for. Give an INPUT, --text or --id.")
    outcome.check([*(inputs or ()), *(judging.ignore or ())])
    documents, live = _given(inputs, text, title, reading), _is_live(inputs or [])
    with target.open(workers) as index, Reporter(quiet=live or sys.stdout.isatty()) as reporter:
        answers = index.query_many(
            chain([_stored(index, id) for id in ids or ()], documents),
            search=searching.options(),
            scoring=measuring.options(),
            evidence=judging.options(),
            observer=reporter,
            live=live,
        )
        outcome.conclude(_printed(answers, format, measuring))
    reporter.exit_if_rejected()


def admit(
    inputs: Inputs,
    *,
    format: Format = "table",
    searching: Searching,
    outcome: Outcome,
    judging: Judging,
    measuring: Measuring,
    reading: Reading,
    target: Target,
    creation: Creation,
) -> None:
    """Check each document, and store it unless it is a copy.

    Only exact and near copies are left out. On a pipe, each line is answered as it arrives.

    Example: crawler | trunglap admit - --format jsonl
    """
    from indexer.cli.views.progress import Reporter

    outcome.check([*inputs, *(judging.ignore or ())])
    documents = _given(inputs, None, None, reading)
    with (
        target.open(creation=creation) as index,
        Reporter(quiet=_is_live(inputs) or sys.stdout.isatty()) as reporter,
    ):
        answers = index.admit_many(
            documents,
            search=searching.options(),
            scoring=measuring.options(),
            evidence=judging.options(),
            observer=reporter,
        )
        outcome.conclude(_printed(answers, format, measuring, "admitted"))
    reporter.exit_if_rejected()


def compare(
    a: Annotated[str, Argument(metavar="A", help="The text to check.")],
    b: Annotated[str, Argument(metavar="B", help="Its possible source.")],
    *,
    format: Format = "table",
    outcome: Outcome,
    judging: Judging,
    measuring: Measuring,
    reading: Reading,
) -> None:
    """Compare two documents, with no index.

    Example: trunglap compare essay.docx source.html
    """
    import indexer
    from indexer.api.sources import only
    from indexer.cli.views.answers import MATCH_COLUMNS, match_row
    from indexer.cli.views.printer import Printer
    from indexer.pipeline.observer import name_of

    outcome.check([a, b, *(judging.ignore or ())])
    ours, theirs = (only(indexer.read(name, reading.options()), name) for name in (a, b))
    match = indexer.compare(ours, theirs, scoring=measuring.options(), evidence=judging.options())
    printer = Printer(format, [*MATCH_COLUMNS, *match.measures])
    if format == "jsonl":
        printer.json(match.to_dict())
    elif format == "csv":
        printer.rows([[*match_row(match), *match.to_dict()["measures"].values()]])
    else:
        from indexer.cli.views.comparison import show_comparison

        show_comparison(printer.console, ours, match)
    outcome.conclude([indexer.Answer(name_of(ours), (match,), match.coverage.query, ours)])


def analyze(
    inputs: OptionalInputs = None,
    *,
    text: Text = None,
    format: Format = "table",
    rule: common.Rules = None,
    weight: common.Weights = None,
    reading: Reading,
) -> None:
    """Show the typed words and their weights.

    Example: trunglap analyze --text "Giá vàng SJC tăng 2%"
    """
    from indexer import Scoring
    from indexer.cli.views.answers import WORD_COLUMNS, print_words
    from indexer.cli.views.printer import Printer
    from indexer.cli.views.progress import Reporter
    from indexer.pipeline.observer import empty, name_of, readable
    from indexer.search.comparison import typed_words

    if not inputs and text is None:
        raise InputError("There is nothing to analyse. Give an INPUT or --text.")
    scoring = Scoring(rules=common.assignments(rule, "--rule"), weights=common.numbers(weight, "--weight"))
    reporter, items = Reporter(), _given(inputs, text, None, reading)
    printer = Printer(format, WORD_COLUMNS)
    for document, language, words in typed_words(readable(items, reporter), scoring):
        if words:
            print_words(printer, name_of(document), document, language, words)
        else:
            reporter.reject(empty(document))
    reporter.exit_if_rejected()


def _given(
    inputs: list[str] | None, text: str | None, title: str | None, reading: Reading
) -> "Iterator[Document | Rejected]":
    from indexer import Document, read
    from indexer.api.sources import documents_in

    if title is not None and text is None:
        raise InputError("--title belongs to --text. For a title in a file, use --title-field.")
    typed = (
        [] if text is None else [Document(text, title=title or "", language=reading.language, origin="text")]
    )
    return chain(documents_in(typed), read(inputs, reading.options()) if inputs else ())


def _stored(index: "Index", id: str) -> "Document":
    if document := index.get(id):
        return document
    raise InputError(
        f"The index has no document {id!r}. Check --id; a file's id is the path that it was given by."
    )


def _is_live(inputs: list[str]) -> bool:
    """Whether the sender may be waiting for each answer before it sends more."""
    try:
        modes = [os.stat(0 if name == "-" else name).st_mode for name in inputs]  # noqa: PTH116
    except (OSError, ValueError):
        return True  # a URL
    return not all(stat.S_ISREG(mode) or stat.S_ISDIR(mode) for mode in modes)


def _printed(
    answers: "Iterable[Answer]", format: common.FormatName, measuring: Measuring, *more_columns: str
) -> "Iterator[Answer]":
    from indexer.cli.views.answers import ANSWER_COLUMNS, print_answer
    from indexer.cli.views.printer import Printer

    printer = Printer(format, [*ANSWER_COLUMNS, *more_columns])
    for answer in answers:
        print_answer(printer, answer, measuring.measure)
        yield answer
