"""Which syllables of two texts stand for each other."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, among, running_count, steps, true_places
from indexer.compiling import compiled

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
        breaks = np.empty(len(self), bool)
        _find_breaks(self.query, self.match, breaks)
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
        firm = np.empty_like(self.query)
        return firm[: _find_firm(self.query, self.match, firm)]

    def in_passages_of(self, length: int) -> "Alignment":
        """The blocks of the query, reordered inside or not, that are this long and in some part half firm."""
        least = round(FIRM_SHARE * length)
        if len(self.firm) < least:
            return NOTHING
        kept = np.empty(len(self), bool)
        _find_passages(self.query, self.breaks, self.firm, length, least, kept)
        return Alignment(self.query[kept], self.match[kept], self.breaks[kept])

    def placed(self, query_places: Ints, match_places: Ints) -> "Alignment":
        """An alignment of some of the syllables, in the positions of all."""
        return Alignment(query_places[self.query], match_places[self.match], self.breaks)


NOTHING = Alignment(np.zeros(0, np.int64), np.zeros(0, np.int64))


@compiled
def _find_breaks(query: Ints, match: Ints, breaks: Mask) -> None:
    for pair in range(len(query)):
        before = max(pair - 1, 0)  # so the first makes no step, and is a break
        query_step, match_step = query[pair] - query[before], match[pair] - match[before]
        breaks[pair] = max(query_step, match_step) > BRIDGE + 1 or match_step < 1


@compiled
def _find_firm(query: Ints, match: Ints, firm: Ints) -> int:
    count = first = 0
    for end in range(1, len(query) + 1):
        if end == len(query) or query[end] != query[end - 1] + 1 or match[end] != match[end - 1] + 1:
            for pair in range(first, end if end - first >= UNBROKEN else first):
                firm[count] = query[pair]
                count += 1
            first = end
    return count


@compiled
def _find_passages(query: Ints, breaks: Mask, firm: Ints, length: int, least: int, kept: Mask) -> None:
    """A block is kept where `least` of its firm syllables lie within twice as many."""
    first = seen = 0
    for end in range(1, len(query) + 1):
        if end < len(query) and not (breaks[end] and query[end] - query[end - 1] > BRIDGE + 1):
            continue
        own, is_dense = seen, False
        while seen < len(firm) and firm[seen] <= query[end - 1]:
            seen += 1
            is_dense |= seen - own >= least and firm[seen - 1] - firm[seen - least] < 2 * least
        for pair in range(first, end):
            kept[pair] = is_dense and query[end - 1] - query[first] + 1 >= length
        first = end


def in_runs(runs: Hashes, listed: Hashes, length: int, size: int) -> Mask:
    """Which of a text's `size` syllables lie in one of its `runs` of that length that is `listed`."""
    held = np.empty(size, bool)
    _spread(among(runs, listed), length, held)
    return held


@compiled
def _spread(starts: Mask, length: int, held: Mask) -> None:
    end = 0
    for place in range(len(held)):
        if place < len(starts) and starts[place]:
            end = place + length
        held[place] = place < end


def bridged(covered: Mask) -> Mask:
    """With the short gaps between covered syllables filled."""
    _bridge(filled := covered.copy())
    return filled


@compiled
def _bridge(covered: Mask) -> None:
    last = -BRIDGE - 2
    for place in range(len(covered)):
        if covered[place]:
            for between in range(last + 1 if place - last <= BRIDGE + 1 else place, place):
                covered[between] = True
            last = place
