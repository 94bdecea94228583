"""Writing results to files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from indexer import readers
from indexer.api.index import Index
from indexer.api.sources import Name
from indexer.document import Rejected
from indexer.errors import InputError, UnknownIndexError
from indexer.matching.options import Evidence, Scoring
from indexer.report.page import render
from indexer.report.scope import Scope, as_flags
from indexer.results import Answer
from indexer.search.options import Search
from indexer.writers.output_files import check_outputs, write_whole
from indexer.writers.records import check_format, json_chunks

_NOT_HTML = re.compile(
    r"\.(pdf|docx?|odt|rtf|txt|md|xlsx?|ods|csv|tsv|jsonl?|xml|pptx?|png|jpe?g|svg|zip|zst|parquet)(\.[gx]z)?$",
    re.IGNORECASE,
)


def write_report(
    answers: Answer | Iterable[Answer],
    path: Name,
    *,
    language: str = "vi",
    index: Index | None = None,
    options: Sequence[Search | Scoring | Evidence] = (),
    rejected: Sequence[Rejected] = (),
) -> None:
    """One self-contained HTML page, with labels in Vietnamese (`vi`) or English (`en`).

    `index` and `options` are what the answers came from: the page's head states them. It names the
    inputs in `rejected` as not checked; that may be an observer's `rejections`, which grow meanwhile.
    """
    check_report(Path(path), [])
    answers = [answers] if isinstance(answers, Answer) else answers
    page = render(answers, language, scope_of(index, options), rejected)
    write_whole([(Path(path), (chunk.encode(errors="replace") for chunk in page))])


def check_report(path: Path, inputs: Sequence[Name]) -> None:
    """Refuse before any work is done."""
    check_outputs([path], inputs)
    if promised := _NOT_HTML.search(path.name):
        raise InputError(
            f"The report is a web page, not a {promised[1].upper()} file. "
            f"Name it {path.name[: promised.start()]}.html; for a PDF, open that in a browser and print it."
        )


def scope_of(index: Index | None, options: Sequence[Search | Scoring | Evidence]) -> Scope:
    flags = as_flags(*options)
    try:
        status = index.status() if index else None
    except UnknownIndexError:  # `admit` is about to make it
        status = None
    return (
        Scope(index=status.index, documents=status.documents, options=flags)
        if status
        else Scope(options=flags)
    )


def write_export(index: Index, path: Path) -> None:
    """Every document of an index, as records that `read` gives back."""
    check_outputs([path], [])
    check_format(path, tables=False)
    write_whole([(path, json_chunks(map(readers.to_record, index.export()), path))])
