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
_TERMS, _TERMS_AND_NAMES = 0.05, 0.02  # of a passage: so many that are shared explain a faint likeness
_LARGE_PART = 0.15  # of the query: so much is not alike by chance


class _Bars(NamedTuple):
    """How much of a passage must be in the source's order."""

    share: float
    """Light rewordings have 0.4 or more, and descriptions of one tool under 0.3."""
    syllables: int
    """Beyond one stock phrase. Two short accounts of one thing may share several."""


_OTHER_SUBJECT, _SAME_SUBJECT = _Bars(0.32, 0), _Bars(0.39, 30)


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
        closeness = _closeness(stretch, query, match)
        bars = _SAME_SUBJECT if closeness > _CLOSE else _OTHER_SUBJECT
        if _follows(_wording(query, ours), _wording(match, theirs), bars):
            plain.append(stretch)
        elif not _is_explained(query, ours, b, is_on_subject=closeness > 0):
            faint.append(stretch)
    reworded = sum(np.count_nonzero(~copied[first : last + 1]) for first, last, _, _ in plain + faint)
    return sorted(plain + faint) if reworded >= _LARGE_PART * np.count_nonzero(~query.excluded) else plain


def _closeness(stretch: Stretch, query: ComparedText, match: ComparedText) -> float:
    folded = Counting.for_pair(query.analysis, match.analysis).folded_syllables
    ours, theirs = query.sentences(folded), match.sentences(folded)
    words = slice(*ours.first_syllables.searchsorted((stretch[0], stretch[1] + 1)))
    sources = theirs.sentence_of[slice(*theirs.last_syllables.searchsorted((stretch[2], stretch[3] + 1)))]
    return closeness_of_subject(ours, words, theirs, sources)


def _is_explained(text: ComparedText, places: slice, source: Hashes, is_on_subject: bool) -> bool:
    """Whether it shares what any account of the thing would have.

    That is foreign terms; and names and numbers too, if the text around it is at all on the source's subject.
    """
    particular = (text.syllables.shapes[places] & (shapes.VIETNAMESE | shapes.NUMBER)) == 0
    if is_on_subject:
        words = text.analysis.body.words
        in_word = words.starts.searchsorted(text.syllables.starts[places], "right") - 1
        particular |= words.types[in_word] != COMMON
    shared = particular & np.isin(text.syllables.folded[places], source)
    return bool(shared.mean() >= (_TERMS_AND_NAMES if is_on_subject else _TERMS))


def _wording(text: ComparedText, places: slice) -> Hashes:
    """Without names and numbers, which two lists of the same things have in the same order."""
    is_plain: Mask = (text.syllables.shapes[places] & (shapes.CAPITAL_FIRST | shapes.NUMBER)) == 0
    return text.syllables.folded[places][is_plain]


def _follows(a: Hashes, b: Hashes, bars: _Bars) -> bool:
    """Whether enough of each stands in the other in the same order, or as the same pairs of neighbours."""
    pairs = len(np.intersect1d(shingles(a, 2), shingles(b, 2)))
    kept = max(_PAIR * (pairs - _STOCK_PAIRS), in_order(a.tolist(), b.tolist()) - _STOCK_SYLLABLES)
    return kept >= max(bars.share * max(len(a) + len(b), 1) / 2, bars.syllables)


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
