"""A fitted set of clusters, as the index keeps it."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Hashes
from indexer.analysis.results import Analysis
from indexer.matching.options import DEFAULT_WEIGHTING
from indexer.matching.scoring.word_counts import Counting, WordCounts, count_words
from indexer.stores.protocol import Store

_STATE_KEY = "centroids"
_loaded: "WeakKeyDictionary[Store, tuple[str, Centroids | None]]" = WeakKeyDictionary()


def point_of(analysis: Analysis) -> WordCounts:
    """Clusters lie in the space of the default weights, whatever weights a query brings."""
    return count_words(analysis, Counting(), DEFAULT_WEIGHTING)


@dataclass
class Centroids:
    features: Hashes
    """Sorted. On any other word every centroid is zero."""
    coordinates: NDArray[np.float16]
    """A row for each feature, a column for each cluster."""

    @classmethod
    def load(cls, store: Store) -> "Centroids | None":
        """The store's present centroids. They are read again only when they have changed."""
        if (revision := store.state_revision(_STATE_KEY)) is None:
            return None
        known = _loaded.get(store)
        if not known or known[0] != revision:
            known = _loaded[store] = revision, cls._read(store)
        return known[1]

    @classmethod
    def _read(cls, store: Store) -> "Centroids | None":
        if not (state := store.read_state(_STATE_KEY)):
            return None
        features = np.frombuffer(base64.b64decode(state["features"]), "<u8")
        return cls(
            features, np.frombuffer(base64.b64decode(state["coordinates"]), "<f2").reshape(-1, state["k"])
        )

    def save(self, store: Store) -> None:
        arrays = {"features": self.features.astype("<u8"), "coordinates": self.coordinates.astype("<f2")}
        encoded = {name: base64.b64encode(array.tobytes()).decode() for name, array in arrays.items()}
        store.write_state(_STATE_KEY, {"k": self.k, **encoded})

    @property
    def k(self) -> int:
        return int(self.coordinates.shape[1])

    @cached_property
    def fit(self) -> str:
        return hashlib.sha256(self.coordinates.astype("<f2").tobytes()).hexdigest()[:12]

    def label(self, cluster: int) -> str:
        return f"{self.fit}:{cluster}"

    def cluster_of(self, label: str | None) -> int | None:
        """A label from another fit means nothing here, so its document is unassigned."""
        fit, _, cluster = (label or "").partition(":")
        return int(cluster) if fit == self.fit else None

    def distances(self, point: WordCounts) -> Floats:
        places = np.searchsorted(self.features[:-1], point.features)
        known = self.features[places] == point.features
        products = point.vector[known] @ self._rows[places[known]]
        distances: Floats = np.sqrt(np.maximum(1 - 2 * products + self._squared_lengths, 0))
        return distances

    def nearest(self, analysis: Analysis) -> list[int]:
        """Every cluster, the nearest first."""
        clusters: list[int] = np.argsort(self.distances(point_of(analysis)), kind="stable").tolist()
        return clusters

    @cached_property
    def _rows(self) -> NDArray[np.float32]:
        return self.coordinates.astype(np.float32)

    @cached_property
    def _squared_lengths(self) -> Floats:
        lengths: Floats = np.square(self._rows).sum(axis=0, dtype=np.float64)
        return lengths
