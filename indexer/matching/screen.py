"""A quick test of which candidates are worth aligning."""

import numpy as np

from indexer.analysis.arrays import Hashes, running_count
from indexer.analysis.hashing import shingles

_SHINGLE = 4
_SCATTERED = 0.06  # of the shorter text's shingles: a rewrite of two syllables in five keeps about 0.14


class Screen:
    """A query's shingles as a table of bits, which errs only on the side of letting a candidate through."""

    def __init__(self, folded: Hashes, min_passage: int) -> None:
        self._length, self._min_passage = len(folded), min_passage
        bits = min(max(len(folded).bit_length() + 7, 12), 24)
        self._shift = np.uint64(64 - bits)
        self._held = np.zeros(1 << bits, bool)
        self._held[self._slots(folded)] = True

    def passes(self, folded: Hashes) -> bool:
        shorter = min(self._length, len(folded))
        held = self._held.take(self._slots(folded))
        shared = np.count_nonzero(held)
        if shared >= _SCATTERED * shorter + 0.01 * len(folded) or max(self._length, len(folded)) < 50:
            return True
        needed, window = max(self._min_passage // 3, 1), min(2 * self._min_passage, len(held))
        if shared < needed:
            return False
        count = running_count(held)
        return bool((count[window:] - count[:-window]).max() >= needed)

    def _slots(self, folded: Hashes) -> Hashes:
        return shingles(folded, _SHINGLE) >> self._shift
