"""A quick test of which candidates are worth aligning, on one byte for each syllable."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, Mask, steps
from indexer.analysis.results import Syllables
from indexer.matching.alignment.passages import SHORTEST_EDITED
from indexer.matching.alignment.stretches import FIRM_SHARE, UNBROKEN

Shingles = NDArray[np.uint32]

_FIRST_NUMBER = 224
_NUMBERS = bytes(range(_FIRST_NUMBER, 256))
_MIX = np.uint32(0x9E3779B1)

_JOINED = 250_000  # syllables that are screened at once
_SHORT = 50  # syllables: too few to judge by shingles
_OF_LONGER = 0.05  # of its shingles: a rewrite of two syllables in five keeps about 0.14
_OF_SHORTER = 0.25  # of its shingles, for a text that lies inside the other
_TABULAR = 0.1  # of the syllables: so many numbers may break every shingle of a template's wording
_IN_NEAR_COPY = 0.15  # of the shingles, and of those with a number: editing 3 syllables in 10 keeps 0.24
_MANY_NUMBERED = 24  # shingles, which take at least 6 numbers


def outline_of(syllables: Syllables) -> bytes:
    """A byte for each syllable, from its hash without accents. Numbers have the highest values to themselves.

    Format 2 stores it. One byte says little, but four in a row are a shingle with hardly a false match.
    """
    hashes = (syllables.folded >> np.uint64(48)).astype(np.uint16)
    numbers = _FIRST_NUMBER + hashes % len(_NUMBERS)
    return np.where(syllables.numbers, numbers, hashes % _FIRST_NUMBER).astype(np.uint8).tobytes()


class Likeness(NamedTuple):
    """What an outline says of a candidate that may share text with the query."""

    may_be_droppable: bool
    """False where too little is shared for `exact` or `near`, or nearly all the numbers differ."""
    share: float
    """How many of the longer text's shingles both have."""


