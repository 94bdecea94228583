"""One text of a comparison, with the work that every pair it is in can share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Ints, Mask, true_places
from indexer.analysis.key_table import KeyTable
from indexer.analysis.results import Analysis, Syllables
from indexer.matching.alignment.seeds import Strand
from indexer.matching.parts import Parts
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.scoring.word_counts import Counting, WordCounts
from indexer.matching.verdicts.facts import Facts
from indexer.matching.verdicts.layout import Layout
from indexer.matching.verdicts.runs import runs_of
from indexer.matching.verdicts.signs import Signs
from indexer.results import Discount


@dataclass(eq=False)
class ComparedText:
    analysis: Analysis
    strand: Strand
    parts: Parts
    excluded: Mask
    """The syllables that the user does not count as copying."""
    ignored: Mask
    """Those of them that are not the text's own either, as its quotations and references are."""
    discounts: list[Discount]
    """The parts that make up `excluded`."""
    widely_held: Mask | None = None
    """The syllables that many different documents are known to hold. Sharing them makes no text droppable."""
    word_counts: dict[Counting, WordCounts] = field(default_factory=dict)
    _sentences: dict[bool, Sentences] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.excluded)

    @property
    def syllables(self) -> Syllables:
        return self.analysis.body.syllables

    def sentences(self, folded: bool) -> Sentences:
        if folded not in self._sentences:
            self._sentences[folded] = Sentences(self.analysis, folded)
        return self._sentences[folded]

    @cached_property
    def wording_places(self) -> Ints:
        return true_places(~self.syllables.numbers)

    @cached_property
    def wording(self) -> Strand:
        """Its syllables without the numbers."""
        return Strand(self.strand.hashes[self.wording_places])

    @cached_property
    def is_tabular(self) -> bool:
        """Whether a fifth of it, or more, is numbers."""
        return bool(5 * np.count_nonzero(self.syllables.numbers) >= len(self))

    @cached_property
    def runs(self) -> KeyTable:
        """The short runs of syllables in its body and title."""
        parts = filter(None, (self.analysis.body, self.analysis.title))
        return runs_of(*(part.syllables.folded for part in parts))

    @cached_property
    def credits(self) -> Mask:
        return self.parts.mask("credit")

    @cached_property
    def asides(self) -> Mask:
        """Its credits and captions. A caption is known by its credit, so most texts need no search."""
        return self.credits | self.parts.mask("caption") if self.parts.spans("credit") else self.credits

    @cached_property
    def signs(self) -> Signs:
        return Signs(self.analysis.document.text, self.syllables)

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.analysis.document.text, self.analysis.body, self.signs, self.credits)

    @cached_property
    def title(self) -> Facts | None:
        text, part = self.analysis.document.title, self.analysis.title
        return Facts(text, part, Signs(text, part.syllables)) if part else None

    @cached_property
    def layout(self) -> Layout:
        page_numbers = self.parts.mask("contents") & self.syllables.numbers
        return Layout(self.analysis.document.text, self.syllables, self.signs, page_numbers)
