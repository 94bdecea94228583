"""One side of a comparison, with the work that every pair it is in can share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.analysis.results import Analysis, Syllables
from indexer.matching.alignment.seeds import Strand
from indexer.matching.scoring.word_counts import Counting, WordCounts
from indexer.matching.verdicts.facts import Facts


@dataclass(eq=False)
class ComparedText:
    analysis: Analysis
    strand: Strand
    excluded: Mask
    """The syllables that the user does not count as copying."""
    skipped: Mask
    """Those of them that are still the text's own: its quotations and references."""
    word_counts: dict[Counting, WordCounts] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.strand)

    @property
    def syllables(self) -> Syllables:
        return self.analysis.body.syllables

    @cached_property
    def wording_places(self) -> Ints:
        return np.flatnonzero(~self.syllables.numbers)

    @cached_property
    def wording(self) -> Strand:
        """Its syllables without the numbers."""
        return Strand(self.strand.hashes[self.wording_places])

    @cached_property
    def is_tabular(self) -> bool:
        """Whether a fifth of it, or more, is numbers."""
        return bool(5 * np.count_nonzero(self.syllables.numbers) >= len(self))

    @cached_property
    def facts(self) -> Facts:
        return Facts(self.analysis)
