"""How a run of text is drawn, and whether a person can then see it."""

import re
from enum import Enum
from typing import NamedTuple

Colour = tuple[int, ...]
"""Red, green and blue, from 0 to 255."""

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
TINY = 3.0
"""Points: type of this size is a speck on paper."""
NARROW = 20
"""Per cent of a letter's usual width."""

SAME_COLOUR = 32  # in each channel: F2F2F2 cannot be read on white, and D9D9D9 can
_NAMED = {"white": "fff", "snow": "fffafa", "ivory": "fffff0", "whitesmoke": "f5f5f5", "ghostwhite": "f8f8ff"}
_NAMED |= {"black": "000", "gray": "808080", "red": "f00", "blue": "00f", "navy": "000080", "green": "008000"}
_NAMED |= {"yellow": "ff0", "cyan": "0ff", "magenta": "f0f"}


class Visibility(Enum):
    SEEN = "seen"
    BLANK = "white"
    """It takes up room, so it looks like a space."""
    TINY = "tiny"
    HIDDEN = "hidden"


class Look(NamedTuple):
    hidden: bool = False
    transparent: bool = False
    size: float = 11
    squeezed: bool = False
    colour: Colour | None = None
    """None is automatic, or unknown: either way it can be read."""
    fill: Colour | None = WHITE
    """What is behind the text. None is unknown, as a picture is."""
    quoted: bool = False
    raised: bool = False
    font: str = ""

    @property
    def visibility(self) -> Visibility:
        if self.hidden:
            return Visibility.HIDDEN
        if self.size <= TINY or self.squeezed:
            return Visibility.TINY
        return Visibility.BLANK if self.transparent or are_alike(self.colour, self.fill) else Visibility.SEEN


def are_alike(one: Colour | None, other: Colour | None) -> bool:
    if one is None or other is None:
        return False
    return all(abs(a - b) <= SAME_COLOUR for a, b in zip(one, other, strict=True))


def colour_of(value: str) -> Colour | None:
    """`#fff`, `FFFFFF` or a common name."""
    digits = _NAMED.get(value.lower(), value).removeprefix("#")
    if re.fullmatch("[0-9a-fA-F]{3}", digits):
        digits = "".join(2 * digit for digit in digits)
    return tuple(bytes.fromhex(digits)) if re.fullmatch("[0-9a-fA-F]{6}", digits) else None


def number_in(value: str | None, default: float = 0) -> float:
    """The number that an attribute begins with."""
    found = re.match(r"\s*[-+]?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)", value or "")
    return float(found[0]) if found else default


def points_in(length: str, inherited: float = 11) -> float:
    """A length as CSS and OpenDocument write it. Anything else leaves the inherited one."""
    units = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12, "": 0.75}
    units |= {"em": inherited, "%": inherited / 100}
    found = re.fullmatch(r"\s*([-+]?[0-9.]+)([a-z%]*)\s*", length)
    return number_in(found[1]) * units[found[2]] if found and found[2] in units else inherited
