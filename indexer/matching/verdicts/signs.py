"""Operators, stars, emoji and the brackets of formulas: marks that are no syllable, and yet are content."""

import html
import re
import unicodedata
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from indexer.analysis.arrays import Hashes
from indexer.analysis.hashing import WORD
from indexer.analysis.results import Syllables
from indexer.matching.verdicts.punctuation import MAYBE_SIGN, punctuation_of
from indexer.results import Span

_SIGN = r"[[\p{S}%‰&#@*/\\_{}§]--[`´\ufffd\u2800]]"
_FACE = re.compile(r"[:;]-?([()])[()]*+(?!\S)")
_SIGNS = regex.compile(_SIGN, regex.V1)
_WITH_BRACKETS = regex.compile(rf"{_SIGN}|[()\[\]]", regex.V1)
_WITH_PUNCTUATION = regex.compile(rf"{_SIGN}|[-()\[\]:!']", regex.V1)
_OPERATOR = regex.compile(r"[\p{Sm}*^&_\\{}]|\A[(\[]\Z")
# Possessive, and from the first stop only, so that a long run of spaces or dots is read once.
_ORNAMENT = regex.compile(r"[^.!?:\n]*+[.!?:\n][-+*>#^|~=_/\p{Geometric_Shapes}\p{Arrows}\s.!?:\"”)]*+")
# The quotation mark that opens a string in code: after `=`, a list's or a call's bracket, or a quoted key.
_LITERAL = re.compile(r"""(?:[=\[{]\s*|\A\(|": ?)["']\Z""")
_SPELLINGS = str.maketrans("−–—×÷✔✘’′", "---*/✓✗''")
_CLOSE = 4  # syllables: two operators so close are of one formula
_CODE, _TECHNICAL = 1 / 4, 1 / 40  # of a text's syllables, in formulas; news seldom has a hundredth


class _Marks(NamedTuple):
    """What lies between two syllables, read in prose, at the edge of a formula, and inside one."""

    in_prose: str
    at_edge: str
    inside: str
    is_operator: bool
    is_ornament: bool


class Signs:
    """A text's signs, each by the place of the syllable after it.

    Brackets, dashes and colons are punctuation in prose, and signs in a formula.
    """

    def __init__(self, text: str, syllables: Syllables) -> None:
        self._text, self._numbers = text, syllables.numbers.data
        self._starts, self._ends = syllables.starts.data, syllables.ends.data  # these give plain integers
        self.punctuation = punctuation_of(text, syllables)
        places = (self.punctuation & MAYBE_SIGN).nonzero()[0].tolist()
        read = (_read(text[slice(*self.span_before(place))], place == 0) for place in places)
        marks = {place: one for place, one in zip(places, read, strict=True) if one.inside}
        self.marks = {place: one.inside for place, one in marks.items()}
        """All that would be a sign in a formula."""
        operators = [place for place, one in marks.items() if one.is_operator]
        self.formulas = self._formulas(operators)
        share = self.formulas.count(1) / max(len(syllables), 1) if operators else 0
        kinds = {marks[place].inside for place in operators}
        self.is_technical = share > _CODE or (share > _TECHNICAL and len(kinds) > 1)
        """Whether it is code, or explains code or formulas."""
        if share > _CODE:
            self.formulas = b"\1" * len(syllables)
        self.by_place = {place: sign for place, one in marks.items() if (sign := self._sign(place, one))}
        self.ornaments = {
            place
            for place in self.by_place
            if marks[place].is_ornament and place < len(syllables) and not self.formulas[place]
        }
        """The places of bullets, and of the like at the start of a sentence."""

    @cached_property
    def hashes(self) -> Hashes:
        """For each place, and then the end, a hash of its sign, or 0."""
        hashes = np.zeros(len(self._starts) + 1, np.uint64)
        hashes[list(self.by_place)] = [hash(sign) & WORD for sign in self.by_place.values()]
        return hashes

    def span_before(self, place: int) -> Span:
        """Where the text between a syllable and the one before it lies."""
        starts, ends = self._starts, self._ends
        return ends[place - 1] if place else 0, starts[place] if place < len(starts) else len(self._text)

    def _is_operand(self, place: int) -> bool:
        if not 0 <= place < len(self._starts):
            return False
        start = self._starts[place]
        return bool(self._numbers[place] or (self._ends[place] == start + 1 and self._text[start].isascii()))

    def _formulas(self, operators: list[int]) -> bytes:
        """The syllables around an operator that has a number, a lone letter or another operator near it."""
        formulas = np.zeros(len(self._starts), bool)
        for place, following in pairwise([*operators, len(formulas) + _CLOSE + 1]):
            if following - place <= _CLOSE:
                formulas[max(place - 1, 0) : following + 1] = True
            elif self._is_operand(place - 1) or self._is_operand(place):
                formulas[max(place - 1, 0) : place + 1] = True
        return formulas.tobytes()

    def _sign(self, place: int, marks: _Marks) -> str:
        left = self._is_operand(place - 1) or (place > 0 and self.formulas[place - 1])
        right = self._is_operand(place) or (place < len(self.formulas) and self.formulas[place])
        if not (left or right):
            return marks.in_prose
        start, end = self.span_before(place)
        is_unary = (left and self._text[start : start + 1] == "!") or (right and self._text[end - 1] == "-")
        if (left and right) or is_unary:
            return marks.inside
        encloses = self._is_operand(place + 1 if right else place - 2)
        return marks.at_edge if encloses or self.formulas[place - (not right)] else marks.in_prose


@lru_cache(4000)
def _read(between: str, opens_text: bool) -> _Marks:
    between = unicodedata.normalize("NFKC", html.unescape(between)).replace("./.", ".").translate(_SPELLINGS)
    between = _FACE.sub(lambda face: "☺" if face[1] == ")" else "☹", between)
    quote = '"' if _LITERAL.search(between) else ""
    in_prose, at_edge, inside = (
        "".join(pattern.findall(between)) + quote for pattern in (_SIGNS, _WITH_BRACKETS, _WITH_PUNCTUATION)
    )
    is_ornament = bool(_ORNAMENT.fullmatch("\n" * opens_text + between))
    return _Marks(in_prose, at_edge, inside, bool(_OPERATOR.search(between)) and not is_ornament, is_ornament)
