"""Ranking the documents that share words with a query but no text, from their profiles."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from indexer.document import Document
from indexer.indexing.profile import shortened
from indexer.matching.matcher import Matcher
from indexer.matching.options import weighting_of
from indexer.matching.scoring.measures import Measures, similarity_of
from indexer.matching.scoring.word_counts import Counting, WordCounts, weighed
from indexer.matching.verdicts.judgement import Judgement
from indexer.results import Coverage, Match
from indexer.search.candidates import Candidate
from indexer.search.query import Query

_REASON = Judgement("related").reason


class Related(NamedTuple):
    candidate: Candidate
    query_words: WordCounts
    words: WordCounts


class RelatedRanker:
    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._weighting = matcher, weighting_of(matcher.scoring)

    def needs_text(self, query: Query, candidate: Candidate) -> bool:
        return candidate.profile.counting_against(query.traits, self._weighting.stem) is None

    def closest(self, query: Query, candidates: Iterable[Candidate], count: int) -> list[Related]:
        """In the order of their scores. One that has no word in common is left out."""
        query_words: dict[Counting, WordCounts] = {}
        counted = filter(None, (self._counted(query, candidate, query_words) for candidate in candidates))
        scored = ((score, one) for one in counted if (score := self._closeness(one)) is not None)
        return [one for _, one in heapq.nsmallest(count, scored, lambda it: (-it[0], it[1].candidate.id))]

    def match(self, related: Related, document: Document) -> Match:
        measures, measure = Measures(related.query_words, related.words), self._matcher.scoring.measure
        similarity = similarity_of(distance := measures.distance())
        score = similarity if measure == "fuzzy" else getattr(measures, measure)()
        id, cluster, nothing = related.candidate.id, related.candidate.cluster, Coverage(0.0, 0.0)
        return Match(
            id, "related", similarity, distance, score, nothing, (), {}, document, cluster, reason=_REASON
        )

    def _counted(
        self, query: Query, candidate: Candidate, query_words: dict[Counting, WordCounts]
    ) -> Related | None:
        count = self._matcher.word_counts
        if candidate.text:
            by_text = Counting.for_pair(query.text.analysis, candidate.text.analysis)
            return Related(candidate, count(query.text, by_text), count(candidate.text, by_text))
        if (counting := candidate.profile.counting_against(query.traits, self._weighting.stem)) is None:
            return None  # it was deleted before its text could be loaded
        if counting not in query_words:
            query_words[counting] = shortened(count(query.text, counting))
        words = weighed(candidate.profile.occurrences(), counting, self._weighting)
        return Related(candidate, query_words[counting], words)

    def _closeness(self, related: Related) -> float | None:
        if (measure := self._matcher.scoring.measure) == "fuzzy":
            return related.query_words.dot(related.words) or None
        measures = Measures(related.query_words, related.words)
        return self._matcher.ranked(getattr(measures, measure)()) if measures.jaccard() else None
