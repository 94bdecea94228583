"""A quick test of which candidates are worth aligning."""

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, running_count
from indexer.analysis.hashing import shingles

_SHINGLE = 4
_SHORT = 50
_SCATTERED = 0.06  # of the shorter text's shingles: a rewrite of two syllables in five keeps about 0.14


class Screen:
    """A query's shingles as a table of bits, which errs only on the side of letting a candidate through."""

    def __init__(self, folded: Hashes, min_passage: int) -> None:
        self._length, self._min_passage = len(folded), min_passage
        bits = min(max(len(folded).bit_length() + 7, 12), 24)
        self._shift = np.uint64(64 - bits)
        self._held = np.zeros(1 << bits, bool)
        self._held[self._slots(screened(folded))] = True

    def passes(self, candidate: Hashes) -> bool:
        """`candidate` is what `screened` gives."""
        shorter, longer = sorted((self._length, len(candidate)))
        held = self._held.take(self._slots(candidate))
        shared = np.count_nonzero(held)
        if shared >= _SCATTERED * shorter + 0.01 * len(candidate) or longer < _SHORT:
            return True
        needed, window = max(self._min_passage // 3, 1), min(2 * self._min_passage, len(held))
        if shared < needed:
            return False
        count = running_count(held)
        return bool((count[window:] - count[:-window]).max() >= needed)

    def _slots(self, hashes: Hashes) -> Ints:
        return (hashes >> self._shift).view(np.int64)


def screened(folded: Hashes) -> Hashes:
    return shingles(folded, _SHINGLE)
