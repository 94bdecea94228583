"""A hash table that answers a whole array of keys at once."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, true_places

_SLOTS_PER_KEY = 6


@dataclass
class KeyTable:
    """Maps `keys[row]` to `row`. Row 0 is a placeholder, and the answer for every unknown key.

    The trick: every key tries its one slot in one array operation. The table is so sparse that few find
    another key there, and those are sought by bisection among the keys that were crowded out.
    """

    keys: Hashes = field(default_factory=lambda: np.zeros(1, np.uint64))
    slots: NDArray[np.int32] = field(default_factory=lambda: np.zeros(2, np.int32))
    crowded_out: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    """Their rows, in the order of their keys."""
    crowded_keys: Hashes = field(default_factory=lambda: np.zeros(1, np.uint64))

    def rows(self, keys: Hashes) -> Ints:
        rows = self.slots.take(self._slots_of(keys)).astype(np.int64)
        others = true_places((self.keys.take(rows) != keys) & (rows != 0))
        sought = keys.take(others)
        places = self.crowded_keys[:-1].searchsorted(sought)
        rows[others] = self.crowded_out.take(places) * (self.crowded_keys.take(places) == sought)
        return rows

    def add(self, keys: Hashes) -> None:
        """Give the next rows to these keys, which are distinct and new."""
        first = len(self.keys)
        self.keys = np.concatenate((self.keys, keys))
        if len(self.slots) < _SLOTS_PER_KEY * len(self.keys):
            self.slots, first = np.zeros(1 << (_SLOTS_PER_KEY * len(self.keys)).bit_length(), np.int32), 1
            self.crowded_out = np.zeros(1, np.int64)
        rows, slots = np.arange(first, len(self.keys)), self._slots_of(self.keys[first:])
        free = self.slots[slots] == 0
        self.slots[slots[free]] = rows[free]
        crowded_out = np.concatenate((rows[self.slots[slots] != rows], self.crowded_out))
        crowded_keys = self.keys.take(crowded_out)
        order = crowded_keys.argsort(kind="stable")  # quick, as most are in order already
        self.crowded_out, self.crowded_keys = crowded_out.take(order), crowded_keys.take(order)

    def _slots_of(self, keys: Hashes) -> Ints:
        return (keys >> np.uint64(65 - len(self.slots).bit_length())).view(np.int64)
