"""A word processor's runs and table rows as blocks. DOCX, ODT and RTF all come to this."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from indexer.readers.formats.layout.looks import Look, Visibility
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import Block
from indexer.readers.formats.layout.symbols import RAISED, as_drawn

_HEADING_STYLE = re.compile(r"title|heading ?([1-9])", re.IGNORECASE)
_QUOTE_STYLE = re.compile(r"quot(?:e|ation)|block ?text|tr[íi]ch ?d[ẫa]n|цитата", re.IGNORECASE)
_LONGEST_HEADING = 400  # characters: more is body text that was typed in a heading's style


class Run(NamedTuple):
    text: str
    look: Look


def level_of_style(name: str) -> int | None:
    named = _HEADING_STYLE.fullmatch(name)
    return min(int(named[1] or 1), 6) if named else None


def level_of_outline(outline_level: float) -> int:
    """Word counts from 0, and 9 is body text."""
    return min(int(outline_level) + 1, 6) if 0 <= outline_level < 9 else 0


def is_quote_style(name: str) -> bool:
    return bool(_QUOTE_STYLE.search(name))


def paragraph(runs: list[Run], level: int, omissions: Omissions, over_drawing: bool = False) -> list[Block]:
    """A block for each line. Over a drawing, a paragraph that is all white is taken to be meant so."""
    pieces = [
        (text, look.visibility if text.strip() or look.hidden else Visibility.SEEN)
        for text, look in _as_drawn(runs)
    ]
    if over_drawing and not any(text.strip() and seen is Visibility.SEEN for text, seen in pieces):
        pieces = [(text, Visibility.SEEN if seen is Visibility.BLANK else seen) for text, seen in pieces]
    lines: list[list[tuple[str, bool]]] = [[]]
    for text, run in zip(omissions.shown(pieces), runs, strict=True):
        first, *rest = text.split("\n")
        lines[-1].append((first, run.look.quoted))
        lines += [[(line, run.look.quoted)] for line in rest]
    return [_block(line, level) for line in lines]


def table_row(cells: list[list[Block]]) -> list[Block]:
    """One line with tabs, unless a cell holds more than a line of plain text."""
    blocks = [block for cell in cells for block in cell]
    if any(len(cell) > 1 for cell in cells) or sum(bool(block.text.strip()) for block in blocks) == 1:
        return blocks
    quotes = tuple(quote for block in blocks for quote in block.quotes)
    return [Block("\t".join(block.text for block in blocks), 0, quotes)]


def _as_drawn(runs: list[Run]) -> Iterator[Run]:
    """Symbols as what they show, and 10 to the 2nd as 10², which would otherwise be read as 102."""
    last = ""
    for text, look in runs:
        is_power = look.raised and last.isdigit() and text.isdigit()
        yield Run(text.translate(RAISED) if is_power else as_drawn(text, look.font), look)
        last = text[-1:] or last


def _block(parts: list[tuple[str, bool]], level: int) -> Block:
    text = "".join(part for part, _ in parts)
    stretches = groupby(parts, lambda part: part[1])
    quotes = tuple("".join(part for part, _ in stretch) for quoted, stretch in stretches if quoted)
    return Block(text, level if len(text) <= _LONGEST_HEADING else 0, quotes)
