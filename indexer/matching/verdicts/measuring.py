"""Aligning two texts, and measuring their features."""

from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.passages import NEARLY_ALL, passages_in
from indexer.matching.alignment.stretches import NOTHING, UNBROKEN, Alignment, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts import thresholds as limit
from indexer.matching.verdicts.changes import Changes, changes_between, other_dates, other_signs
from indexer.matching.verdicts.features import Changed, PairFeatures
from indexer.matching.verdicts.identity import is_identical, may_differ_unseen
from indexer.matching.verdicts.own_text import own_text_of
from indexer.matching.verdicts.titles import titles_of

_SAME_ACCENTS = 0.6  # of aligned syllables: below it, they are other words that fold alike
_REPEAT = 6  # syllables
_REGAINED = 1.1  # times as much wording must align without the numbers, for that to be the alignment


class AlignedTexts:
    """`a` aligned with `b`. Every syllable of `a` has at most one partner."""

    def __init__(self, a: ComparedText, b: ComparedText, min_passage: int) -> None:
        self.a, self.b, self._min_passage = a, b, min_passage
        self.identical = is_identical(a.analysis, b.analysis)
        self.alignment, self._by_wording = (_ends(a, b), False) if self.identical else _best_alignment(a, b)
        self._changes: dict[bool, Changes] = {}

    def passages(self, left_out_of_a: Mask, left_out_of_b: Mask) -> Alignment:
        if self.identical or not len(self.alignment):
            return self.alignment
        sizes = len(self.a), len(self.b)
        longer = max(len(self.a.wording), len(self.b.wording)) if self._by_wording else max(sizes)
        return passages_in(
            self.alignment.without(left_out_of_a, left_out_of_b), sizes, longer, self._min_passage
        )

    @cached_property
    def reversed(self) -> "AlignedTexts":
        return AlignedTexts(self.b, self.a, self._min_passage)

    def is_one_to_one(self) -> bool:
        """Whether neither text repeats what they share, so that aligning `b` with `a` would find the same."""
        _, in_b = self.alignment.covered(len(self.a), len(self.b))
        aligned = sum(last - first + 1 for *_, first, last in self.alignment.stretches)
        return aligned == np.count_nonzero(in_b) and not self._repeats_in_b.any()

    def changes(self, passages: Alignment, features: PairFeatures) -> Changes:
        """Those in all that is aligned, or only in the passages where the rest is shared by chance."""
        if self.identical:
            return other_signs(self.a, self.b, self.alignment)
        if features.word_for_word < limit.SAME_FRAME:
            # What stands beside a passage in two different texts is no change.
            return changes_between(self.a, self.b, passages, to_the_letter=False, beside=False)
        to_the_letter = features.length < limit.NOTICE
        if to_the_letter not in self._changes:
            changes = changes_between(self.a, self.b, self._counted, to_the_letter)
            if features.word_for_word >= limit.SAME_WORDING:
                changes.found += other_dates(self.a, self.b).found
            self._changes[to_the_letter] = changes
        return self._changes[to_the_letter]

    def features(self, passages: Alignment, widely_held: tuple[Mask | None, Mask | None]) -> PairFeatures:
        if not len(passages):
            return PairFeatures()
        a, b = self.a, self.b
        shorter, longer = sorted(max(len(text) - int(np.count_nonzero(text.ignored)), 1) for text in (a, b))
        features = PairFeatures(
            identical=self.identical,
            unread=may_differ_unseen(a.analysis.document, b.analysis.document),
            has_passages=True,
            is_chance=len(passages) < min(limit.CLAUSE, self._min_passage),
            is_contained=len(set(passages.match.tolist())) >= NEARLY_ALL * shorter,
            length=longer,
            length_ratio=shorter / longer,
        )
        if self.identical:
            features = features._replace(word_for_word=1.0, titles=titles_of(a.analysis, b.analysis))
            return self._with_changes(passages, features)
        if len(self._counted) < limit.SAME_FRAME * (len(a.wording_places) - np.count_nonzero(a.ignored)):
            return features  # most pairs that share a passage end here, before the costly part
        word_for_word = self._word_for_word(
            ~(a.ignored | a.asides), ~(b.ignored | b.asides | self._repeats_in_b)
        )
        features = self._beyond(widely_held, features._replace(word_for_word=word_for_word))
        if word_for_word >= limit.SAME_WORDING:
            own_text = own_text_of(a, b, self._counted)
            features = features._replace(titles=titles_of(a.analysis, b.analysis), own_text=own_text)
        return self._with_changes(passages, features)

    @cached_property
    def _repeats_in_b(self) -> Mask:
        """Where `b` says again what is aligned elsewhere in it. Those of `a` have partners of their own."""
        _, in_b = self.alignment.covered(len(self.a), len(self.b))
        runs = shingles(self.b.strand.hashes, _REPEAT)
        repeats: Mask = in_runs(runs, np.sort(runs[in_b[: len(runs)]]), _REPEAT, len(self.b)) & ~in_b
        return repeats

    @cached_property
    def _counted(self) -> Alignment:
        return self.alignment.without(self.a.ignored, self.b.ignored)

    def _word_for_word(self, in_a: Mask, in_b: Mask) -> float:
        """Of the chosen syllables, the share that is aligned, on the side with less."""
        shares = []
        for text, chosen, places in (
            (self.a, in_a, self._counted.query),
            (self.b, in_b, self._counted.match),
        ):
            chosen = chosen & ~text.syllables.numbers if self._by_wording else chosen
            aligned = np.zeros(len(text), bool)
            aligned[places] = True
            shares.append(float(aligned[chosen].mean()) if chosen.any() else 1.0)
        return min(shares)

    def _beyond(self, widely_held: tuple[Mask | None, Mask | None], features: PairFeatures) -> PairFeatures:
        """What is widely held in one text is so in the other. A text with nothing else is judged whole."""
        if not any(mask is not None and mask.any() for mask in widely_held):
            return features
        sides, alignment = (self.a, self.b), self._counted
        in_a, in_b = (
            np.zeros(len(text), bool) if mask is None else mask.copy()
            for text, mask in zip(sides, widely_held, strict=True)
        )
        held = in_a[alignment.query] | in_b[alignment.match]
        in_a[alignment.query[held]] = in_b[alignment.match[held]] = True
        rests = [~(mask | text.ignored | text.asides) for text, mask in zip(sides, (in_a, in_b), strict=True)]
        shorter, longer = sorted(int(np.count_nonzero(rest)) for rest in rests)
        if shorter < UNBROKEN:
            return features
        return features._replace(length=longer, beyond_boilerplate=self._word_for_word(*rests))

    def _with_changes(self, passages: Alignment, features: PairFeatures) -> PairFeatures:
        changes = self.changes(passages, features)
        numbers = names = 0
        if changes.found:
            in_a, in_b = self._counted.covered(len(self.a), len(self.b))
            numbers, names = map(min, self.a.facts.count(in_a), self.b.facts.count(in_b))
        return features._replace(
            edits=changes.edits,
            numbers=Changed(changes.count("number"), numbers),
            numbers_added=changes.count("number added"),
            other_dates=changes.count("date") > 0,
            names=Changed(changes.count("name"), names),
            reversals=changes.count("reversal"),
        )


