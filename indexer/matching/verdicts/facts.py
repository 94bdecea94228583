"""A text's numbers, dates and names, and when two of them say the same."""

import re
import unicodedata
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.results import Analysis
from indexer.analysis.tokenising.normalise import fold, is_vietnamese_syllable, respell
from indexer.analysis.words.word_types import ABBREVIATION, COMMON, NUMBER, PROPER
from indexer.results import Span

_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?!\d|\1)")
_DATE = re.compile(r"\d+(?:[/:-]\d+)+|\d\d?\.(?:\d\d?\.\d\d|(?:\d\d?\.)?\d{4})")
_NOT_DIGITS = re.compile(r"(?<=\d)\D")
_REMEMBERED = 20_000  # syllables


class Fact(NamedTuple):
    word_type: int
    span: Span
    value: str
    """Its unaligned part, in a form that ignores how it was typed."""
    other_values: tuple[str, ...] = ()
    """How else it may be given: `3/5` for `3/5/2024`."""

    @property
    def kind(self) -> int:
        """`VN` for `Việt Nam` is a matter of style, so only a name replaces a name."""
        return self.word_type if self.word_type in (NUMBER, ABBREVIATION) else PROPER

    def agrees_with(self, other: "Fact") -> bool:
        if self.word_type != NUMBER:
            return self.value == other.value
        return self.value in (other.value, *other.other_values) or other.value in self.other_values

    def resembles(self, other: "Fact") -> bool:
        """Whether they agree, or one may be the other misspelt. `Hùng` and `Dũng` are both well spelt."""
        if self.agrees_with(other) or self.word_type == NUMBER:
            return self.agrees_with(other)
        a, b = self.value, other.value
        if all(map(is_vietnamese_syllable, f"{a} {b}".split())):
            return False
        if len(a) == len(b) > 1 and sum(x != y for x, y in zip(a, b, strict=True)) <= 1:
            return True
        return SequenceMatcher(None, a[:60], b[:60]).ratio() >= 0.7


class Facts:
    """The facts of one text, by syllable."""

    def __init__(self, analysis: Analysis) -> None:
        self._text, self._words, self._syllables = (
            analysis.document.text,
            analysis.body.words,
            analysis.body.syllables,
        )
        numbers = self._syllables.numbers
        self._word_of = self._words.starts.searchsorted(self._syllables.starts, side="right") - 1
        self.types = self._words.types[self._word_of]
        self.types[self.types == NUMBER] = COMMON  # the letter of `12A`
        self.types[numbers] = NUMBER
        self.named = (self.types != COMMON) & ~numbers
        self._type_list: list[int] = self.types.tolist()

    def any_in(self, gap: range) -> bool:
        return any(self._type_list[gap.start : gap.stop])

    def within(self, gap: range) -> list[Fact]:
        """One fact for each number, and for each name that has syllables here."""
        facts: list[Fact] = []
        for place in gap:
            if (word_type := self._type_list[place]) == COMMON:
                continue
            span = self._span_of(place)
            written = self._text[self._syllables.starts[place] : self._syllables.ends[place]]
            if word_type == NUMBER:
                facts.append(Fact(NUMBER, span, *_number_values(written)))
            elif facts and facts[-1][:2] == (word_type, span):
                facts[-1] = Fact(word_type, span, f"{facts[-1].value} {_bare(written)}")
            else:
                facts.append(Fact(word_type, span, _bare(written)))
        return facts

    def at(self, place: int, word_type: int) -> Fact:
        """A syllable that is known to differ, and so needs no value."""
        return Fact(word_type, self._span_of(place), "")

    def mentions(self, fact: Fact) -> bool:
        """Whether this text has the fact anywhere."""
        if fact.word_type != NUMBER:
            return self._names.issuperset(fact.value.split())
        return fact.value in self._numbers or any(
            not one.isdigit() and one in self._numbers for one in fact.other_values
        )

    def count(self, covered: Mask) -> tuple[int, int]:
        """How many numbers and how many names lie in the covered part."""
        names = self._word_of[covered & self.named]
        return int(np.count_nonzero(covered & self._syllables.numbers)), len(set(names.tolist()))

    @cached_property
    def _names(self) -> set[str]:
        return set(map(_bare, self._written(self.named)))

    @cached_property
    def _numbers(self) -> set[str]:
        values = map(_number_values, self._written(self._syllables.numbers))
        return {one for value, others in values for one in (value, *others)}

    def _written(self, chosen: Mask) -> set[str]:
        spans = zip(
            self._syllables.starts[chosen].tolist(), self._syllables.ends[chosen].tolist(), strict=True
        )
        return {self._text[start:end] for start, end in spans}

    def _span_of(self, place: int) -> Span:
        word = self._word_of[place]
        if self._words.types[word] == COMMON:  # the 30 of `8h30`
            return int(self._syllables.starts[place]), int(self._syllables.ends[place])
        return int(self._words.starts[word]), int(self._words.ends[word])


@lru_cache(_REMEMBERED)
def _bare(written: str) -> str:
    return fold(unicodedata.normalize("NFKC", written).lower())


@lru_cache(_REMEMBERED)
def _number_values(written: str) -> tuple[str, tuple[str, ...]]:
    """`2.000` is `2000`. `19.5` may be the date `19/05` or the amount `19,5`. `5-7` is more than `5`."""
    written = respell(_bare(written).rstrip("%"))
    if _DATE.fullmatch(written):
        parts = [part.lstrip("0") or "0" for part in _NOT_DIGITS.split(written)[:8]]
        shorter = ["/".join(parts[:end]) for end in range(1, len(parts))]
        if len(parts) > 2:
            shorter.append("/".join(parts[1:]))
        return "/".join(parts), () if written.count("-") == 1 else tuple(shorter)
    if grouped := _THOUSANDS.match(written):
        written = grouped[0].replace(grouped[1], "") + written[grouped.end() :]
    written = written.removeprefix("0") if len(written) == 2 else written
    return written.replace(".", ","), (written.replace(".", "/"),) if "." in written else ()
