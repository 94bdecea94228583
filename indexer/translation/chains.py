"""Runs of sentences that mean the same, in the same order, in two texts.

One close pair proves nothing, since a large library has a sentence near any other. So pairs are chained as in
a local alignment, and a chain counts by its sum. `benchmarks/translated.py` names the data it was tuned on.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Ints, Mask
from indexer.stores.protocol import Vectors
from indexer.translation.encoder import Rows, unit

_NEUTRAL = 0.55  # a cosine that speaks neither way: a translation's is about 0.83, a neighbour's 0.3
_BACKGROUND, _RISE = 0.35, 0.6  # it rises where the neighbours are close too, as in texts on one subject
_SLOPE = 15.0  # of a logistic fit of true pairs against the nearest false ones
_USUAL_WORDS = 15  # a shorter link weighs less, being alike by chance as "Thank you very much" is
_SYLLABLES_PER_WORD = 1.4  # Vietnamese to English
MOST_JOINED = 3
_SHAPES = ((1, 1), (1, 2), (2, 1), (2, 2), (1, MOST_JOINED), (MOST_JOINED, 1))  # translators join and split
_JOIN, _SKIP = 0.25, 2.5  # the price of each further sentence in a link, and of one that has no partner
_MOST_SKIPPED = 2
_WEAKEST = -3.0
_BAR = 6.0  # about two ordinary sentences; the best chains between different parts of one talk reach 5.5
_CELLS = 10_000  # at once


class Side(NamedTuple):
    """One text's sentences. Those that are not looked at may have zeros for a vector."""

    vectors: Vectors
    lengths: Ints
    is_vietnamese: Mask


class Link(NamedTuple):
    """A sentence or a few of ours, and of theirs: from and up to."""

    start: int
    source_start: int
    end: int
    source_end: int
    evidence: float


def chains(ours: Side, theirs: Side, cells: Ints) -> Iterator[list[Link]]:
    """Those that say the same, apart in our text. `cells` is the pairs at which a link may begin."""
    links = sorted(
        link
        for at in range(0, len(cells), _CELLS)
        for shape in _SHAPES
        for link in _links(ours, theirs, cells[at : at + _CELLS], shape)
    )
    taken: set[int] = set()
    while True:
        best = _best_ending_at(links)
        before = len(taken)
        for end in sorted(best, key=lambda end: -best[end].total):
            if best[end].total < _BAR:
                break
            if chain := _traced(best[end], taken):
                taken.update(range(chain[0].start, chain[-1].end))
                yield chain
        if len(taken) == before:
            return
        # A chain that ran into a better one may stand without the part that they share.
        links = [one for one in links if taken.isdisjoint(range(one.start, one.end))]


def _links(ours: Side, theirs: Side, cells: Ints, shape: tuple[int, int]) -> Iterator[Link]:
    cells = cells[(cells + shape <= (len(ours.lengths), len(theirs.lengths))).all(axis=1)]
    our_vectors, our_words, our_language = _joined(ours, cells[:, 0], shape[0])
    their_vectors, their_words, their_language = _joined(theirs, cells[:, 1], shape[1])
    cosines = np.einsum("ij,ij->i", our_vectors, their_vectors)
    around = _beside(ours, cells[:, 0], shape[0], their_vectors)
    around += _beside(theirs, cells[:, 1], shape[1], our_vectors)
    neutral = _NEUTRAL + _RISE * np.maximum(around / 2 - _BACKGROUND, 0)
    weights = np.sqrt(np.minimum(our_words, their_words) / _USUAL_WORDS)
    evidence = weights * (_SLOPE * (cosines - neutral) - np.abs(np.log(our_words / their_words)))
    evidence -= _JOIN * (sum(shape) - 2)
    kept = (our_language * their_language == -1) & (evidence > _WEAKEST)
    columns = (*cells[kept].T, *(cells[kept] + shape).T, evidence[kept])
    return map(Link, *(column.tolist() for column in columns))


def _joined(side: Side, firsts: Ints, count: int) -> tuple[Rows, Floats, Floats]:
    """For `count` sentences from each: a unit vector, the length in words, and 1 or -1 if in one language."""
    numbers = firsts[:, None] + np.arange(count)
    lengths, is_vietnamese = side.lengths[numbers], side.is_vietnamese[numbers]
    each = unit(side.vectors[numbers].astype(np.float32))
    vectors = unit(np.einsum("ijk,ij->ik", each, lengths.astype(np.float32)))
    words = np.where(is_vietnamese, lengths / _SYLLABLES_PER_WORD, lengths).sum(axis=1)
    return vectors, words, np.where(is_vietnamese, 1, -1).mean(axis=1)


def _beside(side: Side, firsts: Ints, count: int, vectors: Rows) -> Rows:
    """The mean cosine of each vector with the sentences just before and after its partners."""
    numbers = firsts[:, None] + (-1, count)
    exist = (numbers >= 0) & (numbers < len(side.lengths))
    beside = unit(side.vectors.take(numbers, axis=0, mode="clip").astype(np.float32))
    means: Rows = np.einsum("ijk,ik,ij->i", beside, vectors, exist) / np.maximum(exist.sum(axis=1), 1)
    return means


class _Tail(NamedTuple):
    """The last link of a chain."""

    total: float
    link: Link
    before: "_Tail | None"


def _best_ending_at(links: list[Link]) -> dict[tuple[int, int], _Tail]:
    best: dict[tuple[int, int], _Tail] = {}
    skips = [(a, b) for a in range(_MOST_SKIPPED + 1) for b in range(_MOST_SKIPPED + 1)]
    for link in links:
        carried, before = 0.0, None
        for a, b in skips:
            tail = best.get((link.start - a, link.source_start - b))
            if tail and tail.total - _SKIP * (a + b) > carried:
                carried, before = tail.total - _SKIP * (a + b), tail
        total, end = carried + link.evidence, (link.end, link.source_end)
        if total > (best[end].total if end in best else 0):
            best[end] = _Tail(total, link, before)
    return best


def _traced(tail: _Tail | None, taken: set[int]) -> list[Link]:
    """Nothing if it meets a sentence that is taken."""
    chain = []
    while tail:
        reached = tail.before.link.end if tail.before else tail.link.start
        if not taken.isdisjoint(range(reached, tail.link.end)):
            return []
        chain.append(tail.link)
        tail = tail.before
    return chain[::-1]
