"""Ranking the documents that share words with a query but no text, from their stored words."""

import heapq
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.matching.scoring.measures import Measures, similarity_of
from indexer.matching.scoring.word_counts import Counting, WordCounts, weighed
from indexer.matching.verdicts.judgement import Judgement
from indexer.results import Coverage, Match
from indexer.search.candidates import Candidate, Candidates
from indexer.search.query import Query
from indexer.search.stored_words import query_words

_REASON = Judgement("related").reason


class Related(NamedTuple):
    candidate: Candidate
    document: Document
    query_words: WordCounts
    words: WordCounts


class RelatedRanker:
    def __init__(self, matcher: Matcher, candidates: Candidates) -> None:
        self._matcher, self._candidates, self._weighting = matcher, candidates, matcher.weighting

    def load(self, pools: Sequence[tuple[Query, Sequence[Candidate]]]) -> None:
        """Give each candidate its stored words, or its analysed text where those will not do."""
        pairs = [(query, one) for query, pool in pools for one in pool]
        self._candidates.load_words(one for query, one in pairs if self._stored_counting(query, one))
        self._candidates.load(
            one for query, one in pairs if not (one.words and self._stored_counting(query, one))
        )

    def closest(self, query: Query, candidates: Iterable[Candidate], count: int) -> list[Related]:
        """In the order of their scores. One that has no word in common is left out."""
        query_counts = cache(partial(self._query_counts, query))
        counted = filter(None, (self._counted(query, candidate, query_counts) for candidate in candidates))
        scored = ((score, one) for one in counted if (score := self._closeness(one)) is not None)
        return [one for _, one in heapq.nsmallest(count, scored, lambda it: (-it[0], it[1].candidate.id))]

    def match(self, related: Related) -> Match:
        candidate, document, *sides = related
        measures, measure = Measures(*sides), self._matcher.scoring.measure
        similarity = similarity_of(distance := measures.distance())
        score = similarity if measure == "fuzzy" else getattr(measures, measure)()
        id, cluster, nothing = candidate.id, candidate.cluster, Coverage(0.0, 0.0)
        return Match(
            id, "related", similarity, distance, score, nothing, (), {}, document, cluster, reason=_REASON
        )

    def _query_counts(self, query: Query, counting: Counting) -> WordCounts:
        return weighed(query_words(query.text.analysis), counting, self._weighting)

    def _stored_counting(self, query: Query, candidate: Candidate) -> Counting | None:
        return candidate.profile.counting_against(query.traits, self._weighting.stem)

    def _counted(
        self, query: Query, candidate: Candidate, query_counts: Callable[[Counting], WordCounts]
    ) -> Related | None:
        count = self._matcher.word_counts
        if text := candidate.text:
            by_text = Counting.for_pair(query.text.analysis, text.analysis)
            return Related(
                candidate, text.analysis.document, count(query.text, by_text), count(text, by_text)
            )
        if not (candidate.words and (counting := self._stored_counting(query, candidate))):
            return None  # it was deleted before it could be loaded
        document, occurrences = candidate.words
        words = weighed(occurrences, counting, self._weighting)
        return Related(candidate, document, query_counts(counting), words)

    def _closeness(self, related: Related) -> float | None:
        if (measure := self._matcher.scoring.measure) == "fuzzy":
            return related.query_words.dot(related.words) or None
        measures = Measures(related.query_words, related.words)
        return self._matcher.ranked(getattr(measures, measure)()) if measures.jaccard() else None
