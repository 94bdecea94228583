"""Which reworded passages could be put to a student.

Two people who describe one thing share as many of its terms as a heavy rewording keeps. What they do not
share is the order of their words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Hashes, Mask
from indexer.analysis.hashing import shingles
from indexer.analysis.tokenising import shapes
from indexer.analysis.words.word_types import COMMON
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.rewording import Stretch
from indexer.matching.reworded.subject import closeness_of_subject
from indexer.matching.scoring.word_counts import Counting

_BALANCED = 0.5  # of the longer side's length
_STOCK_SYLLABLES, _STOCK_PAIRS = 10, 5  # that one stock phrase gives
_PAIR = 1.2  # syllables in order that a pair is worth: pairs survive where sentences have moved
_CLOSE = 0.5
_LARGE_PART = 0.15  # of the query: so much is not alike by chance


class _Bars(NamedTuple):
    """Shares of a passage."""

    followed: float
    """In the source's order. Light rewordings have 0.4 or more, and descriptions of one tool under 0.3."""
    particular: float
    """Shared terms that any account of the thing would have. With more, they explain a faint likeness."""


_OTHER_SUBJECT, _SAME_SUBJECT = _Bars(0.32, 0.05), _Bars(0.39, 0.02)


def defensible(
    found: Sequence[Stretch], query: ComparedText, match: ComparedText, copied: Mask
) -> list[Stretch]:
    """Those that follow the source's words; and fainter ones, if all together are a large part.

    `copied` is the query's syllables in verbatim passages.
    """
    plain, faint = [], []
    for stretch in found:
        ours, theirs = slice(stretch[0], stretch[1] + 1), slice(stretch[2], stretch[3] + 1)
        a, b = query.syllables.folded[ours], match.syllables.folded[theirs]
        if min(len(a), len(b)) < _BALANCED * max(len(a), len(b)):
            continue
        same_subject = _is_on_subject(stretch, query, match)
        bars = _SAME_SUBJECT if same_subject else _OTHER_SUBJECT
        if _followed(_wording(query, ours), _wording(match, theirs)) >= bars.followed:
            plain.append(stretch)
        elif np.mean(_particulars(query, ours, same_subject) & np.isin(a, b)) < bars.particular:
            faint.append(stretch)
    reworded = sum(np.count_nonzero(~copied[first : last + 1]) for first, last, _, _ in plain + faint)
    return sorted(plain + faint) if reworded >= _LARGE_PART * np.count_nonzero(~query.excluded) else plain


def _is_on_subject(stretch: Stretch, query: ComparedText, match: ComparedText) -> bool:
    folded = Counting.for_pair(query.analysis, match.analysis).folded_syllables
    ours, theirs = query.sentences(folded), match.sentences(folded)
    words = slice(*ours.first_syllables.searchsorted((stretch[0], stretch[1] + 1)))
    sources = theirs.sentence_of[slice(*theirs.last_syllables.searchsorted((stretch[2], stretch[3] + 1)))]
    return closeness_of_subject(ours, words, theirs, sources) > _CLOSE


def _particulars(text: ComparedText, places: slice, with_names: bool) -> Mask:
    """Which are foreign terms, or names and numbers."""
    found = text.syllables.shapes[places]
    particular: Mask = (found & (shapes.VIETNAMESE | shapes.NUMBER)) == 0
    if with_names:
        words = text.analysis.body.words
        in_word = words.starts.searchsorted(text.syllables.starts[places], "right") - 1
        particular |= words.types[in_word] != COMMON
    return particular


def _wording(text: ComparedText, places: slice) -> Hashes:
    """Without names and numbers, which two lists of the same things have in the same order."""
    is_plain: Mask = (text.syllables.shapes[places] & (shapes.CAPITAL_FIRST | shapes.NUMBER)) == 0
    return text.syllables.folded[places][is_plain]


def _followed(a: Hashes, b: Hashes) -> float:
    """How much of each stands in the other in the same order, or as the same pairs of neighbours."""
    pairs = len(np.intersect1d(shingles(a, 2), shingles(b, 2)))
    kept = max(_PAIR * (pairs - _STOCK_PAIRS), in_order(a.tolist(), b.tolist()) - _STOCK_SYLLABLES)
    return 2 * kept / max(len(a) + len(b), 1)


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
