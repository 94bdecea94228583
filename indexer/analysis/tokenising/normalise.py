"""Spellings that mean the same, made the same."""

import html
import re
import unicodedata

import regex

_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}\ufffe--\s]", regex.V1)
_NEEDS_CLEANING = regex.compile(f"{_INVISIBLE.pattern}|{_ENTITY}", regex.V1)
_CHARACTER = re.compile(f"{_ENTITY}|.", re.DOTALL)
_COMBINING = regex.compile(
    r"[\p{M}\u1160-\u11ff\uff9e\uff9f]"
)  # some Korean and Japanese letters compose too

_LATIN = regex.compile(r"\p{Latin}")
_CYRILLIC = regex.compile(r"\p{Cyrillic}")
_LOOKALIKE = regex.compile(r"[\p{Cyrillic}\p{Greek}]")
_LATIN_TWINS = "aceopxyijsABCEHKMOPTXYIJS"
_CYRILLIC_TWINS = "асеорхуіјѕАВСЕНКМОРТХУІЈЅ"
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS + "οΑΒΕΗΙΚΜΝΟΡΤΧΥΖ", _LATIN_TWINS + "oABEHIKMNOPTXYZ")
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS + "ëË", _CYRILLIC_TWINS + "ёЁ")
# Letters that some fonts and PDF writers give in place of the Vietnamese ones.
_FONT_FAULTS = str.maketrans("ÐðƉƢƣ", "ĐđĐƯư")

_TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
_ACCENT = re.compile("[\u0300-\u036f]")
_SYLLABLE = re.compile(
    r"(?P<onset>ngh?|[cgknpt]h|tr|gi(?=[aăâeêoôơuư])|qu|[bcdđghklmnprstvx]|)"
    r"(?P<vowels>[iy]êu?|ư[ơa]|ươ[iu]|u[ôâ][iy]?|uy[êau]?|o[aăe]|oa[iyo]|oeo|oo|u[êơaie]|[aoôơư]i|[aâ]y"
    r"|[ae]o|[aâêiư]u|ia|ie|ye|uo|uoi|uou|ieu|yeu|uye|uay|eu|uu|[aăâeêioôơuưy])"
    r"(?P<coda>ch|n[gh]?|[cmpt]|)",
    re.IGNORECASE,
)
_LONE_Y = re.compile(r"(?:[hklmstv]|qu)[yýỳỷỹỵ]")
_Y_TO_I = str.maketrans("yýỳỷỹỵ", "iíìỉĩị")


def clean(chunk: str) -> tuple[str, list[tuple[int, int]] | None]:
    """Compose accents, read HTML entities and drop invisible characters.

    Also returns the span of `chunk` that each character came from, or None where nothing moved.
    """
    if unicodedata.is_normalized("NFKC", chunk) and not _NEEDS_CLEANING.search(chunk):
        return chunk, None
    letters: list[tuple[str, int, int]] = []
    for found in _CHARACTER.finditer(chunk):
        text, (start, end) = html.unescape(found[0]), found.span()
        if not text or _INVISIBLE.match(text):
            continue
        if letters and _COMBINING.match(text):
            base, start, _ = letters.pop()
            text = (base + text)[:32]  # no script stacks more, and sorting marks takes quadratic time
        letters.append((text, start, end))
    composed = [(_compose(text), (start, end)) for text, start, end in letters]
    return "".join(text for text, _ in composed), [span for text, span in composed for _ in text]


def _compose(letter: str) -> str:
    # Compatibility forms would turn 10² into 102.
    return letter if unicodedata.category(letter[0]) == "No" else unicodedata.normalize("NFKC", letter)


def respell(token: str) -> str:
    """The usual spelling of a cleaned token, in its own case."""
    if token.isascii():
        return token
    if token[0] in "−–" and len(token) > 1:
        return f"-{token[1:]}"
    token = _in_one_script(token).translate(_FONT_FAULTS)
    # A font fault prints đ as ñ. In Vietnamese đ only ever begins a syllable; in Spanish ñ all but never.
    if token[0] in "ñÑ":
        token = ("đ" if token[0] == "ñ" else "Đ") + token[1:]
    return _place_tone(token) if len(token) <= 7 else token


def _in_one_script(token: str) -> str:
    if not (_LOOKALIKE.search(token) and _LATIN.search(token)):
        return token
    latin = token.translate(_TO_LATIN)
    if not _LOOKALIKE.search(latin):
        return latin
    cyrillic = token.translate(_TO_CYRILLIC)
    return token if _LATIN.search(cyrillic) else cyrillic


def _split_tone(token: str) -> tuple[str, list[str]]:
    decomposed = unicodedata.normalize("NFD", token)
    return unicodedata.normalize("NFC", _TONE.sub("", decomposed)), _TONE.findall(decomposed)


def _place_tone(token: str) -> str:
    """Put a syllable's tone mark where the segmentation model has it: hòa, thủy, hoàn, đại."""
    toneless, tones = _split_tone(token)
    if len(tones) != 1 or not (syllable := _SYLLABLE.fullmatch(toneless)):
        return token
    vowels = syllable["vowels"].lower()
    bearer = max(vowels.rfind(vowel) for vowel in "ăâêôơư")
    if bearer < 0:
        bearer = len(vowels) - 1 if syllable["coda"] else max(len(vowels) - 2, 0)
    cut = syllable.start("vowels") + bearer + 1
    return unicodedata.normalize("NFC", toneless[:cut] + tones[0] + toneless[cut:])


def is_vietnamese_syllable(token: str) -> bool:
    """Whether it is shaped like one, typed with accents or without."""
    if len(token) > 7:
        return False
    return bool(_SYLLABLE.fullmatch(token if token.isascii() else _split_tone(token)[0]))


def is_cyrillic(token: str) -> bool:
    return bool(_CYRILLIC.match(token))


def key_of(token: str) -> str:
    """What a respelled token is compared by: no case, `lí` for `lý`, `е` for `ё`."""
    key = token.casefold()
    if not key.isascii():
        key = key.replace("ё", "е")
        # With every letter swapped for its twin, a word no longer shows which script it was in.
        if (latin := key.translate(_TO_LATIN)).isascii():
            key = latin
    return key.translate(_Y_TO_I) if _LONE_Y.fullmatch(key) else key


def fold(key: str) -> str:
    """A key as it is typed without accents."""
    if key.isascii() or not _LATIN.match(key):
        return key
    return _ACCENT.sub("", unicodedata.normalize("NFD", key)).replace("đ", "d")
