"""Winnowed shingles of accent-folded syllables (Schleimer, Wilkerson and Aiken, 2003)."""

import string

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, distinct
from indexer.analysis.hashing import shingles
from indexer.compiling import compiled

SHINGLE = 5
WINDOW = 8
"""Any SHINGLE + WINDOW - 1 = 12 syllables that two texts share give them a fingerprint in common."""

_LETTERS = np.frombuffer(
    f"{string.ascii_uppercase}{string.ascii_lowercase}{string.digits}-_".encode(), np.uint8
)
_TERM = 9  # letters, and a space
_SPACE = ord(" ")


def fingerprints(folded: Hashes) -> Hashes:
    """The least shingle of each window. A text too short for a shingle, or for a window, counts as one."""
    return possible_fingerprints(folded, 0)


def possible_fingerprints(folded: Hashes, share: float) -> Hashes:
    """Its own, and the lowest `share` of all shingles: a source may have chosen those, in other windows."""
    if not len(folded):
        return folded
    every = shingles(folded, min(SHINGLE, len(folded)))
    chosen = np.empty_like(every)
    chosen = chosen[: _winnow(every, chosen)]
    if not share:
        return chosen
    return distinct(np.concatenate((chosen, every[every <= share * 2.0**64])))


@compiled
def _winnow(every: Hashes, chosen: Hashes) -> int:
    count, width = 0, min(WINDOW, len(every))
    for first in range(len(every) - width + 1):
        least = every[first]
        for place in range(first + 1, first + width):
            least = min(least, every[place])
        chosen[count] = least
        count += count == 0 or least != chosen[count - 1]
    return count


def as_terms(hashes: Hashes) -> str:
    """The low 48 bits of each in URL-safe base64, lowest byte first. Winnowing makes the high ones alike."""
    terms = np.empty(_TERM * len(hashes), np.uint8)
    _spell(hashes, _LETTERS, terms)
    return str(terms[:-1].data, "ascii")


@compiled
def _spell(hashes: Hashes, letters: NDArray[np.uint8], terms: NDArray[np.uint8]) -> None:
    for number in range(len(hashes)):
        bits = 0
        for byte in range(6):
            bits = bits << 8 | (hashes[number] >> 8 * byte) & 255
        for place in range(_TERM - 1):
            terms[_TERM * number + place] = letters[bits >> 6 * (7 - place) & 63]
        terms[_TERM * number + _TERM - 1] = _SPACE