class Prefilter:
    """A query's shingles as a table of bits. Its bars are no higher than those of the verdicts."""

    def __init__(self, outline: bytes, min_passage: int) -> None:
        self._outline, self._firm = outline, round(FIRM_SHARE * max(min_passage, SHORTEST_EDITED))
        self.shortest_run = min_passage if min_passage < SHORTEST_EDITED else None
        """How short an unbroken run will do, where one may be shorter than an edited passage."""
        self._shift = np.uint32(32 - min(max(len(outline).bit_length() + 7, 12), 24))
        self._slots = self._slots_of(_shingles_of(outline))
        self._held = self._table_of(self._slots)

    def screen(self, outlines: Sequence[bytes]) -> list[Likeness | None]:
        """For each candidate, None if it cannot be a copy."""
        return [likeness for part in in_parts(outlines) for likeness in self._screen(outlines[part])]

    def held_in(self, outline: bytes) -> tuple[Ints, Ints]:
        """The places of a candidate whose shingle the query has, and those that lie close together."""
        places = self._held.take(self._slots_of(_shingles_of(outline))).nonzero()[0]
        starts = np.append(-2 * self._firm, self._dense_starts(places))
        return places, places[places - starts[starts.searchsorted(places, "right") - 1] < 2 * self._firm]

    def _screen(self, outlines: Sequence[bytes]) -> list[Likeness | None]:
        """The outlines are joined, and looked up all at once.

        The few shingles that straddle two of them can only let a candidate through.
        """
        bounds = np.array([0, *accumulate(map(len, outlines))])
        sizes = steps(bounds)
        joined = b"".join(outlines)
        slots = self._slots_of(_shingles_of(joined))
        places = self._held.take(slots).nonzero()[0]
        firsts = places.searchsorted(bounds)
        held = steps(firsts)
        shorter, longer = np.minimum(sizes, len(self._outline)), np.maximum(sizes, len(self._outline))
        whole = (longer < _SHORT) | (held > np.minimum(_OF_LONGER * longer, _OF_SHORTER * shorter))
        if self.shortest_run:
            whole |= steps(self._run_starts(joined, places, self.shortest_run).searchsorted(bounds)) > 0
        dense = steps(self._dense_starts(places).searchsorted(bounds)) > 0

        found: list[Likeness | None] = [None] * len(outlines)
        for n in range(len(outlines)) if self._is_tabular else (whole | dense).nonzero()[0].tolist():
            own = places[firsts[n] : firsts[n + 1]]
            if whole[n] or (dense[n] and self._has_passage(slots[own])) or self._shares_wording(outlines[n]):
                found[n] = self._likeness(outlines[n], own - bounds[n])
        return found

    def _run_starts(self, joined: bytes, places: Ints, length: int) -> Ints:
        """Those of the shingles that begin a run of this length which the query has too."""
        more = length - UNBROKEN
        starts = places[:-more][places[more:] - places[:-more] == more]
        return np.array([at for at in starts.tolist() if joined[at : at + length] in self._runs], np.int64)

    def _has_passage(self, slots: Ints) -> bool:
        """Whether shingles that lie close in a candidate do so in the query too."""
        self._chosen[slots] = True
        places = self._chosen.take(self._slots).nonzero()[0]
        self._chosen[slots] = False
        return bool(len(self._dense_starts(places)))

    def _dense_starts(self, places: Ints) -> Ints:
        """Those of the shingles that begin a window which is covered enough to be a passage."""
        covered = np.zeros(len(places), np.int64)
        np.minimum(places[1:] - places[:-1], UNBROKEN).cumsum(out=covered[1:])
        lasts = places.searchsorted(places + 2 * self._firm) - 1
        dense: Ints = places[covered[lasts] - covered + UNBROKEN >= self._firm]
        return dense

    def _shares_wording(self, outline: bytes) -> bool:
        """A table of figures shares few shingles with the next day's, until the figures are taken out."""
        if not self._is_tabular:
            return False
        wording = _wording_of(outline)
        longer = max(len(wording), len(_wording_of(self._outline)))
        held = np.count_nonzero(self._wording_held.take(self._slots_of(_shingles_of(wording))))
        return longer < _SHORT or bool(held > _OF_LONGER * longer)

    def _likeness(self, outline: bytes, held: Ints) -> Likeness:
        shorter, longer = sorted((len(outline), len(self._outline)))
        droppable = shorter < _SHORT or len(held) >= _IN_NEAR_COPY * shorter
        if droppable and self._numbered >= _MANY_NUMBERED:
            numbered = _with_number(outline)
            fewer = min(self._numbered, int(np.count_nonzero(numbered)))
            kept = np.count_nonzero(numbered.take(held, mode="clip")) if fewer else 0
            droppable = fewer < _MANY_NUMBERED or bool(kept >= _IN_NEAR_COPY * fewer)
        return Likeness(droppable, len(held) / longer)

    @cached_property
    def _runs(self) -> set[bytes]:
        outline, length = self._outline, self.shortest_run or 0
        return {outline[start : start + length] for start in range(len(outline) - length + 1)}

    @cached_property
    def _chosen(self) -> Mask:
        """A spare table, which is cleared after each use: a thesis's is too large to make anew."""
        return np.zeros(len(self._held), bool)

    @cached_property
    def _numbered(self) -> int:
        return int(np.count_nonzero(_with_number(self._outline)))

    @cached_property
    def _is_tabular(self) -> bool:
        return len(_wording_of(self._outline)) <= (1 - _TABULAR) * len(self._outline)

    @cached_property
    def _wording_held(self) -> Mask:
        return self._table_of(self._slots_of(_shingles_of(_wording_of(self._outline))))

    def _slots_of(self, shingles: Shingles) -> Ints:
        return ((shingles * _MIX) >> self._shift).astype(np.int64)

    def _table_of(self, slots: Ints) -> Mask:
        table = np.zeros(1 << (32 - int(self._shift)), bool)
        table[slots] = True
        return table


def in_parts(outlines: Sequence[bytes]) -> Iterator[slice]:
    """Slices of the outlines that are small enough to be joined: a library may hold whole books."""
    first = size = 0
    for end, outline in enumerate(outlines, 1):
        if (size := size + len(outline)) >= _JOINED or end == len(outlines):
            yield slice(first, end)
            first, size = end, 0


def _shingles_of(outline: bytes) -> Shingles:
    """Each four bytes in a row as one integer: a view that steps a byte at a time."""
    return np.ndarray(max(len(outline) - UNBROKEN + 1, 0), "<u4", outline, strides=(1,))


def _with_number(outline: bytes) -> Mask:
    """Which shingles hold a number."""
    numbered: Mask = _shingles_of((np.frombuffer(outline, np.uint8) >= _FIRST_NUMBER).tobytes()) > 0
    return numbered


def _wording_of(outline: bytes) -> bytes:
    return outline.translate(None, _NUMBERS)
