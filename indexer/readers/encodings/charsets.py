"""The Vietnamese character sets that Python lacks. Each converter takes the bytes read as Latin-1."""

import re
import unicodedata

from indexer.readers.encodings.syllables import ACUTE, DOT, GRAVE, HOOK, TILDE

WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}
"""Where windows-1252 differs from Latin-1: curly quotes, dashes and the like."""


def _from(first: int, letters: str) -> dict[int, str]:
    return {byte: letter for byte, letter in enumerate(letters, first) if letter != "."}


_TCVN3 = {
    **WINDOWS_1252,
    **_from(0xA1, "ĂÂÊÔƠƯĐăâêôơưđ......àảãáạ.ằẳẵắ.......ặầẩẫấậè.ẻẽ"),
    **_from(0xD0, "éẹềểễếệìỉ...ĩíịò.ỏõóọồổỗốộờởỡớợù.ủũúụừửữứựỳỷỹýỵ"),
}
# PDF text gives the micro sign as Greek mu, and the soft hyphen as a minus sign.
_TCVN3_FROM_PDF = re.compile(r"\u03bc|(?<=[^\W\d])\u2212|\u2212(?=[^\W\d])")
_WORD_IN_CAPITALS = re.compile(r"\b(?=\w+[A-Z])[^\Wa-z]+\b")

_VISCII = {
    **dict(zip(b"\x02\x05\x06\x14\x19\x1e", "ẲẴẪỶỸỴ", strict=True)),
    **_from(0x80, "ẠẮẰẶẤẦẨẬẼẸẾỀỂỄỆỐỒỔỖỘỢỚỜỞỊỎỌỈỦŨỤỲÕắằặấầẩậẽẹếềểễệốồổỗỠƠộờởịỰỨỪỬơớƯ"),
    **_from(0xC0, "ÀÁÂÃẢĂẳẵÈÉÊẺÌÍĨỳĐứÒÓÔạỷừửÙÚỹỵÝỡưàáâãảăữẫèéêẻìíĩỉđựòóôõỏọụùúũủýợỮ"),
}

# VNI writes a vowel's marks as one more character after it; a few letters stand alone.
_TONES = (ACUTE, GRAVE, HOOK, TILDE, DOT)
_CIRCUMFLEX, _BREVE = "\u0302", "\u0306"
_VNI_LETTERS = dict(zip("ñôöæóòî", "đơưỉĩịỵ", strict=True))
_VNI_PAIRS = {
    vowel + sign: unicodedata.normalize("NFC", _VNI_LETTERS.get(vowel, vowel) + shape + tone)
    for vowels, shape, signs, tones in (
        ("aeouyôö", "", "ùøûõï", _TONES),
        ("aeo", _CIRCUMFLEX, "âáàåãä", ("", *_TONES)),
        ("a", _BREVE, "êéèúüë", ("", *_TONES)),
    )
    for vowel in vowels
    for sign, tone in zip(signs, tones, strict=True)
}
_VNI = _VNI_PAIRS | _VNI_LETTERS
_VNI_SPELLING = re.compile("|".join(_VNI), re.IGNORECASE)


def from_tcvn3(text: str) -> str:
    text = _TCVN3_FROM_PDF.sub(lambda found: "µ" if found[0] == "\u03bc" else "\xad", text)
    # TCVN3 has no toned capitals: they are the small letters, shown in a font of capitals.
    return _WORD_IN_CAPITALS.sub(lambda word: word[0].upper(), text.translate(_TCVN3))


def from_vni(text: str) -> str:
    def letter(spelling: re.Match[str]) -> str:
        small = _VNI[spelling[0].lower()]
        return small.upper() if spelling[0][0].isupper() else small

    return _VNI_SPELLING.sub(letter, text.translate(WINDOWS_1252))


def from_viscii(text: str) -> str:
    return text.translate(_VISCII)
