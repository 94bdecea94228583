"""A quick test of which candidates are worth aligning, on one byte for each syllable."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask
from indexer.analysis.hashing import MULTIPLIER, mixed
from indexer.analysis.key_table import KeyTable, entered, row_of
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising import shapes
from indexer.compiling import compiled
from indexer.matching.alignment.passages import SHORTEST_EDITED
from indexer.matching.alignment.stretches import FIRM_SHARE, UNBROKEN

Outline = NDArray[np.uint8]

_FIRST_NUMBER = 224
_MIX, _FOUR_BYTES = 0x9E3779B1, 2**32 - 1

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
    outline = np.empty(len(syllables), np.uint8)
    _outline(syllables.folded, syllables.shapes, outline)
    return outline.tobytes()


@compiled
def _outline(folded: Hashes, token_shapes: NDArray[np.uint16], outline: Outline) -> None:
    for place in range(len(folded)):
        bits, is_number = folded[place] >> 48, token_shapes[place] & shapes.NUMBER
        outline[place] = _FIRST_NUMBER + bits % (256 - _FIRST_NUMBER) if is_number else bits % _FIRST_NUMBER


class Likeness(NamedTuple):
    """What an outline says of a candidate that may share text with the query."""

    may_be_droppable: bool
    """False where too little is shared for `exact` or `near`, or nearly all the numbers differ."""
    share: float
    """How many of the longer text's shingles both have."""


class _Shingles(NamedTuple):
    """Which shingles a text has. A few others share their slots, which can only let a candidate through."""

    held: Mask
    shift: int


class _Query(NamedTuple):
    outline: Outline
    shingles: _Shingles
    wording: _Shingles
    """Those that it has without its numbers, if it is a table of figures."""
    chosen: _Shingles
    """A spare table, which is cleared after each use: a thesis's is too large to make anew."""
    runs: KeyTable
    run_length: int
    """Of its `runs`, or 0 where none that is shorter than an edited passage will do."""
    firm: int
    """How many syllables of a passage must lie in shingles."""
    numbers: int
    numbered: int
    """How many of its syllables are numbers, and how many of its shingles hold one."""


class _Room(NamedTuple):
    """As long as the longest text."""

    places: Ints
    own_places: Ints
    dense: Mask
    wording: Outline


class Prefilter:
    """A query's shingles as a table. Its bars are no higher than those of the verdicts."""

    def __init__(self, outline: bytes, min_passage: int) -> None:
        self.outline = outline
        self.shortest_run = min_passage if min_passage < SHORTEST_EDITED else None
        """How short an unbroken run will do, where one may be shorter than an edited passage."""
        syllables, bits = np.frombuffer(outline, np.uint8), min(max(len(outline).bit_length() + 7, 12), 24)
        wording = syllables[syllables < _FIRST_NUMBER]
        is_tabular = len(wording) <= (1 - _TABULAR) * len(outline)
        tables = [_Shingles(np.zeros(needed << bits, bool), 32 - bits) for needed in (True, is_tabular, True)]
        runs = KeyTable.empty(len(outline) if self.shortest_run else 0)
        numbered = _enter(syllables, wording, tables[0], tables[1], runs, self.shortest_run or 0)
        firm = round(FIRM_SHARE * max(min_passage, SHORTEST_EDITED))
        about = runs, self.shortest_run or 0, firm, len(outline) - len(wording), numbered
        self._query = _Query._make((syllables, *tables, *about))

    def screen(self, outlines: Sequence[bytes]) -> list[Likeness | None]:
        """For each candidate, None if it cannot be a copy."""
        return [likeness for part in in_parts(outlines) for likeness in self._screen(outlines[part])]

    def held_in(self, outline: bytes) -> tuple[Ints, Ints]:
        """The places of a candidate whose shingle the query has, and those that lie close together."""
        room, reach = _room(len(outline)), 2 * self._query.firm
        places = room.places[: _locate(np.frombuffer(outline, np.uint8), self._query, room)]
        starts = np.append(-reach, places[room.dense[: len(places)]])
        return places, places[places - starts[starts.searchsorted(places, "right") - 1] < reach]

    def _screen(self, outlines: Sequence[bytes]) -> list[Likeness | None]:
        sizes = list(map(len, outlines))
        joined, bounds = np.frombuffer(b"".join(outlines), np.uint8), np.array([0, *accumulate(sizes)])
        shares, droppable = np.full(len(sizes), -1.0), np.zeros(len(sizes), bool)
        _screen(joined, bounds, self._query, _room(max(len(self._query.outline), *sizes)), shares, droppable)
        return [
            Likeness(*one) if one[1] >= 0 else None
            for one in zip(droppable.tolist(), shares.tolist(), strict=True)
        ]


def in_parts(outlines: Sequence[bytes]) -> Iterator[slice]:
    """Slices of the outlines that are small enough to be joined: a library may hold whole books."""
    first = size = 0
    for end, outline in enumerate(outlines, 1):
        if (size := size + len(outline)) >= _JOINED or end == len(outlines):
            yield slice(first, end)
            first, size = end, 0


def _room(size: int) -> _Room:
    return _Room(
        np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, bool), np.empty(size, np.uint8)
    )


