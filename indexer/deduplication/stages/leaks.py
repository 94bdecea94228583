"""Which items of a test set a record leaks.

It leaks one when it holds nearly all of it, or a long passage that is particular to it. Sharing a frame is
no leak.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask, ranges, run_bounds
from indexer.analysis.hashing import shingles
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising import shapes
from indexer.deduplication.stages.items import (
    ANCHOR,
    RUN,
    SIGN,
    Tables,
    operators_in,
    run_keys,
    slots_in,
    text_key,
)
from indexer.matching.held import HOLDERS
from indexer.matching.verdicts.meaning import is_reversal, senses_of

_GAP = 3  # syllables that may be edited at one place of a passage
_BREAK = 10  # syllables that each such place costs, so that a form with other figures makes no passage
_SHORT = 12  # syllables: a shorter item may be the end of another sentence
_REWORDED = 40  # syllables: in a shorter item, one word for another makes another question
_LABELS = 4  # syllables beside an item of one or two
_CASE = shapes.CAPITAL_FIRST | shapes.ALL_CAPITALS
_MOST = 0.8  # of an item: so much is no frame, however many records hold it

# With these round it, a short question is still asked in full: `Cho em hỏi … vậy ạ?`
_ASKING = re.compile(r"\b(?:h[ỏo]i|cho (?:\w+ )?bi[ếe]t|tell (?:me|us)|(?:like|want) to know) +\Z", re.I)
_COURTESY = re.compile(r"(?: +(?:vậy|thế|ạ|nhỉ|nhé|please))+ *(?:[^\w ]|\Z)", re.I)
_AROUND = 40  # characters in which those are sought


class Leak(NamedTuple):
    item: int
    share: float
    """How much of the item the record holds."""
    is_exact: bool = False
    passages: tuple[tuple[int, int], ...] = ()
    """Where they lie among the items' syllables, if the leak rests on them alone."""


class Suspect(NamedTuple):
    """A record with the leaks that it has, unless their passages turn out to be frames."""

    number: int
    wording: str
    leaks: list[Leak]


class _Piece(NamedTuple):
    """A sentence or option of an item: its rows of the tables of these names."""

    folded: Hashes
    senses: Hashes
    facts: Mask
    operators: NDArray[np.uint16]


