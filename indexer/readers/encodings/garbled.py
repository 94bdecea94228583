"""Unicode text that is not what its author saw: mended where that is certain."""

import re
from collections.abc import Callable
from typing import NamedTuple

from indexer.readers.encodings.charsets import WINDOWS_1252, from_tcvn3, from_vni
from indexer.readers.encodings.syllables import is_syllable, words_of

# The commonest characters of TCVN3 and VNI that Vietnamese in Unicode has no use for. Looking for each
# with `in` is several times faster than one regular expression, and clean text goes no further.
_SIGNS = "®¸µ¹\xad¶·ÖøûïöäñÑØÄÏ»«"
_SIGN_IN_WORD = re.compile(f"[{_SIGNS}](?:(?<=[A-Za-z].)|(?=[A-Za-z]))")
_UNICODE_LETTER = re.compile("[\u0100-\u036f\u0400-\u04ff\u1ea0-\u1ef9]")
_CUT = re.compile(rf"\n|(?<!\S)\S*?{_UNICODE_LETTER.pattern}\S*")

_HYPHENATED = re.compile(r"(?<![\w-])(?:[^\W\d]{1,3}-[^\W\d]{0,4}|-[ơớờởỡợ][^\W\d]{1,2})(?![\w-])")

_NEAR = 500  # characters
_LEAST_WORDS = 3
_LEAST_SHARE = 0.7

_BYTE_OF = {ord(character): byte for byte, character in WINDOWS_1252.items()}
_TRAIL = f"[\x80-\xbf{''.join(WINDOWS_1252.values())}]"
_UTF8_AS_1252 = re.compile(f"(?:[Â-Ñ]{_TRAIL}|[áâ]{_TRAIL}{{2}})+")


class _Stretch(NamedTuple):
    """Part of one line that may be in an old font, as read and as converted."""

    start: int
    end: int
    converted: str
    gained: set[str]
    """Syllables that were not syllables before."""
    vietnamese: bool


def mend(text: str) -> str:
    """The text with TCVN3, VNI and twice-encoded UTF-8 put right. Line breaks stay as they are."""
    if text.isascii():
        return text
    signs = [sign for sign in _SIGNS if sign in text]
    if not signs:
        return text
    if "á»" in text or "Ð¾" in text or "Ð¸" in text:
        text = _UTF8_AS_1252.sub(_decoded_again, text)
    near = _near_signs(text)
    # A stray `®` must not cost a pass over every word: an old font shows in the text round its signs.
    if not near or (len(near) < len(text) / 2 and _without_old_fonts(near) == near):
        return text
    return _without_old_fonts(text)


def mend_printed(text: str) -> str:
    """As `mend`, for text that may have been through a PDF, where TCVN3's `ư` becomes a plain hyphen."""
    if (mended := mend(text)) == text or "-" not in mended:
        return mended
    lines = zip(text.split("\n"), mended.split("\n"), strict=True)
    return "\n".join(new if new == old else _HYPHENATED.sub(_with_u, new) for old, new in lines)


def _with_u(word: re.Match[str]) -> str:
    whole = word[0].replace("-", "Ư" if word[0].isupper() and len(word[0]) > 2 else "ư")
    return whole if is_syllable(whole) else word[0]


def _near_signs(text: str) -> str:
    parts, end = [], 0
    while sign := _SIGN_IN_WORD.search(text, end):
        start, end = max(sign.start() - _NEAR, end), sign.end() + 2 * _NEAR
        parts.append(text[start : end + _NEAR])
    return "\n".join(parts)


def _without_old_fonts(text: str) -> str:
    suspects = _suspects(text)
    for convert in from_tcvn3, from_vni:
        telling = {word for word in suspects if _judged(word, 0, len(word), convert).gained}
        if telling and (converted := _converted(text, convert, telling)) != text:
            text, suspects = converted, _suspects(converted)
    return text


def _decoded_again(run: re.Match[str]) -> str:
    return run[0].translate(_BYTE_OF).encode("latin-1").decode("utf-8", "replace")


def _suspects(text: str) -> list[str]:
    """The distinct words that an old font could hold. Judging these first spares a clean text the rest."""
    return [word for word in set(text.split()) if not (word.isascii() or _UNICODE_LETTER.search(word))]


def _converted(text: str, convert: Callable[[str], str], telling: set[str]) -> str:
    stretches = [
        _judged(text, start, end, convert)
        for start, end in _spans_without_unicode(text)
        if not telling.isdisjoint(text[start:end].split())
    ]
    sure = [stretch for stretch in stretches if stretch.vietnamese and stretch.gained]
    gained = set().union(*(stretch.gained for stretch in sure))
    # Asking for several different letters keeps out Swedish `på, så, då`, which is TCVN3 for `pồ, sồ, dồ`.
    letters = {letter for word in gained for letter in word if not letter.isascii()}
    if min(len(gained), len(letters)) < _LEAST_WORDS:
        return text
    if not _UNICODE_LETTER.search(text):
        whole = _judged(text, 0, len(text), convert)
        if whole.vietnamese:
            return whole.converted
    parts: list[str] = []
    done = 0
    for stretch in sure:
        if len(stretch.gained) >= _LEAST_WORDS or _is_whole_line(text, stretch):
            parts += text[done : stretch.start], stretch.converted
            done = stretch.end
    return "".join(parts) + text[done:]


def _spans_without_unicode(text: str) -> list[tuple[int, int]]:
    """The lines, cut at each word that has a letter which no old font could hold."""
    spans, start = [], 0
    for cut in _CUT.finditer(text):
        spans.append((start, cut.start()))
        start = cut.end()
    spans.append((start, len(text)))
    return spans


def _judged(text: str, start: int, end: int, convert: Callable[[str], str]) -> _Stretch:
    converted = convert(text[start:end])
    before, after = words_of(text[start:end]), words_of(converted)
    pairs = [(old, new) for old, new in zip(before, after, strict=False) if not old.isascii()]
    gained = {new for old, new in pairs if len(old) > 1 and is_syllable(new) and not _was_syllable(old)}
    vietnamese = (
        sum(is_syllable(new) for _, new in pairs) >= _LEAST_SHARE * len(pairs)
        and sum(map(is_syllable, after)) >= len(after) / 2
    )
    return _Stretch(start, end, converted, gained, vietnamese)


def _was_syllable(word: str) -> bool:
    """`ñ` for `đ` is common in text that is otherwise Unicode, so it is no evidence of VNI."""
    return is_syllable(word.replace("ñ", "đ").replace("Ñ", "Đ"))


def _is_whole_line(text: str, stretch: _Stretch) -> bool:
    return text[stretch.start - 1 : stretch.start] in "\n" and text[stretch.end : stretch.end + 1] in "\n"
