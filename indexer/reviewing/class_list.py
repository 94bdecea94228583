"""The order of a Vietnamese class list, and the file names that follow from it."""

import re
import unicodedata
from collections.abc import Iterable

from indexer.analysis.tokenising.normalise import fold
from indexer.reviewing.results import Reviewed

_TONES = "\u0300\u0309\u0303\u0301\u0323"  # in the order of dictionaries: à ả ã á ạ
# ă, â, đ, ê, ô, ơ and ư are letters of their own. "{", "|" and "}" put each after all of its plain letter.
_LETTERS = str.maketrans({"\u0306": "{", "\u0302": "|", "\u031b": "}", "đ": "d{", **dict.fromkeys(_TONES)})
_STUDENT_NUMBER = re.compile(r"\(.*?\)|[^\W_]*\d{5,}[^\W_]*")
_LONGEST_NAME = 50


def name_order(name: str) -> tuple[str, ...]:
    """The key that sorts by given name, which is the last word, and then by the whole name.

    "Nhóm 2" and "sv10" are no person's names. They sort as they stand, with their numbers by value.
    """
    words = _STUDENT_NUMBER.sub(" ", name).replace("_", " ").replace(" - ", " ").split()
    given = words[-1] if words and not re.search(r"\d", "".join(words)) else name
    return *_collated(given), *_collated(" ".join(words)), *_collated(name)


def _collated(text: str) -> tuple[str, str]:
    """Its letters, and then its tones, which only break a tie."""
    marked = re.sub(r"\d+", lambda digits: digits[0].zfill(20), unicodedata.normalize("NFD", text.lower()))
    tones = (max(map(_TONES.find, word)) + 1 for word in marked.split())
    return marked.translate(_LETTERS), "".join(map(str, tones))


def places_of(rows: Iterable[Reviewed]) -> dict[str, int]:
    """By id, each row's place in the class list, from 1."""
    ordered = sorted(rows, key=lambda row: (name_order(row.name), row.number or "", row.id))
    return {row.id: place for place, row in enumerate(ordered, 1)}


def report_name(row: Reviewed, place: int) -> str:
    """The place keeps namesakes apart, and a name such as `con` usable on Windows."""
    number = row.number if row.number and row.number not in row.name else ""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", f"{row.name} {number}".lower()))
    plain = "-".join(fold(word) if word.isalpha() else word for word in words)
    return "-".join(filter(None, (f"{place:03}", plain[:_LONGEST_NAME].rstrip("-")))) + ".html"
