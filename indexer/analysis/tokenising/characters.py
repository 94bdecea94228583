"""Texts as an array of code points, cut into chunks without making a string of each."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, true_places
from indexer.analysis.hashing import MULTIPLIER

_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"  # letters and signs by name, but drawn as a gap

_SPACE, _TEXT, _CLOSES, _STANDS_ALONE = range(4)
# The last entry stands for every higher code point.
_CLASSES = np.full(0xFFA2, _TEXT, np.uint8)
_CLASSES[[code for code in range(0x3001) if chr(code).isspace()]] = _SPACE
_CLASSES[[ord(filler) for filler in _FILLERS]] = _SPACE
_CLASSES[[ord(mark) for mark in ".,:"]] = _CLOSES
_CLASSES[[ord(mark) for mark in '()"“”']] = _STANDS_ALONE

_KEYED = 8  # characters: two 64-bit numbers of four each
_KEEP = np.array([(1 << 16 * count) - 1 for count in range(5)], np.uint64)
_KEEP_FIRST, _KEEP_SECOND = (
    _KEEP[np.minimum(np.arange(_KEYED + 1), 4)],
    _KEEP[np.maximum(np.arange(-4, 5), 0)],
)


class Characters:
    """A chunk is a run between spaces. Brackets, quotes and a closing mark are chunks of their own."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.text = " ".join([*texts, " " * _KEYED])
        self.text_starts: Ints = np.array([0, *accumulate(len(text) + 1 for text in texts)])
        self._codes = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        classes = _CLASSES.take(self._codes, mode="clip")
        alone = classes == _STANDS_ALONE
        marks = true_places(classes == _CLOSES)
        following = classes[marks + 1]
        alone[
            marks[((following == _SPACE) | (following == _STANDS_ALONE)) & (classes[marks - 1] != _CLOSES)]
        ] = True
        filled = classes != _SPACE
        joined = filled & ~alone
        continues = np.zeros(len(classes) + 1, bool)
        continues[1:-1] = joined[1:] & joined[:-1]
        self.starts: Ints = true_places(filled & ~continues[:-1])
        self.ends: Ints = true_places(filled & ~continues[1:]) + 1

    def keys(self) -> tuple[Hashes, Mask]:
        """A hash of each chunk, and which chunks are too long or too exotic for theirs to stand for them.

        The trick: read eight 16-bit characters as two numbers, wherever they begin, and mask off the excess.
        """
        narrow = self._codes.astype("<u2")
        fours = np.ndarray(len(narrow) - 3, "<u8", narrow, strides=(2,))
        lengths = self.ends - self.starts
        keys = (fours[self.starts] & _KEEP_FIRST.take(lengths, mode="clip")) * MULTIPLIER
        keys ^= keys >> np.uint64(32)
        keys *= MULTIPLIER
        keys ^= fours[self.starts + 4] & _KEEP_SECOND.take(lengths, mode="clip")
        keys *= MULTIPLIER
        unkeyed = lengths > _KEYED
        if self._codes.max() > 0xFFFF:
            unkeyed[np.searchsorted(self.ends, true_places(self._codes > 0xFFFF), side="right")] = True
        return keys, unkeyed

    def chunks(self, chosen: Ints) -> list[str]:
        spans = zip(self.starts[chosen].tolist(), self.ends[chosen].tolist(), strict=True)
        return [self.text[start:end] for start, end in spans]

    def line_breaks(self) -> Ints:
        """Where they are. A paragraph separator is a blank line, and so is listed twice."""
        codes = self._codes
        rare = true_places((codes < 14) | (codes == 0x85) | (codes >> 1 == 0x2028 >> 1))
        found = codes[rare]
        lines = rare[(found >= 10) & ~((found == 13) & (codes[rare + 1] == 10))]
        return np.concatenate((lines, rare[found == 0x2029]))
