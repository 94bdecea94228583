"""Array types, and the few numpy idioms that batches are built from."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Codes = NDArray[np.uint32]


def codes_of(text: str) -> Codes:
    """Its code points."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def blank_columns(size: int, *kinds: type[np.generic]) -> list[NDArray[Any]]:
    """For a compiled loop to fill."""
    return [np.empty(size, kind) for kind in kinds]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, end to end."""
    places: Ints = (starts + lengths - lengths.cumsum()).repeat(lengths)
    places += np.arange(len(places))
    return places


def steps(values: Ints) -> Ints:
    """`np.diff`, without the overhead that outweighs the work on one text."""
    return values[1:] - values[:-1]


def run_bounds(values: NDArray[Any]) -> Ints:
    """Where each run of equal values begins, and then the end."""
    begins = np.empty(len(values) + 1, bool)
    begins[0] = begins[-1] = True
    np.not_equal(values[1:], values[:-1], out=begins[1:-1])
    return begins.nonzero()[0]


def distinct(values: NDArray[Any]) -> NDArray[Any]:
    """`np.unique`, which on one text's hashes takes several times as long."""
    ordered = np.sort(values)
    return ordered[run_bounds(ordered)[:-1]]


def distinct_places(hashes: Hashes) -> tuple[Hashes, Ints]:
    """`np.unique` with its inverse, without its overhead."""
    order = hashes.argsort()
    ordered = hashes[order]
    bounds = run_bounds(ordered)
    places = np.empty(len(hashes), np.int64)
    places[order] = np.arange(len(bounds) - 1).repeat(steps(bounds))
    return ordered[bounds[:-1]], places


def grouped(hashes: Hashes) -> tuple[Ints, Ints]:
    """A stable `argsort`, and the `run_bounds` of the sorted values. Two plain sorts beat one stable sort."""
    places = hashes.argsort()
    bounds = run_bounds(hashes[places])
    groups = bounds[:-1].repeat(steps(bounds)) << 32
    places += groups
    places.sort()
    places -= groups
    return places, bounds


def among(hashes: Hashes, listed: Hashes) -> Mask:
    """`np.isin`, for a list that is sorted already."""
    if not len(listed):
        return np.zeros(len(hashes), bool)
    found: Mask = listed.take(listed.searchsorted(hashes), mode="clip") == hashes
    return found


def running_count(mask: Mask) -> Ints:
    """How many are true before each position, the end included: `count[b] - count[a]` counts `[a:b]`."""
    count = np.zeros(len(mask) + 1, np.int64)
    mask.cumsum(out=count[1:])
    return count


def count_between(mask: Mask, bounds: Ints) -> Ints:
    """How many are true between each bound and the next."""
    return steps(true_places(mask).searchsorted(bounds))


def true_places(mask: Mask) -> Ints:
    """`np.flatnonzero`, without its overhead."""
    return mask.nonzero()[0]


def true_runs(mask: Mask) -> tuple[Ints, Ints]:
    """The starts and ends of the runs of true values."""
    padded = np.zeros(len(mask) + 2, bool)
    padded[1:-1] = mask
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    return edges[::2], edges[1::2]


def after(mask: Mask) -> Mask:
    """True where the position before is."""
    return np.concatenate(([False], mask))[:-1]


def before(mask: Mask) -> Mask:
    """True where the position after is."""
    return np.concatenate((mask, [False]))[1:]
