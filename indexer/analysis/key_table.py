"""A hash table of 64-bit keys, for compiled loops."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask
from indexer.compiling import compiled

_SLOTS_PER_KEY = 3


class KeyTable(NamedTuple):
    """Maps `keys[row]` to `row`, by linear probing. Row 0 stands for an empty slot or an unknown key."""

    slots: NDArray[np.int32]
    """A row is negated where another key has had to go past it. Few have, so few searches go on."""
    keys: Hashes

    @classmethod
    def empty(cls, room: int, tight: bool = False) -> "KeyTable":
        """A `tight` one takes far less memory, and is slow if nearly all its room is used."""
        slots = room + room // 8 if tight else _SLOTS_PER_KEY * room
        return cls(np.zeros(1 << slots.bit_length(), np.int32), np.empty(room + 1, np.uint64))

    @classmethod
    def of(cls, keys: Hashes, room: int = 0) -> "KeyTable":
        """These distinct keys in the rows from 1 on, with room for so many more."""
        table = cls.empty(len(keys) + room)
        enter(keys, np.empty(len(keys), np.int64), table, 1)
        return table

    def holds(self, keys: Hashes) -> Mask:
        held = np.empty(len(keys), bool)
        _look_up(np.ascontiguousarray(keys), self, held)
        return held


@compiled
def _look_up(keys: Hashes, table: KeyTable, held: Mask) -> None:
    for number in range(len(keys)):
        held[number] = row_of(table, keys[number]) != 0


def row_of(table: KeyTable, key: int) -> int:
    """No jump turns on whether the key is there, which a processor could not foresee."""
    last = len(table.slots) - 1
    slot = (key >> 32) & last
    while table.slots[slot] < 0 and table.keys[-table.slots[slot]] != key:
        slot = (slot + 1) & last
    row = abs(table.slots[slot])
    return int(row * (table.keys[row] == key))


def entered(table: KeyTable, key: int, free: int) -> int:
    """The key's row. A new key gets the row `free`, or 0 if the table has no such row."""
    last = len(table.slots) - 1
    slot = (key >> 32) & last
    while table.slots[slot]:
        row = abs(table.slots[slot])
        if table.keys[row] == key:
            return int(row)
        table.slots[slot], slot = -row, (slot + 1) & last
    if free >= len(table.keys):
        return 0
    table.slots[slot], table.keys[free] = free, key
    return free


@compiled
def enter(keys: Hashes, rows: Ints, table: KeyTable, free: int) -> int:
    """Gives each key its row, and new keys those from `free` on. Returns how many, before it was full."""
    for number in range(len(keys)):
        rows[number] = row = entered(table, keys[number], free)
        if not row:
            return number
        free = max(free, row + 1)
    return len(keys)
