"""Two texts aligned, by their wording alone where new figures keep parting them."""

from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.passages import passages_in
from indexer.matching.alignment.stretches import NOTHING, UNBROKEN, Alignment, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.identity import is_identical
from indexer.matching.verdicts.thresholds import ALIKE, SAME_FRAME

_SAME_ACCENTS = 0.6  # of aligned syllables: below it, they are other words that fold alike
_REPEAT = 6  # syllables
_REGAINED = 1.1  # times as much wording must align without the numbers, for that to be the alignment


class AlignedTexts:
    """`a` aligned with `b`. Every syllable of `a` has at most one partner."""

    def __init__(self, a: ComparedText, b: ComparedText, min_passage: int) -> None:
        self.a, self.b, self._min_passage = a, b, min_passage
        self.identical = is_identical(a.analysis, b.analysis)
        self.alignment, self.by_wording = (_ends(a, b), False) if self.identical else _best_alignment(a, b)

    def passages(self, left_out_of_a: Mask, left_out_of_b: Mask) -> Alignment:
        if self.identical or not len(self.alignment):
            return self.alignment
        sizes = len(self.a), len(self.b)
        longer = max(len(self.a.wording), len(self.b.wording)) if self.by_wording else max(sizes)
        return passages_in(
            self.alignment.without(left_out_of_a, left_out_of_b), sizes, longer, self._min_passage
        )

    @cached_property
    def counted(self) -> Alignment:
        """The alignment without the text that the user ignores."""
        return self.alignment if self.identical else self.alignment.without(self.a.ignored, self.b.ignored)

    @property
    def shares_frame(self) -> bool:
        """Whether enough is shared for one to be a copy of the other, or the same form."""
        wording = len(self.a.wording_places) - np.count_nonzero(self.a.ignored)
        return self.identical or bool(len(self.counted) >= SAME_FRAME * wording)

    @cached_property
    def reversed(self) -> "AlignedTexts":
        return AlignedTexts(self.b, self.a, self._min_passage)

    def is_one_to_one(self) -> bool:
        """Whether neither text repeats what they share, so that aligning `b` with `a` would find the same."""
        _, in_b = self.alignment.covered(len(self.a), len(self.b))
        aligned = sum(last - first + 1 for *_, first, last in self.alignment.stretches)
        if aligned != np.count_nonzero(in_b):
            return False
        runs = self.b.strand.shingles(_REPEAT)
        return not (in_runs(runs, np.sort(runs[in_b[: len(runs)]]), _REPEAT, len(self.b)) & ~in_b).any()


def _ends(a: ComparedText, b: ComparedText) -> Alignment:
    """Where one of two identical texts has its title typed in front, the two still end together."""
    shared = min(len(a), len(b))
    return Alignment(np.arange(len(a))[-shared:], np.arange(len(b))[-shared:])


def _best_alignment(a: ComparedText, b: ComparedText) -> tuple[Alignment, bool]:
    """And whether it is of the wording alone, which a table of new figures cannot part."""
    plain = _with_same_accents(a, b, align(a.strand, b.strand))
    shorter, longer = sorted((len(a.wording_places), len(b.wording_places)))
    aligned = len(plain) - np.count_nonzero(a.syllables.numbers[plain.query])
    needed = max(_REGAINED * aligned, ALIKE * longer, 1)
    numbers = max(len(text) - len(text.wording_places) for text in (a, b)) - (len(plain) - aligned)
    within_reach = aligned >= SAME_FRAME * longer and aligned + UNBROKEN * numbers >= needed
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
