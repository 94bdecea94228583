"""How much of a text another has anywhere, whether or not the two are aligned there."""

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes
from indexer.analysis.hashing import hash_run
from indexer.analysis.key_table import KeyTable, entered, row_of
from indexer.compiling import compiled

Reach = NDArray[np.uint8]
"""For each syllable, the longest of the `LENGTHS` of runs from it on that the other text has, or 0."""

LENGTHS = (8, 4, 2, 1)
_LONG = 100_000  # runs: of so many, about half are repeats and take no slot


def runs_of(*parts: Hashes) -> KeyTable:
    """Their runs of each of the `LENGTHS`."""
    most = len(LENGTHS) * sum(map(len, parts))
    runs, free = KeyTable.empty(most, tight=most > _LONG), 1
    for hashes in parts:
        free = _enter_runs(np.ascontiguousarray(hashes), runs, free)
    return runs


def reach_in(runs: KeyTable, hashes: Hashes) -> Reach:
    reach = np.zeros(len(hashes), np.uint8)
    _find_reach(np.ascontiguousarray(hashes), runs, reach)
    return reach


def has_pairs(runs: KeyTable, hashes: Hashes) -> NDArray[np.bool_]:
    """Which pairs of neighbours among these syllables it has."""
    return reach_in(runs, hashes)[:-1] >= 2


@compiled
def _enter_runs(hashes: Hashes, runs: KeyTable, free: int) -> int:
    for length in LENGTHS:
        for first in range(len(hashes) - length + 1):
            free = max(free, entered(runs, hash_run(hashes, first, length), free) + 1)
    return free


@compiled
def _find_reach(hashes: Hashes, runs: KeyTable, reach: Reach) -> None:
    for first in range(len(hashes)):
        for length in LENGTHS:
            if first + length <= len(hashes) and row_of(runs, hash_run(hashes, first, length)):
                reach[first] = length
                break
