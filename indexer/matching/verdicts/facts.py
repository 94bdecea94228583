"""A text's numbers and names, by syllable, and when two of them say the same."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask, true_places
from indexer.analysis.results import Part
from indexer.analysis.tokenising.normalise import fold, is_vietnamese_syllable
from indexer.analysis.words.word_types import ABBREVIATION, COMMON, NUMBER
from indexer.matching.verdicts.meaning import senses_of, units_in
from indexer.matching.verdicts.numbers import ROMAN, parts_of
from indexer.results import Span

# A footnote's mark, a list's counter or a page number, with the character on either side.
_LABEL = re.compile(r"\[\d{1,3}\]|\n\d{1,3}[.)\n]")
_DATE = re.compile(r"[0-3]?\d/[01]?\d(?:/\d{2,4})?|[0-3]?\d[.-][01]?\d[.-]\d{4}")
_MAY_BE_DATE = re.compile(r"(?<!\d)(?=(\d\d?) ?(?:[/.–-]|tháng) ?(\d\d?)(?!\d))")
_RESEMBLANCE = 0.7
_NO_FACT, _NUMBER = bytes([COMMON]), bytes([NUMBER])


class Fact(NamedTuple):
    word_type: int
    span: Span
    value: str = ""
    """Its unaligned part, in a form that ignores how it was typed."""

    @property
    def is_shortened(self) -> bool:
        return self.word_type == ABBREVIATION or len(self.value) == 1

    def resembles(self, other: "Fact") -> bool:
        """Whether one name may be the other misspelt. `Hùng` and `Dũng` are both well spelt."""
        a, b = self.value, other.value
        if all(map(is_vietnamese_syllable, f"{a} {b}".split())):
            return False
        if len(a) == len(b) > 1 and sum(x != y for x, y in zip(a, b, strict=True)) <= 1:
            return True
        a, b = a[:60], b[:60]
        needed = _RESEMBLANCE * (len(a) + len(b)) / 2  # letters in common; counting them is far quicker
        return sum(letter in b for letter in a) >= needed - 0.5 and (
            SequenceMatcher(None, a, b).ratio() >= _RESEMBLANCE
        )

    def is_spelt_by(self, words: list[str]) -> bool:
        """Whether these syllables hold it, spaced another way or in full: `TPHCM`, `TP HCM`."""
        letters, bare = self.value.replace(" ", ""), list(map(_bare, words))
        if letters == "".join(bare) or f" {self.value} " in f" {' '.join(bare)} ":
            return True
        initials = iter("".join(word[:1] for word in bare))
        return self.is_shortened and all(letter in initials for letter in letters)


class Facts:
    """The facts of a body or a title. Names in `credits` are none."""

    def __init__(self, text: str, part: Part, credits: Mask | None = None) -> None:
        self._text, self._words, self.syllables = text, part.words, part.syllables
        numbers = self.syllables.numbers
        self._word_of = self._words.starts.searchsorted(self.syllables.starts, side="right") - 1
        types = self._words.types[self._word_of]
        types[types == NUMBER] = COMMON  # the letter of `12A`
        credits = np.zeros(len(types), bool) if credits is None else credits
        self._credits = credits.tobytes()
        types[credits] = COMMON
        types[numbers] = NUMBER
        self.named = (types != COMMON) & ~numbers
        self.types = types.tobytes()
        self.senses = senses_of(text, self.syllables)
        self._starts, self._ends = (
            self.syllables.starts.data,
            self.syllables.ends.data,
        )  # these give plain ints

    def written(self, place: int) -> str:
        return self._text[self._starts[place] : self._ends[place]]

    def senses_in(self, gap: range) -> Sequence[int]:
        return self.senses[gap.start : gap.stop]

    def unit_at(self, gap: range) -> set[str]:
        """The unit that a gap begins with, where it follows a number."""
        follows = gap.start > 0 and self.types[gap.start - 1] == NUMBER
        return units_in(self.senses_in(gap[:1])) if follows else set()

    def types_in(self, gap: range) -> bytes:
        """The type of each of its syllables that is a fact."""
        return self.types[gap.start : gap.stop].replace(_NO_FACT, b"")

    def has_name(self, gap: range) -> bool:
        return bool(self.types_in(gap).strip(_NUMBER))

    def are_credits(self, gap: range) -> bool:
        return 0 not in self._credits[gap.start : gap.stop]

    def others_in(self, gap: range) -> int:
        """How many of its syllables are no fact."""
        return self.types[gap.start : gap.stop].count(COMMON)

    def numbers_in(self, gap: range, dot_is_date: bool = False) -> list[tuple[str, int]]:
        """Each plain number with its place. A date or a range has several."""
        found = []
        for place in gap:
            if self.types[place] == NUMBER:
                found += [(part, place) for part in parts_of(self.written(place), dot_is_date)]
            elif value := ROMAN.get(self.written(place)):
                found.append((value, place))
        return found

    def is_quantity(self, place: int) -> bool:
        """Whether a number that only this text has here says something. A date or a counter does not."""
        framed = self._text[max(self._starts[place] - 1, 0) : self._ends[place] + 1]
        is_date = "/" in framed or len(parts_of(self.written(place), True)) > 2
        return self.types[place] == NUMBER and not (is_date or _LABEL.fullmatch(framed))

    def names_in(self, gap: range) -> list[Fact]:
        """One fact for each name that has syllables here."""
        names: list[Fact] = []
        for place in gap:
            if self.types[place] in (COMMON, NUMBER) or self.written(place) in ROMAN:
                continue
            name = self.at(place)._replace(value=_bare(self.written(place)))
            if names and names[-1].span == name.span:
                name = name._replace(value=f"{names.pop().value} {name.value}")
            names.append(name)
        return names

    def at(self, place: int) -> Fact:
        """The word that holds a syllable."""
        word = self._word_of[place]
        if self._words.types[word] == COMMON:  # the 30 of `8h30`
            return Fact(self.types[place], (self._starts[place], self._ends[place]))
        return Fact(self.types[place], (int(self._words.starts[word]), int(self._words.ends[word])))

    def across(self, gap: range, word_type: int) -> Fact:
        """Some syllables as one fact."""
        return Fact(word_type, (self._starts[gap[0]], self._ends[gap[-1]]))

    def mentions_name(self, name: Fact) -> bool:
        return self._names.issuperset(name.value.split())

    def mentions_number(self, written: str) -> bool:
        return any(f" {' '.join(parts_of(written, as_date))} " in self._numbers for as_date in (False, True))

    def dates_in(self, chosen: Mask) -> dict[int, str]:
        """The day and month of each number that is plainly a date, by its place."""
        places = true_places(chosen & self.syllables.numbers).tolist()
        dates = ((place, self.written(place)) for place in places)
        return {place: "/".join(parts_of(date)[:2]) for place, date in dates if _DATE.fullmatch(date)}

    @cached_property
    def days(self) -> set[str]:
        """Every day and month that it may give, however written."""
        return {f"{int(day)}/{int(month)}" for day, month in _MAY_BE_DATE.findall(self._text)}

    def count(self, covered: Mask) -> tuple[int, int]:
        """How many numbers and how many names lie in the covered part."""
        names = self._word_of[covered & self.named]
        return int(np.count_nonzero(covered & self.syllables.numbers)), len(set(names.tolist()))

    @cached_property
    def _names(self) -> set[str]:
        return {_bare(self.written(place)) for place in true_places(self.named).tolist()}

    @cached_property
    def _numbers(self) -> str:
        """All of them in order, in both readings of `19.5`."""
        written = list(map(self.written, true_places(self.syllables.numbers).tolist()))
        readings = (map(parts_of, written, repeat(as_date)) for as_date in (False, True))
        return " ".join(["", *chain.from_iterable(chain(*readings)), ""])


@lru_cache(20_000)
def _bare(written: str) -> str:
    return fold(unicodedata.normalize("NFKC", written).lower())
