"""What one edit did: it replaced a fact, reversed a clause, changed the wording, or only a format."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from indexer.analysis.tokenising.shapes import ALL_CAPITALS
from indexer.analysis.words.word_types import COMMON, NUMBER
from indexer.matching.verdicts.facts import Fact, bare, may_be_misspelt
from indexer.matching.verdicts.gaps import Gap
from indexer.matching.verdicts.meaning import (
    HEDGES,
    UNITS,
    is_negated_word,
    is_reversal,
    only_turn,
)
from indexer.matching.verdicts.numbers import SPELT_NUMBERS, is_date, is_rounding
from indexer.matching.verdicts.sides import Side

Kind = Literal["number", "name", "sign", "reversal"]

_NO_DIGIT = re.compile(r"\D")
_TABLE = 20  # names in one gap: too many to try each against each
_AROUND = 3  # other syllables in a gap: with more, a caption may face a sentence
_CODE = 5  # digits
_PHRASE, _CLAUSE = 3, 6  # syllables that agree on either side of a plain change, and of a plain reversal
_SHOWN = 160  # characters
_PUNCTUATION = "-/:()[]!'"


class Change(NamedTuple):
    """Facts that stand in each other's place."""

    kind: Kind
    ours: list[Fact]
    theirs: list[Fact]


