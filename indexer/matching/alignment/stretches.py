"""Which syllables of two texts stand for each other."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import (
    Hashes,
    Ints,
    Mask,
    among,
    ranges,
    running_count,
    steps,
    true_places,
    true_runs,
)

BRIDGE = 15
"""A gap of up to this many syllables is an edit inside a passage, not its end."""
FIRM_SHARE = 0.8
"""How much of the shortest passage must lie in unbroken runs."""
UNBROKEN = 4


@dataclass
class Alignment:
    """Pairs of positions, in the query's order."""

    query: Ints
    match: Ints
    given_breaks: Mask | None = None

    def __len__(self) -> int:
        return len(self.query)

    @cached_property
    def breaks(self) -> Mask:
        """Which pairs begin a stretch: a passage that runs in step on both sides."""
        if self.given_breaks is not None:
            return self.given_breaks
        breaks = np.ones(len(self), bool)
        query_steps, match_steps = self.query[1:] - self.query[:-1], self.match[1:] - self.match[:-1]
        breaks[1:] = (np.maximum(query_steps, match_steps) > BRIDGE + 1) | (match_steps < 1)
        return breaks

    @cached_property
    def stretches(self) -> list[tuple[int, int, int, int]]:
        """The first and the last position of each stretch in the query, then in the match."""
        query, match = self.query.data, self.match.data  # these give plain integers
        bounds = pairwise([*true_places(self.breaks).tolist(), len(query)])
        return [(query[first], query[end - 1], match[first], match[end - 1]) for first, end in bounds]

    def covered(self, query_size: int, match_size: int) -> tuple[Mask, Mask]:
        """Which syllables of each side lie in a stretch."""
        in_query, in_match = np.zeros(query_size, bool), np.zeros(match_size, bool)
        for query_first, query_last, match_first, match_last in self.stretches:
            in_query[query_first : query_last + 1] = in_match[match_first : match_last + 1] = True
        return in_query, in_match

    def without(self, query_mask: Mask, match_mask: Mask) -> "Alignment":
        """With the masked syllables left out, and no stretch reaching across them."""
        if not (np.count_nonzero(query_mask) or np.count_nonzero(match_mask)):
            return self
        kept = ~(query_mask[self.query] | match_mask[self.match])
        query, match = self.query[kept], self.match[kept]
        breaks = np.ones(len(query), bool)
        breaks[1:] = (
            steps(self.breaks.cumsum()[kept])
            | steps(running_count(query_mask)[query])
            | steps(running_count(match_mask)[match])
        )
        # A word or two beside a masked part is chance.
        return Alignment(query, match, breaks).in_stretches_of(UNBROKEN)

    def only(self, kept: Mask) -> "Alignment":
        """The chosen pairs, in the stretches that they were in."""
        breaks = np.ones(np.count_nonzero(kept), bool)
        breaks[1:] = steps(self.breaks.cumsum()[kept])
        return Alignment(self.query[kept], self.match[kept], breaks)

    def in_stretches_of(self, pairs: int) -> "Alignment":
        stretch = self.breaks.cumsum()
        long = np.bincount(stretch)[stretch] >= pairs
        return Alignment(self.query[long], self.match[long], self.breaks[long])

    def flipped(self) -> "Alignment":
        """From the match's side. Of the partners that one syllable has, it keeps the first."""
        query, firsts = np.unique(self.match, return_index=True)
        breaks = np.ones(len(query), bool)
        breaks[1:] = steps(self.breaks.cumsum()[firsts])
        return Alignment(query, self.query[firsts], breaks)

    @cached_property
    def firm(self) -> Ints:
        """The query's positions that lie in an unbroken run. Two lists of the same names have few."""
        in_step = (self.query[1:] - self.query[:-1] == 1) & (self.match[1:] - self.match[:-1] == 1)
        starts, ends = true_runs(in_step)
        long = ends - starts >= UNBROKEN - 1
        return self.query[ranges(starts[long], ends[long] - starts[long] + 1)]

    def in_passages_of(self, length: int) -> "Alignment":
        """The blocks of the query, reordered inside or not, that are this long and in some part half firm."""
        least = round(FIRM_SHARE * length)
        if len(self.firm) < least:
            return NOTHING
        begins = self.breaks.copy()
        begins[1:] &= self.query[1:] - self.query[:-1] > BRIDGE + 1
        bounds = true_places(np.concatenate((begins, [True])))
        starts, ends = self.query[bounds[:-1]], self.query[bounds[1:] - 1]
        firsts, lasts = self.firm[: len(self.firm) - least + 1], self.firm[least - 1 :]
        blocks = starts.searchsorted(firsts, "right") - 1
        dense = np.zeros(len(starts), bool)
        dense[blocks[(lasts - firsts < 2 * least) & (lasts <= ends[blocks])]] = True
        kept = (dense & (ends - starts + 1 >= length)).repeat(bounds[1:] - bounds[:-1])
        return Alignment(self.query[kept], self.match[kept], self.breaks[kept])

    def placed(self, query_places: Ints, match_places: Ints) -> "Alignment":
        """An alignment of some of the syllables, in the positions of all."""
        return Alignment(query_places[self.query], match_places[self.match], self.breaks)


NOTHING = Alignment(np.zeros(0, np.int64), np.zeros(0, np.int64))


def in_runs(runs: Hashes, listed: Hashes, length: int, size: int) -> Mask:
    """Which of a text's `size` syllables lie in one of its `runs` of that length that is `listed`."""
    starts, held = among(runs, listed), np.zeros(size, bool)
    for offset in range(length):
        held[offset : offset + len(starts)] |= starts
    return held


def bridged(covered: Mask) -> Mask:
    """With the short gaps between covered syllables filled."""
    filled, (starts, ends) = covered.copy(), true_runs(covered)
    gaps = starts[1:] - ends[:-1]
    filled[ranges(ends[:-1][gaps <= BRIDGE], gaps[gaps <= BRIDGE])] = True
    return filled
