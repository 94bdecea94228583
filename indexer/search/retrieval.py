"""Finding candidates with BM25, round by round, until every copy is in hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from indexer.pipeline.batching import batched
from indexer.search.candidates import Asker, CandidateFilter
from indexer.search.probes import passage_probes, word_probe
from indexer.search.ranking import MAX_CANDIDATES, Ranking
from indexer.stores.protocol import Probe, Store

_DEEPER = 8
_TAIL = 3  # a search is not exhausted while one of its last few hits still shares text
_NEW_BOILERPLATE = 10  # syllables
_FETCH = 256


class _SearchPlan:
    """The searches still to be made for one query."""

    def __init__(self, ranking: Ranking, related: int) -> None:
        self.ranking, self._related = ranking, related
        self._masked = ranking.side.excluded
        self._seen: set[str] = set()
        self.probes = [word_probe(ranking.side.analysis, max(related, _TAIL + 1)), *self._passage_probes()]

    def new_hits(self, hits: list[list[str]]) -> Iterator[tuple[str, bool]]:
        """Each id not met before, and whether it is wanted even if it shares no text."""
        for probe, ids in zip(self.probes, hits, strict=True):
            wanted = ids[: self._related or _TAIL] if _is_for_words(probe) else ()
            for id in ids:
                if id not in self._seen and id != self.ranking.own_id:
                    self._seen.add(id)
                    yield id, id in wanted

    def revise(self, hits: list[list[str]]) -> None:
        """Go deeper where copies filled a search. Where boilerplate did, search again without it."""
        full = [
            (probe, ids[-_TAIL:])
            for probe, ids in zip(self.probes, hits, strict=True)
            if len(ids) == probe.limit and any(map(self.ranking.shares_text, ids[-_TAIL:]))
        ]
        self.probes = []
        if not full:
            return
        boilerplate = self.ranking.boilerplate()
        if np.count_nonzero(boilerplate & ~self._masked) >= _NEW_BOILERPLATE:
            self._masked = self._masked | boilerplate
            self.probes = self._passage_probes()
            full = [(probe, tail) for probe, tail in full if _is_for_words(probe)]
        for probe, tail in full:
            if _is_for_words(probe) and not any(self.ranking.is_copy(id, boilerplate) for id in tail):
                continue
            if probe.limit < MAX_CANDIDATES:
                self.probes.append(replace(probe, limit=min(_DEEPER * probe.limit, MAX_CANDIDATES)))
            else:
                self.ranking.cut_short = True

    def _passage_probes(self) -> list[Probe]:
        return list(passage_probes(self.ranking.side.strand.hashes, self._masked))


def _is_for_words(probe: Probe) -> bool:
    return len(probe.clauses) > 1


def retrieve(
    store: Store, candidates: CandidateFilter, rankings: Sequence[Ranking], related: int, rounds: int
) -> None:
    """Give each ranking its candidates, among them the `related` documents that its words rank highest."""
    plans = [_SearchPlan(ranking, related) for ranking in rankings]
    for _ in range(rounds):
        answers = iter(store.search([probe for plan in plans for probe in plan.probes]))
        hits = [[next(answers) for _ in plan.probes] for plan in plans]
        askers: dict[str, list[Asker]] = defaultdict(list)
        for plan, own_hits in zip(plans, hits, strict=True):
            for id, wanted in plan.new_hits(own_hits):
                askers[id].append((plan.ranking, wanted))
        ids = list(askers)
        for start in range(0, len(ids), _FETCH):
            for batch in batched(store.get(ids[start : start + _FETCH]).values()):
                candidates.examine(batch, [askers[stored.id] for stored in batch])
        for plan, own_hits in zip(plans, hits, strict=True):
            plan.revise(own_hits)
        if not (plans := [plan for plan in plans if plan.probes]):
            return
    for plan in plans:
        plan.ranking.cut_short = True
