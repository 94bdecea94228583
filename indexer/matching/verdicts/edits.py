"""What one edit did: it changed a number, a name or the meaning, or only the wording or a format."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from indexer.analysis.words.word_types import COMMON, NUMBER
from indexer.matching.verdicts.facts import Fact, Facts
from indexer.matching.verdicts.gaps import Gap
from indexer.matching.verdicts.meaning import is_reversal, units_in
from indexer.matching.verdicts.numbers import SPELT_NUMBERS, amount_of

_NO_DIGIT = re.compile(r"\D")
_TABLE = 20  # names in one gap: too many to try each against each
_AROUND = 3  # other syllables in a gap: with more, a caption may face a sentence
_SPELT = 6  # syllables of the longest amount in words


class Change(NamedTuple):
    """Facts that stand in each other's place."""

    kind: Literal["number", "number added", "date", "name", "reversal"]
    ours: list[Fact]
    theirs: list[Fact]


def is_wording(ours: Facts, theirs: Facts, gap: Gap) -> bool:
    """Whether a gap cannot hold a change. Most cannot, and this is far quicker than an `Edit`."""
    our_facts, their_facts = ours.types_in(gap.ours), theirs.types_in(gap.theirs)
    if (our_facts and their_facts) or NUMBER in our_facts or NUMBER in their_facts:
        return False
    left, right = ours.senses_in(gap.ours), theirs.senses_in(gap.theirs)
    is_spelt = not (SPELT_NUMBERS.isdisjoint(left) or SPELT_NUMBERS.isdisjoint(right))
    return not (is_spelt or _is_other_unit(ours, theirs, gap) or is_reversal(left, right))


def _is_other_unit(ours: Facts, theirs: Facts, gap: Gap) -> bool:
    unit = ours.unit_at(gap.ours)
    return bool(unit) and theirs.unit_at(gap.theirs) not in (unit, set())