class Edit:
    """One gap between two texts. Where `to_the_letter`, no name is forgiven as misspelt."""

    def __init__(self, ours: Side, theirs: Side, gap: Gap, to_the_letter: bool = False) -> None:
        self.ours, self.theirs, self.gap, self._to_the_letter = ours, theirs, gap, to_the_letter
        self.sides = ours, theirs
        self.size = max(len(ours.places), len(theirs.places), 1)
        self.others = max(ours.others, theirs.others)
        senses = ours.senses + theirs.senses
        self._has_numbers = NUMBER in ours.types or NUMBER in theirs.types
        self._has_amounts = self._has_numbers or not SPELT_NUMBERS.isdisjoint(senses)
        self._same_amount = self._is_same_amount() if self._has_amounts else None
        self._same_unit = None if UNITS.keys().isdisjoint(senses) else self._is_same_unit()
        self._other_signs = ours.signs != theirs.signs and self._is_sign_replaced()
        self.is_format = self._is_format()
        self.changes = [] if self.is_format else self._changes()

    def _is_same_amount(self) -> bool | None:
        """None unless each side is one amount."""
        if (ours := self.ours.amount()) is None or (theirs := self.theirs.amount()) is None:
            return None
        return ours == theirs

    def _is_same_unit(self) -> bool | None:
        ours, theirs = self.ours.unit, self.theirs.unit
        return ours == theirs if ours and theirs else None

    @property
    def _in_place(self) -> bool:
        """Where the wording changed too, a fact that the other text has elsewhere only moved."""
        return self.others <= 1 or (self.gap.context > 0 and len(self.ours.places) == len(self.theirs.places))

    def shown(self) -> tuple[str, str]:
        ours, theirs = (cut_short(side.facts.text[slice(*side.span())]) for side in self.sides)
        return ours, theirs

    def _is_format(self) -> bool:
        """Whether it only writes the same words or numbers another way: `TP HCM`, `3/5` for `03 - 05`."""
        ours, theirs = self.sides
        if self._other_signs or (ours.signs != theirs.signs and self._has_lone_sign()):
            return False
        if self._same_amount is not None:
            return self._same_amount
        if ours.senses == theirs.senses or (self._same_unit and self.size == 1):
            return True
        if self.size > _TABLE:
            return False
        if self._has_numbers:
            only_numbers = ours.is_numbers and theirs.is_numbers
            return only_numbers and self._unmatched_numbers == ([], []) and not self._other_operator
        return bool(ours.places and theirs.places) and (
            _is_shortened(ours, theirs) or _is_shortened(theirs, ours)
        )

    def _has_lone_sign(self) -> bool:
        """Whether one text alone has a sign here."""
        ours, theirs = (side.signs.strip(_PUNCTUATION) for side in self.sides)
        return bool(ours) != bool(theirs) and self.ours.all_signs != self.theirs.all_signs

    @property
    def fills_blank(self) -> bool:
        """Whether figures replace a word or a dash, as a score does for `vs`. One number may be a mark."""
        return self._has_amounts and any(
            len(other.places) <= 1
            and NUMBER not in other.types
            and side.is_numbers
            and len(side.facts.parts_at(side.places)) + len(other.places) > 1
            for side, other in (self.sides, self.sides[::-1])
        )

    @property
    def replaces_words(self) -> bool:
        return bool(self.ours.places and self.theirs.places and self.gap.context)

    @property
    def in_formulas(self) -> bool:
        """Whether both texts have code or a formula here."""
        return self.ours.in_formula and self.theirs.in_formula

    @property
    def is_respelling(self) -> bool:
        """Whether it differs by small words, spaces or slips. Words that both texts use are no slips."""
        if all(side.says_nothing(counters=False) for side in self.sides):
            return True
        if all(set(side.senses) <= set(other.facts.senses) for side, other in (self.sides, self.sides[::-1])):
            return False
        ours, theirs = (list(map(bare, side.words)) for side in self.sides)
        return "".join(ours) == "".join(theirs) or (
            len(ours) == len(theirs) and all(map(may_be_misspelt, ours, theirs))
        )

    @property
    def is_pointed(self) -> bool:
        """Whether it does little but replace a fact."""
        if self.changes and (self.others <= _AROUND or self.changes[0].kind == "reversal"):
            return True
        return self.fills_blank

    def is_slight(self, counters: bool) -> bool:
        """Whether it adds or drops only words that say nothing, and numbers that mark a note or a line.

        With `counters`, the numbers that one text alone has are known to count up.
        """
        ours, theirs = self.sides
        if self.changes or (ours.others and theirs.others):
            return False
        return (
            ours.says_nothing(counters)
            and theirs.says_nothing(counters)
            and ours.signs.strip("^[]") == theirs.signs.strip("^[]")
            and not (ours.in_formula or theirs.in_formula)
        )

    def is_plain(self, change: Change) -> bool:
        """Whether the change is all of the edit, in a clause that is otherwise the same."""
        reach = _CLAUSE if change.kind == "reversal" else _PHRASE
        ours, theirs = self.sides
        if change.kind == "number" and self._is_placed(change):
            return True
        if not self._agrees_around(reach):
            return False
        if change.kind == "reversal":
            if not ours.facts.syllables.accented:
                return True
            less = min(self.sides, key=lambda side: len(side.places))
            return only_turn(ours.senses + theirs.senses) and (bool(less.places) or less.may_be_negated())
        if change.kind == "name":
            names = (change.ours, theirs.facts), (change.theirs, ours.facts)
            is_new = not any(other.mentions_name(name) for own, other in names for name in own)
            return (
                is_new and ours.is_name and theirs.is_name and change.ours[0].is_surely_not(change.theirs[0])
            )
        return self.others <= 1 or change.kind == "sign" or NUMBER not in ours.types + theirs.types

    def _is_placed(self, change: Change) -> bool:
        """Whether numbers face each other though the clause changed: as a row, as dates, or leading it."""
        is_row = not self.others and min(len(change.ours), len(change.theirs)) > 1
        if self.gap.context > 0 and (is_row or self._has_other_dates(change)):
            return True
        is_anchored = self.gap.before >= _CLAUSE or (not self.others and self.gap.context > 1)
        return is_anchored and self._opens_with(change)

    def _opens_with(self, change: Change) -> bool:
        """Whether the change is the first thing on both sides, and neither text has the other's number."""
        return all(
            side.types[:1] == bytes([NUMBER])
            and facts[0].span[0] == side.facts.starts[side.gap.start]
            and not other.facts.mentions_number(side.words[0].lstrip("-"))
            for side, facts, other in zip(
                self.sides, (change.ours, change.theirs), self.sides[::-1], strict=True
            )
        )

    def _has_other_dates(self, change: Change) -> bool:
        """Whether each gives a date here that the other has nowhere, as a notice that is run again does."""
        return all(
            any(side.facts.day_at(fact.span[0]) not in (None, *other.facts.days) for fact in facts)
            for side, facts, other in zip(
                self.sides, (change.ours, change.theirs), self.sides[::-1], strict=True
            )
        )

    def _agrees_around(self, reach: int) -> bool:
        """Whether the texts agree for so many syllables on either side, or as far as the clause goes."""
        facts, (start, stop) = self.ours.facts, (self.gap.ours.start, self.gap.ours.stop)
        before, after = self.gap.before, self.gap.after
        return (
            before + after >= reach
            and (before >= reach or facts.has_pause(start - before, start))
            and (after >= reach or facts.has_pause(stop, stop + after))
        )

    def _changes(self) -> list[Change]:
        ours, theirs = self.sides
        changes = [self._whole("reversal", COMMON)] if self._is_reversal() else []
        if self._same_unit is False:
            changes.append(self._whole("number", NUMBER))
        elif self._same_amount is None:
            changes += self._numbers() if self._has_numbers else ()
        elif not (self._same_amount or self._is_restated(list(ours.places), list(theirs.places))):
            changes.append(self._whole("number", NUMBER))
        if self._other_signs and self.others <= 1:
            changes.append(self._whole("sign", COMMON))
        if (self._to_the_letter or self.others <= _AROUND) and ours.has_names and theirs.has_names:
            changes += self._names()
        return changes

    def _is_reversal(self) -> bool:
        ours, theirs = self.sides
        if is_reversal(ours.senses, theirs.senses):
            return True
        return len(ours.places) == len(theirs.places) == 1 and is_negated_word(
            ours.facts.written(ours.places[0]), theirs.facts.written(theirs.places[0])
        )

    def _is_sign_replaced(self) -> bool:
        """Whether a sign is replaced. In prose, one that only one text has is not."""
        ours, theirs = self.ours.signs, self.theirs.signs
        if self.ours.all_signs == self.theirs.all_signs:
            return False
        if self.in_formulas or (self._to_the_letter and (self.ours.in_formula or self.theirs.in_formula)):
            return True
        if self._has_numbers or not self._to_the_letter:  # `3/5` and `3 - 5` are one date
            return bool(ours and theirs) and ours.strip(_PUNCTUATION) != theirs.strip(_PUNCTUATION)
        return True

    @property
    def _other_operator(self) -> bool:
        """Whether the same numbers are joined another way, as `12/4` and `12-4` are, and are no date."""
        ours, theirs = (set(re.findall("[-/:]", side.signs + "".join(side.words))) for side in self.sides)
        if ours == theirs or not (self._to_the_letter or self.ours.in_formula):
            return False
        return not all(side.places and is_date(side.facts.text, side.span()) for side in self.sides)

    def _whole(self, kind: Kind, word_type: int) -> Change:
        beside = not (self.ours.places and self.theirs.places)
        return Change(kind, *([Fact(word_type, side.span(beside))] for side in self.sides))

    def _numbers(self) -> Iterator[Change]:
        ours, theirs = self.ours.facts, self.theirs.facts
        left, right = self._unmatched_numbers
        if not (left and right) or self._is_restated(left, right):
            return
        if not self._in_place:
            left = [place for place in left if not theirs.mentions_number(ours.written(place))]
            right = [place for place in right if not ours.mentions_number(theirs.written(place))]
        if left and right:
            yield Change("number", list(map(ours.at, left)), list(map(theirs.at, right)))

    def _is_restated(self, left: list[int], right: list[int]) -> bool:
        """Whether numbers differ only as their words do: an age for a year, or `1.500 kg` for `1,5 tấn`."""
        if len(left) == len(right) == 1 and not self._to_the_letter and self._is_rounded(*left, *right):
            return True
        ours, theirs = (
            _NO_DIGIT.sub("", "".join(map(side.facts.written, places)))
            for side, places in zip(self.sides, (left, right), strict=True)
        )
        if len(ours) >= _CODE and ours == theirs and not self._to_the_letter:  # the plate `174.09` or `17409`
            return True
        if (
            sorted((len(ours), len(theirs))) in ([1, 4], [2, 4])
            and "tuổi" in self.ours.words + self.theirs.words
        ):
            return True
        units = [{UNITS[sense] for sense in side.senses if sense in UNITS} for side in self.sides]
        return bool(ours) and all(units) and units[0] != units[1] and ours.strip("0") == theirs.strip("0")

    def _is_rounded(self, left: int, right: int) -> bool:
        """Whether one alone says that it rounds the other's number: `gần 41%` for `40,6%`."""
        numbers = (self.ours.facts, left), (self.theirs.facts, right)
        hedged = [place > 0 and facts.senses[place - 1] in HEDGES for facts, place in numbers]
        ours, theirs = (facts.written(place) for facts, place in numbers)
        return hedged[0] != hedged[1] and (
            is_rounding(ours, theirs) if hedged[0] else is_rounding(theirs, ours)
        )

    @cached_property
    def _unmatched_numbers(self) -> tuple[list[int], list[int]]:
        """The places of the numbers that the other side lacks, in the kinder reading of `19.5`."""
        numbers = [side.numbers for side in self.sides]
        if not all(numbers):
            return numbers[0], numbers[1]
        facts = self.ours.facts, self.theirs.facts
        is_dotted = any(
            "." in one.written(place) for one, own in zip(facts, numbers, strict=True) for place in own
        )
        readings = (
            _unmatched(facts[0].parts_at(numbers[0], as_date), facts[1].parts_at(numbers[1], as_date))
            for as_date in (False, True)[: 1 + is_dotted]
        )
        return min(readings, key=lambda sides: sorted(map(len, sides)))

    def _names(self) -> Iterator[Change]:
        ours, theirs = self.sides
        left, right = (side.facts.names_in(side.places) for side in self.sides)
        if min(len(left), len(right)) <= _TABLE:
            left, right = self._new(left, right, theirs.words), self._new(right, left, ours.words)
        if left and right and not self._in_place:
            left = [name for name in left if not theirs.facts.mentions_name(name)]
            right = [name for name in right if not ours.facts.mentions_name(name)]
        if left and right:
            yield Change("name", left, right)

    def _new(self, names: list[Fact], facing: list[Fact], words: list[str]) -> list[Fact]:
        if self._to_the_letter:
            return [name for name in names if not (name.is_shortened and name.is_spelt_by(words))]
        return [
            one
            for one in names
            if not (
                one.is_spelt_by(words) or any(may_be_misspelt(one.value, other.value) for other in facing)
            )
        ]


def cut_short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN - 1]}…"


def _is_shortened(side: Side, other: Side) -> bool:
    """Whether it is all one short form of the other's name."""
    if not side.facts.shapes[side.places[0]] & ALL_CAPITALS:
        return False
    letters = "".join(side.words)
    initials = "".join(word if word.isupper() else word[0] for word in other.words)
    return len(letters) > 1 and letters.isupper() and letters == initials.upper()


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
