"""The runs of syllables that two texts have in common, found in near-linear time."""

from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Hashes, Ints
from indexer.analysis.hashing import shingles
from indexer.analysis.key_table import KeyTable, entered, row_of
from indexer.compiling import compiled

SEED = 3
_PARTNERS = 4  # occurrences that one seed is tried against; all of them would be quadratic


class Runs(NamedTuple):
    """Where each begins in the query, where in the match, and its length."""

    query: Ints
    match: Ints
    lengths: Ints


class Seeds(NamedTuple):
    """A text's distinct shingles. Row `n` begins at the `places` from `bounds[n]` to `bounds[n + 1]`."""

    table: KeyTable
    bounds: Ints
    places: Ints


class Strand:
    """A sequence of syllables, indexed once however many others it is aligned with."""

    def __init__(self, hashes: Hashes) -> None:
        self.hashes = np.ascontiguousarray(hashes)
        self._shingles: dict[int, Hashes] = {}
        self._seeds: dict[int, Seeds] = {}

    def __len__(self) -> int:
        return len(self.hashes)

    def shingles(self, size: int) -> Hashes:
        if size not in self._shingles:
            self._shingles[size] = shingles(self.hashes, size)
        return self._shingles[size]

    def seeds(self, size: int) -> Seeds:
        if size not in self._seeds:
            count = len(every := self.shingles(size))
            seeds = Seeds(KeyTable.empty(count), np.zeros(count + 3, np.int64), np.empty(count, np.int64))
            _list_seeds(every, seeds)
            self._seeds[size] = seeds
        return self._seeds[size]


def shared_runs(query: Strand, match: Strand) -> Runs:
    """Runs of SEED or more equal syllables, in the query's order. They may overlap."""
    size = min(SEED, max(len(query), len(match), 1))
    ours, theirs = query.shingles(size), match.seeds(size)
    columns = np.empty((3, _PARTNERS * len(ours)), np.int64)
    met, last_runs = np.zeros(len(theirs.bounds), np.int64), np.full(len(query) + len(match), -1, np.int64)
    count = _find_runs(ours, theirs, size, met, last_runs, Runs(*columns))
    return Runs(*columns[:, :count])


@compiled
def _list_seeds(every: Hashes, seeds: Seeds) -> None:
    """A counting sort. Each bound is first a count, then where the next place goes, and then the end."""
    free = 1
    for shingle in every:
        row = entered(seeds.table, shingle, free)
        seeds.bounds[row + 2] += 1
        free = max(free, row + 1)
    for row in range(1, free + 1):
        seeds.bounds[row + 1] += seeds.bounds[row]
    for place in range(len(every)):
        row = row_of(seeds.table, every[place])
        seeds.places[seeds.bounds[row + 1]] = place
        seeds.bounds[row + 1] += 1


@compiled
def _find_runs(ours: Hashes, theirs: Seeds, size: int, met: Ints, last_runs: Ints, runs: Runs) -> int:
    """For repetitive text, the nth occurrence of a seed is only tried near the other side's nth.

    `met` counts the occurrences of each of their seeds, and `last_runs` has the last run on each diagonal.
    """
    count = 0
    for place in range(len(ours)):
        row = row_of(theirs.table, ours[place])
        if not row:
            continue
        occurrences = theirs.bounds[row + 1] - theirs.bounds[row]
        tried = min(occurrences, _PARTNERS)
        first = theirs.bounds[row] + min(max(met[row] % occurrences - 1, 0), occurrences - tried)
        met[row] += 1
        for partner in theirs.places[first : first + tried]:
            diagonal = partner - place + len(ours)
            run = last_runs[diagonal]
            if run >= 0 and runs.query[run] + runs.lengths[run] == place + size - 1:
                runs.lengths[run] += 1
            else:
                runs.query[count], runs.match[count], runs.lengths[count] = place, partner, size
                last_runs[diagonal] = count
                count += 1
    return count
