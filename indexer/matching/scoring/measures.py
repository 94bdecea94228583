"""The measures of Đỗ Nam Tiến and others (2016), and of the word-form method."""

import math
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Floats
from indexer.analysis.key_table import row_of
from indexer.compiling import compiled
from indexer.matching.scoring.word_counts import WordCounts


def similarity_of(distance: float) -> float:
    """1 for the same words, 0 for none in common."""
    return max(1 - distance / math.sqrt(2), 0.0)


class Measures:
    """Two texts' word counts. Each of `MEASURES` is a method."""

    def __init__(self, query: WordCounts, match: WordCounts) -> None:
        self._query, self._match = query, match

    def distance(self) -> float:
        """The fuzzy-weighted Euclidean distance (the paper's section 5)."""
        return _distance(self._query, self._match)

    def fuzzy(self) -> float:
        return similarity_of(self.distance())

    def euclidean(self) -> float:
        """As `fuzzy`, with equal weights (the paper's section 3)."""
        return similarity_of(_distance(_unweighted(self._query), _unweighted(self._match)))

    def cosine(self) -> float:
        return _cosine(*self._counts)

    def jaccard(self) -> float:
        """The share of all distinct words that both have."""
        return float(np.logical_and(*self._counts).mean())

    def pearson(self) -> float:
        x, y = self._counts
        return 1.0 if np.array_equal(x, y) else _cosine(x - x.mean(), y - y.mean())

    def divergence(self) -> float:
        """The summed differences in counts, over the query's word count (the word-form method)."""
        x, y = self._counts
        return float(np.abs(x - y).sum() / x.sum())

    def rms(self) -> float:
        """The root mean square difference in counts (the word-form method)."""
        x, y = self._counts
        return math.sqrt(np.mean((x - y) ** 2))

    @cached_property
    def _counts(self) -> tuple[Floats, Floats]:
        """Over the union of their features."""
        union, places = np.unique(
            np.concatenate((self._query.features, self._match.features)), return_inverse=True
        )
        x, y = np.zeros((2, len(union)))
        x[places[: len(self._query.counts)]] = self._query.counts
        y[places[len(self._query.counts) :]] = self._match.counts
        return x, y


@compiled
def _distance(query: WordCounts, match: WordCounts) -> float:
    # Weights of zero can leave a text with no words at all, and then nothing is in common.
    if _is_zero(query.vector) or _is_zero(match.vector):
        return math.sqrt(2)
    squares = 0.0
    for place in range(len(query.vector)):
        row = row_of(match.table, query.table.keys[place + 1])
        apart = query.vector[place] - (match.vector[row - 1] if row else 0.0)
        squares += apart * apart
    for place in range(len(match.vector)):
        if not row_of(query.table, match.table.keys[place + 1]):
            squares += match.vector[place] * match.vector[place]
    return math.sqrt(squares)


def _is_zero(vector: Floats) -> bool:
    place = 0
    while place < len(vector) and not vector[place]:
        place += 1
    return place == len(vector)


def _unweighted(words: WordCounts) -> WordCounts:
    vector = 1 + np.log(words.counts)
    return words._replace(vector=vector / (np.linalg.norm(vector) or 1))


def _cosine(x: Floats, y: Floats) -> float:
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1))
