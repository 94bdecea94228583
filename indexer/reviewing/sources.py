"""Where an essay's text also stands in its classmates' essays."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from indexer.analysis.arrays import Mask
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.matching.verdicts.judgement import Judgement
from indexer.results import Match, Span
from indexer.reviewing.candidates import SharedShingles, SimilarWindows
from indexer.reviewing.citations import Citations
from indexer.reviewing.essays import Essay
from indexer.translation.encoder import encoder_for
from indexer.translation.passages import Pool, Translatable, with_translated

MAX_CLASSMATES = 30
"""Past so many sources in the class, only those that hold some other part of the essay are listed."""
MAX_REWORDED = 5
"""How many of the most alike classmates are searched for rewording."""


class Classmates(NamedTuple):
    matches: list[Match]
    truncated: bool
    citations: Mapping[str, Citations]
    """Everyone's in the class, by id."""


class ClassSearch:
    """Finds an essay's sources among its classmates. Nothing is boilerplate here, however many hold it."""

    def __init__(self, essays: Sequence[Essay], evidence: Evidence) -> None:
        self._essays = essays
        self._citations = {essay.submission.id: Citations(essay) for essay in essays}
        self._verbatim = Matcher(evidence=replace(evidence, reworded=False))
        self._reworded = Matcher(evidence=evidence, cautious=True)
        self._texts = [essay.text for essay in essays]
        folded = [text.syllables.folded for text in self._texts]
        self._shingles = SharedShingles(folded, evidence.min_passage)
        self._windows = SimilarWindows(folded) if evidence.reworded else None
        encoder = encoder_for(evidence.translation_model) if evidence.translated else None
        self._pool = Pool({str(n): text for n, text in enumerate(self._texts)}, encoder) if encoder else None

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
            matches.update(self._matches(essay, alike[:MAX_REWORDED], self._reworded))
        if self._pool:
            for other, match in list(self._translations(essay, self._pool, matches.values())):
                before = matches[other].passages if other in matches else ()
                passages = sorted((*before, *match.passages), key=lambda one: one.query)
                matches[other] = replace(matches.get(other, match), passages=tuple(passages))
        return Classmates(list(matches.values()), len(tried) < len(sharing), self._citations)

    def _translations(self, essay: int, pool: Pool, known: Iterable[Match]) -> Iterator[tuple[int, Match]]:
        text, min_passage = self._texts[essay], self._verbatim.evidence.min_passage
        matched = text.syllables.within([one.query for match in known for one in match.passages])
        rest = Translatable(text, matched | ~self._essays[essay].work, pool.encoder, min_passage)
        for id, signs in pool.signs_for(rest, but=str(essay)).items():
            judgement = with_translated(Judgement("related"), rest.stretches(self._texts[int(id)], signs))
            yield from self._match(essay, int(id), self._verbatim, judgement)

    def _unexplained(self, essay: int, matches: Iterable[Match]) -> Mask:
        return self._essays[essay].work & ~self._texts[essay].syllables.within(verbatim_spans(matches))

    def _matches(self, essay: int, others: Iterable[int], matcher: Matcher) -> Iterator[tuple[int, Match]]:
        for other in others:
            yield from self._match(
                essay, other, matcher, matcher.judge(self._texts[essay], self._texts[other])
            )

    def _match(
        self, essay: int, other: int, matcher: Matcher, judgement: Judgement
    ) -> Iterator[tuple[int, Match]]:
        if judgement.verdict == "related":
            return
        classmate = self._essays[other]
        match = matcher.match(classmate.submission.id, self._texts[essay], self._texts[other], judgement)
        # One who only quotes a passage is not its source, unless their whole essay is quoted.
        passages = [one for one in match.passages if not classmate.only_quotes(one.match, one.kind)]
        if kept := match.passages if classmate.is_mostly_quoted else tuple(passages):
            yield other, replace(match, passages=kept, document=classmate.document)


def verbatim_spans(matches: Iterable[Match]) -> list[Span]:
    return [passage.query for match in matches for passage in match.verbatim_passages]
