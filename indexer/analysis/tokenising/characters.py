"""Texts as an array of code points, cut into chunks without making a string of each."""

import secrets
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Codes, Hashes, Ints, blank_columns, codes_of
from indexer.analysis.hashing import mixed
from indexer.compiling import compiled

_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs by name, but drawn as a gap

_TEXT, _CLOSES, _STANDS_ALONE, _SPACE, _ENDS_LINE, _ENDS_PARAGRAPH = range(6)
_CLASSES = np.zeros(0x110000, np.uint8)
_CLASSES[[code for code in range(0x3001) if chr(code).isspace()]] = _SPACE
for _characters, _class in (
    (_FILLERS, _SPACE),
    (".,:", _CLOSES),
    ('()"“”', _STANDS_ALONE),
    ("\n\v\f\r\x85\u2028", _ENDS_LINE),
    ("\u2029", _ENDS_PARAGRAPH),
):
    _CLASSES[codes_of(_characters)] = _class
_RETURN, _NEW_LINE = map(ord, "\r\n")
# Secret, so that no text can be made to give a chunk the key of another. Keys never leave the process.
_SEED = np.array([secrets.randbits(64)], np.uint64)


class Chunks(NamedTuple):
    """A chunk is a run between spaces. Brackets, quotes and a closing mark are chunks of their own."""

    starts: Ints
    ends: Ints
    keys: Hashes
    line_breaks: Ints
    """How many lie before it. A paragraph separator is a blank line, and so counts twice."""


class Characters:
    """Texts end to end, with a space after each."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._text = " ".join([*texts, ""])
        self.text_starts: Ints = np.array([0, *accumulate(len(text) + 1 for text in texts)])
        columns = blank_columns(len(self._text), np.int64, np.int64, np.uint64, np.int64)
        count = _cut(codes_of(self._text), _CLASSES, _SEED, Chunks(*columns))
        self.chunks = Chunks(*(column[:count] for column in columns))

    def spelled(self, chosen: Ints) -> list[str]:
        spans = zip(self.chunks.starts[chosen].tolist(), self.chunks.ends[chosen].tolist(), strict=True)
        return [self._text[start:end] for start, end in spans]


@compiled
def _cut(codes: Codes, classes: NDArray[np.uint8], seed: Hashes, chunks: Chunks) -> int:
    count = line_breaks = at = 0
    while at < len(codes):
        kind = classes[codes[at]]
        if kind >= _SPACE:
            if codes[at] != _RETURN or codes[at + 1] != _NEW_LINE:
                line_breaks += kind - _SPACE
            at += 1
            continue
        start, key = at, mixed(seed[0], codes[at])
        at += 1
        if not _stands_apart(codes, classes, start):
            while not _stands_apart(codes, classes, at):
                key = mixed(key, codes[at])
                at += 1
        chunks.starts[count], chunks.ends[count] = start, at
        chunks.keys[count], chunks.line_breaks[count] = key, line_breaks
        count, line_breaks = count + 1, 0
    return count


def _stands_apart(codes: Codes, classes: NDArray[np.uint8], at: int) -> bool:
    """Whether it is a space, a bracket, a quotation mark, or one mark that closes a chunk."""
    kind = classes[codes[at]]
    if kind == _CLOSES:
        return bool(classes[codes[at + 1]] >= _STANDS_ALONE and (not at or classes[codes[at - 1]] != _CLOSES))
    return bool(kind != _TEXT)
