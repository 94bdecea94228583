"""A pair's verdict, with the reason and the passages that back it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.matching.alignment.passages import NEARLY_ALL
from indexer.matching.alignment.stretches import NOTHING, UNBROKEN, Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.passages import Stretch
from indexer.matching.verdicts.aligned import AlignedTexts
from indexer.matching.verdicts.differences import Differences
from indexer.matching.verdicts.edits import Change
from indexer.matching.verdicts.features import features_of
from indexer.matching.verdicts.guards import REPLACED, guard_of
from indexer.matching.verdicts.score import DROPPABLE, Model, fitted_model
from indexer.matching.verdicts.thresholds import CLAUSE
from indexer.results import SAFE_TO_DROP, Edit, Verdict

_T = TypeVar("_T")
_MANY = 5  # replaced numbers make a form, whatever else differs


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
    find_changes: Callable[[], list[Change]] = field(default=list, repr=False)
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

    def __init__(
        self, query: ComparedText, match: ComparedText, min_passage: int, model: Model | None = None
    ) -> None:
        self._model = model or fitted_model()
        self.query, self.match, self._min_passage = query, match, min_passage
        self._flipped = len(query) < len(match) or (len(query) == len(match) and _rank(query) < _rank(match))

    @cached_property
    def judgement(self) -> Judgement:
        return self._judge(self.query.excluded, self.query.widely_held)

    def discounting(self, boilerplate: Boilerplate) -> Judgement:
        """The judgement once the corpus is known. That can take a verdict down, and never up."""
        plain = self.judgement
        if (
            plain.verdict in ("template", "related")
            or not boilerplate.widely_held[plain.alignment.query].any()
        ):
            return plain
        if plain.verdict in SAFE_TO_DROP:
            judged = self._judge(self.query.excluded, boilerplate.widely_held)
            if judged.verdict in SAFE_TO_DROP:
                return plain
        beyond = np.count_nonzero(~boilerplate.mask[plain.alignment.query])
        if plain.reason == "contained" and beyond >= UNBROKEN:
            return plain  # a whole text is there, however little of it is its own
        judged = self._judge(self.query.excluded | boilerplate.mask, boilerplate.widely_held)
        return plain if judged.verdict in SAFE_TO_DROP else judged

    @cached_property
    def differences(self) -> Differences:
        """With the longer text first."""
        return Differences(self._aligned, self._ordered(self.query.widely_held, self.match.widely_held))

    @cached_property
    def _aligned(self) -> AlignedTexts:
        return AlignedTexts(*self._ordered(self.query, self.match), self._min_passage)

    def _ordered(self, ours: _T, theirs: _T) -> tuple[_T, _T]:
        return (theirs, ours) if self._flipped else (ours, theirs)

    def _judge(self, left_out: Mask, widely_held: Mask | None) -> Judgement:
        passages = self._aligned.passages(*self._ordered(left_out, self.match.excluded))
        if not len(passages):
            return Judgement("related")
        differences = None
        verdict: Verdict = "partial"
        reason, confidence = self._overlap(passages), 0.0
        if self._aligned.shares_frame:  # most pairs that share a passage do not, and skip the costly part
            differences = self.differences
            if widely_held is not self.query.widely_held:
                differences = Differences(self._aligned, self._ordered(widely_held, self.match.widely_held))
            verdict, reason, confidence = _weighed(differences, self._model, reason)
        if (
            verdict == "partial"
            and len(passages) < min(CLAUSE, self._min_passage)
            and reason != "unread_parts"
        ):
            return Judgement("related")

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

        def find_changes() -> list[Change]:
            changes = differences.changes if differences else []
            return [Change(kind, theirs, ours) for kind, ours, theirs in changes] if flipped else changes

        def find_edits() -> tuple[Edit, ...]:
            shown = differences.shown() if differences and (verdict == "near" or differences.is_alike) else []
            return tuple(Edit(*(sides[::-1] if flipped else sides)) for sides in shown)

        return Judgement(
            verdict, reason, find_passages, find_changes, confidence=confidence, find_edits=find_edits
        )

    def _overlap(self, passages: Alignment) -> str:
        """The reason of a pair that shares passages and is otherwise unlike."""
        shorter = min(len(text) - int(np.count_nonzero(text.ignored)) for text in (self.query, self.match))
        return "contained" if len(set(passages.match.tolist())) >= NEARLY_ALL * shorter else "shared_passages"


def _weighed(pair: Differences, model: Model, overlap: str) -> tuple[Verdict, str, float]:
    """The verdict, its reason and the confidence: from the first guard that holds, or else from the score."""
    confidence = 0.0
    if not (reason := guard_of(pair)):
        if pair.identical and not pair.edits:
            return "exact", "same_text", 1.0
        features = features_of(pair)
        if (confidence := model.confidence(features)) >= DROPPABLE:
            return "near", "light_edits", confidence
        reason = "same_boilerplate" if pair.is_discounted else model.heaviest(features)
    if sum(change.kind == "number" for change in pair.changes) >= _MANY and (
        pair.is_alike or pair.is_refilled
    ):
        return "template", "other_numbers" if pair.is_alike else "refilled_frame", confidence
    if not pair.is_alike:
        return "partial", reason if reason == "own_task" else overlap, confidence
    is_form = reason == "other_title" or (
        reason in REPLACED.values() and (pair.is_refilled or pair.to_the_letter or pair.identical)
    )
    return "template" if is_form else "partial", reason, confidence


def _rank(text: ComparedText) -> tuple[str, str]:
    return text.analysis.document.text, text.analysis.document.title
