"""A quick test of which candidates are worth aligning."""

import numpy as np

from indexer.analysis.arrays import Hashes, Ints
from indexer.analysis.hashing import shingles

_SHINGLE = 4
_SHORT = 50  # syllables: too few to judge by shingles
_OF_LONGER = 0.05  # of its shingles: a rewrite of two syllables in five keeps about 0.14
_OF_SHORTER = 0.25  # of its shingles, for a text that lies inside the other


class Screen:
    """A query's shingles as a table of bits. Its bars are lower than those of the verdicts."""

    def __init__(self, folded: Hashes, min_passage: int) -> None:
        self._length, self._min_passage = len(folded), min_passage
        bits = min(max(len(folded).bit_length() + 7, 12), 24)
        self._shift = np.uint64(64 - bits)
        self._held = np.zeros(1 << bits, bool)
        self._held[self._slots(screened(folded))] = True

    def passes(self, candidate: Hashes) -> bool:
        """`candidate` is what `screened` gives."""
        shorter, longer = sorted((self._length, len(candidate)))
        held = self._held.take(self._slots(candidate)).nonzero()[0]
        if longer < _SHORT or len(held) > min(_OF_LONGER * longer, _OF_SHORTER * shorter):
            return True
        needed = 2 * self._min_passage // 3
        if _SHINGLE * len(held) < needed:
            return False
        # How many syllables the shared shingles cover, in a window that begins at each of them.
        covered = np.concatenate(([0], np.minimum(held[1:] - held[:-1], _SHINGLE))).cumsum()
        lasts = held.searchsorted(held + 2 * self._min_passage) - 1
        return bool((covered[lasts] - covered).max() + _SHINGLE >= needed)

    def _slots(self, hashes: Hashes) -> Ints:
        return (hashes >> self._shift).view(np.int64)


def screened(folded: Hashes) -> Hashes:
    return shingles(folded, _SHINGLE)
