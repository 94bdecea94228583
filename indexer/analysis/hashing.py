"""64-bit hashes of syllables and of their sequences, the same in every process."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, true_places

# Odd, so that multiplying by it loses no bits.
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def hash_text(text: str) -> int:
    return int.from_bytes(blake2b(text.encode("utf-8", "surrogatepass"), digest_size=8).digest())


def hash_phrase(tokens: Iterable[str]) -> int:
    """The hash that `shingles` and `hash_runs` give this run of tokens."""
    combined = 0
    for token in tokens:
        combined = (combined * int(MULTIPLIER) + hash_text(token)) % 2**64
    return combined


def hash_runs(hashes: Hashes, firsts: Ints, lengths: Ints) -> Hashes:
    """The hash of each given run of items."""
    combined = hashes.take(firsts)
    longer, offset = true_places(lengths > 1), 1
    while len(longer):
        combined[longer] = combined[longer] * MULTIPLIER + hashes.take(firsts[longer] + offset)
        offset += 1
        longer = longer[lengths[longer] > offset]
    return combined


def shingles(hashes: Hashes, size: int) -> Hashes:
    """The hash of each run of `size` items."""
    count = max(len(hashes) - size + 1, 0)
    combined = hashes[:count].copy()
    for offset in range(1, size):
        combined *= MULTIPLIER
        combined += hashes[offset : offset + count]
    return combined


def hash_sequence(hashes: Hashes) -> str:
    return blake2b(hashes.astype("<u8").tobytes(), digest_size=16).hexdigest()
