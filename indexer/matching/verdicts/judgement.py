"""A pair's verdict, with the reason and the passages that back it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.matching.alignment.stretches import NOTHING, UNBROKEN, Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.passages import Stretch
from indexer.matching.verdicts.changes import Changes
from indexer.matching.verdicts.features import PairFeatures
from indexer.matching.verdicts.measuring import AlignedTexts
from indexer.matching.verdicts.rules import rule_for
from indexer.results import SAFE_TO_DROP, Edit, Verdict

_T = TypeVar("_T")


class Boilerplate(NamedTuple):
    """What a corpus shows of one query, by syllable."""

    widely_held: Mask
    mask: Mask
    """The part of it that is a footer or a header, and so is no copying."""
    holders: Ints


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = "no_passage"
    find_passages: Callable[[], Alignment] = field(default=lambda: NOTHING, repr=False)
    find_changes: Callable[[], Changes] = field(default=Changes, repr=False)
    """Both are put off, since a caller that only drops copies never asks."""
    reworded: tuple[Stretch, ...] = ()
    """The reworded passages. Each holds whole the stretches of `alignment` that it meets."""
    translated: tuple[Stretch, ...] = ()
    """The passages that are in another language in the match. They lie outside all the others."""
    confidence: float = 0.0
    find_edits: Callable[[], tuple[Edit, ...]] = field(default=tuple, repr=False)

    @cached_property
    def alignment(self) -> Alignment:
        """The passages that back it, from the query's side."""
        return self.find_passages()


class Pair:
    """Two texts, aligned once and judged as often as what is known of boilerplate changes.

    Alignment has a direction, so the longer text always goes first: that gives a pair one verdict.
    """

    def __init__(self, query: ComparedText, match: ComparedText, min_passage: int) -> None:
        self.query, self.match, self._min_passage = query, match, min_passage
        self._flipped = len(query) < len(match) or (len(query) == len(match) and _rank(query) < _rank(match))

    @cached_property
    def judgement(self) -> Judgement:
        return self._judge(self.query.excluded, self.query.widely_held)

    def discounting(self, boilerplate: Boilerplate) -> Judgement:
        """The judgement once the corpus is known. That can take a verdict down, and never up."""
        plain = self.judgement
        if (
            plain.verdict not in ("near", "partial")
            or not boilerplate.widely_held[plain.alignment.query].any()
        ):
            return plain
        if (
            plain.verdict == "near"
            and self._judge(self.query.excluded, boilerplate.widely_held).verdict == "near"
        ):
            return plain
        beyond = np.count_nonzero(~boilerplate.mask[plain.alignment.query])
        if plain.reason == "contained" and beyond >= UNBROKEN:
            return plain  # a whole text is there, however little of it is its own
        judged = self._judge(self.query.excluded | boilerplate.mask, boilerplate.widely_held)
        return plain if judged.verdict in SAFE_TO_DROP else judged

    def features(self) -> PairFeatures:
        return self._measure(self.query.excluded, self.query.widely_held)[1]

    @cached_property
    def _aligned(self) -> AlignedTexts:
        return AlignedTexts(*self._ordered(self.query, self.match), self._min_passage)

    def _ordered(self, ours: _T, theirs: _T) -> tuple[_T, _T]:
        return (theirs, ours) if self._flipped else (ours, theirs)

    def _measure(self, left_out: Mask, widely_held: Mask | None) -> tuple[Alignment, PairFeatures]:
        passages = self._aligned.passages(*self._ordered(left_out, self.match.excluded))
        return passages, self._aligned.features(passages, self._ordered(widely_held, self.match.widely_held))

    def _judge(self, left_out: Mask, widely_held: Mask | None) -> Judgement:
        passages, features = self._measure(left_out, widely_held)
        reason, _, verdict = rule_for(features)
        if verdict == "related":
            return Judgement(verdict, reason)

        # Were these two to hold `self`, the cycle would keep both texts in memory until a full collection.
        aligned, flipped = self._aligned, self._flipped

        def find_passages() -> Alignment:
            if not flipped:
                return passages
            if aligned.is_one_to_one():
                return passages.flipped()
            # Aligned from its own side, a query has each of its repeats covered.
            own = aligned.reversed.passages(left_out, aligned.a.excluded)
            return own if len(own) else passages.flipped()

        def find_changes() -> Changes:
            changes = aligned.changes(passages, features)
            return changes.flipped() if flipped else changes

        return Judgement(
            verdict, reason, find_passages, find_changes, confidence=float(verdict in SAFE_TO_DROP)
        )


def _rank(text: ComparedText) -> tuple[str, str]:
    return text.analysis.document.text, text.analysis.document.title
