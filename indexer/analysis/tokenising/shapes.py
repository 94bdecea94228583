"""What a token looks like, as bits that a compiled loop can test."""

import re

from indexer.analysis.tokenising.normalise import is_cyrillic, is_vietnamese_syllable

LETTERS = 1 << 0
NUMBER = 1 << 1
DIGITS_ONLY = 1 << 2
LOWER_FIRST = 1 << 3
CAPITAL_FIRST = 1 << 4
ALL_CAPITALS = 1 << 5
HAS_VOWEL = 1 << 6
VIETNAMESE = 1 << 7
ACCENTED = 1 << 8
CYRILLIC = 1 << 9
ENGLISH = 1 << 10
OPENS_SENTENCE = 1 << 11
ONE_LETTER = 1 << 12

_VOWEL = re.compile("[aeiouyаеиоуыэюя]")
_SENTENCE_OPENERS = frozenset('.!?:"“«-–—*•+|…')
# Frequent in English, and not shaped like a Vietnamese syllable.
_ENGLISH_WORDS = frozenset(
    {"of", "and", "is", "are", "was", "were", "for", "with", "this", "from", "have", "has", "will", "which"}
    | {"they", "their", "been", "would", "about", "after", "you", "we", "she", "his", "by", "its", "said"}
)


def shape_of(token: str, key: str, folded: str) -> int:
    first = token[0]
    if not first.isalpha():
        if token.lstrip("-")[:1].isnumeric():
            return NUMBER | DIGITS_ONLY * token.isdigit()
        return OPENS_SENTENCE * (first in _SENTENCE_OPENERS)
    return (
        LETTERS
        | LOWER_FIRST * first.islower()
        | CAPITAL_FIRST * first.isupper()
        | ALL_CAPITALS * token.isupper()
        | HAS_VOWEL * bool(_VOWEL.search(folded))
        | VIETNAMESE * is_vietnamese_syllable(key)
        | ACCENTED * (key != folded)
        | CYRILLIC * (not key.isascii() and is_cyrillic(token))
        | ONE_LETTER * (len(token) == 1)
        | ENGLISH * (key in _ENGLISH_WORDS)
    )
