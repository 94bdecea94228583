"""What dropping one of two alike texts would lose."""

from bisect import bisect_left, bisect_right

import numpy as np

from indexer.analysis.arrays import true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import BRIDGE, UNBROKEN, Alignment, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.features import OwnText
from indexer.matching.verdicts.thresholds import CLAUSE, LEAD


def own_text_of(a: ComparedText, b: ComparedText, alignment: Alignment) -> OwnText:
    sides = [(a, _own_stretches(a, b)), (b, _own_stretches(b, a))]
    # Counted by distinct pairs, since a lead that comes again in the body is lost only once.
    lengths = [len(_pairs_in(text, stretches)) + len(stretches) for text, stretches in sides]
    counted = [len(text) - int(np.count_nonzero(text.ignored)) for text in (a, b)]
    return OwnText(
        share=max(length / (whole + LEAD) for length, whole in zip(lengths, counted, strict=True)),
        length=max(lengths),
        in_title=max(_headlined(a, sides[0][1], b), _headlined(b, sides[1][1], a)),
        on_each_side=min(max(map(len, stretches), default=0) for _, stretches in sides),
        in_one_place=_longest_facing(sides[0][1], sides[1][1], alignment),
    )


def _own_stretches(text: ComparedText, other: ComparedText) -> list[range]:
    """Its clauses that the other has nowhere. A repeated lead or a moved sentence is none."""
    shared = in_runs(shingles(text.strand.hashes, UNBROKEN), other.phrases, UNBROKEN, len(text))
    starts, ends = true_runs(~(shared | text.ignored | text.asides))
    return [run for run in map(range, starts.tolist(), ends.tolist()) if len(run) >= CLAUSE]


def _pairs_in(text: ComparedText, stretches: list[range]) -> set[int]:
    pairs = shingles(text.strand.hashes, 2)
    return {pair for one in stretches for pair in pairs[one.start : one.stop - 1].tolist()}


def _headlined(text: ComparedText, stretches: list[range], other: ComparedText) -> int:
    """How many pairs of syllables its title takes from its own text, that the other text has nowhere."""
    if not (stretches and (title := text.analysis.title)):
        return 0
    news = _pairs_in(text, stretches).intersection(shingles(title.syllables.folded, 2).tolist())
    for part in filter(None, (other.analysis.body, other.analysis.title)):
        news = news.difference(shingles(part.syllables.folded, 2).tolist())
    return len(news)


def _longest_facing(in_a: list[range], in_b: list[range], alignment: Alignment) -> int:
    """Two stretches face each other when as much aligned text comes before each."""
    if not (in_a and in_b):
        return 0
    before_a = alignment.query.searchsorted([one.start for one in in_a]).tolist()
    before_b = np.sort(alignment.match).searchsorted([one.start for one in in_b]).tolist()
    return max(
        (
            min(len(ours), len(theirs))
            for ours, before in zip(in_a, before_a, strict=True)
            for theirs in in_b[
                bisect_left(before_b, before - BRIDGE) : bisect_right(before_b, before + BRIDGE)
            ]
        ),
        default=0,
    )
