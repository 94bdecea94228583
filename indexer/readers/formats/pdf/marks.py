"""Accents that are drawn apart from their letters, and so are read after some later letter."""

import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

import pypdfium2.raw as pdfium_c

_MARKS = frozenset("\u0300\u0301\u0302\u0303\u0306\u0309\u031b\u0323")
_CELL = 16  # points: the side of a square in the grid of vowels
_IN_CELL = 30  # vowels: more are drawn on top of each other


def seat_marks(characters: Any, letters: list[str]) -> None:
    """Moves each mark to the vowel, drawn before it, that it stands over or under."""
    if _MARKS.isdisjoint(letters):
        return
    vowels: dict[tuple[float, float], list[tuple[int, Any]]] = defaultdict(list)
    moved = []
    for place, letter in enumerate(letters):
        if letter in _MARKS:
            left, _, right, _ = characters.get_charbox(place)
            x, y = (left + right) / 2, _middle(characters.get_charbox(place, True))
            near = (
                (abs(y - _middle(box)), seat)
                for across in (-1, 0, 1)
                for up in (-1, 0, 1)
                for seat, box in vowels[x // _CELL + across, y // _CELL + up][-_IN_CELL:]
                if box[0] <= x < box[2] and box[1] <= y <= box[3]
            )
            if seat := min(near, default=None):
                letters[seat[1]], letters[place] = (letters[seat[1]] + letter)[:4], ""
                moved.append(place)
        elif _is_vowel(letter):
            box = characters.get_charbox(place, True)
            vowels[(box[0] + box[2]) / 2 // _CELL, _middle(box) // _CELL].append((place, box))
    done = -1
    for place in moved:
        if place > done:
            done = _close_gap(characters, letters, place)


def _close_gap(characters: Any, letters: list[str], place: int) -> int:
    """PDFium guessed spaces and line ends from the jump to the mark and back. Returns where the gap ends."""

    def is_guessed(at: int) -> bool:
        return 0 <= at < len(letters) and (
            not letters[at] or pdfium_c.FPDFText_IsGenerated(characters, at) == 1
        )

    before = after = place
    while is_guessed(before):
        before -= 1
    while is_guessed(after):
        after += 1
    if before >= 0 and after < len(letters) and any(letters[before + 1 : after]):
        one, other = characters.get_charbox(before, True), characters.get_charbox(after, True)
        height = max(one[3] - one[1], other[3] - other[1])
        letters[before + 1 : after] = [""] * (after - before - 1)
        if abs(_middle(one) - _middle(other)) > height / 2:
            letters[place] = "\n"
        elif other[0] - one[2] > height / 7:
            letters[place] = " "
    return after


@cache
def _is_vowel(letter: str) -> bool:
    return bool(letter) and unicodedata.normalize("NFD", letter)[0] in "aeiouyAEIOUYı"


def _middle(box: Any) -> float:
    return float(box[1] + box[3]) / 2
