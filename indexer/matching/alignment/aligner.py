"""Aligning two texts through light edits and reordering: seed, chain, then creep across the gaps."""

from itertools import product
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask
from indexer.compiling import compiled
from indexer.matching.alignment.seeds import Runs, Strand, shared_runs
from indexer.matching.alignment.stretches import BRIDGE, NOTHING, Alignment

_MIN_CHAIN = 6  # syllables; unrelated texts share shorter stock phrases by chance
_DRIFT_COST = 0.25  # for each syllable that one side has and the other lacks
_HOPS = tuple(sorted(product((1, 2, 3), repeat=2), key=lambda hop: (sum(hop), max(hop))))
"""How far on, in each text, the next equal syllable is looked for: the nearest first."""
_NONE, _USED = -1, -2


class _Links(NamedTuple):
    """For each run, the best chain that ends with it."""

    scores: Floats
    earlier: Ints
    """The run before it."""
    overlaps: Ints
    """How far it overlaps that one."""


class _Sides(NamedTuple):
    query: Hashes
    match: Hashes
    partners: Ints
    """For each syllable of the query, its place in the match."""
    taken: Mask
    """The syllables of the query that lie within a chain."""


def align(query: Strand, match: Strand) -> Alignment:
    """Pair each syllable of the query with at most one of the match."""
    least = min(_MIN_CHAIN, (max(len(query), len(match)) + 1) // 2)
    runs = shared_runs(query, match)
    links = _Links(np.empty(len(runs.query)), *np.empty((2, len(runs.query)), np.int64))
    if not _link(runs.lengths, runs, links, least):
        return NOTHING
    sides = _Sides(
        query.hashes, match.hashes, np.full(len(query), _NONE, np.int64), np.zeros(len(query), bool)
    )
    best_first, chain = (
        (-links.scores).argsort(kind="stable"),
        Runs(*np.empty((3, len(runs.query)), np.int64)),
    )
    _pair_chains(best_first, runs, links, least, chain, sides)
    places = (sides.partners >= 0).nonzero()[0]
    return Alignment(places, sides.partners[places]) if len(places) else NOTHING


@compiled
def _link(lengths: Ints, runs: Runs, links: _Links, least: int) -> bool:
    """Chains the runs that follow one another closely on both sides. Returns whether any may be enough."""
    for run in range(len(lengths)):
        links.scores[run], links.earlier[run], links.overlaps[run] = float(lengths[run]), _NONE, 0
    found = False
    for run in range(len(lengths)):
        found |= _may_end_chain(run, runs, links, least)
        for later in range(run + 1, len(lengths)):
            query_gap = runs.query[later] - runs.query[run] - lengths[run]
            match_gap = runs.match[later] - runs.match[run] - lengths[run]
            if query_gap > BRIDGE:
                break
            overlap = max(-min(query_gap, match_gap), 0)
            score = links.scores[run] + lengths[later] - overlap - _DRIFT_COST * abs(query_gap - match_gap)
            if match_gap <= BRIDGE and overlap < lengths[later] and score > links.scores[later]:
                links.scores[later], links.earlier[later], links.overlaps[later] = score, run, overlap
    return found


def _may_end_chain(run: int, runs: Runs, links: _Links, least: int) -> bool:
    return bool(links.earlier[run] != _NONE or runs.lengths[run] >= least)


@compiled
def _pair_chains(best_first: Ints, runs: Runs, links: _Links, least: int, chain: Runs, sides: _Sides) -> None:
    """Each chain takes what the better ones have left. `chain` is room for one."""
    for last in best_first:
        if not _may_end_chain(last, runs, links, least):
            continue
        run, count, size = last, 0, 0
        while run != _NONE and links.earlier[run] != _USED:
            start, end = runs.query[run] + links.overlaps[run], runs.query[run] + runs.lengths[run]
            start, end = _first_untaken(sides.taken, start, end)
            if start < end:
                chain.query[count], chain.lengths[count] = start, end - start
                chain.match[count] = start + runs.match[run] - runs.query[run]
                count, size = count + 1, size + end - start
            links.earlier[run], run = _USED, links.earlier[run]
        if count and size >= least:
            _pair_chain(chain, count, sides)


def _first_untaken(taken: Mask, start: int, end: int) -> tuple[int, int]:
    while start < end and taken[start]:
        start += 1
    stop = start
    while stop < end and not taken[stop]:
        stop += 1
    return start, stop


def _pair_chain(chain: Runs, count: int, sides: _Sides) -> None:
    """Pairs its runs, which are listed last first, and the equal syllables between and just beyond them."""
    query_end, match_end, last = len(sides.query), len(sides.match), 0
    for run in range(count):
        ours, theirs, length = chain.query[run], chain.match[run], chain.lengths[run]
        for offset in range(length):
            sides.partners[ours + offset] = theirs + offset
        last = max(last, _creep(sides, ours + length - 1, theirs + length - 1, 1, query_end, match_end))
        query_end, match_end = ours, theirs
    for place in range(_creep(sides, query_end, match_end, -1, query_end, match_end), last + 1):
        sides.taken[place] = True


def _creep(sides: _Sides, ours: int, theirs: int, step: int, query_end: int, match_end: int) -> int:
    """Pairs equal syllables from these on, while one is a hop away. Returns the last place in the query."""
    while True:
        for query_hop, match_hop in _HOPS:
            x, y = ours + step * query_hop, theirs + step * match_hop
            if (
                0 <= x < query_end
                and 0 <= y < match_end
                and sides.query[x] == sides.match[y]
                and not sides.taken[x]
            ):
                sides.partners[x], ours, theirs = y, x, y
                break
        else:
            return ours
