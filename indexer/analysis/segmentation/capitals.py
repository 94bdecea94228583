"""Text in capitals is not a row of abbreviations, and the model segments it badly."""

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream


def shouted(tokens: Stream, vietnamese: Mask) -> Mask:
    """The ordinary words among each run of capitals that is mostly ordinary words."""
    shape = tokens.shapes
    lettered = np.flatnonzero(shape & shapes.LETTERS != 0)
    ranks = np.flatnonzero(shape[lettered] & shapes.ALL_CAPITALS != 0)
    capitals = lettered[ranks]
    owners = tokens.owners[capitals]
    runs = np.cumsum((np.diff(ranks, prepend=-2) != 1) | (np.diff(owners, prepend=-1) != 0)) - 1
    ordinary = shape[capitals] & np.where(vietnamese[owners], shapes.VIETNAMESE, shapes.HAS_VOWEL) != 0
    ordinary_in_run = np.bincount(runs, ordinary)
    is_text = (ordinary_in_run >= 2) & (2 * ordinary_in_run >= np.bincount(runs))
    mask = np.zeros(len(shape), bool)
    mask[capitals[ordinary & is_text[runs]]] = True
    return mask
