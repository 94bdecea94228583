"""Aligning two texts through light edits and reordering: seed, chain, then creep across the gaps."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from indexer.matching.alignment import BRIDGE, Alignment
from indexer.matching.seeds import Run, Strand, shared_runs

_MIN_CHAIN = 6  # syllables; unrelated texts share shorter stock phrases by chance
_DRIFT_COST = 0.25  # for each syllable that one side has and the other lacks
_HOPS = sorted(((i, j) for i in range(1, 4) for j in range(1, 4)), key=lambda hop: (sum(hop), max(hop)))


def align(query: Strand, match: Strand) -> Alignment:
    """Pair each syllable of the query with at most one of the match."""
    least = min(_MIN_CHAIN, (max(len(query), len(match)) + 1) // 2)
    partners: dict[int, int] = {}
    taken = bytearray(len(query))
    for chain in _chains(shared_runs(query, match), least):
        runs = [free for run in chain if (free := _untaken(run, taken))]
        if sum(run.length for run in runs) < least:
            continue
        pairs = list(_pairs(runs, query.items, match.items, taken))
        partners.update(pairs)
        first, last = min(pairs)[0], max(pairs)[0]
        taken[first : last + 1] = b"\1" * (last + 1 - first)
    places = sorted(partners)
    return Alignment(np.array(places, np.int64), np.array([partners[place] for place in places], np.int64))


def _chains(runs: list[Run], least: int) -> Iterator[list[Run]]:
    """Runs that follow one another closely on both sides, the best chain first."""
    scores: list[float] = []
    links: list[tuple[int, int]] = []  # the run before, and how far this one overlaps it
    reachable: list[tuple[int, int, int]] = []
    for number, (query, match, length) in enumerate(runs):
        reachable = [ends for ends in reachable if query - ends[1] <= BRIDGE]
        best, link = float(length), (-1, 0)
        for earlier, query_end, match_end in reachable:
            query_gap, match_gap = query - query_end, match - match_end
            if match_gap <= BRIDGE and (overlap := max(-query_gap, -match_gap, 0)) < length:
                score = scores[earlier] + length - overlap - _DRIFT_COST * abs(query_gap - match_gap)
                if score > best:
                    best, link = score, (earlier, overlap)
        scores.append(best)
        links.append(link)
        reachable.append((number, query + length, match + length))

    used = {-1}
    for number in sorted(range(len(runs)), key=scores.__getitem__, reverse=True):
        if 2 * scores[number] < least:
            return
        chain = []
        while number not in used:
            used.add(number)
            (query, match, length), (number, overlap) = runs[number], links[number]
            chain.append(Run(query + overlap, match + overlap, length - overlap))
        yield chain[::-1]


def _untaken(run: Run, taken: bytearray) -> Run | None:
    """The first part of the run that no better chain has claimed."""
    end = run.query + run.length
    if (start := taken.find(0, run.query, end)) < 0:
        return None
    stop = taken.find(1, start, end)
    return Run(start, run.match + start - run.query, (end if stop < 0 else stop) - start)


def _pairs(
    runs: list[Run], query: list[int], match: list[int], taken: bytearray
) -> Iterator[tuple[int, int]]:
    """The syllables of a chain's runs, and the equal ones that lie between and just beyond them."""

    def creep(i: int, j: int, step: int, query_range: range, match_range: range) -> Iterator[tuple[int, int]]:
        while True:
            for query_hop, match_hop in _HOPS:
                x, y = i + step * query_hop, j + step * match_hop
                if x in query_range and y in match_range and query[x] == match[y] and not taken[x]:
                    yield (i := x), (j := y)
                    break
            else:
                return

    yield from creep(runs[0].query, runs[0].match, -1, range(len(query)), range(len(match)))
    for (i, j, length), following in pairwise([*runs, Run(len(query), len(match), 0)]):
        yield from zip(range(i, i + length), range(j, j + length), strict=True)
        yield from creep(i + length - 1, j + length - 1, 1, range(following.query), range(following.match))
