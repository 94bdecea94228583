"""The two ways to meet candidates: rounds of BM25 searches, or a scan. Each serves a batch of queries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from indexer.pipeline.batching import batched
from indexer.search.candidates import Candidates
from indexer.search.filters import found_by
from indexer.search.findings import Findings
from indexer.search.query import Query
from indexer.search.related import RelatedRanker
from indexer.search.reworded_sources import Met
from indexer.search.rounds import first_round, next_round
from indexer.search.sifting import Sifting
from indexer.stores.protocol import Store, Stored


def retrieve(
    store: Store, candidates: Candidates, batch: Sequence[Sifting], related: int, rounds: int
) -> list[Findings]:
    plans = {sifting: first_round(sifting.query, related) for sifting in batch}
    seen: dict[Sifting, set[str]] = {sifting: set() for sifting in batch}
    for number in range(rounds):
        if not (active := [sifting for sifting in batch if plans[sifting].lookups]):
            break
        found = found_by(
            store,
            [replace(probe, filter=one.query.filter) for one in active for _, probe in plans[one].lookups],
        )
        by_id, results = candidates.of_hits(hit for hits in found for hit in hits), iter(found)
        ids = {one: [[hit.id for hit in next(results)] for _ in plans[one].lookups] for one in active}
        for sifting in active:
            for (by, _), own in zip(plans[sifting].lookups, ids[sifting], strict=True):
                if by == "words" and number == 0:
                    sifting.related += [by_id[id] for id in own[:related] if id in by_id]
            new = {
                id: by_id[id] for own in ids[sifting] for id in own if id in by_id and id not in seen[sifting]
            }
            seen[sifting].update(new)
            sifting.screen(list(new.values()))
        _align_due(candidates, active)
        for sifting in active:
            plans[sifting] = next_round(sifting.query, plans[sifting], ids[sifting], sifting.progress())
    return [one.findings(plan.cut_short or bool(plan.lookups)) for one, plan in plans.items()]


def scanned(
    documents: Iterable[Stored], candidates: Candidates, queries: Sequence[Query], near_only: bool
) -> Met:
    """Set every document before each query, or with `near_only` those of its nearest clusters."""
    for stored in batched(documents):
        metadata = {one.id: one.document.metadata for one in stored}
        read = candidates.of_stored(stored)
        for query in queries:
            own = [one for one in read if not query.filter or query.filter.keeps(metadata[one.id])]
            yield query, [one for one in own if not near_only or query.is_near(one.cluster)]


def scan(
    met: Met, candidates: Candidates, batch: Sequence[Sifting], ranker: RelatedRanker, related: int
) -> list[Findings]:
    by_query = {one.query: one for one in batch}
    for query, own in met:
        sifting = by_query[query]
        sifting.screen(own)
        _align_due(candidates, [sifting])
        if related:
            near = [one for one in own if query.is_near(one.cluster)]
            closest = ranker.closest(query, sifting.related + near, related)
            sifting.related = [one.candidate for one in closest]
    return [one.findings() for one in batch]


def _align_due(candidates: Candidates, batch: Sequence[Sifting]) -> None:
    """Texts are loaded for all the queries at once, since analysis is much faster in a batch."""
    while due := [(sifting, candidate) for sifting in batch for candidate in sifting.due()]:
        candidates.load(candidate for _, candidate in due)
        for sifting, candidate in due:
            sifting.align(candidate)
