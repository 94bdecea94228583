"""The places where two aligned texts differ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask, steps, true_places
from indexer.matching.alignment.stretches import Alignment

EDGE = 1000
"""The context that a gap has on the side where both texts begin or end."""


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
    """Every unaligned syllable is in one. `marked` is the pairs before which the signs may differ."""
    ours, theirs = alignment.query, alignment.match
    in_step = (steps(ours) == 1) & (steps(theirs) == 1)
    bounds = true_places(np.concatenate(([True], ~in_step | marked[1:] | alignment.breaks[1:], [True])))
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    columns = (ours[firsts], theirs[firsts], ours[lasts] + 1, theirs[lasts] + 1, steps(bounds))
    runs = list(zip(*(column.tolist() for column in columns), strict=True))
    breaks = [*alignment.breaks[firsts].tolist(), True]
    inner = [
        Gap(range(earlier[2], later[0]), range(earlier[3], later[1]), earlier[4], later[4])
        for earlier, later, is_break in zip(runs, runs[1:], breaks[1:], strict=False)
        if not is_break
    ]
    return [*inner, *_beside_stretches(alignment, sizes, runs, breaks)]


def _beside_stretches(
    alignment: Alignment, sizes: tuple[int, int], runs: list[tuple[int, ...]], breaks: list[bool]
) -> Iterator[Gap]:
    """What follows a stretch in one text faces what follows it in the other; and so does what precedes it."""
    taken = [bytearray(covered.tobytes()) for covered in alignment.covered(*sizes)]
    begins = {run[:2]: run[4] for run, is_break in zip(runs, breaks, strict=False) if is_break}
    for run, is_last in zip(runs, breaks[1:], strict=True):
        if is_last:
            ours, theirs = (_claimed(side, edge, True) for side, edge in zip(taken, run[2:4], strict=True))
            stops = ours.stop, theirs.stop
            yield Gap(ours, theirs, run[4], EDGE if stops == sizes else begins.pop(stops, 0))
    for starts, length in begins.items():
        ours, theirs = (_claimed(side, edge, False) for side, edge in zip(taken, starts, strict=True))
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
    taken, kept = np.zeros(size, bool), np.zeros(len(alignment.stretches), bool)
    by_length = sorted(enumerate(alignment.stretches), key=lambda one: one[1][2] - one[1][3])
    for number, (*_, first, last) in by_length:
        kept[number] = not taken[first : last + 1].all()
        taken[first : last + 1] = True
    return alignment.only(kept[alignment.breaks.cumsum() - 1])
