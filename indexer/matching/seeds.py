"""The runs of syllables that two texts have in common, found in near-linear time."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, ranges
from indexer.analysis.hashing import shingles

SEED = 3
_PARTNERS = 4  # occurrences that one seed is tried against; all of them would be quadratic


class Run(NamedTuple):
    query: int
    match: int
    length: int


class Strand:
    """A sequence of syllables, indexed once however many others it is aligned with."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = hashes
        self._seeds: dict[int, tuple[Hashes, Ints, Ints]] = {}

    def __len__(self) -> int:
        return len(self.hashes)

    @cached_property
    def items(self) -> list[int]:
        items: list[int] = self.hashes.tolist()
        return items

    def seeds(self, size: int) -> tuple[Hashes, Ints, Ints]:
        """Its shingles in sorted order, where each begins, and which occurrence of its kind it is."""
        if size not in self._seeds:
            unsorted = shingles(self.hashes, size)
            places = np.argsort(unsorted, kind="stable")
            seeds = unsorted[places]
            self._seeds[size] = seeds, places, np.arange(len(seeds)) - np.searchsorted(seeds, seeds)
        return self._seeds[size]


def shared_runs(query: Strand, match: Strand) -> list[Run]:
    """Runs of SEED or more equal syllables, in the query's order. They may overlap.

    The trick for repetitive text: the nth occurrence of a seed is only tried near the other side's nth.
    """
    size = min(SEED, max(len(query), len(match), 1))
    seeds, query_places, occurrences = query.seeds(size)
    match_seeds, match_places, _ = match.seeds(size)
    firsts = np.searchsorted(match_seeds, seeds)
    counts = np.searchsorted(match_seeds, seeds, side="right") - firsts
    found = np.flatnonzero(counts)
    if not len(found):
        return []
    firsts, counts = firsts[found], counts[found]
    tried = np.minimum(counts, _PARTNERS)
    firsts += np.minimum(np.maximum(occurrences[found] % counts - 1, 0), counts - tried)
    in_query, in_match = np.repeat(query_places[found], tried), match_places[ranges(firsts, tried)]

    # Numbered along each diagonal in turn, the seeds of one run are consecutive.
    stride = len(query) + 1
    cells = np.sort((in_match - in_query) * stride + in_query)
    heads = np.flatnonzero(np.concatenate(([True], cells[1:] - cells[:-1] != 1, [True])))
    diagonals, starts = np.divmod(cells[heads[:-1]], stride)
    columns = (starts, starts + diagonals, heads[1:] - heads[:-1] + size - 1)
    return sorted(map(Run, *(column.tolist() for column in columns)))
