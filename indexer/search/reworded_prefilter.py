"""A quick test of which candidates the query may reword, and where, on the outlines in their profiles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Ints, Mask, distinct_places, ranges, run_bounds
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.rates import rates_of

BAND = 64
"""Syllables. Two bands in a row hold most of a paragraph."""
_FREQUENT = 1.5e-5  # the product of two syllables' rates, from which their pair says little
_MOST_TELLING = 3.0
_PARTNERS = 8  # places in the query; a pair that it uses more often is its subject


class Squares(NamedTuple):
    """Two bands of a candidate and two of the query, and the weight of the pairs that they share."""

    candidates: Ints
    places: Ints
    """The syllable of the query where its two bands meet."""
    their_places: Ints
    weights: Floats


class RewordingScreen:
    """Finds where a paragraph of a candidate has many of the rarer pairs of syllables of one of the query.

    An outline has a byte for each syllable, so a pair is a 16-bit number and is looked up in a table.
    """

    def __init__(self, query: ComparedText, left_out: Mask) -> None:
        syllables = query.syllables
        rates = rates_of(syllables.folded, syllables.ends - syllables.starts, query.analysis.language, True)
        weights = np.minimum(np.log(_FREQUENT / (rates[1:] * rates[:-1])), _MOST_TELLING)
        places = ((weights > 0) & ~left_out[1:] & ~left_out[:-1]).nonzero()[0]
        pairs = _pairs_of(outline_of(syllables))[places]
        order = pairs.argsort()
        pairs, places = pairs[order], places[order]
        bounds = run_bounds(pairs)
        counts = bounds[1:] - bounds[:-1]
        # For each pair, where its places begin and how many they are.
        self._firsts, self._counts = np.zeros(1 << 16, np.int32), np.zeros(1 << 16, np.uint8)
        distinct = pairs[bounds[:-1]]
        self._firsts[distinct], self._counts[distinct] = bounds[:-1], counts * (counts <= _PARTNERS)
        self._pairs = pairs
        self._bands, self._weights = places // BAND, weights[places] / counts.repeat(counts)
        self._height = len(query) // BAND + 2

    def squares(self, outlines: Sequence[bytes], sought: Sequence[Sequence[range]], least: float) -> Squares:
        """Those that weigh at least this much, in or beside the places that are `sought` for each candidate.

        A pair that either text repeats weighs less.

        The trick: the outlines are padded to whole bands, with an empty one behind each, and joined.
        """
        padded = [outline + bytes(BAND + -len(outline) % BAND) for outline in outlines]
        owners = np.arange(len(padded)).repeat([len(outline) // BAND for outline in padded])
        pairs = _pairs_of(b"".join(padded))
        is_sought, asked = self._bands_at(sought), np.zeros(1 << 16, bool)
        asked[self._pairs[np.logical_or.reduce(is_sought)[self._bands]]] = True
        places = asked.take(pairs).nonzero()[0]
        pairs, bands = pairs[places], places // BAND
        _, kinds = distinct_places((owners[bands] << 16 | pairs).view(np.uint64))
        firsts, counts = self._firsts.take(pairs).astype(np.int64), self._counts.take(pairs).astype(np.int64)
        ours = ranges(firsts, counts)
        bands, repeats = bands.repeat(counts), np.bincount(kinds)[kinds].repeat(counts)
        wanted = is_sought[owners[bands], self._bands[ours]].nonzero()[0]
        ours, bands, repeats = ours[wanted], bands[wanted], repeats[wanted]

        cells = bands * self._height + self._bands[ours]
        corners = np.array([[0], [1], [self._height], [self._height + 1]])
        squares, square_of = np.unique((cells + corners).ravel(), return_inverse=True)
        weights = np.bincount(square_of, np.tile(self._weights[ours] / repeats, 4))
        heavy = weights >= least
        theirs, ours = np.divmod(squares[heavy], self._height)
        candidates = owners.take(theirs, mode="clip")
        theirs -= owners.searchsorted(candidates)
        return Squares(candidates, ours * BAND, theirs * BAND, weights[heavy].astype(np.float64))

    def _bands_at(self, sought: Sequence[Sequence[range]]) -> Mask:
        """For each candidate, the query's bands that a square at one of its places can hold."""
        bands = np.zeros((len(sought), self._height), bool)
        for own, windows in zip(bands, sought, strict=True):
            for places in windows:
                own[max(places.start // BAND - 1, 0) : places.stop // BAND + 1] = True
        return bands


def _pairs_of(outline: bytes) -> NDArray[np.uint16]:
    return np.ndarray(max(len(outline) - 1, 0), "<u2", outline, strides=(1,))
