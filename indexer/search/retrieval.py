"""Finding candidates with BM25, round by round, until every copy is in hand."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from indexer.pipeline.batching import batched
from indexer.search.candidates import Asker, Examiner
from indexer.search.probes import passage_probes, word_probe
from indexer.search.ranking import MAX_CANDIDATES, Inquiry
from indexer.stores.protocol import Probe, Store

_DEEPER = 8
_TAIL = 3  # a search is not exhausted while one of its last few hits still shares text
_NEW_BOILERPLATE = 10  # syllables
_FETCH = 256


class _Pursuit:
    """The searches still to be made for one query."""

    def __init__(self, inquiry: Inquiry, related: int) -> None:
        self.inquiry, self._related = inquiry, related
        self._masked = inquiry.side.excluded
        self._seen: set[str] = set()
        self.probes = [word_probe(inquiry.side.analysis, max(related, _TAIL + 1)), *self._passage_probes()]

    def new_hits(self, hits: list[list[str]]) -> Iterator[tuple[str, bool]]:
        """Each id not met before, and whether it is wanted even if it shares no text."""
        for probe, ids in zip(self.probes, hits, strict=True):
            wanted = ids[: self._related or _TAIL] if _is_for_words(probe) else ()
            for id in ids:
                if id not in self._seen and id != self.inquiry.own_id:
                    self._seen.add(id)
                    yield id, id in wanted

    def plan(self, hits: list[list[str]]) -> None:
        """Go deeper where copies filled a search. Where boilerplate did, search again without it."""
        full = [
            (probe, ids[-_TAIL:])
            for probe, ids in zip(self.probes, hits, strict=True)
            if len(ids) == probe.limit and any(map(self.inquiry.shares_text, ids[-_TAIL:]))
        ]
        self.probes = []
        if not full:
            return
        boilerplate = self.inquiry.boilerplate()
        if np.count_nonzero(boilerplate & ~self._masked) >= _NEW_BOILERPLATE:
            self._masked = self._masked | boilerplate
            self.probes = self._passage_probes()
            full = [(probe, tail) for probe, tail in full if _is_for_words(probe)]
        for probe, tail in full:
            if _is_for_words(probe) and not any(self.inquiry.is_copy(id, boilerplate) for id in tail):
                continue
            if probe.limit < MAX_CANDIDATES:
                self.probes.append(replace(probe, limit=min(_DEEPER * probe.limit, MAX_CANDIDATES)))
            else:
                self.inquiry.cut_short = True

    def _passage_probes(self) -> list[Probe]:
        return list(passage_probes(self.inquiry.side.strand.hashes, self._masked))


def _is_for_words(probe: Probe) -> bool:
    return len(probe.clauses) > 1


def retrieve(
    store: Store, examiner: Examiner, inquiries: Sequence[Inquiry], related: int, rounds: int
) -> None:
    """Give each inquiry its candidates, among them the `related` documents that its words rank highest."""
    pursuits = [_Pursuit(inquiry, related) for inquiry in inquiries]
    for _ in range(rounds):
        answers = iter(store.search([probe for pursuit in pursuits for probe in pursuit.probes]))
        hits = [[next(answers) for _ in pursuit.probes] for pursuit in pursuits]
        askers: dict[str, list[Asker]] = defaultdict(list)
        for pursuit, own_hits in zip(pursuits, hits, strict=True):
            for id, wanted in pursuit.new_hits(own_hits):
                askers[id].append((pursuit.inquiry, wanted))
        ids = list(askers)
        for start in range(0, len(ids), _FETCH):
            for batch in batched(store.get(ids[start : start + _FETCH]).values()):
                examiner.examine(batch, [askers[stored.id] for stored in batch])
        for pursuit, own_hits in zip(pursuits, hits, strict=True):
            pursuit.plan(own_hits)
        if not (pursuits := [pursuit for pursuit in pursuits if pursuit.probes]):
            return
    for pursuit in pursuits:
        pursuit.inquiry.cut_short = True
