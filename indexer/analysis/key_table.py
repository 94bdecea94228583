"""A hash table that answers a whole array of keys at once."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints

_SLOTS_PER_KEY = 6


@dataclass
class KeyTable:
    """Maps `keys[row]` to `row`. Row 0 is a placeholder, and the answer for every unknown key.

    The trick: linear probing in rounds. Every key tries its first slot in one array operation, and the
    table is so sparse that few are left to try a second.
    """

    keys: Hashes = field(default_factory=lambda: np.zeros(1, np.uint64))
    slots: NDArray[np.int32] = field(default_factory=lambda: np.zeros(2, np.int32))

    def rows(self, keys: Hashes) -> Ints:
        slots = self._first_slots(keys)
        rows = self.slots.take(slots).astype(np.int64)
        waiting = np.flatnonzero((self.keys.take(rows) != keys) & (rows != 0))
        while len(waiting):
            slots[waiting] += 1
            found = rows[waiting] = self.slots.take(slots[waiting], mode="wrap")
            waiting = waiting[(self.keys.take(found) != keys[waiting]) & (found != 0)]
        return rows

    def add(self, keys: Hashes) -> None:
        """Give the next rows to these keys, which are distinct and new."""
        first = len(self.keys)
        self.keys = np.concatenate((self.keys, keys))
        if len(self.slots) < _SLOTS_PER_KEY * len(self.keys):
            self.slots, first = np.zeros(1 << (_SLOTS_PER_KEY * len(self.keys)).bit_length(), np.int32), 1
        rows = np.arange(first, len(self.keys))
        slots = self._first_slots(self.keys[first:])
        while len(rows):
            free = self.slots[slots] == 0
            self.slots[slots[free]] = rows[free]
            lost = self.slots[slots] != rows
            rows, slots = rows[lost], (slots[lost] + 1) % len(self.slots)

    def _first_slots(self, keys: Hashes) -> Ints:
        return (keys >> np.uint64(65 - len(self.slots).bit_length())).view(np.int64)
