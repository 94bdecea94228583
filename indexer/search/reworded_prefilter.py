"""A quick test of which candidates the query may reword, and where, on the outlines in their profiles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Ints, Mask, ranges, run_bounds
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
        self._pairs, places = pairs[order], places[order]
        bounds = run_bounds(self._pairs)
        counts = bounds[1:] - bounds[:-1]
        self._held = np.zeros(1 << 16, bool)
        self._held[self._pairs[bounds[:-1]]] = counts <= _PARTNERS
        self._bands, self._weights = places // BAND, weights[places] / counts.repeat(counts)
        self._height = len(query) // BAND + 2

    def squares(self, outlines: Sequence[bytes], least: float) -> Squares:
        """Those that weigh at least this much. A pair that either text repeats weighs less.

        The trick: the outlines are padded to whole bands, with an empty one behind each, and joined.
        """
        padded = [outline + bytes(BAND + -len(outline) % BAND) for outline in outlines]
        owners = np.arange(len(padded)).repeat([len(outline) // BAND for outline in padded])
        pairs = _pairs_of(b"".join(padded))
        places = self._held.take(pairs).nonzero()[0]
        pairs, bands = pairs[places], places // BAND
        _, kinds, repeats = np.unique(owners[bands] << 16 | pairs, return_inverse=True, return_counts=True)
        firsts = self._pairs.searchsorted(pairs)
        counts = self._pairs.searchsorted(pairs, side="right") - firsts
        ours = ranges(firsts, counts)

        cells = bands.repeat(counts) * self._height + self._bands[ours]
        corners = np.array([[0], [1], [self._height], [self._height + 1]])
        squares, square_of = np.unique((cells + corners).ravel(), return_inverse=True)
        weights = np.bincount(square_of, np.tile(self._weights[ours] / repeats[kinds].repeat(counts), 4))
        heavy = weights >= least
        theirs, ours = np.divmod(squares[heavy], self._height)
        return Squares(owners.take(theirs, mode="clip"), ours * BAND, weights[heavy].astype(np.float64))


def _pairs_of(outline: bytes) -> NDArray[np.uint16]:
    return np.ndarray(max(len(outline) - 1, 0), "<u2", outline, strides=(1,))
