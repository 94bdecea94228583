"""Writing results to files."""

from collections.abc import Iterable
from pathlib import Path

from indexer import readers
from indexer.api.index import Index
from indexer.api.sources import Name
from indexer.results import Answer
from indexer.writers.output_files import check_outputs, write_whole
from indexer.writers.records import check_format, json_chunks


def write_report(answers: Answer | Iterable[Answer], path: Name, *, language: str = "vi") -> None:
    """One self-contained HTML page, with labels in Vietnamese (`vi`) or English (`en`)."""
    from indexer.report import render

    check_outputs([Path(path)], [])
    page = render([answers] if isinstance(answers, Answer) else answers, language)
    write_whole([(Path(path), (chunk.encode(errors="replace") for chunk in page))])


def write_export(index: Index, path: Path) -> None:
    """Every document of an index, as records that `read` gives back."""
    check_outputs([path], [])
    check_format(path, tables=False)
    write_whole([(path, json_chunks(map(readers.to_record, index.export()), path))])
