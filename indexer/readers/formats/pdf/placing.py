"""Letters put right by where they stand: loose accents, drop capitals, spaced-out type and cells."""

import unicodedata
from collections import defaultdict
from functools import cache
from itertools import pairwise
from statistics import median
from typing import Any

import pypdfium2.raw as pdfium_c

from indexer.readers.encodings.syllables import is_syllable

_MARKS = frozenset("\u0300\u0301\u0302\u0303\u0306\u0309\u031b\u0323")
_CELL = 16  # points: the side of a square in the grid of vowels
_IN_CELL = 30  # vowels: more are drawn on top of each other
_INITIAL = 1.7  # times the height of the text
_MOST_INITIALS = 30  # on a page
_SPACED, _WORD_GAP, _CELL_GAP = 0.04, 0.12, 0.8  # of a line's height: what each gap has over the one before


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


def seat_initials(characters: Any, letters: list[str]) -> None:
    """Moves each drop capital, wherever it was drawn, to the first line that stands beside it."""
    inked = [place for place, letter in enumerate(letters) if letter.strip()]
    box = cache(lambda place: characters.get_charbox(place, True))
    tall = _INITIAL * median([box(at)[3] - box(at)[1] for at in inked[:: len(inked) // 15 + 1]] or [0])
    initials = [
        place
        for n, place in enumerate(inked)
        if letters[place].isupper()
        and box(place)[3] - box(place)[1] > tall
        and sum(abs(box(near)[1] - box(place)[1]) < 1 for near in inked[max(n - 1, 0) : n + 2]) == 1
    ][:_MOST_INITIALS]
    for place in initials:
        _, bottom, right, top = characters.get_charbox(place)
        beside = (
            (box(seat)[1], seat)
            for before, seat in pairwise([place, *(each for each in inked if each not in initials)])
            if -2 < box(seat)[0] - right < tall and bottom < _middle(box(seat)) and box(seat)[1] < top
            if before == place or abs(box(before)[1] - box(seat)[1]) > 2  # it begins a line
        )
        if (seat := max(beside, default=(0, None))[1]) is not None:
            initial, rest = letters[place], "".join(letters[seat : seat + 8]).split()[0]
            is_word = is_syllable(initial) and is_syllable(rest) and not is_syllable(initial + rest)
            letters[seat], letters[place] = initial + " " * is_word + letters[seat], ""


def respace(characters: Any, letters: list[str], inked: list[int]) -> None:
    """Puts tabs between a row's cells, and takes out the spaces that PDFium guessed in spaced-out type."""

    def gap(pair: tuple[int, int]) -> float:
        one, other = (characters.get_charbox(place, True) for place in pair)
        return float(other[0] - one[2]) / float(max(one[3] - one[1], 1))

    pairs = list(pairwise(inked))
    if not pairs or median(map(gap, pairs[:: len(pairs) // 5 + 1])) < _SPACED:
        is_listed = not letters[inked[0]].isalnum()  # the gap after a bullet parts no cells
        _part_cells(letters, {pair: gap(pair) for pair in pairs[is_listed:] if letters[pair[0] + 1] == " "})
        return
    text, gaps = "".join(letters[place] for place in inked), list(map(gap, pairs))
    widest = median(gaps) + _WORD_GAP
    # Evenly spaced signs, as in a row of a table, are no word.
    if 2 * sum(map(str.isalpha, text)) > len(text) and (max(gaps) > widest or is_syllable(text.rstrip("."))):
        for (place, following), width in zip(pairs, gaps, strict=True):
            if width < widest and pdfium_c.FPDFText_IsGenerated(characters, following - 1) == 1:
                letters[place + 1 : following] = [""] * (following - place - 1)


def _part_cells(letters: list[str], gaps: dict[tuple[int, int], float]) -> None:
    """A justified line's gaps are wide too, but all alike. So may be one after a sentence, or after "[1]"."""
    least = min(gaps.values(), default=0)
    is_justified = len(gaps) > 1 and max(gaps.values()) - least < _WORD_GAP
    for (before, after), width in gaps.items():
        is_text = (is_justified or letters[before] in ".)]") and not letters[after].isdigit()
        letters[before + 1] = "\t" if width > _CELL_GAP + min(least, _CELL_GAP) and not is_text else " "


@cache
def _is_vowel(letter: str) -> bool:
    return bool(letter) and unicodedata.normalize("NFD", letter)[0] in "aeiouyAEIOUYı"


def _middle(box: Any) -> float:
    return float(box[1] + box[3]) / 2
