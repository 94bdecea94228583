"""What stands between a text's syllables, found in one pass."""

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Codes, Ints, codes_of
from indexer.analysis.results import Syllables
from indexer.compiling import compiled

Punctuation = NDArray[np.uint8]
"""These bits, for what stands before each syllable, and then after the last."""

STOP = 1 << 0
"""A sentence or a line ends."""
FULL_STOP = 1 << 1
QUESTION = 1 << 2
MAYBE_SIGN = 1 << 3
_IF_CLOSED = 1 << 4  # a stop only before a character that closes: the dot of `a.b` is none
_CLOSES = 1 << 5

_BITS = np.full(0x10000, MAYBE_SIGN, np.uint8)
_BITS[: ord(" ") + 1] = _BITS[codes_of('",.;?\xa0“”…')] = 0
for _characters, _bits in (
    (".!?…\n。？！", STOP),
    (".!…。？！", FULL_STOP),
    ("?？", QUESTION),
    (".!?…", _IF_CLOSED),
    ('"”’)' + "".join(filter(str.isspace, map(chr, range(0x3001)))), _CLOSES),
):
    _BITS[codes_of(_characters)] |= _bits


def punctuation_of(text: str, syllables: Syllables) -> Punctuation:
    found = np.empty(len(syllables) + 1, np.uint8)
    _read_between(syllables.starts, syllables.ends, codes_of(f"{text} "), _BITS, found)
    return found


@compiled
def _read_between(starts: Ints, ends: Ints, codes: Codes, bits: Punctuation, found: Punctuation) -> None:
    for place in range(len(found)):
        found[place] = 0
        for at in range(
            ends[place - 1] if place else 0, starts[place] if place < len(starts) else len(codes) - 1
        ):
            own, following = bits[min(codes[at], len(bits) - 1)], bits[min(codes[at + 1], len(bits) - 1)]
            found[place] |= own & MAYBE_SIGN if own & _IF_CLOSED and not following & _CLOSES else own
