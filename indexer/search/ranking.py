"""One query's candidates, judged as they arrive and then ranked."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.results import Analysis
from indexer.document import name_of
from indexer.matching.alignment.prefilter import Prefilter
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.boilerplate import boilerplate_of
from indexer.matching.verdicts.judgement import Judgement, Pair
from indexer.results import VERDICTS, Answer, Match
from indexer.search.options import MAX_COPIES, Search
from indexer.topics.centroids import Centroids

MAX_CANDIDATES = 2 * MAX_COPIES
_RELATED = Judgement("related")


@dataclass
class Candidate:
    id: str
    side: ComparedText
    cluster: int | None


class Ranking:
    def __init__(
        self, query: Analysis, matcher: Matcher, search: Search, centroids: Centroids | None
    ) -> None:
        self._matcher, self._search = matcher, search
        self.side = matcher.prepare(query)
        self.screen = Prefilter(self.side.strand, matcher.evidence.min_passage)
        self.clusters = centroids.nearest(query)[: search.probe] if centroids else []
        self.own_id = None if search.include_self else query.document.id
        self.cut_short = False
        """Whether copies may be left that no search was deep enough to reach."""
        self._sharing: dict[str, tuple[Candidate, Pair]] = {}
        self._related: list[tuple[float, Candidate]] = []

    def is_near(self, cluster: int | None) -> bool:
        """An unassigned document could be in any cluster."""
        return cluster is None or cluster in self.clusters

    def consider(self, candidate: Candidate, may_share: bool) -> None:
        """`may_share` is what the screen said of it."""
        if candidate.id == self.own_id or candidate.side.analysis.is_empty:
            return
        pair = self._matcher.pair(self.side, candidate.side) if may_share else None
        if pair and pair.judgement.verdict != "related":
            self._sharing[candidate.id] = candidate, pair
            if len(self._sharing) > 2 * MAX_CANDIDATES:
                self._forget_weakest()
        else:
            self._note_related(candidate)

    def shares_text(self, id: str) -> bool:
        return id in self._sharing

    def is_copy(self, id: str, boilerplate: Mask) -> bool:
        return id in self._sharing and self._sharing[id][1].discounting(boilerplate).verdict != "related"

    def boilerplate(self) -> Mask:
        pairs = (
            [] if self._search.show_boilerplate else [self._sharing[id][1] for id in sorted(self._sharing)]
        )
        return boilerplate_of(len(self.side), pairs)

    def answer(self, id_in_index: bool) -> Answer:
        """Copies by verdict and then by score; then related documents."""
        boilerplate = self.boilerplate()
        copies = self._ranked(self._copies(boilerplate))
        listed = copies[:MAX_COPIES]
        covered = np.zeros(len(self.side), bool)
        for match in listed:
            covered |= self.side.syllables.within([passage.query for passage in match.passages])
        closest = self._closest(self._search.top - len(listed))
        listed += self._ranked([(candidate, _RELATED) for _, candidate in closest])
        document = self.side.analysis.document
        return Answer(
            name_of(document),
            tuple(listed),
            float(covered.mean()),
            document,
            truncated=self.cut_short or len(copies) > MAX_COPIES,
            cluster=self.clusters[0] if self.clusters else None,
            discounted=float(((boilerplate | self.side.excluded) & ~covered).mean()),
            id_in_index=id_in_index,
        )

    def _copies(self, boilerplate: Mask) -> list[tuple[Candidate, Judgement]]:
        copies = []
        for candidate, pair in self._sharing.values():
            if (judgement := pair.discounting(boilerplate)).verdict == "related":
                self._note_related(candidate)
            else:
                copies.append((candidate, judgement))
        return copies

    def _ranked(self, judged: list[tuple[Candidate, Judgement]]) -> list[Match]:
        matcher = self._matcher
        matches = [
            replace(
                matcher.match(candidate.id, self.side, candidate.side, judgement), cluster=candidate.cluster
            )
            for candidate, judgement in judged
        ]
        matches = [match for match in matches if match.similarity >= self._search.min_similarity]
        return sorted(
            matches, key=lambda one: (VERDICTS.index(one.verdict), -matcher.ranked(one.score), one.id)
        )

    def _note_related(self, candidate: Candidate) -> None:
        if not (self._search.top and self.is_near(candidate.cluster)):
            return
        if (closeness := self._matcher.closeness(self.side, candidate.side)) is not None:
            self._related.append((closeness, candidate))
        if len(self._related) > 4 * self._search.top:
            self._related = self._closest(self._search.top)

    def _closest(self, count: int) -> list[tuple[float, Candidate]]:
        return heapq.nsmallest(count, self._related, lambda related: (-related[0], related[1].id))

    def _forget_weakest(self) -> None:
        """A scan can meet any number of documents that share text, most of them for a footer."""
        boilerplate = self.boilerplate()
        rank = {
            id: VERDICTS.index(pair.discounting(boilerplate).verdict)
            for id, (_, pair) in self._sharing.items()
        }
        for id in sorted(rank, key=lambda id: (rank[id], id))[MAX_CANDIDATES:]:
            self.cut_short |= VERDICTS[rank[id]] != "related"
            del self._sharing[id]
