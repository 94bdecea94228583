"""Paragraphs and headings to one text."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from indexer.document import Heading
from indexer.readers.encodings.garbled import mend

_SPACES = re.compile(r"[^\S\t]+")


class Block(NamedTuple):
    text: str
    level: int = 0
    """1 to 6 for a heading."""


def tidied(lines: Iterable[str]) -> list[str]:
    """Each on one line, in NFC. Old fonts are mended over all at once, as one line is too little to judge."""
    text = mend("\n".join(_SPACES.sub(" ", line).strip() for line in lines))
    return unicodedata.normalize("NFC", text).split("\n")


def joined(blocks: list[Block]) -> tuple[str, tuple[Heading, ...]]:
    """The text, with a line for each block, and its headings."""
    lines, headings, start = [], [], 0
    for line, block in zip(tidied(block.text for block in blocks), blocks, strict=False):
        if line:
            if block.level:
                headings.append(Heading(start, start + len(line), block.level))
            lines.append(line)
            start += len(line) + 1
    return "\n".join(lines), tuple(headings)
