"""k-means over a sample of documents, and how well its clusters hold together."""

import math
import warnings
from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints
from indexer.matching.scoring.word_counts import WordCounts
from indexer.topics.centroids import Centroids

_MAX_FEATURES = 16_000
_MAX_COORDINATES = 1_000_000  # two bytes each, and every query process loads them all


def fit_centroids(points: Sequence[WordCounts], k: int, seed: int) -> Centroids:
    from scipy.sparse import csr_matrix
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    features = np.concatenate([point.features for point in points])
    vocabulary = _most_used(features, min(_MAX_FEATURES, _MAX_COORDINATES // k))
    columns = np.searchsorted(vocabulary[:-1], features)
    known = vocabulary[columns] == features
    rows = np.repeat(np.arange(len(points)), [len(point.features) for point in points])
    values = np.concatenate([point.vector for point in points])
    matrix = csr_matrix((values[known], (rows[known], columns[known])), (len(points), len(vocabulary)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct texts than k: some stay empty
        # k-means++ seeds on outliers, which in so many dimensions stay clusters of one.
        centres = (
            KMeans(k, init="random", n_init=3, max_iter=50, random_state=seed).fit(matrix).cluster_centers_
        )
    return Centroids(vocabulary, centres.T.astype(np.float16))


def _most_used(features: Hashes, count: int) -> Hashes:
    distinct, uses = np.unique(features, return_counts=True)
    return np.sort(distinct[np.argsort(-uses, kind="stable")[:count]])


def telling_features(centroids: Centroids, count: int) -> list[list[int]]:
    """For each cluster, the words that it has most of compared with the other clusters."""
    coordinates = centroids.coordinates.astype(np.float32)
    others = (coordinates.sum(axis=1, keepdims=True) - coordinates) / max(centroids.k - 1, 1)
    best = np.argsort(2 * others - coordinates, axis=0, kind="stable")[:count]
    return [centroids.features[rows[coordinates[rows, n] > 0]].tolist() for n, rows in enumerate(best.T)]


def homogeneity(sizes: Ints, summed_distances: Floats) -> float:
    """Liu and Yang's F (1994), over the clusters that have members. Lower is more homogeneous."""
    used = sizes > 0
    spread = np.sum(summed_distances[used] ** 2 / np.sqrt(sizes[used]))
    return float(math.sqrt(used.sum()) * spread / (1000 * max(sizes.sum(), 1)))
