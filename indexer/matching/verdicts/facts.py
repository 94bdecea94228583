"""A text's numbers and names, by syllable, and when two of them say the same."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, Mask, true_places
from indexer.analysis.results import Part
from indexer.analysis.tokenising.normalise import fold, is_vietnamese_syllable
from indexer.analysis.words.word_types import ABBREVIATION, COMMON, NUMBER
from indexer.compiling import compiled
from indexer.matching.verdicts.meaning import senses_of
from indexer.matching.verdicts.numbers import ROMAN, is_date, parts_of
from indexer.matching.verdicts.signs import Signs
from indexer.results import Span

_PAUSE = re.compile(r"[.,;:!?]\s|\n")
_DAY = re.compile(r"([0-3]?\d) ?(?:[-/.]|tháng) ?([01]?\d)(?!\d|,\d)(?:[-/.]\d{4})?")
_RESEMBLANCE = 0.7


class Fact(NamedTuple):
    word_type: int
    span: Span
    value: str = ""
    """Its unaligned part, in a form that ignores how it was typed."""

    @property
    def is_shortened(self) -> bool:
        return self.word_type == ABBREVIATION or len(self.value) == 1

    def is_surely_not(self, other: "Fact") -> bool:
        """Whether two names cannot be one, be it shortened, mistyped or translated as `Úc` is."""
        a, b = self.value, other.value
        is_native = [all(map(is_vietnamese_syllable, name.split())) for name in (a, b)]
        if self.is_shortened or other.is_shortened or is_native[0] != is_native[1]:
            return False
        return SequenceMatcher(None, a[:60], b[:60]).ratio() < 0.5

    def is_spelt_by(self, words: list[str]) -> bool:
        """Whether these syllables hold it, spaced another way or in full: `TPHCM`, `TP HCM`."""
        letters, plain = self.value.replace(" ", ""), list(map(bare, words))
        if letters == "".join(plain) or f" {self.value} " in f" {' '.join(plain)} ":
            return True
        initials = iter("".join(word[:1] for word in plain))
        return self.is_shortened and all(letter in initials for letter in letters)


@compiled
def _find_words(starts: Ints, word_starts: Ints, words: Ints) -> None:
    """The word that each syllable is in."""
    word = 0
    for place in range(len(starts)):
        while word + 1 < len(word_starts) and word_starts[word + 1] <= starts[place]:
            word += 1
        words[place] = word


class Facts:
    """The numbers, names and signs of a body or a title. Names in `credits` are none."""

    def __init__(self, text: str, part: Part, signs: Signs, credits: Mask | None = None) -> None:
        self.text, self._words, self.syllables, self.signs = text, part.words, part.syllables, signs
        syllables, words = self.syllables, np.empty(len(self.syllables), np.int64)
        _find_words(syllables.starts, self._words.starts, words)
        types = self._words.types[words]
        types[types == NUMBER] = COMMON  # the letter of `12A`
        if credits is not None:
            types[credits] = COMMON
        self.named = (types != COMMON) & ~syllables.numbers
        types[syllables.numbers] = NUMBER
        # These give plain integers.
        self.types, self.senses, self._word_of = types.tobytes(), senses_of(text, syllables), words.data
        self.starts, self.ends, self.shapes = (
            syllables.starts.data,
            syllables.ends.data,
            syllables.shapes.data,
        )

    def written(self, place: int) -> str:
        return self.text[self.starts[place] : self.ends[place]]

    def parts_at(self, numbers: Sequence[int], dot_is_date: bool = False) -> list[tuple[str, int]]:
        """Each plain number at these places, with its place. A date or a range has several."""
        return [
            (part, place)
            for place, word in zip(numbers, map(self.written, numbers), strict=True)
            for part in ([ROMAN[word]] if word in ROMAN else parts_of(word, dot_is_date))
        ]

    def names_in(self, places: Sequence[int]) -> list[Fact]:
        """One fact for each name that has syllables here."""
        names: list[Fact] = []
        for place in places:
            if self.types[place] in (COMMON, NUMBER) or self.written(place) in ROMAN:
                continue
            name = self.at(place)._replace(value=bare(self.written(place)))
            if names and names[-1].span == name.span:
                name = name._replace(value=f"{names.pop().value} {name.value}")
            names.append(name)
        return names

    def at(self, place: int) -> Fact:
        """The word that holds a syllable."""
        word = self._word_of[place]
        if self._words.types[word] == COMMON:  # the 30 of `8h30`
            return Fact(self.types[place], (self.starts[place], self.ends[place]))
        return Fact(self.types[place], (int(self._words.starts[word]), int(self._words.ends[word])))

    def has_pause(self, first: int, last: int) -> bool:
        """Whether a clause, or the text, begins or ends before any syllable from `first` to `last`."""
        if first <= 0 or last >= len(self.types):
            return True
        return bool(_PAUSE.search(self.text, self.ends[first - 1], self.starts[last]))

    def is_inside_word(self, place: int) -> bool:
        """Whether a syllable is of one word with the syllable before it."""
        return 0 < place < len(self.types) and self._word_of[place] == self._word_of[place - 1]

    def mentions_name(self, name: Fact) -> bool:
        return self._names.issuperset(name.value.split())

    def mentions_number(self, written: str) -> bool:
        return any(f" {' '.join(parts_of(written, as_date))} " in self._numbers for as_date in (False, True))

    def day_at(self, start: int) -> tuple[int, int] | None:
        """The day and month that are plainly written from this offset on."""
        day = _DAY.match(self.text, start)
        return (
            (int(day[1]), int(day[2])) if day and ("/" in day[0] or is_date(self.text, day.span())) else None
        )

    @cached_property
    def days(self) -> set[tuple[int, int]]:
        """Every day and month that it may give, however written."""
        days = filter(None, map(_DAY.match, repeat(self.text), self._number_starts))
        return {(int(day[1]), int(day[2])) for day in days}

    @cached_property
    def dates(self) -> list[tuple[int, int]]:
        """Those of them that are no score or range, in order."""
        return list(filter(None, map(self.day_at, self._number_starts)))

    @property
    def _number_starts(self) -> list[int]:
        starts: list[int] = self.syllables.starts[self.syllables.numbers].tolist()
        return starts

    @cached_property
    def _names(self) -> set[str]:
        return {bare(self.written(place)) for place in true_places(self.named).tolist()}

    @cached_property
    def _numbers(self) -> str:
        """All of them in order, in both readings of `19.5`."""
        written = list(map(self.written, true_places(self.syllables.numbers).tolist()))
        readings = (map(parts_of, written, repeat(as_date)) for as_date in (False, True))
        return " ".join(["", *chain.from_iterable(chain(*readings)), ""])


@lru_cache(20_000)
def bare(written: str) -> str:
    """A syllable without its case and accents."""
    return fold(unicodedata.normalize("NFKC", written).lower())


def may_be_misspelt(a: str, b: str) -> bool:
    """Whether one bare word may be the other misspelt. `hung` and `dung` are both well spelt."""
    if all(map(is_vietnamese_syllable, f"{a} {b}".split())):
        return False
    if len(a) == len(b) > 1 and sum(x != y for x, y in zip(a, b, strict=True)) <= 1:
        return True
    a, b = a[:60], b[:60]
    needed = _RESEMBLANCE * (len(a) + len(b)) / 2  # letters in common; counting them is far quicker
    return sum(letter in b for letter in a) >= needed - 0.5 and (
        SequenceMatcher(None, a, b).ratio() >= _RESEMBLANCE
    )
