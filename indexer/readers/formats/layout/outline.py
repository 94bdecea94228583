"""Paragraphs, headings and quotations to one text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from indexer.document import Heading
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend_printed
from indexer.readers.encodings.syllables import composed
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.source import Content

OPTIONAL_HYPHEN = "\ufffe"
"""Stands for a word processor's until the text is tidied: it shows nothing, but in TCVN3 it is `ư`."""

_SPACES = re.compile(r"[^\S\t]+")


class Block(NamedTuple):
    text: str
    level: int = 0
    """1 to 6 for a heading."""
    quotes: tuple[str, ...] = ()
    """The parts of the text that the file marks as quoted, in order."""
    notes: tuple[tuple[str, str], ...] = ()
    """For each note that it calls up: the words before the call, and the note."""


def tidied(lines: Iterable[str]) -> list[str]:
    """Each on one line, in NFC. Old fonts are mended over all at once, as one line is too little to judge."""
    text = "\n".join(map(_on_one_line, lines))
    mended = mend_printed(text.replace(OPTIONAL_HYPHEN, "\xad"))
    return composed(mended.replace("\xad", "") if OPTIONAL_HYPHEN in text else mended).split("\n")


def joined(blocks: list[Block], omissions: Omissions) -> Content:
    """The text, with a line for each block."""
    lines, headings, quotations, notes, start = [], [], [], [], 0
    for line, block in zip(tidied(block.text for block in blocks), blocks, strict=False):
        if line:
            if block.level:
                headings.append(Heading(start, start + len(line), block.level))
            quotations += [(start + first, start + end) for first, end in _quoted_spans(block, line)]
            notes += [(start + place, note) for place, note in _placed_notes(block, line)]
            lines.append(line)
            start += len(line) + 1
    text = "\n".join(lines)
    limits.check_length(len(text))
    left_out = omissions.left_out(len(text))
    return Content(text, tuple(headings), tuple(quotations), left_out, footnotes=tuple(notes))


def _on_one_line(text: str) -> str:
    return _SPACES.sub(" ", text).strip()


def _quoted_spans(block: Block, line: str) -> Iterable[tuple[int, int]]:
    if block.quotes == (block.text,):
        yield 0, len(line)
        return
    end = 0
    for quote in filter(None, (composed(_on_one_line(quote)) for quote in block.quotes)):
        if (start := line.find(quote, end)) < 0:
            return
        yield start, (end := start + len(quote))


def _placed_notes(block: Block, line: str) -> Iterable[tuple[int, str]]:
    for call in block.notes:
        before, note = (composed(_on_one_line(part)) for part in call)
        if before and (start := line.find(before)) >= 0:
            yield start + len(before), note
