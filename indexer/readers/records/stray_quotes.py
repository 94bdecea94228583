"""Tells a cell of several lines from rows that two stray quotes have joined into one."""

import re
from collections.abc import Sequence
from itertools import pairwise, starmap

_PROSE = "prose"


def rows_inside(cells: Sequence[str], lines: Sequence[str], separator: str) -> int:
    """How many of a row's later lines look like rows themselves, if most do.

    The line above such a line ends in cells like the row's last, and it begins with cells like the first.
    """
    spanning = next((place for place, cell in enumerate(cells) if "\n" in cell), 0)
    before, after = _shapes(cells[:spanning]), _shapes(cells[spanning + 1 :])
    telling = {*before, *after} - ({""} if separator == "\t" else {"", _PROSE})  # prose has commas of its own

    def are_rows(above: list[str], below: list[str]) -> bool:
        if min(len(above), len(below)) < len(cells):
            return False
        ending = _in_common(_shapes(above[len(above) - len(after) :]), after)
        opening = _in_common(_shapes(below[: len(before)]), before)
        # Half will do, for a column may be empty in some rows, or hold one word in some and two in others.
        is_alike = 2 * len(ending) >= len(after) and 2 * len(opening) >= len(before)
        return is_alike and not telling.isdisjoint((*ending, *opening))

    splits = [line.removesuffix("\n").split(separator) for line in lines if line.strip()]
    alike = sum(starmap(are_rows, pairwise(splits)))
    return alike if 2 * alike >= len(splits) else 0


def _shapes(cells: Sequence[str]) -> list[str]:
    """Each cell is empty, a number, a code or prose."""
    return [
        cell and (_PROSE if " " in cell else "number" if re.fullmatch(r"[\d.:/-]+", cell) else "code")
        for cell in cells
    ]


def _in_common(shapes: list[str], others: list[str]) -> list[str]:
    return [one for one, other in zip(shapes, others, strict=True) if one == other]
