"""The places where two aligned texts differ."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask, true_places
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText

_EDGE = 4  # how many unaligned words beside a stretch still belong to it


class Gap(NamedTuple):
    """Unaligned syllables of two texts that face each other. One side may have none."""

    ours: range
    theirs: range
    is_inside: bool = True
    """Whether the texts agree on both sides of it."""


def gaps_between(a: ComparedText, b: ComparedText, alignment: Alignment, beside: bool = True) -> list[Gap]:
    """Those inside its stretches, and with `beside` those at their ends too."""
    alignment = _without_repeats(alignment, len(b))
    if not beside:
        return list(_inner_gaps(alignment))
    return [*_inner_gaps(alignment), *(gap for gap in _outer_gaps(a, b, alignment) if gap.ours or gap.theirs)]


def _without_repeats(alignment: Alignment, size: int) -> Alignment:
    """A stretch that a longer one has aligned already is an added row or a repeat, and replaces nothing."""
    if len(alignment.stretches) < 2:
        return alignment
    taken, kept = np.zeros(size, bool), []
    for number, (*_, first, last) in sorted(
        enumerate(alignment.stretches), key=lambda one: one[1][2] - one[1][3]
    ):
        if not taken[first : last + 1].all():
            kept.append(number + 1)
        taken[first : last + 1] = True
    if len(kept) == len(alignment.stretches):
        return alignment
    chosen = np.isin(np.cumsum(alignment.breaks), kept)
    return Alignment(alignment.query[chosen], alignment.match[chosen], alignment.breaks[chosen])


def _inner_gaps(alignment: Alignment) -> Iterator[Gap]:
    ours, theirs = alignment.query, alignment.match
    apart = ((ours[1:] - ours[:-1] > 1) | (theirs[1:] - theirs[:-1] > 1)) & ~alignment.breaks[1:]
    before = true_places(apart)
    columns = (ours[before] + 1, ours[before + 1], theirs[before] + 1, theirs[before + 1])
    for start, stop, their_start, their_stop in zip(*(column.tolist() for column in columns), strict=True):
        yield Gap(range(start, stop), range(their_start, their_stop))


def _outer_gaps(a: ComparedText, b: ComparedText, alignment: Alignment) -> Iterator[Gap]:
    """Those just before and after a stretch."""
    in_a, in_b = alignment.covered(len(a), len(b))
    a_free, b_free = ~(in_a | a.ignored | a.credits), ~(in_b | b.ignored | b.credits)
    for a_first, a_last, b_first, b_last in alignment.stretches:
        yield Gap(_beside(a, a_free, a_first, -1), _beside(b, b_free, b_first, -1), False)
        yield Gap(_beside(a, a_free, a_last, 1), _beside(b, b_free, b_last, 1), False)


def _beside(text: ComparedText, free: Mask, edge: int, step: int) -> range:
    """The free syllables next to `edge`, which it claims. A row of numbers is taken whole."""
    place, words, numbers = edge + step, 0, text.syllables.numbers
    while 0 <= place < len(free) and free[place] and (words < _EDGE or numbers[place]):
        free[place] = False
        words += not numbers[place]
        place += step
    return range(edge + 1, place) if step > 0 else range(place + 1, edge)
