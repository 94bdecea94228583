"""Tells a cell of several lines from rows that two stray quotes have joined into one."""

import re
from collections.abc import Sequence
from itertools import pairwise

_PROSE = "prose"


def rows_inside(cells: Sequence[str], lines: Sequence[str], separator: str) -> int:
    """How many of a row's later lines look like rows themselves, if most do.

    The line above such a line ends in cells like the row's last, and it begins with cells like the first.
    """
    spanning = next((place for place, cell in enumerate(cells) if "\n" in cell), 0)
    before, after = _shapes(cells[:spanning]), _shapes(cells[spanning + 1 :])
    telling = {*before, *after} - {""}
    if not (telling if separator == "\t" else telling - {_PROSE}):  # prose has commas of its own
        return 0
    splits = [line.removesuffix("\n").split(separator) for line in lines if line.strip()]
    alike = sum(
        min(len(above), len(below)) >= len(cells)
        and _are_alike(_shapes(above[len(above) - len(after) :]), after)
        and _are_alike(_shapes(below[: len(before)]), before)
        for above, below in pairwise(splits)
    )
    return alike if 2 * alike >= len(splits) else 0


def _shapes(cells: Sequence[str]) -> list[str]:
    """Each cell is empty, a number, a code or prose."""
    return [
        cell and (_PROSE if " " in cell else "number" if re.fullmatch(r"[\d.:/-]+", cell) else "code")
        for cell in cells
    ]


def _are_alike(shapes: list[str], others: list[str]) -> bool:
    """At least half, for a column may be empty in some rows, or hold one word in some and two in others."""
    return 2 * sum(one == other for one, other in zip(shapes, others, strict=True)) >= len(shapes)
