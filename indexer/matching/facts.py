"""A text's numbers, dates and names, and when two of them say the same."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.normalise import fold, respell
from indexer.analysis.word_types import ABBREVIATION, COMMON, NUMBER, PROPER
from indexer.matching.side import Side
from indexer.results import Span

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\d|\1)")
_DATE = re.compile(r"\d+(?:[/:-]\d+)+|\d\d?\.(?:\d\d?\.\d\d|(?:\d\d?\.)?\d{4})")
_NOT_DIGITS = re.compile(r"(?<=\d)\D")


class Fact(NamedTuple):
    word_type: int
    span: Span
    value: str
    """Its unaligned part, in a form that ignores how it was typed."""
    shorter_values: tuple[str, ...] = ()
    """How else it may be given: `3/5` for `3/5/2024`."""

    @property
    def kind(self) -> int:
        """`VN` for `Việt Nam` is a matter of style, so only a name replaces a name."""
        return self.word_type if self.word_type in (NUMBER, ABBREVIATION) else PROPER

    def agrees_with(self, other: "Fact") -> bool:
        if self.word_type != NUMBER:
            return _misspelling(self.value, other.value)
        return self.value in (other.value, *other.shorter_values) or other.value in self.shorter_values


class Facts:
    """The facts of one side, by syllable."""

    def __init__(self, side: Side) -> None:
        self._side, self._words, numbers = side, side.analysis.body.words, side.syllables.numbers
        self._word_of = np.searchsorted(self._words.starts, side.syllables.starts, side="right") - 1
        self._types = np.where(numbers, NUMBER, self._words.types[self._word_of])
        self._types[~numbers & (self._types == NUMBER)] = COMMON  # the letter of `12A`
        self._type_list: list[int] = self._types.tolist()

    def any_in(self, gap: range) -> bool:
        return any(self._type_list[gap.start : gap.stop])

    def within(self, gap: range) -> list[Fact]:
        """One fact for each number, and for each name that has syllables here."""
        facts: list[Fact] = []
        for place in gap:
            if (word_type := self._type_list[place]) == COMMON:
                continue
            span = self._span_of(place)
            value = fold(unicodedata.normalize("NFKC", self._side.text_of(place, place)).lower())
            if word_type == NUMBER:
                facts.append(Fact(NUMBER, span, *_number_values(value)))
            elif facts and facts[-1][:2] == (word_type, span):
                facts[-1] = Fact(word_type, span, f"{facts[-1].value} {value}")
            else:
                facts.append(Fact(word_type, span, value))
        return facts

    def mentions(self, fact: Fact) -> bool:
        """Whether this text has the fact anywhere."""
        if fact.word_type != NUMBER:
            return self._values.issuperset(fact.value.split())
        return fact.value in self._values or any(
            "/" in one and one in self._values for one in fact.shorter_values
        )

    def count(self, covered: Mask) -> tuple[int, int]:
        """How many numbers and how many names lie in the covered part."""
        types = self._types[covered]
        names = self._word_of[covered][(types != COMMON) & (types != NUMBER)]
        return int(np.count_nonzero(types == NUMBER)), len(set(names.tolist()))

    @cached_property
    def _values(self) -> set[str]:
        facts = self.within(range(len(self._side)))
        return {value for fact in facts for value in (*fact.value.split(), *fact.shorter_values)}

    def _span_of(self, place: int) -> Span:
        word, syllables = self._word_of[place], self._side.syllables
        if self._words.types[word] == COMMON:  # the 30 of `8h30`
            return int(syllables.starts[place]), int(syllables.ends[place])
        return int(self._words.starts[word]), int(self._words.ends[word])


def _number_values(written: str) -> tuple[str, tuple[str, ...]]:
    """`2.000` is `2000`, and `19.5`, `19-5` and `19/05` are one date. `6,5` is neither `65` nor `6,05`."""
    written = respell(written.rstrip("%"))
    if _DATE.fullmatch(written):
        parts = [part.lstrip("0") or "0" for part in _NOT_DIGITS.split(written)[:8]]
        shorter = ["/".join(parts[:end]) for end in range(1, len(parts))]
        return "/".join(parts), (*shorter, "/".join(parts[1:])) if len(parts) > 2 else tuple(shorter)
    if grouped := _THOUSANDS.match(written):
        written = grouped[0].replace(grouped[1], "") + written[grouped.end() :]
    return _NOT_DIGITS.sub("/", written.removeprefix("0") if len(written) == 2 else written), ()


def _misspelling(a: str, b: str) -> bool:
    if len(a) == len(b) > 1 and sum(x != y for x, y in zip(a, b, strict=True)) <= 1:
        return True
    return SequenceMatcher(None, a[:60], b[:60]).ratio() >= 0.7
