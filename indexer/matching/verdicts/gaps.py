"""The places where two aligned texts differ."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.compiling import compiled
from indexer.matching.alignment.stretches import Alignment

EDGE = 1000
"""The context that a gap has on the side where both texts begin or end."""

_Edges = dict[tuple[int, int], int]


class Gap(NamedTuple):
    """Unaligned syllables of two texts that face each other. Where only a sign differs, neither has any."""

    ours: range
    theirs: range
    before: int = EDGE
    after: int = EDGE
    """How many syllables in a row the texts agree in, on either side of it."""

    @property
    def context(self) -> int:
        return min(self.before, self.after)


def gaps_in(alignment: Alignment, sizes: tuple[int, int], marked: Mask) -> list[Gap]:
    """Every unaligned syllable is in one. `marked` is the pairs before which the signs differ."""
    bounds = np.empty(len(alignment) + 1, np.int64)
    count = _find_runs(alignment.query, alignment.match, alignment.breaks, marked, bounds)
    ours, theirs, breaks = alignment.query.data, alignment.match.data, alignment.breaks.data
    runs = bounds[: count + 1].tolist()
    inner = [
        Gap(range(ours[at - 1] + 1, ours[at]), range(theirs[at - 1] + 1, theirs[at]), at - first, end - at)
        for first, at, end in zip(runs, runs[1:], runs[2:], strict=False)
        if not breaks[at]
    ]
    # For each stretch, where it begins and ends in both texts, with the length of the run there.
    begins = {(ours[at], theirs[at]): end - at for at, end in pairwise(runs) if breaks[at]}
    ends = {
        (ours[end - 1] + 1, theirs[end - 1] + 1): end - at
        for at, end in pairwise(runs)
        if end == len(ours) or breaks[end]
    }
    taken = [bytearray(covered.data) for covered in alignment.covered(*sizes)]
    return [*inner, *_beside_stretches(begins, ends, *taken)]


@compiled
def _find_runs(ours: Ints, theirs: Ints, breaks: Mask, marked: Mask, bounds: Ints) -> int:
    """The pair at which each unbroken run begins, and then the end. Returns how many runs there are."""
    count = 0
    for at in range(len(ours)):
        goes_on = at > 0 and ours[at] == ours[at - 1] + 1 and theirs[at] == theirs[at - 1] + 1
        if breaks[at] or marked[at] or not goes_on:
            bounds[count], count = at, count + 1
    bounds[count] = len(ours)
    return count


def _beside_stretches(
    begins: _Edges, ends: _Edges, in_ours: bytearray, in_theirs: bytearray
) -> Iterator[Gap]:
    """What follows a stretch in one text faces what follows it in the other; and so does what precedes it."""
    for (our_end, their_end), length in ends.items():
        ours, theirs = _claimed(in_ours, our_end, True), _claimed(in_theirs, their_end, True)
        stops = ours.stop, theirs.stop
        yield Gap(
            ours, theirs, length, EDGE if stops == (len(in_ours), len(in_theirs)) else begins.pop(stops, 0)
        )
    for (our_start, their_start), length in begins.items():
        ours, theirs = _claimed(in_ours, our_start, False), _claimed(in_theirs, their_start, False)
        yield Gap(ours, theirs, 0 if ours.start or theirs.start else EDGE, length)


def _claimed(taken: bytearray, edge: int, forwards: bool) -> range:
    """The free syllables from an edge on, or up to it, which are then taken."""
    stop = taken.find(1, edge) if forwards else edge
    free = range(edge if forwards else taken.rfind(1, 0, edge) + 1, len(taken) if stop < 0 else stop)
    taken[free.start : free.stop] = b"\1" * len(free)
    return free


def without_repeats(alignment: Alignment, size: int) -> Alignment:
    """A stretch that a longer one has aligned already is an added row or a repeat, and replaces nothing."""
    if len(alignment.stretches) < 2:
        return alignment
    taken, kept = bytearray(size), [False] * len(alignment.stretches)
    by_length = sorted(enumerate(alignment.stretches), key=lambda one: one[1][2] - one[1][3])
    for number, (*_, first, last) in by_length:
        kept[number] = 0 in taken[first : last + 1]
        taken[first : last + 1] = b"\1" * (last + 1 - first)
    return alignment if all(kept) else alignment.only(np.array(kept)[alignment.breaks.cumsum() - 1])
