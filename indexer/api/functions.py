"""The jobs that need no index."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from indexer import readers
from indexer.api.index import Index
from indexer.api.sources import Source, one_document
from indexer.deduplication.files import Deduplicated, Deduplication, Kept
from indexer.deduplication.groups import Group
from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence, Scoring
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.results import Answer, Match
from indexer.search.comparison import Word, compare_documents, typed_words
from indexer.search.options import Search
from indexer.writers.output_files import check_outputs, write_whole
from indexer.writers.records import check_format, group_chunks, kept_chunks

Name = str | os.PathLike[str]


def read(inputs: Name | Sequence[Name], options: ReadOptions | None = None) -> Iterator[Document | Rejected]:
    """The documents in files, folders, URLs and `-`, with each broken record named in its place."""
    return readers.read(_listed(inputs), options or ReadOptions())


def compare(
    a: Source, b: Source, *, scoring: Scoring | None = None, evidence: Evidence | None = None
) -> Match:
    """`b`, set against the query `a`."""
    return compare_documents(one_document(a), one_document(b), Matcher(scoring, evidence))


def analyze(document: Source, *, scoring: Scoring | None = None) -> list[Word]:
    """The typed words of a text, in order."""
    [(_, _, words)] = typed_words([one_document(document)], scoring or Scoring())
    return words


def dedupe(
    inputs: Name | Sequence[Name],
    output: Name | None = None,
    *,
    groups: Name | None = None,
    keep: str = "longest",
    against: Index | None = None,
    options: ReadOptions | None = None,
    evidence: Evidence | None = None,
    workers: int | None = None,
    observer: Observer | None = None,
) -> Deduplicated:
    """Write to `output` the records that are no copy of another, and to `groups` what went and why."""
    names, matcher = _listed(inputs), Matcher(evidence=evidence)
    outputs = [Path(path) for path in (output, groups) if path]
    check_outputs(outputs, names)
    for path in outputs:
        check_format(path)
    records = readers.read_sourced(names, options or ReadOptions())
    searcher = (
        against._searcher(against._store, Search(top=0, include_self=True), matcher) if against else None
    )

    def write(kept: Kept, found: list[Group]) -> None:
        files: list[tuple[Path, Iterable[bytes]]] = []
        if groups:
            files.append((Path(groups), group_chunks(map(Group.to_dict, found), Path(groups))))
        if output:
            files.append((Path(output), kept_chunks(kept, Path(output))))
        write_whole(files)

    return Deduplication(keep, matcher, searcher, workers, observer or Observer()).run(records, write)


def write_report(answers: Answer | Iterable[Answer], path: Name, *, language: str = "vi") -> None:
    """One self-contained HTML page, with labels in Vietnamese (`vi`) or English (`en`)."""
    from indexer.report import render

    check_outputs([Path(path)], [])
    page = render([answers] if isinstance(answers, Answer) else answers, language)
    write_whole([(Path(path), (chunk.encode(errors="replace") for chunk in page))])


def _listed(inputs: Name | Sequence[Name]) -> list[Name]:
    names = (
        list(inputs) if isinstance(inputs, Iterable) and not isinstance(inputs, str | Mapping) else [inputs]
    )
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise InputError(
                f"A {type(name).__name__} is not a path or URL. For documents in memory, use Index.groups."
            )
    return names
