"""Which classmates are worth aligning with an essay: all pairs would take the square of the time."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask, distinct, ranges, running_count
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import FIRM_SHARE, UNBROKEN

_SCATTERED = 0.05  # of the shorter text's shingles, for a copy that is edited all through

_WINDOW = 80  # syllables; each overlaps the next by half
_RARE = 64  # windows: a pair of syllables in more tells little, and costs the square
_LEAST_COSINE = 0.08
_MOSTLY = 0.6


class SharedShingles:
    """For every shingle of a class, the essays that hold it."""

    def __init__(self, texts: Sequence[Hashes], min_passage: int) -> None:
        self._texts, self._min_passage = texts, min_passage
        each = [distinct(shingles(text, UNBROKEN)) for text in texts]
        self._sizes = np.array([len(own) for own in each])
        every = np.concatenate(each)
        order = every.argsort()
        self._shingles, self._holders = every[order], np.arange(len(texts)).repeat(self._sizes)[order]

    def sharing(self, essay: int, wanted: Mask) -> list[int]:
        """Those that may share a passage with its `wanted` syllables; the one that shares most first."""
        own = shingles(self._texts[essay], UNBROKEN)
        places = np.flatnonzero(wanted[: len(own)])
        firsts = self._shingles.searchsorted(own[places])
        counts = self._shingles.searchsorted(own[places], "right") - firsts
        # Each holder's hits are laid on a line of their own, so far apart that no window spans two.
        line = len(own) + 2 * self._min_passage
        hits = np.sort(self._holders[ranges(firsts, counts)] * line + places.repeat(counts))
        covered = np.minimum(np.diff(hits, prepend=-UNBROKEN), UNBROKEN).cumsum()
        in_window = covered[hits.searchsorted(hits + 2 * self._min_passage) - 1] - covered + UNBROKEN
        totals = np.bincount(hits // line, minlength=len(self._texts))
        likely = totals > _SCATTERED * np.minimum(self._sizes, len(own))
        likely[hits[in_window >= round(FIRM_SHARE * self._min_passage)] // line] = True
        likely[essay] = False
        return _best_first(likely, totals)


class SimilarWindows:
    """Every essay's windows, as TF-IDF vectors of their pairs of syllables."""

    def __init__(self, texts: Sequence[Hashes]) -> None:
        pairs = [shingles(text, 2) for text in texts]
        sizes = np.array([len(own) for own in pairs])
        counts = np.maximum(sizes // (_WINDOW // 2), 1)
        self._owners = np.arange(len(texts)).repeat(counts)
        self._bounds = np.concatenate(([0], counts.cumsum()))
        offsets = ranges(np.zeros_like(counts), counts) * (_WINDOW // 2)
        lengths = np.minimum(sizes[self._owners] - offsets, _WINDOW)
        kinds, columns = np.unique(np.concatenate(pairs), return_inverse=True)
        columns = columns[ranges((sizes.cumsum() - sizes)[self._owners] + offsets, lengths)]
        rows = np.arange(len(lengths)).repeat(lengths)
        vectors = csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), (len(lengths), len(kinds)))
        vectors.sum_duplicates()
        windows = np.bincount(vectors.indices, minlength=len(kinds))[vectors.indices]
        vectors.data = np.log1p(len(lengths) / windows).astype(np.float32)
        norms = np.sqrt(vectors.power(2).sum(axis=1).A1)
        vectors.data *= (windows <= _RARE) / norms.repeat(np.diff(vectors.indptr))
        vectors.eliminate_zeros()
        self._vectors, self._transposed = vectors, vectors.T.tocsr()

    def resembling(self, essay: int, wanted: Mask) -> list[int]:
        """Those with a window like one of its own that is mostly `wanted`; the most alike first."""
        windows = np.arange(self._bounds[essay], self._bounds[essay + 1])
        firsts = (windows - windows[0]) * (_WINDOW // 2)
        ends, count = np.minimum(firsts + _WINDOW, len(wanted)), running_count(wanted)
        cosines = (
            self._vectors[windows[count[ends] - count[firsts] >= _MOSTLY * (ends - firsts)]]
            @ self._transposed
        )
        high = cosines.data >= _LEAST_COSINE
        best = np.zeros(len(self._bounds) - 1)
        np.maximum.at(best, self._owners[cosines.indices[high]], cosines.data[high])
        best[essay] = 0
        return _best_first(best > 0, best)


def _best_first(chosen: Mask, scores: Ints | Floats) -> list[int]:
    numbers = np.flatnonzero(chosen)
    ordered: list[int] = numbers[np.argsort(-scores[numbers], kind="stable")].tolist()
    return ordered
