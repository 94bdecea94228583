"""Where an essay's text also stands: in its classmates' essays, and in the library."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.results import Match, Passage, Span
from indexer.reviewing.candidates import SharedShingles, SimilarWindows
from indexer.reviewing.essays import Essay
from indexer.reviewing.submissions import moodle_key

MAX_CLASSMATES = 30
"""Past so many sources in the class, only those that hold some other part of the essay are listed."""
MAX_REWORDED = 5
"""How many of the most alike classmates are searched for rewording."""

MUCH_QUOTED = 0.25
"""Quotation marks round so much of an essay do not hide a classmate who has that text without them."""

_LARGE_PART = 0.15
# Syllables around a quotation, as in "the report says", that do not make it copying. A reworded passage
# runs to the ends of its sentences.
_LEAD_IN = {"verbatim": 12, "reworded": 30}


class Classmates(NamedTuple):
    matches: list[Match]
    truncated: bool


class ClassSearch:
    """Finds an essay's sources among its classmates. Nothing is boilerplate here, however many hold it."""

    def __init__(self, essays: Sequence[Essay], evidence: Evidence) -> None:
        self._essays = essays
        self._verbatim = Matcher(evidence=replace(evidence, reworded=False))
        self._reworded = Matcher(evidence=evidence)
        self._plainly_reworded = Matcher(evidence=evidence, same_subject=True)
        self._texts = [essay.text for essay in essays]
        folded = [text.syllables.folded for text in self._texts]
        self._shingles = SharedShingles(folded, evidence.min_passage)
        self._windows = SimilarWindows(folded) if evidence.reworded else None

    def sources_of(self, essay: int) -> Classmates:
        matches: dict[int, Match] = {}
        waiting = sharing = self._shingles.sharing(essay, self._unexplained(essay, []))
        tried: set[int] = set()
        while waiting:
            tried.update(batch := waiting[: max(MAX_CLASSMATES - len(matches), 1)])
            matches.update(self._matches(essay, batch, self._verbatim))
            if len(matches) >= MAX_CLASSMATES:
                waiting = self._shingles.sharing(essay, self._unexplained(essay, matches.values()))
            waiting = [other for other in waiting if other not in tried]
        if self._windows:
            alike = self._windows.resembling(essay, self._unexplained(essay, matches.values()))
            matches.update(self._rewordings(essay, alike[:MAX_REWORDED]))
        return Classmates(list(matches.values()), len(tried) < len(sharing))

    def _rewordings(self, essay: int, others: Iterable[int]) -> Iterator[tuple[int, Match]]:
        """Some paragraphs of a class are alike by chance, so a small part must be plainly reworded."""
        for other, match in self._matches(essay, others, self._reworded):
            reworded = self._texts[essay].syllables.within([passage.query for passage in match.passages])
            if (reworded & self._unexplained(essay, [match])).mean() >= _LARGE_PART:
                yield other, match
            else:
                yield from self._matches(essay, [other], self._plainly_reworded)

    def _unexplained(self, essay: int, matches: Iterable[Match]) -> Mask:
        return self._essays[essay].work & ~self._texts[essay].syllables.within(verbatim_spans(matches))

    def _matches(self, essay: int, others: Iterable[int], matcher: Matcher) -> Iterator[tuple[int, Match]]:
        for other in others:
            texts, classmate = (self._texts[essay], self._texts[other]), self._essays[other]
            if (judgement := matcher.judge(*texts)).verdict != "related":
                match = matcher.match(classmate.submission.id, *texts, judgement)
                for kept in _beyond_quotations(match, self._essays[essay], classmate):
                    yield other, replace(kept, document=classmate.document)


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

    def beyond_citations(self, essay: Essay, classmates: Classmates, stored: Iterable[Match]) -> Classmates:
        """To quote a book of the library is not to quote the classmate who copied it."""
        cited = essay.syllables.within(verbatim_spans(one for one in stored if not self._holds(one.document)))
        matches: list[Match] = []
        for match in classmates.matches:
            lifted = essay.quoted & ~cited & essay.syllables.within([one.query for one in match.passages])
            matches += [match] if essay.share(lifted) >= MUCH_QUOTED else _beyond_quotations(match, essay)
        return classmates._replace(matches=matches)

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
    passages = [
        one for one in match.passages if not (classmate and _quotes(classmate, one.match, _LEAD_IN[one.kind]))
    ]
    if not (classmate and quoted_share(essay, passages) >= MUCH_QUOTED):
        passages = [one for one in passages if not _quotes(essay, one.query, _LEAD_IN[one.kind])]
    if passages:
        yield replace(match, passages=tuple(passages))


def quoted_share(essay: Essay, passages: Iterable[Passage]) -> float:
    """The share of the essay that is both quoted and in these passages."""
    return essay.share(essay.quoted & essay.syllables.within([one.query for one in passages]))


def _quotes(essay: Essay, span: Span, lead_in: int) -> bool:
    """Where most of an essay is in quotation marks, the lecturer needs to see whose text it is."""
    inside: Mask = essay.syllables.within([span]) & essay.work
    quoted, unquoted = (int(np.count_nonzero(inside & part)) for part in (essay.quoted, ~essay.quoted))
    return unquoted < min(lead_in, quoted) and not essay.is_mostly_quoted
