"""Where an essay's text also stands: in its classmates' essays, and in the library."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import Mask
from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.pipeline.batching import batched
from indexer.results import Match, Passage, Span
from indexer.reviewing.candidates import SharedShingles, SimilarWindows
from indexer.reviewing.essays import Essay
from indexer.reviewing.submissions import moodle_key

MAX_CLASSMATES = 30
"""Past so many sources in the class, only those that hold some other part of the essay are listed."""
MAX_REWORDED = 5
"""How many of the most alike classmates are searched for rewording, beside those that share wording."""

# Syllables around a quotation, as in "the report says", that do not make it copying. A reworded passage
# runs to the ends of its sentences.
_LEAD_IN = {"verbatim": 12, "reworded": 30}


class Classmates(NamedTuple):
    matches: list[Match]
    truncated: bool


def among_classmates(essays: Sequence[Essay], matcher: Matcher) -> Iterator[Classmates]:
    """For each essay in turn. Nothing is boilerplate here, however many hold it."""
    sides = [
        matcher.prepare(analysis)
        for batch in batched(essay.compared for essay in essays)
        for analysis in analyse(batch)
    ]
    texts = [side.analysis.body.syllables.folded for side in sides]
    shared = SharedShingles(texts, matcher.evidence.min_passage)
    similar = SimilarWindows(texts) if matcher.evidence.reworded else None

    def matches_of(ours: int, others: Iterable[int]) -> Iterator[Match]:
        for theirs in others:
            other, judgement = essays[theirs], matcher.judge(sides[ours], sides[theirs])
            if judgement.verdict != "related":
                match = matcher.match(other.submission.id, sides[ours], sides[theirs], judgement)
                yield from _beyond_quotations(replace(match, document=other.document), essays[ours], other)

    for number, side in enumerate(sides):
        unexplained = np.ones(len(side), bool)
        waiting = sharing = shared.sharing(number, unexplained)
        matches: list[Match] = []
        tried: set[int] = set()
        while waiting:
            tried.update(batch := waiting[: max(MAX_CLASSMATES - len(matches), 1)])
            matches += matches_of(number, batch)
            if len(matches) >= MAX_CLASSMATES:
                unexplained = ~side.analysis.body.syllables.within(verbatim_spans(matches))
                waiting = shared.sharing(number, unexplained)
            waiting = [other for other in waiting if other not in tried]
        if similar:
            alike = [other for other in similar.resembling(number) if other not in sharing]
            matches += matches_of(number, alike[:MAX_REWORDED])
        yield Classmates(matches, len(tried) < len(sharing))


class ClassFiles:
    """Tells a library's documents from the class's own files, which may have been indexed too."""

    def __init__(self, essays: Iterable[Essay]) -> None:
        self._places: dict[str, set[str]] = {}
        for essay in essays:
            for file in essay.submission.files:
                self._places.setdefault(file.text, set()).update(_places(file))

    def in_library(self, essay: Essay, matches: Iterable[Match]) -> list[Match]:
        others = (match for match in matches if not self._holds(match.document))
        return [kept for match in others for kept in _beyond_quotations(match, essay)]

    def _holds(self, document: Document) -> bool:
        """The text alone would not do: last year's essay, handed in again, is a copy."""
        return document.text in self._places and not self._places[document.text].isdisjoint(_places(document))


def _places(document: Document) -> set[str]:
    path = (document.id or "").replace("\0", "")
    return set(filter(None, (path and os.path.realpath(path), moodle_key(path))))


def verbatim_spans(matches: Iterable[Match]) -> list[Span]:
    return [passage.query for match in matches for passage in match.verbatim_passages]


def _beyond_quotations(match: Match, essay: Essay, classmate: Essay | None = None) -> Iterator[Match]:
    """The match without the passages that either side only quotes, if any are left."""

    def counts(passage: Passage) -> bool:
        sides = [(essay, passage.query), *([(classmate, passage.match)] if classmate else [])]
        return not any(_quotes(side, span, _LEAD_IN[passage.kind]) for side, span in sides)

    if passages := tuple(filter(counts, match.passages)):
        yield replace(match, passages=passages)


def _quotes(essay: Essay, span: Span, lead_in: int) -> bool:
    """Where most of an essay is in quotation marks, the lecturer needs to see whose text it is."""
    inside: Mask = essay.syllables.within([span]) & essay.work
    quoted, unquoted = (int(np.count_nonzero(inside & part)) for part in (essay.quoted, ~essay.quoted))
    return unquoted < min(lead_in, quoted) and not essay.is_mostly_quoted
