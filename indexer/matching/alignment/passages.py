"""Which part of an alignment is evidence of copying, and not chance.

Every share here is of a text's whole length, so that leaving text out can only take passages away.
"""

import numpy as np

from indexer.matching.alignment.stretches import FIRM_SHARE, NOTHING, Alignment, bridged
from indexer.matching.verdicts.thresholds import CLAUSE

NEARLY_ALL = 0.85
_MOST = 0.6  # of the longer text, syllable for syllable
_REWRITTEN = 0.4  # of the longer text, with short gaps bridged
_FIRM_IN_REWRITE = 0.15  # of the longer text; editing two syllables in five leaves about 0.3 firm


def passages_in(alignment: Alignment, sizes: tuple[int, int], longer: int, min_passage: int) -> Alignment:
    """All of it where the texts share much; else the long passages; else a short text inside the other.

    `longer` is how many syllables of the longer text took part in the alignment.
    """
    shorter = min(sizes)
    if len(alignment) >= _MOST * longer:
        return alignment
    firm = len(alignment.firm)
    if firm >= max(FIRM_SHARE * min_passage, _FIRM_IN_REWRITE * longer) and (
        shared_length(alignment, sizes) >= _REWRITTEN * longer
    ):
        return alignment
    if len(passages := alignment.in_passages_of(min_passage)):
        return passages
    if firm < max(min(CLAUSE, min_passage), shorter / 2):
        return NOTHING
    inside = alignment.in_stretches_of(min(CLAUSE, shorter // 2))
    return inside if shared_length(inside, sizes) >= NEARLY_ALL * shorter else NOTHING


def shared_length(alignment: Alignment, sizes: tuple[int, int]) -> int:
    """How many syllables lie in the stretches, with short gaps bridged. What one side repeats counts once."""
    return min(int(np.count_nonzero(bridged(side))) for side in alignment.covered(*sizes))
