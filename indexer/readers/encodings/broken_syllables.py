"""`Vi ệ t Nam`: a PDF that draws toned vowels in a second font leaves spaces round them when it is copied."""

import re

_LONE_VOWEL = re.compile(
    r"(?<![^\W\d_])(?:ngh?|[cgknpt]h|tr|[bcdđghklmnprstvx]) [Ạ-ỹ](?![^\W\d_])", re.IGNORECASE
)
_LEAST = 5


def count_broken(text: str) -> int:
    """How many bare onsets stand before a lone vowel, or 0 where they are too few to be this damage."""
    broken = len(_LONE_VOWEL.findall(text))
    return broken if broken >= _LEAST else 0