class Edit:
    """One gap between two texts. Where `to_the_letter`, no name is forgiven as misspelt or as moved."""

    def __init__(self, ours: Facts, theirs: Facts, gap: Gap, to_the_letter: bool) -> None:
        self._ours, self._theirs, self._gap, self._to_the_letter = ours, theirs, gap, to_the_letter
        self._words = list(map(ours.written, gap.ours)), list(map(theirs.written, gap.theirs))
        self._others = ours.others_in(gap.ours), theirs.others_in(gap.theirs)
        # Where the wording changed too, a fact that the other text has elsewhere only moved.
        self._in_place = max(self._others) <= 1 or (gap.is_inside and len(gap.ours) == len(gap.theirs))
        short = max(len(gap.ours), len(gap.theirs)) <= _SPELT
        amounts = [amount_of(tuple(words)) for words in self._words] if short else [None]
        self._same_amount = None if None in amounts else amounts[0] == amounts[1]

    def is_format(self) -> bool:
        """Whether it only writes the same numbers another way."""
        if self._same_amount is not None:
            return self._same_amount
        sides = ((self._ours, self._gap.ours), (self._theirs, self._gap.theirs))
        only_numbers = all(
            len({place for _, place in facts.numbers_in(gap)}) == len(gap) for facts, gap in sides
        )
        return only_numbers and self._unmatched_numbers == ([], [])

    def changes(self) -> Iterator[Change]:
        ours, theirs, gap = self._ours, self._theirs, self._gap
        if is_reversal(ours.senses_in(gap.ours), theirs.senses_in(gap.theirs)):
            yield self._whole("reversal", COMMON)
        if _is_other_unit(ours, theirs, gap):
            yield self._whole("reversal", NUMBER)
        elif self._same_amount is None:
            yield from self._numbers()
        elif not self._same_amount:
            yield self._whole("number", NUMBER)
        # A name beside the shared part of an article belongs to a lead or a teaser.
        if (
            ours.has_name(gap.ours)
            and theirs.has_name(gap.theirs)
            and (self._to_the_letter or (gap.is_inside and max(self._others) <= _AROUND))
        ):
            yield from self._names()

    def _whole(self, kind: Literal["number", "number added", "reversal"], word_type: int) -> Change:
        """The gap as one change. Where a side has nothing, the syllable next to it shows the place."""
        ours, theirs, _ = self._gap
        if not (ours and theirs):
            at_end = ours.stop == len(self._ours.senses) or theirs.stop == len(self._theirs.senses)
            ours, theirs = (
                range(max(one.start - at_end, 0), one.stop + (not at_end)) for one in (ours, theirs)
            )
        return Change(kind, [self._ours.across(ours, word_type)], [self._theirs.across(theirs, word_type)])

    def _numbers(self) -> Iterator[Change]:
        ours, theirs = self._ours, self._theirs
        left, right = self._unmatched_numbers
        if not (left and right):  # `có 8` for `tám` adds no number
            left, right = _unspelt(ours, left, self._words[1]), _unspelt(theirs, right, self._words[0])
        if left and right and self._is_restated(left, right):
            return
        if not (left and right and self._in_place):
            left = [place for place in left if not theirs.mentions_number(ours.written(place))]
            right = [place for place in right if not ours.mentions_number(theirs.written(place))]
        if left and right:
            yield Change("number", list(map(ours.at, left)), list(map(theirs.at, right)))
        elif max(self._others) <= 1 and (
            any(map(ours.is_quantity, left)) or any(map(theirs.is_quantity, right))
        ):
            yield self._whole("number added", NUMBER)

    def _is_restated(self, left: list[int], right: list[int]) -> bool:
        """Whether numbers differ only as their words do: an age for a year, or `1.500 kg` for `1,5 tấn`."""
        sides = (self._ours, self._gap.ours, left), (self._theirs, self._gap.theirs, right)
        ours, theirs = (_NO_DIGIT.sub("", "".join(map(facts.written, places))) for facts, _, places in sides)
        if sorted((len(ours), len(theirs))) in ([1, 4], [2, 4]) and any(
            "tuổi" in words for words in self._words
        ):
            return True
        units = [units_in(facts.senses_in(gap)) for facts, gap, _ in sides]
        return all(units) and units[0] != units[1] and ours.strip("0") == theirs.strip("0")

    @cached_property
    def _unmatched_numbers(self) -> tuple[list[int], list[int]]:
        """The places of the numbers that the other side lacks, in the kinder reading of `19.5`."""
        readings = []
        for as_date in (False, True):
            ours = self._ours.numbers_in(self._gap.ours, as_date)
            left, right = _unmatched(ours, self._theirs.numbers_in(self._gap.theirs, as_date))
            if not (left or right) or not any("." in word for words in self._words for word in words):
                return left, right
            readings.append((left, right))
        return min(readings, key=lambda sides: sorted(map(len, sides)))

    def _names(self) -> Iterator[Change]:
        left, right = self._ours.names_in(self._gap.ours), self._theirs.names_in(self._gap.theirs)
        if left and right and min(len(left), len(right)) <= _TABLE:
            left, right = self._new(left, right, self._words[1]), self._new(right, left, self._words[0])
        if left and right and not self._in_place:
            left = [name for name in left if not self._theirs.mentions_name(name)]
            right = [name for name in right if not self._ours.mentions_name(name)]
        if left and right:
            yield Change("name", left, right)

    def _new(self, names: list[Fact], facing: list[Fact], words: list[str]) -> list[Fact]:
        return [
            name
            for name in names
            if not name.is_spelt_by(words) and (self._to_the_letter or not any(map(name.resembles, facing)))
        ]


def _unspelt(facts: Facts, places: list[int], words: list[str]) -> list[int]:
    spelt = {str(amount_of((word,))) for word in words} if places and len(words) <= _SPELT else set()
    return [place for place in places if facts.written(place) not in spelt]


def _unmatched(ours: list[tuple[str, int]], theirs: list[tuple[str, int]]) -> tuple[list[int], list[int]]:
    if len(ours) == len(theirs):  # place by place: a score of 2 1 is not 1 2
        differing = [(left, right) for left, right in zip(ours, theirs, strict=True) if left[0] != right[0]]
        ours, theirs = [left for left, _ in differing], [right for _, right in differing]
    else:
        ours, theirs = _beyond(ours, theirs), _beyond(theirs, ours)
    return list(dict.fromkeys(place for _, place in ours)), list(dict.fromkeys(place for _, place in theirs))


def _beyond(numbers: list[tuple[str, int]], others: list[tuple[str, int]]) -> list[tuple[str, int]]:
    spare, beyond = Counter(value for value, _ in others), []
    for value, place in numbers:
        spare[value] -= 1
        if spare[value] < 0:
            beyond.append((value, place))
    return beyond
