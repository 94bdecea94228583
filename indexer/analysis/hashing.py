"""64-bit hashes of syllables and of their sequences, the same in every process."""

from collections.abc import Iterable
from functools import reduce
from hashlib import blake2b

import numpy as np

from indexer.analysis.arrays import Hashes
from indexer.compiling import compiled

# Odd, so that multiplying by it loses no bits.
MULTIPLIER = 0x9E3779B97F4A7C15
WORD = 2**64 - 1
"""A loop that runs as source has Python's integers, which do not wrap round by themselves."""
_EMPTY = blake2b(digest_size=8)


def hash_text(text: str) -> int:
    hashed = _EMPTY.copy()  # a quarter faster than a new one
    hashed.update(text.encode("utf-8", "surrogatepass"))
    return int.from_bytes(hashed.digest())


def extended(run: int, item: int) -> int:
    """The hash of a run with one more item."""
    return (run * MULTIPLIER + item) & WORD


def mixed(run: int, small: int) -> int:
    """As `extended`, for an item that is no hash itself, such as a code point."""
    product = ((run ^ small) * MULTIPLIER) & WORD
    return product ^ (product >> 32)


def hash_phrase(tokens: Iterable[str]) -> int:
    """The hash that `shingles` gives this run of tokens."""
    return reduce(extended, map(hash_text, tokens), 0)


def hash_run(hashes: Hashes, first: int, size: int) -> int:
    combined: int = hashes[first]
    for place in range(first + 1, first + size):
        combined = extended(combined, hashes[place])
    return combined


def shingles(hashes: Hashes, size: int) -> Hashes:
    """The hash of each run of `size` items."""
    combined = np.empty(max(len(hashes) - size + 1, 0), np.uint64)
    _hash_runs(np.ascontiguousarray(hashes, np.uint64), size, combined)
    return combined


@compiled
def _hash_runs(hashes: Hashes, size: int, combined: Hashes) -> None:
    for first in range(len(combined)):
        combined[first] = hash_run(hashes, first, size)


def hash_sequence(hashes: Hashes) -> str:
    return blake2b(hashes.astype("<u8").tobytes(), digest_size=16).hexdigest()
