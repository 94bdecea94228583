"""What a text alone shows of damage, or of an attempt to hide a copy."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from indexer.document import (
    BROKEN_SYLLABLES,
    INVISIBLE_CHARACTERS,
    LOST_LETTERS,
    MIXED_ALPHABETS,
    Document,
    ReadWarning,
    name_of,
)
from indexer.readers.encodings.syllables import is_syllable

log = logging.getLogger(__name__)

# Most texts hold nothing but Latin letters, accents and common punctuation, and end at this one search. It
# also stops at ấ, ệ, ộ or ớ between spaces: they are common, and no word by themselves.
_UNUSUAL = re.compile(
    "[^\t\n\r -~\xa0-\xac\xae-\u024f\u0300-\u0323Ạ-ẤẦ-ỆỈ-ỘỚỜ-ỹ\u2010-\u2027\u2030-\u205e\u20a0-\u20bf]"
    "(?:(?<![ấệộớ])|(?<= .) )"
)
_LOST_LETTER = re.compile(r"\ufffd|\?(?<=[^\W\d]\?)(?=[^\W\d_](?!\w*=))")

_HAS_HONEST_USE = "\xad\u2061\u2062"  # in hyphenation and in formulas, but never inside a Vietnamese syllable
_SPLIT_WORD = re.compile(rf"(?<![\w{_HAS_HONEST_USE}])\w++(?:[{_HAS_HONEST_USE}]++\w++)++")
_INVISIBLE = regex.compile(  # a variation selector belongs to its emoji
    rf"[[\p{{Default_Ignorable_Code_Point}}\u200a\u2800]--[{_HAS_HONEST_USE}\ufe0e\ufe0f]]++", regex.V1
)
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Cyrillic}]")
_REVERSING = "\u202e"

_OTHER_ALPHABETS = r"\p{Cyrillic}\p{Armenian}\p{Cherokee}οΟΑΒΕΗΙΚΜΝΡΤΧΥΖ"
_MIXED_WORD = regex.compile(
    rf"(?<![\p{{L}}\p{{M}}])(?=[\p{{L}}\p{{M}}]*?\p{{Latin}})(?=[\p{{L}}\p{{M}}]*?[{_OTHER_ALPHABETS}])"
    r"[\p{L}\p{M}]++"
)
_OTHER_LETTER = regex.compile(f"[{_OTHER_ALPHABETS}]")
_LATIN = regex.compile(r"\p{Latin}")

_FEW = 3  # so many turn up by accident, as in text that was pasted from the web
_SLIPS = 0.01  # of a text's words: Russian is often typed with a Latin letter here and there

# `Vi ệ t Nam`: a PDF that draws toned vowels in a second font leaves spaces round them when it is copied.
_LONE_VOWEL = re.compile(
    r"(?<![^\W\d_])(?:ngh?|[cgknpt]h|tr|[bcdđghklmnprstvx]) [Ạ-ỹ](?![^\W\d_])", re.IGNORECASE
)
_LEAST_BROKEN = 5


def with_warnings(document: Document, from_reader: Iterable[ReadWarning] = ()) -> Document:
    """The document with its reader's warnings and those that its text calls for. New ones are logged."""
    known = {warning.code for warning in document.warnings}
    found = (*from_reader, *_warnings_about(document.text))
    if not (new := tuple(warning for warning in found if warning.code not in known)):
        return document
    for warning in new:
        log.warning("%s: %s", document.origin or name_of(document), warning.message)
    return replace(document, warnings=(*document.warnings, *new))


def _warnings_about(text: str) -> Iterator[ReadWarning]:
    unusual = _UNUSUAL.search(text) is not None
    if lost := _lost_letters(text, unusual):
        yield ReadWarning(
            LOST_LETTERS,
            f"{lost} letters were lost (as ? or \ufffd) before this was read, so copies may be missed; "
            "save it again from the original, as UTF-8",
        )
    if not unusual:
        return
    if broken := _count_broken(text):
        yield ReadWarning(
            BROKEN_SYLLABLES,
            f"{broken} syllables are broken by spaces, as in 'Vi ệ t', so copies may be missed; "
            "give the original file, not text copied out of a PDF",
        )
    if invisible := _invisible_characters(text):
        yield ReadWarning(
            INVISIBLE_CHARACTERS,
            f"invisible or filler characters, such as U+{ord(invisible[0][0]):04X}, stand in "
            f"{len(invisible)} place(s) in or between words",
        )
    if mixed := _mixed_words(text):
        yield ReadWarning(
            MIXED_ALPHABETS, f"{len(mixed)} words mix the letters of two alphabets, such as '{mixed[0][:30]}'"
        )


def _lost_letters(text: str, unusual: bool) -> int:
    """`Vi?t Nam` is what a program leaves when it saves in a character set that lacks the letters."""
    tolerated = max(2, len(text) // 100)
    if not (unusual and "\ufffd" in text) and ("?" not in text or text.count("?") <= tolerated):
        return 0
    lost = len(_LOST_LETTER.findall(text))
    return lost if lost > tolerated else 0


def _invisible_characters(text: str) -> list[str]:
    """Those that touch a letter, if several are inside words or one word in ten has one."""
    touching, inside = [], 0
    for run in _INVISIBLE.finditer(text):
        sides = text[max(run.start() - 1, 0) : run.start()] + text[run.end() : run.end() + 1]
        if (letters := len(_ALPHABETIC.findall(sides))) or _REVERSING in run[0]:
            touching.append(run[0])
            inside += letters == 2
    for character in filter(text.__contains__, _HAS_HONEST_USE):
        words = (word.replace(character, "") for word in _SPLIT_WORD.findall(text))
        split = sum(not word.isascii() and is_syllable(word) for word in words)
        touching, inside = touching + [character] * split, inside + split
    is_deliberate = inside > _FEW or len(touching) > max(3 * _FEW, text.count(" ") / 10)
    return touching if is_deliberate or any(_REVERSING in run for run in touching) else []


def _mixed_words(text: str) -> list[str]:
    if not _OTHER_LETTER.search(text):
        return []
    mixed = filter(_LATIN.search, filter(_OTHER_LETTER.search, dict.fromkeys(text.split())))
    words = [found for word in mixed for found in _MIXED_WORD.findall(word)]
    mostly_latin = sum(2 * len(_LATIN.findall(word)) > len(word) for word in words)
    return words if mostly_latin > 1 or len(words) > max(_FEW, _SLIPS * text.count(" ")) else []


def _count_broken(text: str) -> int:
    """How many bare onsets stand before a lone vowel, or 0 where they are too few to be this damage."""
    broken = len(_LONE_VOWEL.findall(text))
    return broken if broken >= _LEAST_BROKEN else 0
