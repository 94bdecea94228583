"""Which long candidates a review reads, and which places in them.

A thesis shares a sentence with hundreds of others, and to analyse each whole would take minutes and
gigabytes. Their outlines show where the shared text lies, and which of them add nothing.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, Mask, ranges, run_bounds, running_count, steps
from indexer.matching.alignment.stretches import UNBROKEN
from indexer.search.candidates import Candidate
from indexer.search.query import Query

MAX_LONG_SOURCES = 30
"""Past so many, a long source is read only if it holds a part of the query that the rest do not."""

_RUN = 8  # syllables in the shingles by which unbroken runs are followed
_PARTNERS = 4  # places in the query that one short shingle is tried against
_SQUARE, _IN_SQUARE = 64, 20  # an edited passage has so many syllables in step within so many
_NEW = 12  # syllables that a source must add


class _Shared(NamedTuple):
    candidate: Candidate
    """With the places to read."""
    runs: Ints
    """The query's syllables that it holds in unbroken runs."""
    likely: Ints
    """Those, and the ones that it seems to hold with edits."""


class _Shingles:
    """Where each run of `size` syllables stands in the part of the query that counts."""

    def __init__(self, outline: bytes, excluded: Mask, size: int) -> None:
        self.size, count = size, running_count(excluded)
        places = np.flatnonzero(count[size:] == count[:-size])
        values = self._at(outline, places)
        order = values.argsort()
        self._values, self._places = values[order], places[order]

    def pairs(self, outline: bytes, places: Ints, most: int) -> tuple[Ints, Ints]:
        """Those of a candidate's places whose shingle the query has, each with up to `most` places there."""
        places = places[places <= len(outline) - self.size]
        values = self._at(outline, places)
        firsts = self._values.searchsorted(values)
        counts = np.minimum(self._values.searchsorted(values, "right") - firsts, most)
        return places.repeat(counts), self._places[ranges(firsts, counts)]

    def _at(self, outline: bytes, places: Ints) -> Ints:
        shingles: Ints = np.ndarray(max(len(outline) - self.size + 1, 0), f"<i{self.size}", outline, 0, (1,))
        return shingles[places]


class LongSources:
    """Chooses among one query's long candidates as they come."""

    def __init__(self, query: Query, min_passage: int) -> None:
        self._prefilter, self._length = query.prefilter, min_passage
        outline, excluded = query.prefilter.outline, query.text.excluded
        self._short = _Shingles(outline, excluded, UNBROKEN)
        self._long = _Shingles(outline, excluded, _RUN) if min_passage >= _RUN else self._short
        self._room, self._held = MAX_LONG_SOURCES, np.zeros(len(outline), bool)

    def chosen(self, candidates: Sequence[Candidate]) -> tuple[list[Candidate], bool]:
        """The short ones, and the long ones that are worth reading; and whether a source was passed over."""
        sharing = [shared for one in candidates if one.is_long and len((shared := self._shared(one)).likely)]
        sharing.sort(key=lambda one: (-len(one.likely), one.candidate.id))
        # What the first ones hold is still sought in the rest, since they may be the student's own drafts.
        chosen = [one.candidate for one in sharing[: self._room]]
        for candidate, runs, likely in sharing[self._room :]:
            if np.count_nonzero(~self._held[likely]) >= min(_NEW, self._length):
                chosen.append(candidate)
                self._held[runs] = True
        self._room = max(self._room - len(sharing), 0)
        return [one for one in candidates if not one.is_long] + chosen, len(chosen) < len(sharing)

    def _shared(self, candidate: Candidate) -> _Shared:
        outline = candidate.profile.outline
        held, dense = self._prefilter.held_in(outline)
        their_runs, runs = self._runs(outline, held)
        their_edited, edited = self._edited(outline, dense)
        return _Shared(
            replace(candidate, places=np.concatenate((their_runs, their_edited))),
            runs,
            np.union1d(runs, edited),
        )

    def _runs(self, outline: bytes, held: Ints) -> tuple[Ints, Ints]:
        """The candidate's places in runs of the shortest passage's length, and the query's syllables."""
        long = self._long
        starts = _in_a_row(held, self._length - UNBROKEN + 1)
        if len(starts):
            starts = _in_a_row(long.pairs(outline, starts, 1)[0], self._length - long.size + 1)
        return starts, _covered(long.pairs(outline, starts, _PARTNERS)[1], long.size)

    def _edited(self, outline: bytes, dense: Ints) -> tuple[Ints, Ints]:
        """The same, for places where many short runs lie close together in both texts."""
        theirs, ours = self._short.pairs(outline, dense, _PARTNERS)
        kept = np.zeros(len(ours), bool)
        for shift in (0, _SQUARE // 2) if len(ours) else ():
            squares = (ours - theirs + shift) // _SQUARE * len(outline) + (theirs + shift) // _SQUARE
            order = squares.argsort(kind="stable")
            bounds = run_bounds(squares[order])
            covered = np.minimum(np.diff(theirs[order], prepend=0), UNBROKEN)
            covered[bounds[:-1]] = UNBROKEN
            kept[order] |= (np.add.reduceat(covered, bounds[:-1]) >= _IN_SQUARE).repeat(steps(bounds))
        return theirs[kept], _covered(ours[kept], UNBROKEN)


def _in_a_row(places: Ints, count: int) -> Ints:
    """Those that lie in a run of so many consecutive ones."""
    lengths = steps(run_bounds(places - np.arange(len(places))))
    return places[(lengths >= count).repeat(lengths)]


def _covered(starts: Ints, size: int) -> Ints:
    return np.unique(starts[:, None] + np.arange(size))
