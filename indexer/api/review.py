"""Reviewing a class or a journal issue."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from indexer.api.index import Index, searcher_of, workers_of
from indexer.api.outputs import scope_of
from indexer.api.sources import Name, input_names
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.report.labels import Labels
from indexer.results import Answer
from indexer.reviewing.folder import check_folder, is_written, write_folder
from indexer.reviewing.job import Library, review_class
from indexer.reviewing.results import Review
from indexer.reviewing.submissions import read_class
from indexer.search.options import Search
from indexer.search.searcher import answer_texts


def review(
    submissions: Name | Sequence[Name],
    output: Name | None = None,
    *,
    against: Index | None = None,
    ignore: Sequence[str] = (),
    reworded: bool = True,
    min_passage: int = Evidence.min_passage,
    options: ReadOptions | None = None,
    language: str = "vi",
    observer: Observer | None = None,
) -> Review:
    """Check each submission against the others, and against an index, which is only read.

    The class page, the workbook and the reports go into the folder `output`, labelled in `language`.
    """
    names, labels, observer = input_names(submissions), Labels(language), observer or Observer()
    evidence = Evidence(
        min_passage=min_passage, ignore=ignore, reworded=reworded, skip_quotes=True, skip_references=True
    )
    folder = None if output is None else Path(output)
    if folder:
        check_folder(folder)
    if against:
        against.status()  # an unknown index fails now, before the class is read
    found = read_class(
        names, options or ReadOptions(), None, lambda path: bool(folder and is_written(path, folder))
    )
    reviewed = review_class(found, _library(against) if against else None, evidence, observer)
    return (
        write_folder(reviewed, folder, scope_of(against, [evidence]), labels, observer)
        if folder
        else reviewed
    )


def _library(index: Index) -> Library:
    def answers(texts: Sequence[ComparedText], evidence: Evidence) -> Iterator[Answer]:
        searcher = searcher_of(index, Search(top=0), Matcher(evidence=evidence))
        return answer_texts(searcher, texts, workers_of(index))

    return answers
