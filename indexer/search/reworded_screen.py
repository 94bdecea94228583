"""A quick test of which candidates the query may reword, on the outlines that their profiles hold."""

from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Floats, Ints, Mask, ranges, run_bounds
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.rates import rates_of

_BAND = 64  # syllables; two in a row hold most of a paragraph
_FREQUENT = 1.5e-5  # the product of two syllables' rates, from which their pair says little
_MOST_TELLING = 3.0
_PARTNERS = 8  # places in the query; a pair that it uses more often is its subject
_BAR = 14.0


class RewordingScreen:
    """Passes a candidate if a paragraph of it has many of the rarer pairs of syllables of one of the query.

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
        self._bands, self._weights = places // _BAND, weights[places] / counts.repeat(counts)
        self._height = len(query) // _BAND + 2

    def passes(self, outlines: Sequence[bytes]) -> Mask:
        return self.scores(outlines) >= _BAR

    def scores(self, outlines: Sequence[bytes]) -> Floats:
        """For each, the most weight that two bands of it share with two bands of the query.

        The trick: the outlines are padded to whole bands, with an empty one between, and joined.
        """
        padded = [outline + bytes(_BAND + -len(outline) % _BAND) for outline in outlines]
        ends = np.cumsum([len(outline) // _BAND for outline in padded])
        pairs = _pairs_of(b"".join(padded))
        places = self._held.take(pairs).nonzero()[0]
        pairs = pairs[places]
        bands = places // _BAND
        _, kinds, repeats = np.unique(
            ends.searchsorted(bands, side="right") << 16 | pairs, return_inverse=True, return_counts=True
        )
        firsts = self._pairs.searchsorted(pairs)
        counts = self._pairs.searchsorted(pairs, side="right") - firsts
        ours = ranges(firsts, counts)
        cells = bands.repeat(counts) * self._height + self._bands[ours]
        squares = (cells + np.array([[0], [1], [self._height], [self._height + 1]])).ravel()
        distinct, square_of = np.unique(squares, return_inverse=True)
        totals = np.bincount(square_of, np.tile(self._weights[ours] / repeats[kinds].repeat(counts), 4))
        scores = np.zeros(len(outlines) + 1)
        np.maximum.at(scores, ends.searchsorted(distinct // self._height, side="right"), totals)
        return scores[:-1]


def _pairs_of(outline: bytes) -> Ints:
    return np.ndarray(max(len(outline) - 1, 0), "<u2", outline, strides=(1,))
