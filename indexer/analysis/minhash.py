"""MinHash signatures (Broder, 1997): the share of places at which two agree estimates a Jaccard index."""

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes
from indexer.analysis.hashing import hash_text, shingles

BANDS, ROWS = 42, 3
"""Texts of Jaccard index J meet in a band with chance 1 - (1 - J^3)^42: 0.996 at 0.5, 0.00004 at 0.01."""

Signatures = NDArray[np.uint16]

_SHINGLE = 3
_MULTIPLIERS = np.array([hash_text(str(n)) % 2**32 | 1 for n in range(BANDS * ROWS)], np.uint32)
_AT_ONCE = 4096


def signature(folded: Hashes) -> Signatures:
    items = (shingles(folded, min(_SHINGLE, len(folded))) >> np.uint64(32)).astype(np.uint32)
    pieces = (items[start : start + _AT_ONCE, None] for start in range(0, len(items), _AT_ONCE))
    least: NDArray[np.uint32] = np.min([(piece * _MULTIPLIERS).min(axis=0) for piece in pieces], axis=0)
    return least.astype(np.uint16)


def band_keys(signatures: Signatures, band: int) -> Hashes:
    """One number for each signature's rows in that band."""
    rows = signatures[:, band * ROWS : (band + 1) * ROWS].astype(np.uint64)
    keys: Hashes = (rows << np.arange(0, 16 * ROWS, 16, dtype=np.uint64)).sum(axis=1)
    return keys
