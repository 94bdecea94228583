"""The numbers, dates and names that stand in each other's place in two aligned texts."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.normalise import fold
from indexer.analysis.word_types import ABBREVIATION, COMMON, NUMBER, PROPER, WORD_TYPES
from indexer.matching.alignment import Alignment
from indexer.matching.side import Side
from indexer.results import Difference, Span

_EDGE = 4  # how many unaligned words beside a stretch still belong to it
_SHORT = 50  # syllables: too few for an article
_SEPARATORS = str.maketrans(",-−", ".//", "%")
_LEADING_ZERO = re.compile(r"(?<![\d.])0(?=\d(?!\d))")


class Fact(NamedTuple):
    word_type: int
    span: Span
    value: str
    """Its unaligned part, in a form that ignores how it was typed."""


@dataclass
class Changes:
    """What was swapped, and out of how many."""

    numbers: int = 0
    names: int = 0
    all_numbers: int = 0
    all_names: int = 0
    facts: dict[int, tuple[list[Fact], list[Fact]]] = field(default_factory=dict)

    def differences(self, query_text: str, match_text: str) -> dict[str, Difference]:
        differences = {}
        for word_type, sides in sorted(self.facts.items()):
            ours, theirs = (tuple(dict.fromkeys(fact.span for fact in facts)) for facts in sides)
            differences[WORD_TYPES[word_type]] = Difference(
                tuple(query_text[start:end] for start, end in ours),
                tuple(match_text[start:end] for start, end in theirs),
                ours,
                theirs,
            )
        return differences


class _Facts:
    """The typed words of one side, by syllable."""

    def __init__(self, side: Side) -> None:
        self._side, self._words = side, side.analysis.body.words
        self._word_of = np.searchsorted(self._words.starts, side.syllables.starts, side="right") - 1
        self.types = np.where(side.syllables.numbers, NUMBER, self._words.types[self._word_of])
        # The letters of `12A` are part of a number, but not its value.
        self.types[~side.syllables.numbers & (self.types == NUMBER)] = COMMON

    @cached_property
    def _type_list(self) -> list[int]:
        types: list[int] = self.types.tolist()
        return types

    def any_in(self, gap: range) -> bool:
        return any(self._type_list[gap.start : gap.stop])

    def within(self, gap: range) -> list[Fact]:
        """One fact for each number, and for each name that has unaligned syllables here."""
        facts: list[Fact] = []
        for place in gap:
            if (word_type := self._type_list[place]) == COMMON:
                continue
            word = self._word_of[place]
            span = int(self._words.starts[word]), int(self._words.ends[word])
            value = fold(unicodedata.normalize("NFKC", self._side.text_of(place, place)).lower())
            if word_type == NUMBER:
                value = _LEADING_ZERO.sub("", value.translate(_SEPARATORS))
            elif facts and facts[-1][:2] == (word_type, span):
                value = f"{facts.pop().value} {value}"
            facts.append(Fact(word_type, span, value))
        return facts

    def count(self, covered: Mask) -> tuple[int, int]:
        """How many numbers and how many names lie in the covered part."""
        types = self.types[covered]
        names = self._word_of[covered][(types != COMMON) & (types != NUMBER)]
        return int(np.count_nonzero(types == NUMBER)), len(set(names.tolist()))


def changes_between(query: Side, match: Side, alignment: Alignment) -> Changes:
    ours, theirs = _Facts(query), _Facts(match)
    in_query, in_match = alignment.covered(len(query), len(match))
    all_numbers, all_names = map(min, ours.count(in_query), theirs.count(in_match))
    changes = Changes(all_numbers=all_numbers, all_names=all_names)
    inner = [(*gap, True) for gap in _inner_gaps(alignment)]
    # A name beside the shared part of an article is a byline or a credit, not one of its facts.
    outer = [(*gap, len(query) < _SHORT) for gap in _outer_gaps(query, match, alignment, in_query, in_match)]
    for query_gap, match_gap, with_names in sorted(inner + outer, key=lambda gap: gap[0].start):
        if ours.any_in(query_gap) and theirs.any_in(match_gap):
            kinds = (NUMBER, PROPER, ABBREVIATION) if with_names else (NUMBER,)
            _add_swaps(changes, ours.within(query_gap), theirs.within(match_gap), kinds)
    return changes


def _inner_gaps(alignment: Alignment) -> Iterator[tuple[range, range]]:
    """The unaligned syllables that face each other inside a stretch."""
    ours, theirs = alignment.query, alignment.match
    facing = (ours[1:] - ours[:-1] > 1) & (theirs[1:] - theirs[:-1] > 1) & ~alignment.breaks[1:]
    for n in np.flatnonzero(facing).tolist():
        yield range(ours[n] + 1, ours[n + 1]), range(theirs[n] + 1, theirs[n + 1])


def _outer_gaps(
    query: Side, match: Side, alignment: Alignment, in_query: Mask, in_match: Mask
) -> Iterator[tuple[range, range]]:
    """Those that face each other just before and after a stretch."""
    query_free, match_free = ~(in_query | query.excluded), ~(in_match | match.excluded)
    for query_first, query_last, match_first, match_last in alignment.stretches:
        yield _beside(query, query_free, query_first, -1), _beside(match, match_free, match_first, -1)
        yield _beside(query, query_free, query_last, 1), _beside(match, match_free, match_last, 1)


def _beside(side: Side, free: Mask, edge: int, step: int) -> range:
    """The free syllables next to `edge`, which it claims. A row of numbers is taken whole."""
    place, words = edge + step, 0
    while 0 <= place < len(free) and free[place] and (words < _EDGE or side.syllables.numbers[place]):
        free[place] = False
        words += not side.syllables.numbers[place]
        place += step
    return range(edge + 1, place) if step > 0 else range(place + 1, edge)


def _add_swaps(changes: Changes, ours: list[Fact], theirs: list[Fact], kinds: tuple[int, ...]) -> None:
    for kind in kinds:
        left, right = ([fact for fact in facts if _kind(fact) == kind] for facts in (ours, theirs))
        left, right = _changed_numbers(left, right) if kind == NUMBER else _changed_names(left, right)
        if swapped := min(len(left), len(right)):
            changes.numbers += swapped * (kind == NUMBER)
            changes.names += swapped * (kind != NUMBER)
            in_query, in_match = changes.facts.setdefault(left[0].word_type, ([], []))
            in_query += left
            in_match += right


def _kind(fact: Fact) -> int:
    """`VN` for `Việt Nam` is a matter of style, so only a name replaces a name."""
    return fact.word_type if fact.word_type in (NUMBER, ABBREVIATION) else PROPER


def _changed_numbers(ours: list[Fact], theirs: list[Fact]) -> tuple[list[Fact], list[Fact]]:
    if len(ours) == len(theirs):  # place by place: a score of 2 1 is not 1 2
        pairs = [(left, right) for left, right in zip(ours, theirs, strict=True) if left.value != right.value]
        return [left for left, _ in pairs], [right for _, right in pairs]
    # `3/5` and `3 - 5` are one date, however many numbers each is read as.
    our_parts, their_parts = (
        Counter(part for fact in facts for part in _parts(fact)) for facts in (ours, theirs)
    )
    lost, gained = our_parts - their_parts, their_parts - our_parts
    return (
        [fact for fact in ours if not lost.keys().isdisjoint(_parts(fact))],
        [fact for fact in theirs if not gained.keys().isdisjoint(_parts(fact))],
    )


def _parts(fact: Fact) -> list[str]:
    return re.findall(r"\d+", fact.value)


def _changed_names(ours: list[Fact], theirs: list[Fact]) -> tuple[list[Fact], list[Fact]]:
    return (
        [fact for fact in ours if not any(_misspelling(fact.value, other.value) for other in theirs)],
        [fact for fact in theirs if not any(_misspelling(other.value, fact.value) for other in ours)],
    )


def _misspelling(a: str, b: str) -> bool:
    if len(a) == len(b) > 1 and sum(x != y for x, y in zip(a, b, strict=True)) <= 1:
        return True
    return SequenceMatcher(None, a[:60], b[:60]).ratio() >= 0.7
