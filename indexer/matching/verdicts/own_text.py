"""What dropping one of two alike texts would lose."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np

from indexer.analysis.arrays import Ints, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import BRIDGE, UNBROKEN, Alignment, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.features import OwnText
from indexer.matching.verdicts.thresholds import CLAUSE, LEAD, PHRASE, RETOLD, SENTENCE


class _Own:
    """The runs of one text that the other has nowhere. A repeated lead or a moved sentence is none."""

    def __init__(self, text: ComparedText, other: ComparedText) -> None:
        self._text, self._other = text, other
        shared = in_runs(shingles(text.strand.hashes, UNBROKEN), other.phrases, UNBROKEN, len(text))
        starts, ends = true_runs(~(shared | text.ignored | text.asides))
        self.phrases = [run for run in map(range, starts.tolist(), ends.tolist()) if len(run) >= PHRASE]
        self._clauses = [run for run in self.phrases if len(run) >= CLAUSE]
        self.longest = max(map(len, self._clauses), default=0)
        # Counted by distinct pairs, since a lead that comes again in the body is lost only once.
        self._pairs = set[int]().union(*map(self._pairs_in, self._clauses))
        self.length = len(self._pairs) + len(self._clauses)
        self.share = self.length / (len(text) - int(np.count_nonzero(text.ignored)) + LEAD)

    def in_title(self) -> int:
        """How many pairs of syllables its title takes from them, that the other text has nowhere."""
        if not (self._pairs and (title := self._text.analysis.title)):
            return 0
        return len(self._pairs.intersection(shingles(title.syllables.folded, 2).tolist()) - self._other.pairs)

    def is_news(self, run: range) -> bool:
        """Whether the other text does not tell it. A new lead only retells its article."""
        pairs = self._pairs_in(run)
        return len(pairs & self._other.pairs) < RETOLD * len(pairs)

    def _pairs_in(self, run: range) -> set[int]:
        return set(shingles(self._text.strand.hashes[run.start : run.stop], 2).tolist())


def own_text_of(a: ComparedText, b: ComparedText, alignment: Alignment) -> OwnText:
    ours, theirs = _Own(a, b), _Own(b, a)

    def are_stories(left: range, right: range) -> bool:
        shorter, at_the_start = min(len(left), len(right)), max(left.start, right.start) < UNBROKEN
        may_be_news = shorter >= CLAUSE or at_the_start
        return shorter >= SENTENCE or (may_be_news and ours.is_news(left) and theirs.is_news(right))

    return OwnText(
        share=max(ours.share, theirs.share),
        length=max(ours.length, theirs.length),
        in_title=max(ours.in_title(), theirs.in_title()),
        longest=max(ours.longest, theirs.longest),
        on_each_side=min(ours.longest, theirs.longest),
        other_stories=any(are_stories(*pair) for pair in _facing(ours.phrases, theirs.phrases, alignment)),
    )


def _facing(in_a: list[range], in_b: list[range], alignment: Alignment) -> Iterator[tuple[range, range]]:
    """Two runs face each other when as much aligned text comes before each."""

    def aligned_before(runs: list[range], places: Ints) -> list[int]:
        counts: list[int] = np.sort(places).searchsorted([run.start for run in runs]).tolist()
        return counts

    if in_a and in_b:
        before_b = aligned_before(in_b, alignment.match)
        for ours, before in zip(in_a, aligned_before(in_a, alignment.query), strict=True):
            nearby = slice(bisect_left(before_b, before - BRIDGE), bisect_right(before_b, before + BRIDGE))
            yield from ((ours, theirs) for theirs in in_b[nearby])
