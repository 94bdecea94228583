"""Whether a word is spelled like a Vietnamese syllable: the test that tells a right decoding from a wrong."""

import re
import unicodedata
from functools import lru_cache

import regex

GRAVE, ACUTE, TILDE, HOOK, DOT = "\u0300", "\u0301", "\u0303", "\u0309", "\u0323"

_TONE = re.compile(f"[{GRAVE}{ACUTE}{TILDE}{HOOK}{DOT}]")
_SYLLABLE = re.compile(
    r"""
    (?: ngh? | [cgknpt]h | tr | qu | gi | [bcdđghklmnprstvx] )?
    (?: (?: o?[aăe] | u?â | [ioôơuư] | u?y?ê | iê | uy | uô | ươ | oo ) (?: [cmnpt] | ng )
      | (?: o?a | u?ê | i | u?y ) (?: ch | nh )
      | (?<=qu) y [nt]
      | o?a[ioy]? | au | u?â[uy] | o?eo? | u?ê | êu | [iy]êu | i[au]? | [oôơ]i? | u[aiơ]? | uôi
      | u?y[au]? | ư[aiu]? | ươ[iu]
    )
    """,
    re.VERBOSE,
)
# Anything outside ASCII may be a letter in disguise, but for the punctuation that word processors add.
_WORD = re.compile(r"[^\x00-@\[-`{-\x7f\s\u2010-\u2027]+")
_PILE_OF_MARKS = regex.compile(r"(\p{M}{30})\p{M}+")


def composed(text: str) -> str:
    """The text in NFC. Marks past the 30th on a letter are dropped: sorting them takes quadratic time."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", _PILE_OF_MARKS.sub(r"\1", text))


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


@lru_cache(maxsize=1 << 14)
def is_syllable(word: str) -> bool:
    if len(word) > 12 or not (word.islower() or word.istitle() or word.isupper()):
        return False
    decomposed = unicodedata.normalize("NFD", word.lower())
    tones = _TONE.findall(decomposed)
    toneless = unicodedata.normalize("NFC", _TONE.sub("", decomposed))
    if toneless.endswith(("c", "ch", "p", "t")) and tones not in ([ACUTE], [DOT]):
        return False
    return len(tones) <= 1 and _SYLLABLE.fullmatch(toneless) is not None
