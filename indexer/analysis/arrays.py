"""Array types, and the few numpy idioms that batches are built from."""

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    before = np.cumsum(lengths) - lengths
    places: Ints = np.repeat(starts - before, lengths) + np.arange(lengths.sum())
    return places


def running_count(mask: Mask) -> Ints:
    """How many are true before each position, the end included: `count[b] - count[a]` counts `[a:b]`."""
    count = np.zeros(len(mask) + 1, np.int64)
    np.cumsum(mask, out=count[1:])
    return count


def count_between(mask: Mask, bounds: Ints) -> Ints:
    """How many are true between each bound and the next."""
    return np.diff(np.searchsorted(np.flatnonzero(mask), bounds))


def true_runs(mask: Mask) -> tuple[Ints, Ints]:
    """The starts and ends of the runs of true values."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return edges[::2], edges[1::2]


def after(mask: Mask) -> Mask:
    """True where the position before is."""
    return np.concatenate(([False], mask))[:-1]


def before(mask: Mask) -> Mask:
    """True where the position after is."""
    return np.concatenate((mask, [False]))[1:]
