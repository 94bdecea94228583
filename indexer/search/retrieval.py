"""The two ways to meet candidates: rounds of BM25 searches, or a scan. Each serves a batch of queries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from indexer.pipeline.batching import batched
from indexer.search.candidates import Candidates
from indexer.search.findings import Findings
from indexer.search.related import RelatedRanker
from indexer.search.reworded_sources import Met
from indexer.search.rounds import first_round, next_round
from indexer.stores.protocol import Store, Stored


def retrieve(
    store: Store, candidates: Candidates, batch: Sequence[Findings], related: int, rounds: int
) -> list[bool]:
    """Returns, for each query, whether its search was cut short."""
    plans = {findings: first_round(findings.query, related) for findings in batch}
    seen: dict[Findings, set[str]] = {findings: set() for findings in batch}
    for number in range(rounds):
        if not (active := [findings for findings in batch if plans[findings].lookups]):
            break
        found = store.find(
            [replace(probe, filter=one.query.filter) for one in active for _, probe in plans[one].lookups]
        )
        by_id, results = candidates.of_hits(hit for hits in found for hit in hits), iter(found)
        ids = {one: [[hit.id for hit in next(results)] for _ in plans[one].lookups] for one in active}
        for findings in active:
            for (by, _), own in zip(plans[findings].lookups, ids[findings], strict=True):
                if by == "words" and number == 0:
                    findings.related += [by_id[id] for id in own[:related] if id in by_id]
            new = {
                id: by_id[id]
                for own in ids[findings]
                for id in own
                if id in by_id and id not in seen[findings]
            }
            seen[findings].update(new)
            findings.screen(list(new.values()))
        _align_due(candidates, active)
        for findings in active:
            plans[findings] = next_round(plans[findings], ids[findings], findings)
    return [plans[findings].cut_short or bool(plans[findings].lookups) for findings in batch]


def scanned(
    documents: Iterable[Stored], candidates: Candidates, batch: Sequence[Findings], near_only: bool
) -> Met:
    """Set every document before each query, or with `near_only` those of its nearest clusters."""
    for stored in batched(documents):
        metadata = {one.id: one.document.metadata for one in stored}
        read = candidates.of_stored(stored)
        for findings in batch:
            query = findings.query
            own = [one for one in read if not query.filter or query.filter.keeps(metadata[one.id])]
            yield findings, [one for one in own if not near_only or query.is_near(one.cluster)]


def scan(met: Met, candidates: Candidates, ranker: RelatedRanker, related: int) -> None:
    for findings, own in met:
        findings.screen(own)
        _align_due(candidates, [findings])
        if related:
            near = [one for one in own if findings.query.is_near(one.cluster)]
            closest = ranker.closest(findings.query, findings.related + near, related)
            findings.related = [one.candidate for one in closest]


def _align_due(candidates: Candidates, batch: Sequence[Findings]) -> None:
    """Texts are loaded for all the queries at once, since analysis is much faster in a batch."""
    while due := [(findings, candidate) for findings in batch for candidate in findings.due()]:
        candidates.load(candidate for _, candidate in due)
        for findings, candidate in due:
            findings.align(candidate)
