"""The commands that check texts against an index: query and admit."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated

from typer import Option

from indexer.cli.options.common import Format, FormatName, Inputs, OptionalInputs, Workers
from indexer.cli.options.matching import Judging, Measuring, Reworded, Translating
from indexer.cli.options.outcome import Outcome
from indexer.cli.options.reading import Reading, Text, given_documents
from indexer.cli.options.search import Searching
from indexer.cli.options.store import Creation, Target
from indexer.errors import InputError

if TYPE_CHECKING:
    from indexer import Answer, Document, Index

AnswerErrors = Annotated[
    bool, Option("--answer-errors", help="Print a line of JSON for a record that cannot be read, too.")
]


def query(
    inputs: OptionalInputs = None,
    *,
    text: Text = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of --text.")] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="A stored document, in place of an input.")
    ] = None,
    format: Format = "table",
    answer_errors: AnswerErrors = False,
    workers: Workers = None,
    reworded: Reworded = False,
    searching: Searching,
    outcome: Outcome,
    judging: Judging,
    translating: Translating,
    measuring: Measuring,
    reading: Reading,
    target: Target,
) -> None:
    """List each document's copies, then related documents.

    Example: trunglap query thesis.pdf --report thesis.html
    """
    from indexer.api.sources import Checked, documents_in
    from indexer.cli.views.progress import ErrorAnswers

    if not (inputs or ids) and text is None:
        raise InputError("There is nothing to look for. Give an INPUT, --text or --id.")
    outcome.check([*(inputs or ()), *(judging.ignore or ())])
    evidence = judging.options(reworded, translating)
    options = search, scoring, _ = searching.options(), measuring.options(), evidence
    live = _is_live(inputs or [])
    reporter = ErrorAnswers(
        answer_errors, format, quiet=live or sys.stdout.isatty(), keeps=bool(outcome.report)
    )
    documents = reporter.inputs(given_documents(inputs, text, title, reading, by_line=answer_errors))
    with target.open(workers) as index, reporter:
        answers = index.query_many(
            Checked(chain(documents_in([_stored(index, id) for id in ids or ()]), documents)),
            search=search,
            scoring=scoring,
            evidence=evidence,
            observer=reporter,
            live=live or answer_errors,
        )
        printed = _printed(reporter.answers(answers), format, measuring)
        outcome.conclude(printed, index, options, reporter.rejections)
    reporter.exit_if_rejected()


def admit(
    inputs: Inputs,
    *,
    format: Format = "table",
    reworded: Reworded = False,
    answer_errors: AnswerErrors = False,
    searching: Searching,
    outcome: Outcome,
    judging: Judging,
    translating: Translating,
    measuring: Measuring,
    reading: Reading,
    target: Target,
    creation: Creation,
) -> None:
    """Check each document, and store it unless it is a copy.

    Only exact and near copies are left out. On a pipe, each line is answered as it arrives.

    Example: crawler | trunglap admit - --format jsonl
    """
    from indexer.api.sources import Checked
    from indexer.cli.views.progress import ErrorAnswers

    outcome.check([*inputs, *(judging.ignore or ())])
    evidence = judging.options(reworded, translating)
    options = search, scoring, _ = searching.options(), measuring.options(), evidence
    quiet = _is_live(inputs) or sys.stdout.isatty()
    reporter = ErrorAnswers(answer_errors, format, quiet=quiet, keeps=bool(outcome.report))
    documents = reporter.inputs(given_documents(inputs, None, None, reading, by_line=answer_errors))
    with target.open(creation=creation) as index, reporter:
        answers = index.admit_many(
            Checked(documents),
            search=search,
            scoring=scoring,
            evidence=evidence,
            observer=reporter,
        )
        printed = _printed(reporter.answers(answers), format, measuring, admitting=True)
        outcome.conclude(printed, index, options, reporter.rejections)
    reporter.exit_if_rejected()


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
    answers: "Iterable[Answer]", format: FormatName, measuring: Measuring, admitting: bool = False
) -> "Iterator[Answer]":
    from indexer.cli.views.answers import answer_columns, print_answer
    from indexer.cli.views.printer import Printer

    printer = Printer(format, answer_columns(admitting))
    for answer in answers:
        print_answer(printer, answer, measuring.measure)
        yield answer
