"""A quick test of which candidates are worth aligning."""

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, ranges
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.seeds import Strand
from indexer.matching.alignment.stretches import FIRM_SHARE, UNBROKEN

_SHORT = 50  # syllables: too few to judge by shingles
_OF_LONGER = 0.05  # of its shingles: a rewrite of two syllables in five keeps about 0.14
_OF_SHORTER = 0.25  # of its shingles, for a text that lies inside the other


class Prefilter:
    """A query's shingles as a table of bits. Its bars are no higher than those of the verdicts."""

    def __init__(self, query: Strand, min_passage: int) -> None:
        self._query, self._firm = query, round(FIRM_SHARE * min_passage)
        bits = min(max(len(query).bit_length() + 7, 12), 24)
        self._shift = np.uint64(64 - bits)
        self._held = np.zeros(1 << bits, bool)
        self._held[self._slots(screened(query.hashes))] = True

    def passes(self, candidate: Hashes) -> bool:
        """`candidate` is what `screened` gives."""
        shorter, longer = sorted((len(self._query), len(candidate)))
        held = candidate[self._held.take(self._slots(candidate))]
        if longer < _SHORT or len(held) > min(_OF_LONGER * longer, _OF_SHORTER * shorter):
            return True
        return UNBROKEN * len(held) >= self._firm and self._may_be_passage(held)

    def _may_be_passage(self, held: Hashes) -> bool:
        """Whether these shingles cover enough of the query in some window that begins at one of them."""
        seeds = self._query.seeds(UNBROKEN)
        kinds = seeds.hashes[:-1].searchsorted(held)
        shared = list(set(kinds[seeds.hashes[kinds] == held].tolist()))
        places = seeds.places[ranges(seeds.firsts[shared], seeds.counts[shared])]
        if UNBROKEN * len(places) < self._firm:
            return False
        places.sort()
        covered = np.concatenate(([0], np.minimum(places[1:] - places[:-1], UNBROKEN))).cumsum()
        lasts = places.searchsorted(places + 2 * self._firm) - 1
        return bool((covered[lasts] - covered).max() + UNBROKEN >= self._firm)

    def _slots(self, hashes: Hashes) -> Ints:
        return (hashes >> self._shift).view(np.int64)


def screened(folded: Hashes) -> Hashes:
    return shingles(folded, UNBROKEN)
