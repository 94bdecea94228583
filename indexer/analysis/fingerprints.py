"""Winnowed shingles of accent-folded syllables (Schleimer, Wilkerson and Aiken, 2003)."""

import base64

import numpy as np

from indexer.analysis.arrays import Hashes, run_bounds
from indexer.analysis.hashing import shingles

SHINGLE = 5
WINDOW = 8
"""Any SHINGLE + WINDOW - 1 = 12 syllables that two texts share give them a fingerprint in common."""


def fingerprints(folded: Hashes) -> Hashes:
    """The least shingle of each window. A text too short for a shingle, or for a window, counts as one."""
    return _winnowed(_shingles(folded))


def _winnowed(least: Hashes) -> Hashes:
    width = 1
    while width < WINDOW:  # the least of a window is the lesser of its two halves
        least = np.minimum(least[:-width], least[width:]) if len(least) > width else np.sort(least)[:1]
        width *= 2
    return least[run_bounds(least)[:-1]]


def possible_fingerprints(folded: Hashes, share: float) -> Hashes:
    """Its own, and the lowest `share` of all shingles: a source may have chosen those, in other windows."""
    every = _shingles(folded)
    chosen = np.concatenate((_winnowed(every), every[every <= share * 2.0**64]))
    chosen.sort()
    return chosen[run_bounds(chosen)[:-1]]


def _shingles(folded: Hashes) -> Hashes:
    return shingles(folded, min(SHINGLE, len(folded)))[: len(folded)]


def as_terms(hashes: Hashes) -> str:
    """Eight letters each, for the low 48 bits: winnowing has made the high ones alike."""
    octets = hashes.astype("<u8").view(np.uint8).reshape(-1, 8)[:, :6]
    terms = np.full((len(hashes), 9), ord(" "), np.uint8)
    terms[:, :8] = np.frombuffer(base64.urlsafe_b64encode(octets.tobytes()), np.uint8).reshape(-1, 8)
    return terms.tobytes()[:-1].decode()
