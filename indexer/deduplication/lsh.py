"""Which kept documents a document may be a copy of, from signatures alone."""

from collections import defaultdict

import numpy as np

from indexer.analysis.minhash import BANDS, Signatures, band_keys

_BUCKET = 50  # kept documents; a fuller bucket stands for a footer or a form, and real copies meet elsewhere
_MIN_AGREEMENT = 0.2  # the most edited `near` copies have a Jaccard index of about 0.3
_CANDIDATES = 6


class LshIndex:
    """Only kept documents enter a bucket, so 10,000 copies of an article each meet one document, not all."""

    def __init__(self, signatures: Signatures) -> None:
        self._signatures = signatures
        self._buckets = np.zeros((len(signatures), BANDS), np.int32)  # 0 for alone in its bucket
        for band in range(BANDS):
            _, buckets, sizes = np.unique(
                band_keys(signatures, band), return_inverse=True, return_counts=True
            )
            self._buckets[:, band] = np.where(sizes[buckets] > 1, buckets + 1, 0)
        self.has_company = self._buckets.any(axis=1)
        self._kept: dict[tuple[int, int], list[int]] = defaultdict(list)

    def keep(self, number: int) -> None:
        for bucket in self._buckets_of(number):
            if len(self._kept[bucket]) < _BUCKET:
                self._kept[bucket].append(number)

    def candidates(self, number: int) -> list[int]:
        """The most alike first."""
        met = list(
            dict.fromkeys(kept for bucket in self._buckets_of(number) for kept in self._kept.get(bucket, ()))
        )
        if not met:
            return []
        agreement = (self._signatures[met] == self._signatures[number]).mean(axis=1)
        best = np.argsort(-agreement, kind="stable")[:_CANDIDATES].tolist()
        return [met[place] for place in best if agreement[place] >= _MIN_AGREEMENT]

    def _buckets_of(self, number: int) -> list[tuple[int, int]]:
        return [(band, bucket) for band, bucket in enumerate(self._buckets[number].tolist()) if bucket]
