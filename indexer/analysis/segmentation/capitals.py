"""Text in capitals is not a row of abbreviations, and the model segments it badly."""

import numpy as np

from indexer.analysis.arrays import Mask, steps, true_places
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream


def shouted(tokens: Stream, vietnamese: Mask) -> Mask:
    """The ordinary words among each run of capitals that is mostly ordinary words."""
    shape = tokens.shapes
    lettered = true_places(shape & shapes.LETTERS != 0)
    ranks = true_places(shape[lettered] & shapes.ALL_CAPITALS != 0)
    capitals = lettered[ranks]
    owners = tokens.owners[capitals]
    runs = np.zeros(len(ranks), np.int64)
    ((steps(ranks) != 1) | (steps(owners) != 0)).cumsum(out=runs[1:])
    ordinary = shape[capitals] & np.where(vietnamese[owners], shapes.VIETNAMESE, shapes.HAS_VOWEL) != 0
    ordinary_in_run = np.bincount(runs, ordinary)
    is_text = (ordinary_in_run >= 2) & (2 * ordinary_in_run >= np.bincount(runs))
    mask = np.zeros(len(shape), bool)
    mask[capitals[ordinary & is_text[runs]]] = True
    return mask