class LeakTest:
    def __init__(self, tables: Tables, min_passage: int) -> None:
        self._tables, self._min_passage = tables, min_passage
        self._sizes = np.unique(tables.items["anchor_size"][tables.anchor_items]).tolist()
        self._item_starts = tables.items["start"].copy()

    def leaks_in(self, written: Sequence[str], texts: Sequence[Syllables]) -> dict[int, list[Leak]]:
        """The leaks of each text that has any, by its place in the batch."""
        if not texts:
            return {}
        bounds = np.cumsum([0, *map(len, texts)])
        folded = np.concatenate([text.folded for text in texts])
        found: dict[int, dict[int, Leak]] = defaultdict(dict)
        for number, leak in self._passages(folded, bounds):
            found[number][leak.item] = leak
        for number, item, first, last in self._candidates(folded, bounds):
            about = self._tables.items[item]
            reach = 2 * int(about["end"] - about["start"])
            text = _Text(written[number], texts[number], max(first - reach, 0), last + reach)
            if share := self._share_held(text, about):
                is_exact = share == 1 and text_key(written[number]) == int(about["text"])
                found[number][item] = Leak(item, share, is_exact)
        return {number: list(leaks.values()) for number, leaks in found.items()}

    def _passages(self, folded: Hashes, bounds: Ints) -> Iterator[tuple[int, Leak]]:
        tables = self._tables
        owners, places, rows, _ = _hits(folded, bounds, RUN, tables.runs, tables.run_sieve)
        if not len(places):
            return
        theirs = tables.run_places[rows]
        # Unbroken stretches first, and then chains of those that follow each other in both texts.
        edges = np.flatnonzero(np.r_[True, (np.diff(places) != 1) | (np.diff(theirs) != 1), True])
        firsts, sizes = edges[:-1], np.diff(edges) + RUN - 1
        items = self._item_starts.searchsorted(theirs[firsts], "right") - 1
        pairs = owners[firsts] * len(self._item_starts) + items
        order = pairs.argsort(kind="stable")
        pairs, sizes, ours, theirs = pairs[order], sizes[order], places[firsts][order], theirs[firsts][order]
        gaps = np.diff([ours, theirs]) - sizes[:-1]
        joined = (np.diff(pairs) == 0) & ((gaps <= _GAP) & (gaps > -RUN)).all(axis=0)
        chains = np.flatnonzero(np.r_[True, ~joined, True])
        scores = np.add.reduceat(np.maximum(sizes - _BREAK, 0), chains[:-1]) + _BREAK
        scores = np.minimum(scores, np.add.reduceat(sizes, chains[:-1]))
        long = np.flatnonzero(scores >= self._min_passage)
        starts, lasts = theirs[chains[long]], chains[long + 1] - 1
        spans = list(zip(starts.tolist(), (theirs + sizes)[lasts].tolist(), strict=True))
        for start, end in pairwise(run_bounds(pairs[lasts]).tolist()):
            pair = int(pairs[lasts[start]])
            number, item = divmod(pair, len(self._item_starts))
            held = sizes[pairs.searchsorted(pair) : pairs.searchsorted(pair, "right")].sum()
            share = min(float(held / (tables.items["end"][item] - self._item_starts[item])), 1)
            yield number, Leak(item, share, passages=tuple(spans[start:end]) if share < _MOST else ())

    def _candidates(self, folded: Hashes, bounds: Ints) -> Iterator[tuple[int, int, int, int]]:
        """Each text and item with enough anchors in common, and the text's first and last place of one."""
        tables, items = self._tables, self._tables.items
        for size in self._sizes:
            owners, places, firsts, ends = _hits(folded, bounds, size, tables.anchors, tables.anchor_sieve)
            rows = ranges(firsts, ends - firsts)
            owners, places = owners.repeat(ends - firsts), places.repeat(ends - firsts)
            theirs = tables.anchor_items[rows]
            # A word or two are an item only where they are all that is said.
            lengths = items["length"][theirs]
            wanted = (lengths >= ANCHOR) | (np.diff(bounds)[owners] <= lengths + _LABELS)
            pairs, rows, places = (owners * len(items) + theirs)[wanted], rows[wanted], places[wanted]
            order = np.lexsort((rows, pairs))
            pairs, rows, places = pairs[order], rows[order], places[order]
            edges = run_bounds(pairs)
            counts = np.diff(np.union1d(run_bounds(rows), edges).searchsorted(edges))
            numbers, theirs = np.divmod(pairs[edges[:-1]], len(items))
            for one in np.flatnonzero(counts >= items["anchors_needed"][theirs]).tolist():
                within = places[edges[one] : edges[one + 1]] - bounds[numbers[one]]
                yield int(numbers[one]), int(theirs[one]), int(within.min()), int(within.max())

    def _share_held(self, text: "_Text", item: np.void) -> float:
        """How much of the item the text holds, or 0 if that is not nearly all."""
        tables = self._tables
        pieces = tables.pieces[item["first_piece"] : item["end_piece"]].tolist()
        needed = [
            (start, end, is_shared)
            for start, end, is_shared, is_option in pieces
            if is_option or not (is_shared and item["stands_alone"])
        ]
        length = sum(end - start for start, end, _ in needed)
        shared = sum(end - start for start, end, is_shared in needed if is_shared)
        spare = {False: int(item["edits"]), True: shared // _BREAK}
        held, longest = length, max(needed, key=lambda piece: piece[1] - piece[0])
        for start, end, is_shared in needed:
            piece = _Piece._make(getattr(tables, name)[start:end] for name in _Piece._fields)
            is_short = length < _SHORT and start == longest[0]
            if any(not is_short or text.is_apart(at, at + end - start) for at in text.places_of(piece)):
                continue
            edits = text.edits_to(piece, spare[is_shared], length < _REWORDED)
            if not 0 < edits <= spare[is_shared]:
                return 0
            spare[is_shared] -= edits
            held -= edits
        return held / length


class _Text:
    """A record, in which pieces are sought between two of its syllables."""

    def __init__(self, written: str, syllables: Syllables, first: int, end: int) -> None:
        self._written, self._syllables, self._first = written, syllables, first
        self._folded = syllables.folded[first:end]
        self._bytes = self._folded.tobytes()

    @cached_property
    def _operators(self) -> NDArray[np.uint16]:
        return operators_in(self._written, self._syllables)

    @cached_property
    def _senses(self) -> Sequence[int]:
        return senses_of(self._written, self._syllables)

    def places_of(self, piece: _Piece) -> Iterator[int]:
        sought, at = piece.folded.tobytes(), -1
        while (at := self._bytes.find(sought, at + 1)) >= 0:
            if self._has_operators(place := self._first + at // piece.folded.itemsize, piece.operators):
                yield place

    def _has_operators(self, place: int, operators: NDArray[np.uint16]) -> bool:
        """Whether none is replaced, and no number changes its sign. One at the start may be a bullet."""
        ours, theirs = self._operators[place + 1 : place + len(operators)], operators[1:]
        are_both, is_signed = (ours > 0) & (theirs > 0), (ours | theirs) >= SIGN
        return not ((are_both | is_signed) & (ours % SIGN != theirs % SIGN)).any()

    def is_apart(self, first: int, end: int) -> bool:
        """Whether these syllables are a clause of their own, and not the middle of another."""
        start, stop = self._syllables.starts[first], self._syllables.ends[end - 1]
        before = unicodedata.normalize("NFC", self._written[max(start - _AROUND, 0) : start])
        after = unicodedata.normalize("NFC", self._written[stop : stop + _AROUND])
        opens, closes = (
            self._opens(first) or _ASKING.search(before),
            self._opens(end) or _COURTESY.match(after),
        )
        return bool(opens and closes)

    def _opens(self, place: int) -> bool:
        syllables = self._syllables
        if not 0 < place < len(syllables):
            return True
        between = self._written[syllables.ends[place - 1] : syllables.starts[place]]
        before, shape = syllables.shapes[place - 1 : place + 1].tolist()
        is_capital = shape & shapes.CAPITAL_FIRST and (before ^ shape) & _CASE
        return bool(between.strip(" ") or is_capital or syllables.numbers[place - 1])

    def edits_to(self, piece: _Piece, most: int, is_strict: bool) -> int:
        """How many syllables differ where the piece fits best. 0 if it fits nowhere, or a fact differs."""
        if not most:
            return 0
        size = len(piece.folded)
        place_of = {pair: place for place, pair in enumerate(shingles(piece.folded, 2).tolist())}
        pairs = shingles(self._folded, 2)
        places = np.flatnonzero(np.isin(pairs, np.array(list(place_of), np.uint64)))
        shifts = places - np.array([place_of[pair] for pair in pairs[places].tolist()], int)
        if not len(shifts):
            return size * (not piece.facts.any())
        shift = int(np.bincount(shifts + size).argmax()) - size
        near = self._folded[max(shift - most, 0) : shift + size + most].tolist()
        offset = self._first + max(shift - most, 0)
        matcher, edits = SequenceMatcher(None, piece.folded.tolist(), near, autojunk=False), 0
        for kind, start, end, first, last in matcher.get_opcodes():
            if kind == "equal":
                if not self._has_operators(offset + first, piece.operators[start:end]):
                    return 0
                continue
            is_inside = start > 0 and end < size  # at either end, what the record has is its own
            instead = self._senses[offset + first : offset + last] if is_inside else ()
            if piece.facts[start:end].any() or (is_strict and kind == "replace"):
                return 0
            if is_reversal(piece.senses[start:end].tolist(), instead):
                return 0
            edits += max(end - start, len(instead))
        *blocks, _ = matcher.get_matching_blocks()
        is_apart = blocks and self.is_apart(offset + blocks[0].b, offset + blocks[-1].b + blocks[-1].size)
        return edits if is_apart or not is_strict else 0


def _hits(
    folded: Hashes, bounds: Ints, size: int, keys: Hashes, sieve: Mask
) -> tuple[Ints, Ints, Ints, Ints]:
    """For each run that is among the keys: its text, its place, and where its keys begin and end."""
    runs = run_keys(folded, size)
    places = np.flatnonzero(sieve.take(slots_in(sieve, runs)))
    owners = bounds.searchsorted(places, "right") - 1
    firsts, ends = keys.searchsorted(runs[places]), keys.searchsorted(runs[places], "right")
    wanted = (ends > firsts) & (places + size <= bounds[owners + 1])
    return owners[wanted], places[wanted], firsts[wanted], ends[wanted]


def without_frames(found: Callable[[], Iterable[Suspect]], min_passage: int) -> Iterator[Suspect]:
    """The records that do leak, each with the leaks that stand.

    A passage that many different records hold is a frame of the corpus, such as a footer or a system prompt,
    though only one item has it.
    """
    holders: dict[tuple[int, int], set[str]] = defaultdict(set)
    for _, key, leaks in found():
        for passage in (passage for leak in leaks for passage in leak.passages):
            if len(holders[passage]) < HOLDERS:
                holders[passage].add(key)
    framed = {place for span, keys in holders.items() if len(keys) == HOLDERS for place in range(*span)}

    def stands(leak: Leak) -> bool:
        own = (sum(place not in framed for place in range(*span)) for span in leak.passages)
        return not (framed and leak.passages) or max(own) >= min_passage

    for suspect in found():
        if left := list(filter(stands, suspect.leaks)):
            yield suspect._replace(leaks=left)
