"""Aligning two texts through light edits and reordering: seed, chain, then creep across the gaps."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product

import numpy as np

from indexer.analysis.arrays import ranges
from indexer.matching.alignment.seeds import Runs, Strand, shared_runs
from indexer.matching.alignment.stretches import BRIDGE, NOTHING, Alignment

_MIN_CHAIN = 6  # syllables; unrelated texts share shorter stock phrases by chance
_DRIFT_COST = 0.25  # for each syllable that one side has and the other lacks
_PAIRS = 1 << 20  # of runs that are weighed at once
_HOP = 3  # syllables
_FORWARD = sorted(product(range(1, _HOP + 1), repeat=2), key=lambda hop: (sum(hop), max(hop)))
_HOPS: dict[int, Sequence[tuple[int, ...]]] = {1: _FORWARD, -1: [(-i, -j) for i, j in _FORWARD]}

Run = tuple[int, int, int]
"""Where it begins in the query, where in the match, and its length."""


def align(query: Strand, match: Strand) -> Alignment:
    """Pair each syllable of the query with at most one of the match."""
    least = min(_MIN_CHAIN, (max(len(query), len(match)) + 1) // 2)
    aligned: list[Run] = []
    taken, sides = bytearray(len(query)), (query.items, match.items)
    for chain in _chains(shared_runs(query, match), least):
        runs = [free for run in chain if (free := _untaken(run, taken))]
        if not runs or sum(length for _, _, length in runs) < least:
            continue
        aligned += (runs := _extended(runs, *sides, taken))
        first, end = runs[0][0], runs[-1][0] + runs[-1][2]
        taken[first:end] = b"\1" * (end - first)
    if not aligned:
        return NOTHING
    in_query, in_match, lengths = np.array(sorted(aligned), np.int64).T
    places = ranges(in_query, lengths)
    return Alignment(places, places + (in_match - in_query).repeat(lengths))


def _chains(runs: Runs, least: int) -> Iterator[list[Run]]:
    """Runs that follow one another closely on both sides, the best chain first."""
    starts, match_starts, lengths = (column.tolist() for column in runs)
    scores: list[float] = lengths.copy()
    links: dict[int, tuple[int, int]] = {}  # the run before, and how far this one overlaps it
    for earlier, later, overlap, gain in _steps(runs):
        if (score := scores[earlier] + gain) > scores[later]:
            scores[later], links[later] = score, (earlier, overlap)

    used = {-1}
    ends = sorted({*links, *(runs.lengths >= least).nonzero()[0].tolist()})
    for number in sorted(ends, key=scores.__getitem__, reverse=True):
        chain = []
        while number not in used:
            used.add(number)
            earlier, overlap = links.get(number, (-1, 0))
            chain.append(
                (starts[number] + overlap, match_starts[number] + overlap, lengths[number] - overlap)
            )
            number = earlier
        if chain:
            yield chain[::-1]


def _steps(runs: Runs) -> Iterator[tuple[int, int, int, float]]:
    """Each run with each that may follow it, how far they overlap, and what the later one adds.

    The trick: most runs are stock phrases that nothing follows, so the pairs are sifted as arrays, and
    Python sees only the few that are left.
    """
    query_ends, match_ends = runs.query + runs.lengths, runs.match + runs.lengths
    nexts = np.arange(1, len(query_ends) + 1)
    in_reach = runs.query.searchsorted(query_ends + BRIDGE, "right") - nexts
    block = max(_PAIRS // max([1, *in_reach.tolist()]), 1)
    for first in range(0, len(nexts), block):
        own_nexts, counts = nexts[first : first + block], in_reach[first : first + block]
        earlier, later = (own_nexts - 1).repeat(counts), ranges(own_nexts, counts)
        query_gaps, match_gaps = (
            runs.query[later] - query_ends[earlier],
            runs.match[later] - match_ends[earlier],
        )
        overlaps = np.maximum(-np.minimum(query_gaps, match_gaps), 0)
        added = runs.lengths[later] - overlaps
        kept = ((match_gaps <= BRIDGE) & (added > 0)).nonzero()[0]
        gains = added - _DRIFT_COST * np.abs(query_gaps - match_gaps)
        columns = earlier[kept].tolist(), later[kept].tolist(), overlaps[kept].tolist(), gains[kept].tolist()
        yield from zip(*columns, strict=True)


def _untaken(run: Run, taken: bytearray) -> Run | None:
    """The first part of the run that no better chain has claimed."""
    query, match, length = run
    if (start := taken.find(0, query, query + length)) < 0:
        return None
    stop = taken.find(1, start, query + length)
    return start, match + start - query, (query + length if stop < 0 else stop) - start


def _extended(runs: list[Run], query: Sequence[int], match: Sequence[int], taken: bytearray) -> list[Run]:
    """A chain's runs in order, with the equal syllables that lie between and just beyond them."""

    def creep(i: int, j: int, step: int, query_end: int, match_end: int) -> list[Run]:
        found: list[Run] = []
        while True:
            for query_hop, match_hop in _HOPS[step]:
                x, y = i + query_hop, j + match_hop
                if 0 <= x < query_end and 0 <= y < match_end and query[x] == match[y] and not taken[x]:
                    found.append((i := x, j := y, 1))
                    break
            else:
                return found

    i, j, _ = runs[0]
    may_begin_earlier = not set(query[max(i - _HOP, 0) : i]).isdisjoint(match[max(j - _HOP, 0) : j])
    extended = creep(i, j, -1, len(query), len(match))[::-1] if may_begin_earlier else []
    for run, (query_end, match_end, _) in pairwise([*runs, (len(query), len(match), 0)]):
        extended.append(run)
        query_stop, match_stop = run[0] + run[2], run[1] + run[2]
        # Most gaps hold no syllable that both sides have.
        if not set(query[query_stop : min(query_stop + _HOP, query_end)]).isdisjoint(
            match[match_stop : min(match_stop + _HOP, match_end)]
        ):
            extended += creep(query_stop - 1, match_stop - 1, 1, query_end, match_end)
    return extended
