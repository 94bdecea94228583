"""The runs of syllables that two texts have in common, found in near-linear time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, grouped, ranges, run_bounds, steps
from indexer.analysis.hashing import shingles

SEED = 3
_PARTNERS = 4  # occurrences that one seed is tried against; all of them would be quadratic


class Runs(NamedTuple):
    """Where each begins in the query, where in the match, and its length."""

    query: Ints
    match: Ints
    lengths: Ints


_NO_RUNS = Runs(*np.zeros((3, 0), np.int64))


class Seeds(NamedTuple):
    """A text's distinct shingles, sorted. Each begins at `counts` of the `places`, from `firsts` on."""

    hashes: Hashes
    firsts: Ints
    counts: Ints
    places: Ints


class Strand:
    """A sequence of syllables, indexed once however many others it is aligned with."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        self._seeds: dict[int, Seeds] = {}

    def __len__(self) -> int:
        return len(self.hashes)

    @property
    def items(self) -> Sequence[int]:
        """A view that gives plain integers, so that nothing is converted but what is looked at."""
        return np.ascontiguousarray(self.hashes).data

    def seeds(self, size: int) -> Seeds:
        if size not in self._seeds:
            unsorted = shingles(self.hashes, size)
            places, bounds = grouped(unsorted)
            self._seeds[size] = Seeds(unsorted[places[bounds[:-1]]], bounds[:-1], steps(bounds), places)
        return self._seeds[size]


def shared_runs(query: Strand, match: Strand) -> Runs:
    """Runs of SEED or more equal syllables, in the query's order. They may overlap.

    The trick for repetitive text: the nth occurrence of a seed is only tried near the other side's nth.
    """
    size = min(SEED, max(len(query), len(match), 1))
    ours, theirs = query.seeds(size), match.seeds(size)
    if not len(ours.hashes):
        return _NO_RUNS
    our_kinds = ours.hashes[:-1].searchsorted(theirs.hashes)
    their_kinds = (ours.hashes[our_kinds] == theirs.hashes).nonzero()[0]
    if not len(their_kinds):
        return _NO_RUNS
    our_kinds = our_kinds[their_kinds]
    repeats = ours.counts[our_kinds]
    our_firsts, their_kinds = ours.firsts[our_kinds], their_kinds.repeat(repeats)
    found = ranges(our_firsts, repeats)
    occurrences, counts = found - our_firsts.repeat(repeats), theirs.counts[their_kinds]
    tried = np.minimum(counts, _PARTNERS)
    firsts = theirs.firsts[their_kinds] + np.minimum(np.maximum(occurrences % counts - 1, 0), counts - tried)
    in_query, in_match = ours.places[found].repeat(tried), theirs.places[ranges(firsts, tried)]

    # Numbered along each diagonal in turn, the seeds of one run are consecutive.
    stride = len(query) + 1
    cells = (in_match - in_query) * stride + in_query
    cells.sort()
    bounds = run_bounds(cells - np.arange(len(cells)))
    diagonals, starts = np.divmod(cells[bounds[:-1]], stride)
    order = starts.argsort(kind="stable")
    return Runs(starts[order], (starts + diagonals)[order], (bounds[1:] - bounds[:-1])[order] + (size - 1))
