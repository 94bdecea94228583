"""Sorting an index's documents into topics."""

import heapq
import math
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.hashing import hash_text
from indexer.analysis.results import Analysis
from indexer.analysis.version import require_current
from indexer.errors import InputError
from indexer.pipeline.batching import DOCUMENTS, batched
from indexer.pipeline.observer import Observer
from indexer.pipeline.parallel import in_order
from indexer.stores.protocol import Store, Stored
from indexer.topics.centroids import Centroids, point_of
from indexer.topics.kmeans import fit_centroids, homogeneity, telling_features

_SAMPLE = 10_000
_MAX_K = 1000
_MAX_DEFAULT_K = 32
_TELLING_WORDS = 8
_STATE_KEY = "clusters"


@dataclass(frozen=True)
class Cluster:
    id: int
    size: int
    words: tuple[str, ...]
    """What tells it from the others."""


@dataclass(frozen=True)
class Clustering:
    clusters: tuple[Cluster, ...]
    homogeneity: float | None
    """The index F when they were fitted, or None if that run did not finish."""
    unassigned: int
    """Documents with no cluster id from this fit. Every search still sees them."""


def cluster_index(
    store: Store, k: int | None, seed: int, workers: int | None, observer: Observer
) -> Clustering:
    """The centroids are stored first. Until a document gets its new id it is unassigned, and never hidden."""
    if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise InputError(f"Give --seed a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    if not (k is None or isinstance(k, Integral)):
        raise InputError(f"Give --k a whole number, not {k!r}.")
    require_current(store.analyser())
    store.refresh()
    documents = store.count()
    k = _checked(k, documents)
    observer.begin("Sampling", documents)
    sample = heapq.nsmallest(_SAMPLE, _ids(store, observer), lambda id: hash_text(f"{seed}:{id}"))
    observer.begin("Fitting", len(sample))
    centroids, words = _fit(store, sample, k, seed, observer)
    centroids.save(store)
    summary = {"fit": centroids.fit, "words": words}
    store.write_state(_STATE_KEY, summary)
    observer.begin("Assigning", documents)
    store.write_state(_STATE_KEY, summary | {"homogeneity": _assign(store, centroids, workers, observer)})
    store.refresh()
    return _describe(store, centroids)


def describe_clusters(store: Store) -> Clustering | None:
    centroids = Centroids.load(store)
    return _describe(store, centroids) if centroids else None


def _describe(store: Store, centroids: Centroids) -> Clustering:
    summary = store.read_state(_STATE_KEY)
    if not summary or summary["fit"] != centroids.fit:
        summary = {"words": [[]] * centroids.k}
    sizes = store.count_clusters()
    clusters = [
        Cluster(n, sizes.get(centroids.label(n), 0), tuple(words)) for n, words in enumerate(summary["words"])
    ]
    unassigned = store.count() - sum(cluster.size for cluster in clusters)
    return Clustering(tuple(clusters), summary.get("homogeneity"), max(unassigned, 0))


def _checked(k: int | None, documents: int) -> int:
    if not documents:
        raise InputError("The index has no documents to cluster. Add some with `trunglap index`.")
    if k is None:
        return min(max(round(math.sqrt(documents / 2)), 1), _MAX_DEFAULT_K)
    most = min(documents, _MAX_K)
    if not 1 <= k <= most:
        raise InputError(
            f"Cannot make {k} clusters of {documents} documents. Give --k a number from 1 to {most}."
        )
    return int(k)


def _ids(store: Store, observer: Observer) -> Iterator[str]:
    ids = store.ids()
    while batch := list(islice(ids, DOCUMENTS)):
        yield from batch
        observer.advance(len(batch))


def _analysed(store: Store, ids: Sequence[str]) -> Iterator[Analysis]:
    for start in range(0, len(ids), DOCUMENTS):
        found = store.get(wanted := ids[start : start + DOCUMENTS])
        for batch in batched(found[id].document for id in wanted if id in found):
            yield from analyse(batch)


def _fit(
    store: Store, sample: list[str], k: int, seed: int, observer: Observer
) -> tuple[Centroids, list[list[str]]]:
    points = {}
    for analysis in _analysed(store, sample):
        points[str(analysis.document.id)] = point_of(analysis)
        observer.advance(1)
    centroids = fit_centroids(list(points.values()), _checked(k, len(points)), seed)
    telling = telling_features(centroids, _TELLING_WORDS)
    # Features are hashes, so each word is read back from a document that has it.
    missing = {feature for features in telling for feature in features}
    holders = []
    for id, point in points.items():
        if missing and (held := missing.intersection(point.features.tolist())):
            holders.append(id)
            missing -= held
    spellings = _spellings(
        _analysed(store, holders), {feature for features in telling for feature in features}
    )
    return centroids, [[spellings[feature] for feature in row if feature in spellings] for row in telling]


def _spellings(analyses: Iterator[Analysis], features: set[int]) -> dict[int, str]:
    spellings: dict[int, str] = {}
    for analysis in analyses:
        words = analysis.body.words
        for feature, start, end in zip(words.stems.tolist(), words.starts, words.ends, strict=True):
            if feature in features and feature not in spellings:
                written = unicodedata.normalize("NFC", analysis.document.text[start:end])
                spellings[feature] = " ".join(written.lower().split())
    return spellings


@dataclass
class _Assigner:
    centroids: Centroids

    def __call__(self, batch: Sequence[Stored]) -> list[tuple[int, float]]:
        """Each document's cluster, and its distance from the centroid."""
        points = map(point_of, analyse([stored.document for stored in batch]))
        return [(int(row.argmin()), float(row.min())) for row in map(self.centroids.distances, points)]


def _assign(store: Store, centroids: Centroids, workers: int | None, observer: Observer) -> float:
    sizes, summed_distances = np.zeros(centroids.k, np.int64), np.zeros(centroids.k)
    with closing(in_order(_Assigner(centroids), batched(store.scan()), workers)) as results:
        for batch, assignments in results:
            labels = []
            for stored, (cluster, distance) in zip(batch, assignments, strict=True):
                sizes[cluster] += 1
                summed_distances[cluster] += distance
                if stored.cluster != centroids.label(cluster):
                    labels.append((stored, centroids.label(cluster)))
            store.set_clusters(labels)
            observer.advance(len(batch))
    return homogeneity(sizes, summed_distances)
