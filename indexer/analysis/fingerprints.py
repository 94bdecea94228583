"""Winnowed shingles of accent-folded syllables (Schleimer, Wilkerson and Aiken, 2003)."""

import base64

import numpy as np

from indexer.analysis.arrays import Hashes
from indexer.analysis.hashing import shingles

SHINGLE = 5
WINDOW = 8
"""Any SHINGLE + WINDOW - 1 = 12 syllables that two texts share give them a fingerprint in common."""


def fingerprints(folded: Hashes, window: int = WINDOW) -> Hashes:
    """The least shingle of each window. A smaller window gives the same ones and more.

    `window` is a power of two. A text too short for a shingle, or for a window, counts as one.
    """
    least = shingles(folded, min(SHINGLE, len(folded)))[: len(folded)]
    width = 1
    while width < window:  # the least of a window is the lesser of its two halves
        least = np.minimum(least[:-width], least[width:]) if len(least) > width else np.sort(least)[:1]
        width *= 2
    changes = np.ones(len(least), bool)
    changes[1:] = least[1:] != least[:-1]
    return least[changes]


def as_terms(hashes: Hashes) -> str:
    """Eight letters each, for the low 48 bits: winnowing has made the high ones alike."""
    octets = hashes.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :6]
    terms = np.full((len(hashes), 9), ord(" "), np.uint8)
    terms[:, :8] = np.frombuffer(base64.urlsafe_b64encode(octets.tobytes()), np.uint8).reshape(-1, 8)
    return terms.tobytes()[:-1].decode()
