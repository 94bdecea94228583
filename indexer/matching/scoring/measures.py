"""The measures of Đỗ Nam Tiến and others (2016), and of the word-form method."""

import math

import numpy as np

from indexer.analysis.arrays import Floats
from indexer.matching.scoring.word_counts import WordCounts, unit_vector


def similarity_of(distance: float) -> float:
    """1 for the same words, 0 for none in common."""
    return max(1 - distance / math.sqrt(2), 0.0)


class Measures:
    """Two texts' word counts, laid over the union of their features. Each of `MEASURES` is a method."""

    def __init__(self, query: WordCounts, match: WordCounts) -> None:
        self._sides = query, match
        # The union is the query's features, and then those that only the match has.
        ours, self._places = len(query.features), query.features[:-1].searchsorted(match.features)
        lacking = (query.features.take(self._places) != match.features).nonzero()[0]
        self._size = ours + len(lacking)
        self._places[lacking] = np.arange(ours, self._size)

    def distance(self) -> float:
        """The fuzzy-weighted Euclidean distance (the paper's section 5)."""
        return self._distance(*(side.vector for side in self._sides))

    def fuzzy(self) -> float:
        return similarity_of(self.distance())

    def euclidean(self) -> float:
        """As `fuzzy`, with equal weights (the paper's section 3)."""
        return similarity_of(self._distance(*(unit_vector(side.counts) for side in self._sides)))

    def cosine(self) -> float:
        return _cosine(*self._counts())

    def jaccard(self) -> float:
        """The share of all distinct words that both have."""
        return (sum(len(side.features) for side in self._sides) - self._size) / self._size

    def pearson(self) -> float:
        x, y = self._counts()
        return 1.0 if np.array_equal(x, y) else _cosine(x - x.mean(), y - y.mean())

    def divergence(self) -> float:
        """The summed differences in counts, over the query's word count (the word-form method)."""
        x, y = self._counts()
        return float(np.abs(x - y).sum() / x.sum())

    def rms(self) -> float:
        """The root mean square difference in counts (the word-form method)."""
        x, y = self._counts()
        return math.sqrt(np.mean((x - y) ** 2))

    def _distance(self, query: Floats, match: Floats) -> float:
        apart = np.subtract(*self._spread(query, match))
        # Weights of zero can leave a text with no words at all, and then nothing is in common.
        return math.sqrt(apart @ apart) if query @ query and match @ match else math.sqrt(2)

    def _counts(self) -> tuple[Floats, Floats]:
        return self._spread(*(side.counts for side in self._sides))

    def _spread(self, query: Floats, match: Floats) -> tuple[Floats, Floats]:
        x, y = np.zeros(self._size), np.zeros(self._size)
        x[: len(query)], y[self._places] = query, match
        return x, y


def _cosine(x: Floats, y: Floats) -> float:
    return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1))
