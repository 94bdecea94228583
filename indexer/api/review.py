"""Reviewing a class or a journal issue."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from indexer.api.index import Index, searcher_of, workers_of
from indexer.api.outputs import scope_of
from indexer.api.sources import Name, input_names
from indexer.errors import UnknownIndexError
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.options import ONE_SENTENCE, Evidence
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.report.labels import Labels
from indexer.report.scope import Scope
from indexer.results import Answer
from indexer.reviewing.decisions import Decisions, is_file_of, read_decisions
from indexer.reviewing.folder import Outcome, check_folder, is_written, write_folder
from indexer.reviewing.job import review_class
from indexer.reviewing.library import OwnWork, filed, superseded
from indexer.reviewing.results import Review
from indexer.reviewing.submissions import Submission, read_class
from indexer.search.options import Search
from indexer.search.searcher import answer_texts


def review(
    submissions: Name | Sequence[Name],
    output: Name | None = None,
    *,
    against: Index | None = None,
    file_in: Index | None = None,
    roster: Name | None = None,
    decisions: Decisions | None = None,
    ignore: Sequence[str] = (),
    reworded: bool = True,
    translated: bool = False,
    translation_model: Name | None = None,
    min_passage: int = ONE_SENTENCE,
    options: ReadOptions | None = None,
    language: str = "vi",
    observer: Observer | None = None,
) -> Review:
    """Check each submission against the others, and against an index, which is only read.

    The class page, the workbook and the reports go into the folder `output`, labelled in `language`.
    `decisions` are the dismissals that those pages saved. Last, the submissions are added to `file_in`.
    """
    names, labels, observer = input_names(submissions), Labels(language), observer or Observer()
    Evidence(min_passage=min_passage, ignore=ignore)  # a bad option fails now, before the class is read
    folder = None if output is None else Path(output)
    if folder:
        check_folder(folder)
    if against and not against.status().documents:  # and so does an unknown or empty index
        raise UnknownIndexError(
            "The index holds no documents, so there is nothing to check against. "
            "Add some with `trunglap index`, or leave out --against."
        )
    if against:  # or one without the vectors that are asked for
        searcher_of(
            against,
            Search(),
            Matcher(evidence=Evidence(translated=translated, translation_model=translation_model)),
        )
    dismissals = read_decisions(decisions)

    def is_no_work(path: Path) -> bool:
        return is_file_of(decisions, path) or bool(folder and is_written(path, folder))

    handed_in = read_class(names, options or ReadOptions(), roster, is_no_work)
    found, scope = reviewed(
        handed_in,
        against,
        observer,
        ignore=ignore,
        reworded=reworded,
        translated=translated,
        translation_model=translation_model,
        min_passage=min_passage,
    )
    if folder:
        found = write_folder(found, folder, scope, labels, observer, dismissals)
    else:
        found = Outcome(found, dismissals).review
    if file_in:
        observer.begin("Filing", sum(len(one.files) for one in handed_in))
        file_in.add(filed(handed_in), observer=observer)
        file_in.delete(superseded(handed_in))
    return found


def reviewed(
    submissions: Sequence[Submission],
    against: Index | None,
    observer: Observer,
    *,
    ignore: Sequence[str] = (),
    reworded: bool = True,
    translated: bool = False,
    translation_model: Name | None = None,
    min_passage: int = ONE_SENTENCE,
) -> tuple[Review, Scope]:
    """The review of a class that has been read, and what its pages say was checked."""
    evidence = Evidence(
        min_passage=min_passage,
        ignore=ignore,
        reworded=reworded,
        translated=translated,
        translation_model=translation_model,
    )
    library = partial(_library_answers, against) if against else None
    return review_class(submissions, library, evidence, observer), scope_of(against, [evidence])


def _library_answers(
    index: Index, texts: Sequence[ComparedText], evidence: Evidence, own_work: OwnWork
) -> Iterator[Answer]:
    searcher = searcher_of(index, Search(top=0), Matcher(evidence=evidence, cautious=True))
    return answer_texts(searcher, texts, own_work, workers_of(index))