def _ends(a: ComparedText, b: ComparedText) -> Alignment:
    """Where one of two identical texts has its title typed in front, the two still end together."""
    shared = min(len(a), len(b))
    return Alignment(np.arange(len(a))[-shared:], np.arange(len(b))[-shared:])


def _best_alignment(a: ComparedText, b: ComparedText) -> tuple[Alignment, bool]:
    """And whether it is of the wording alone, which a table of new figures cannot part."""
    plain = _with_same_accents(a, b, align(a.strand, b.strand))
    shorter, longer = sorted((len(a.wording_places), len(b.wording_places)))
    aligned = len(plain) - np.count_nonzero(a.syllables.numbers[plain.query])
    needed = max(_REGAINED * aligned, limit.SAME_WORDING * longer, 1)
    numbers = max(len(text) - len(text.wording_places) for text in (a, b)) - (len(plain) - aligned)
    within_reach = aligned >= limit.SAME_FRAME * longer and aligned + UNBROKEN * numbers >= needed
    if shorter >= needed and (a.is_tabular or b.is_tabular or within_reach):
        wording = align(a.wording, b.wording).placed(a.wording_places, b.wording_places)
        if len(wording := _with_same_accents(a, b, wording)) >= needed:
            return wording, True
    return plain, False


def _with_same_accents(a: ComparedText, b: ComparedText, alignment: Alignment) -> Alignment:
    ours, theirs = a.syllables, b.syllables
    if len(alignment) and ours.accented and theirs.accented:
        same = np.count_nonzero(ours.plain[alignment.query] == theirs.plain[alignment.match])
        return alignment if same >= _SAME_ACCENTS * len(alignment) else NOTHING
    return alignment
