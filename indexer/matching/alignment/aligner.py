"""Aligning two texts through light edits and reordering: seed, chain, then creep across the gaps."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import ranges
from indexer.matching.alignment.seeds import Run, Strand, shared_runs
from indexer.matching.alignment.stretches import BRIDGE, NOTHING, Alignment

_MIN_CHAIN = 6  # syllables; unrelated texts share shorter stock phrases by chance
_DRIFT_COST = 0.25  # for each syllable that one side has and the other lacks
_HOPS = sorted(((i, j) for i in range(1, 4) for j in range(1, 4)), key=lambda hop: (sum(hop), max(hop)))


def align(query: Strand, match: Strand) -> Alignment:
    """Pair each syllable of the query with at most one of the match."""
    least = min(_MIN_CHAIN, (max(len(query), len(match)) + 1) // 2)
    aligned: list[Run] = []
    taken = bytearray(len(query))
    for chain in _chains(shared_runs(query, match), least):
        runs = [free for run in chain if (free := _untaken(run, taken))]
        if sum(length for _, _, length in runs) < least:
            continue
        aligned += (runs := _extended(runs, query.items, match.items, taken))
        first, end = runs[0][0], runs[-1][0] + runs[-1][2]
        taken[first:end] = b"\1" * (end - first)
    if not aligned:
        return NOTHING
    in_query, in_match, lengths = np.array(sorted(aligned), np.int64).T
    places = ranges(in_query, lengths)
    return Alignment(places, places + (in_match - in_query).repeat(lengths))


def _chains(runs: list[Run], least: int) -> Iterator[list[Run]]:
    """Runs that follow one another closely on both sides, the best chain first."""
    scores: list[float] = []
    links: list[tuple[int, int]] = []  # the run before, and how far this one overlaps it
    reachable: list[tuple[int, int, int]] = []
    ends = []  # the runs that a long enough chain may end in
    for number, (query, match, length) in enumerate(runs):
        best, link, still_reachable = float(length), (-1, 0), [(number, query + length, match + length)]
        for run_end in reachable:
            earlier, query_end, match_end = run_end
            if (query_gap := query - query_end) > BRIDGE:
                continue
            still_reachable.insert(-1, run_end)
            match_gap = match - match_end
            if -length < match_gap <= BRIDGE and -length < query_gap:
                overlap = max(-query_gap, -match_gap, 0)
                score = scores[earlier] + length - overlap - _DRIFT_COST * abs(query_gap - match_gap)
                if score > best:
                    best, link = score, (earlier, overlap)
        reachable = still_reachable
        scores.append(best)
        links.append(link)
        if length >= least or best > length:
            ends.append(number)

    used = {-1}
    for number in sorted(ends, key=scores.__getitem__, reverse=True):
        chain = []
        while number not in used:
            used.add(number)
            (query, match, length), (number, overlap) = runs[number], links[number]
            chain.append((query + overlap, match + overlap, length - overlap))
        if chain:
            yield chain[::-1]


def _untaken(run: Run, taken: bytearray) -> Run | None:
    """The first part of the run that no better chain has claimed."""
    query, match, length = run
    if (start := taken.find(0, query, query + length)) < 0:
        return None
    stop = taken.find(1, start, query + length)
    return start, match + start - query, (query + length if stop < 0 else stop) - start


def _extended(runs: list[Run], query: list[int], match: list[int], taken: bytearray) -> list[Run]:
    """A chain's runs in order, with the equal syllables that lie between and just beyond them."""

    def creep(i: int, j: int, step: int, query_end: int, match_end: int) -> Iterator[Run]:
        while True:
            for query_hop, match_hop in _HOPS:
                x, y = i + step * query_hop, j + step * match_hop
                if 0 <= x < query_end and 0 <= y < match_end and query[x] == match[y] and not taken[x]:
                    yield (i := x), (j := y), 1
                    break
            else:
                return

    extended = list(creep(*runs[0][:2], -1, len(query), len(match)))[::-1]
    for (i, j, length), (query_end, match_end, _) in pairwise([*runs, (len(query), len(match), 0)]):
        extended.append((i, j, length))
        extended += creep(i + length - 1, j + length - 1, 1, query_end, match_end)
    return extended
