"""Which reworded passages could be put to a student.

Two people who describe one thing share as many of its terms as a heavy rewording keeps. What they do not
share is the order of their words.
"""

from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Hashes, Mask
from indexer.analysis.hashing import shingles
from indexer.analysis.tokenising import shapes
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.rewording import Stretch

_BALANCED = 0.5  # of the longer side's length
# Beyond what a stock phrase gives, light rewordings have 0.41 or more in order, and descriptions under 0.3.
_FOLLOWED, _STOCK_SYLLABLES, _STOCK_PAIRS = 0.36, 10, 5
_LARGE_PART = 0.15  # of the query: so much is not alike by chance
_TECHNICAL = 0.04  # different foreign words that both sides have, for each syllable


def defensible(
    found: Sequence[Stretch], query: ComparedText, match: ComparedText, copied: Mask
) -> list[Stretch]:
    """Those that follow the source's words; and the fainter ones, where all together are a large part.

    `copied` is the query's syllables in verbatim passages.
    """
    plain, faint = [], []
    for stretch in found:
        ours, theirs = slice(stretch[0], stretch[1] + 1), slice(stretch[2], stretch[3] + 1)
        a, b = query.syllables.folded[ours], match.syllables.folded[theirs]
        if min(len(a), len(b)) < _BALANCED * max(len(a), len(b)):
            continue
        is_foreign = (query.syllables.shapes[ours] & (shapes.VIETNAMESE | shapes.NUMBER)) == 0
        if _follows(a, b):
            plain.append(stretch)
        elif len(np.intersect1d(a[is_foreign], b)) < _TECHNICAL * len(a):
            faint.append(stretch)
    reworded = sum(np.count_nonzero(~copied[first : last + 1]) for first, last, _, _ in plain + faint)
    return sorted(plain + faint) if reworded >= _LARGE_PART * np.count_nonzero(~query.excluded) else plain


def _follows(a: Hashes, b: Hashes) -> bool:
    """Whether much of each stands in the other in the same order, or as the same pairs of neighbours."""
    least = _FOLLOWED * (len(a) + len(b)) / 2
    pairs = len(np.intersect1d(shingles(a, 2), shingles(b, 2)))
    return pairs - _STOCK_PAIRS >= least or in_order(a.tolist(), b.tolist()) - _STOCK_SYLLABLES >= least


def in_order(a: Sequence[int], b: Sequence[int]) -> int:
    """The length of their longest common subsequence, with a row of the table in one integer."""
    places: dict[int, int] = {}
    for place, item in enumerate(a):
        places[item] = places.get(item, 0) | 1 << place
    row = every = (1 << len(a)) - 1
    for item in b:
        matched = row & places.get(item, 0)
        row = ((row + matched) | (row - matched)) & every
    return len(a) - row.bit_count()