@compiled
def _enter(
    outline: Outline,
    wording: Outline,
    shingles: _Shingles,
    worded: _Shingles,
    runs: KeyTable,
    run_length: int,
) -> int:
    """Fills the query's tables. Returns how many of its shingles hold a number."""
    for place in range(len(outline) - UNBROKEN + 1):
        shingles.held[_slot(outline, place, shingles)] = True
    for place in range(len(wording) - UNBROKEN + 1 if len(worded.held) else 0):
        worded.held[_slot(wording, place, worded)] = True
    free = 1
    for place in range(len(outline) - run_length + 1 if run_length else 0):
        free = max(free, entered(runs, _hash(outline[place : place + run_length]), free) + 1)
    return _count_numbered(outline)


@compiled
def _locate(outline: Outline, query: _Query, room: _Room) -> int:
    count = _find_held(outline, query.shingles, room.places)
    _find_dense(room.places[:count], query.firm, room.dense)
    return count


@compiled
def _screen(
    joined: Outline, bounds: Ints, query: _Query, room: _Room, shares: Floats, droppable: Mask
) -> None:
    """Gives a share to each candidate that may be a copy."""
    for number in range(len(shares)):
        outline = joined[bounds[number] : bounds[number + 1]]
        held = room.places[: _find_held(outline, query.shingles, room.places)]
        shorter, longer = min(len(outline), len(query.outline)), max(len(outline), len(query.outline))
        if (
            longer < _SHORT
            or len(held) > min(_OF_LONGER * longer, _OF_SHORTER * shorter)
            or _has_run(outline, held, query)
            or _has_passage(outline, held, query, room)
            or _shares_wording(outline, query, room)
        ):
            shares[number] = len(held) / max(longer, 1)
            is_enough = shorter < _SHORT or len(held) >= _IN_NEAR_COPY * shorter
            droppable[number] = is_enough and _keeps_numbers(outline, held, query)


def _has_run(outline: Outline, held: Ints, query: _Query) -> bool:
    more = query.run_length - UNBROKEN
    for first in range(len(held) - more if query.run_length else 0):
        start = held[first]
        if held[first + more] == start + more and row_of(
            query.runs, _hash(outline[start : start + query.run_length])
        ):
            return True
    return False


def _has_passage(outline: Outline, held: Ints, query: _Query, room: _Room) -> bool:
    """Whether shingles lie close together in the candidate, and do so in the query too."""
    if not _find_dense(held, query.firm, room.dense):
        return False
    for place in held:
        query.chosen.held[_slot(outline, place, query.chosen)] = True
    count = _find_held(query.outline, query.chosen, room.own_places)
    for place in held:
        query.chosen.held[_slot(outline, place, query.chosen)] = False
    return _find_dense(room.own_places[:count], query.firm, room.dense)


def _shares_wording(outline: Outline, query: _Query, room: _Room) -> bool:
    """A table of figures shares few shingles with the next day's, until the figures are taken out."""
    if not len(query.wording.held):
        return False
    size = 0
    for syllable in outline:
        room.wording[size] = syllable
        size += syllable < _FIRST_NUMBER
    longer = max(size, len(query.outline) - query.numbers)
    return (
        longer < _SHORT
        or _find_held(room.wording[:size], query.wording, room.own_places) > _OF_LONGER * longer
    )


def _keeps_numbers(outline: Outline, held: Ints, query: _Query) -> bool:
    """Whether enough of the shingles with a number are shared, where both have many."""
    fewer, kept = min(query.numbered, _count_numbered(outline)), 0
    for place in held:
        kept += _has_number(outline, place)
    return fewer < _MANY_NUMBERED or kept >= _IN_NEAR_COPY * fewer


def _find_held(outline: Outline, shingles: _Shingles, places: Ints) -> int:
    """Lists the places whose shingle is among these, and returns how many."""
    count = 0
    for place in range(len(outline) - UNBROKEN + 1):
        places[count] = place
        count += shingles.held[_slot(outline, place, shingles)]
    return count


def _find_dense(places: Ints, firm: int, dense: Mask) -> bool:
    """Marks the shingles that begin a window covered enough to be a passage. Returns whether any does."""
    last, covered, found = 0, UNBROKEN, False
    for first in range(len(places)):
        while last + 1 < len(places) and places[last + 1] < places[first] + 2 * firm:
            covered += min(places[last + 1] - places[last], UNBROKEN)
            last += 1
        dense[first] = covered >= firm
        found |= covered >= firm
        if first < last:
            covered -= min(places[first + 1] - places[first], UNBROKEN)
        else:
            last += 1
    return found


def _slot(outline: Outline, place: int, shingles: _Shingles) -> int:
    shingle = 0
    for offset in range(UNBROKEN):
        shingle |= outline[place + offset] << 8 * offset
    return (shingle * _MIX & _FOUR_BYTES) >> shingles.shift


def _hash(run: Outline) -> int:
    hashed = MULTIPLIER
    for syllable in run:
        hashed = mixed(hashed, syllable)
    return hashed


def _count_numbered(outline: Outline) -> int:
    count = 0
    for place in range(len(outline) - UNBROKEN + 1):
        count += _has_number(outline, place)
    return count


def _has_number(outline: Outline, place: int) -> bool:
    highest = 0
    for offset in range(UNBROKEN):
        highest = max(highest, outline[place + offset])
    return highest >= _FIRST_NUMBER
