"""A text's paragraphs and their plain words, for the rules that tell its parts apart."""

import re
import unicodedata

from indexer.analysis.tokenising.normalise import fold

# A range would not do: Unicode puts "Đ" between "à" and "ỹ".
_LOWER_CASE = "".join(filter(str.islower, map(chr, range(ord("ỹ") + 1))))
_WORD = re.compile(r"[^\W\d_]+")

PARAGRAPH = re.compile(rf"\S.*(?:\n[ \t]*[{_LOWER_CASE}].*)*")
"""A line that begins in lower case goes on from the one before, as in a text wrapped by hand."""


def plain(text: str) -> str:
    """In lower case and without accents."""
    return _WORD.sub(lambda word: fold(word[0]), unicodedata.normalize("NFC", text.lower()))
