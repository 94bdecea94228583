"""One text's side of an edit: what stands there, and what kind of thing that is."""

import re
from collections.abc import Sequence

from indexer.analysis.words.word_types import COMMON, NUMBER
from indexer.matching.verdicts.facts import Facts
from indexer.matching.verdicts.meaning import (
    COUNTERS,
    FILLERS,
    LINKS,
    UNITS,
    only_turn,
)
from indexer.matching.verdicts.numbers import ROMAN, SPELT_NUMBERS, amount_of
from indexer.results import Span

_NOTE_MARK = re.compile(r"(?:[^\W\d_]{2}|[.,;”\"])[\^\[]{0,2}\Z| \[\Z")
_SPELT = 6  # syllables of the longest amount in words


class Side:
    """One text's part in a gap: the syllables that count, and the signs around them."""

    __slots__ = ("facts", "gap", "others", "places", "senses", "sign_places", "signs", "types")

    def __init__(self, facts: Facts, gap: range, places: Sequence[int], signs: Sequence[int]) -> None:
        self.facts, self.gap, self.places, self.sign_places = facts, gap, places, signs
        if places is gap:
            self.types = facts.types[gap.start : gap.stop]
            self.senses = facts.senses[gap.start : gap.stop].tolist()
        else:
            self.types = bytes(map(facts.types.__getitem__, places))
            self.senses = list(map(facts.senses.__getitem__, places))
        self.others = self.types.count(COMMON)
        self.signs = "".join(map(facts.signs.by_place.__getitem__, signs)) if signs else ""

    @property
    def words(self) -> list[str]:
        return list(map(self.facts.written, self.places))

    @property
    def numbers(self) -> list[int]:
        """The places of its numbers, be they in digits or Roman."""
        return [
            place
            for place, kind, sense in zip(self.places, self.types, self.senses, strict=True)
            if kind == NUMBER or (sense in SPELT_NUMBERS and self.facts.written(place) in ROMAN)
        ]

    @property
    def is_numbers(self) -> bool:
        return len(self.numbers) == len(self.places)

    @property
    def has_names(self) -> bool:
        return self.others + self.types.count(NUMBER) < len(self.places)

    @property
    def is_name(self) -> bool:
        """Whether it is all written as one, though an opening capital may not have been typed as a name."""
        words = zip(self.words, self.senses, strict=True)
        return all(sense in FILLERS for word, sense in words if word.islower())

    @property
    def all_signs(self) -> str:
        """Its signs whether they count or not, which a line's end or a lost accent may decide."""
        return "".join(self.facts.signs.marks.get(place, "") for place in (*self.gap, self.gap.stop))

    @property
    def in_formula(self) -> bool:
        return 1 in self.facts.signs.formulas[max(self.gap.start - 1, 0) : self.gap.stop + 1]

    @property
    def unit(self) -> str | None:
        """The unit that it begins with, where it follows a number."""
        before, unit = self.gap.start - 1, UNITS.get(self.senses[0]) if self.senses else None
        if not unit or before < 0:
            return None
        is_counted = self.facts.types[before] == NUMBER or self.facts.senses[before] in COUNTERS
        return unit if is_counted or self._is_spelt(before) else None

    def amount(self) -> object:
        """What it says as one amount, with the words of that amount around it: `mười` before `lăm`."""
        start, stop = self.gap.start, self.gap.stop
        while stop - start <= _SPELT and self._is_spelt(start - 1):
            start -= 1
        if self.facts.types[stop : stop + 1] == bytes([NUMBER]) and NUMBER not in self.types:
            return None  # the `năm` of `năm 2003` is no five
        is_whole = len(self.places) == len(self.gap) and stop - start <= _SPELT
        return amount_of(tuple(map(self.facts.written, range(start, stop)))) if is_whole else None

    def _is_spelt(self, place: int) -> bool:
        return place >= 0 and self.facts.senses[place] in SPELT_NUMBERS

    def span(self, beside: bool = False) -> Span:
        """Where it lies. With `beside`, a syllable next to it shows the place."""
        facts, stop = self.facts, self.gap.stop
        places = [*self.places[:1], *self.places[-1:]]
        if places and not (beside or self.sign_places):
            return facts.starts[places[0]], facts.ends[places[1]]
        if beside:
            # A sign goes with the word before it, unless it clings only to the next, as in `$50`.
            between = facts.text[slice(*facts.signs.span_before(stop))]
            is_leading = stop < len(facts.types) and (
                not self.sign_places or between[:1] == " " != between[-1:]
            )
            places.append(self.gap.stop if is_leading or not self.gap.start else self.gap.start - 1)
        spans = [(facts.starts[one], facts.ends[one]) for one in places if one < len(facts.types)]
        spans += map(facts.signs.span_before, self.sign_places)
        start, end = (min(spans)[0], max(end for _, end in spans)) if spans else (0, 0)
        text = facts.text[start:end]
        return end - len(text.lstrip()), max(start + len(text.rstrip()), end - len(text.lstrip()))

    def may_be_negated(self) -> bool:
        """Whether a negation could stand in its empty place: not in a word, nor before a name or link."""
        facts, place = self.facts, self.gap.stop
        if place == len(facts.types) or facts.types[place] != COMMON or facts.senses[place] in LINKS:
            return False
        is_helped = only_turn(facts.senses[place : place + 1]) or only_turn(facts.senses[place - 1 : place])
        return is_helped or not facts.is_inside_word(place)

    def says_nothing(self, counters: bool) -> bool:
        for place, sense, kind in zip(self.places, self.senses, self.types, strict=True):
            is_filler = sense in FILLERS and self._is_small_word(place)
            if not (is_filler or (kind == NUMBER and (counters or self._is_note_mark(place)))):
                return False
        return True

    def _is_small_word(self, place: int) -> bool:
        """The `A` of `vitamin A` is none, nor the `việc` of `bỏ việc`."""
        return self.facts.written(place) != "A" and not self.facts.is_inside_word(place)

    def _is_note_mark(self, place: int) -> bool:
        """Whether a number clings to the word or the stop before it, or stands in square brackets."""
        start = self.facts.starts[place]
        return bool(_NOTE_MARK.search(self.facts.text, max(start - 4, 0), start))
