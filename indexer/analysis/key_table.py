"""A hash table that answers a whole array of keys at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints


@dataclass(frozen=True)
class KeyTable:
    """Maps `keys[row]` to `row`. Row 0 is a placeholder, and the answer for every unknown key.

    The trick: linear probing in rounds. Every key tries its first slot in one array operation, and the
    table is so sparse that few are left to try a second.
    """

    keys: Hashes
    slots: NDArray[np.int32]

    @classmethod
    def of(cls, keys: Hashes) -> "KeyTable":
        size = 1 << (6 * len(keys)).bit_length()
        slots = [0] * size
        for row, slot in enumerate(_first_slots(keys, size).tolist()):
            while slots[slot]:
                slot = (slot + 1) % size
            slots[slot] = row
        return cls(keys, np.array(slots, np.int32))

    def rows(self, keys: Hashes) -> Ints:
        slots = _first_slots(keys, len(self.slots))
        rows = self.slots.take(slots).astype(np.int64)
        waiting = np.flatnonzero((self.keys.take(rows) != keys) & (rows != 0))
        while len(waiting):
            slots[waiting] += 1
            found = rows[waiting] = self.slots.take(slots[waiting], mode="wrap")
            waiting = waiting[(self.keys.take(found) != keys[waiting]) & (found != 0)]
        return rows


def _first_slots(keys: Hashes, size: int) -> Ints:
    return (keys >> np.uint64(65 - size.bit_length())).view(np.int64)
