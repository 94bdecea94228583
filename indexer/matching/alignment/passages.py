"""Which part of an alignment is evidence of copying, and not chance.

Every share here is of a text's whole length, so that leaving text out can only take passages away.
"""

import numpy as np

from indexer.analysis.arrays import steps
from indexer.matching.alignment.stretches import FIRM_SHARE, Alignment, bridged
from indexer.matching.verdicts.thresholds import CLAUSE

NEARLY_ALL = 0.85
SHORTEST_EDITED = 30
"""A shorter passage counts only as an unbroken run, since stock phrases chain to that length by chance."""
_MOST = 0.6  # of the longer text, syllable for syllable
_REWRITTEN = 0.4  # of the longer text, with short gaps bridged
_FIRM_IN_REWRITE = 0.15  # of the longer text; editing two syllables in five leaves about 0.3 firm
_CLOSE, _SURE = 0.75, 50  # of a stretch that stands by itself, this share is aligned, or so many syllables


def passages_in(alignment: Alignment, sizes: tuple[int, int], longer: int, min_passage: int) -> Alignment:
    """All of it where the texts share much; else the long passages; else a short text inside the other.

    `longer` is how many syllables of the longer text took part in the alignment.
    """
    shorter = min(sizes)
    if len(alignment) >= _MOST * longer:
        return alignment
    firm = len(alignment.firm)
    edited = max(min_passage, SHORTEST_EDITED)
    if firm >= max(FIRM_SHARE * edited, _FIRM_IN_REWRITE * longer) and (
        shared_length(alignment, sizes) >= _REWRITTEN * longer
    ):
        return alignment
    passages = alignment.in_passages_of(edited)
    if not len(passages) and firm >= max(min(CLAUSE, min_passage), shorter / 2):
        inside = alignment.in_stretches_of(min(CLAUSE, shorter // 2))
        if shared_length(inside, sizes) >= NEARLY_ALL * shorter:
            return inside
    return _with_runs(passages, alignment, min_passage) if min_passage < min(edited, firm + 1) else passages


def _with_runs(passages: Alignment, alignment: Alignment, length: int) -> Alignment:
    """The stretches of the passages that stand by themselves, and each unbroken run of this length."""
    stretch = alignment.breaks.cumsum() - 1
    sides = np.array(alignment.stretches)
    spans, pairs = np.maximum(*(sides[:, 1::2] - sides[:, ::2]).T) + 1, np.bincount(stretch)
    stands = (spans >= SHORTEST_EDITED) & (pairs >= np.minimum(_CLOSE * spans, _SURE))
    inside = stands[stretch] & np.isin(alignment.query, passages.query, assume_unique=True)
    begins = alignment.breaks.copy()
    begins[1:] |= (steps(alignment.query) != 1) | (steps(alignment.match) != 1)
    run = begins.cumsum()
    kept = inside | (np.bincount(run)[run] >= length)
    breaks = np.where(inside, alignment.breaks, begins)
    return Alignment(alignment.query[kept], alignment.match[kept], breaks[kept])


def shared_length(alignment: Alignment, sizes: tuple[int, int]) -> int:
    """How many syllables lie in the stretches, with short gaps bridged. What one side repeats counts once."""
    return min(int(np.count_nonzero(bridged(side))) for side in alignment.covered(*sizes))
