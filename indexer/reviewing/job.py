"""One review, from what was read to the rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from indexer.errors import InputError
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.pipeline.observer import Observer
from indexer.results import Answer
from indexer.reviewing.essays import essays_of, typical_front_matter
from indexer.reviewing.library import OwnWork
from indexer.reviewing.results import Review
from indexer.reviewing.rows import ranked, row_of, unread_row
from indexer.reviewing.sources import ClassSearch
from indexer.reviewing.submissions import Submission

Library = Callable[[Sequence[ComparedText], Evidence, OwnWork], Iterator[Answer]]
"""Answers each text in turn."""


def review_class(
    submissions: Sequence[Submission], library: Library | None, evidence: Evidence, observer: Observer
) -> Review:
    # Quotations are compared, and counted apart: whose text they are matters.
    evidence = replace(evidence, skip_quotes=False, skip_references=True)
    everyone = essays_of(submissions, Matcher(evidence=evidence), with_terms=library is not None)
    for submission in submissions:
        for rejected in submission.rejected:
            observer.reject(rejected)
    if not any(submission.files for submission in submissions):
        raise InputError(
            "No submission could be read. Give a folder or a ZIP that holds the students' files."
        )
    if len(submissions) == 1 and not library:
        raise InputError(
            f"There is one submission, {submissions[0].id}, and nothing to compare it with. "
            "Give the whole class, or add --against."
        )
    rows = [unread_row(essay) for essay in everyone if not essay.has_work]
    if essays := [essay for essay in everyone if essay.has_work]:
        own_work, texts = OwnWork(submissions), [essay.text for essay in essays]
        answers = (
            library(texts, evidence, own_work)
            if library
            else (Answer("", (), 0.0, one.document) for one in essays)
        )
        observer.begin("Reviewing", len(essays))
        found = map(ClassSearch(essays, evidence).sources_of, range(len(essays)))
        for essay, classmates, answer in zip(essays, found, answers, strict=True):
            stored = tuple(match for match in answer.matches if not own_work.is_handed_in(match.document))
            rows.append(row_of(essay, classmates, replace(answer, matches=stored)))
            observer.advance(1)
    return Review(tuple(ranked(rows)), typical_front_matter(everyone))
