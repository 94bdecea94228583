"""Currency signs, operators and ticks: marks that are no syllable, and yet change what a text says."""

import re
from collections.abc import Iterator

import regex

from indexer.analysis.results import Syllables
from indexer.results import Span

_SIGNS = r"[\p{Sc}<>≤≥≠±×÷‰☐☑☒✓✔✗✘]|(?<=[\p{L}\d)] ?)(?:\+\+?|[−#])"
_SIGN = regex.compile(_SIGNS)
_SIGN_OR_OPERATOR = regex.compile(rf"{_SIGNS}|[-–*/=]")  # these are mere punctuation, unless they face a sign
_CURRENCY = regex.compile(r"\p{Sc}")
# All but the usual letters and marks. A list of ranges is far quicker to test than `\w`.
_MAYBE_SIGN = re.compile(r"[^\0-\"%-*,-;=?-\x7f\xa0À-ÖØ-öø-ԯẠ-ỹ‐-‧](?<!\w)")
_SPELLINGS = {"−": "-", "–": "-", "×": "*", "÷": "/", "✔": "✓", "✘": "✗", "＄": "$"}


class Signs:
    """A text's signs, by the place of the syllable that each belongs to."""

    def __init__(self, text: str, syllables: Syllables) -> None:
        self._text, self._syllables = text, syllables
        found = filter(None, (_SIGN.match(text, one.start()) for one in _MAYBE_SIGN.finditer(text)))
        self.by_place = {self._place_of(sign): sign for sign in found}

    def unlike(self, other: "Signs", partners: dict[int, int]) -> Iterator[tuple[Span, Span]]:
        """Where the other text has another sign. One that only this text has is punctuation."""
        for place, sign in self.by_place.items():
            facing = partners.get(place, partners.get(place - 1, -2) + 1)
            theirs = other.by_place.get(facing) or (not _CURRENCY.match(sign[0]) and other.before(facing))
            if theirs and _SPELLINGS.get(sign[0], sign[0]) != _SPELLINGS.get(theirs[0], theirs[0]):
                yield self.shown(sign), other.shown(theirs)

    def shown(self, sign: regex.Match[str]) -> Span:
        """A sign with its amount, or else with the syllable before it."""
        starts, ends, place = self._syllables.starts, self._syllables.ends, self._place_of(sign)
        place = max(place - (not _CURRENCY.match(sign[0])), 0)
        place = min(place, len(starts) - 1)
        return min(sign.start(), int(starts[place])), max(sign.end(), int(ends[place]))

    def _place_of(self, sign: regex.Match[str]) -> int:
        """That of the syllable after it; but a currency goes with its amount, on whichever side that is."""
        syllables = self._syllables
        place = int(syllables.starts.searchsorted(sign.start()))
        leads = place < len(syllables) and syllables.numbers[place] and syllables.starts[place] == sign.end()
        return place - bool(place and not leads and syllables.numbers[place - 1] and _CURRENCY.match(sign[0]))

    def before(self, place: int) -> regex.Match[str] | None:
        """The sign or operator between a syllable and the one before it."""
        starts, ends = self._syllables.starts, self._syllables.ends
        if not 0 < place < len(starts):
            return None
        start, end = int(ends[place - 1]), int(starts[place])
        return _SIGN_OR_OPERATOR.search(self._text, start, end)
