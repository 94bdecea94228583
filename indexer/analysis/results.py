"""What analysis knows about one document."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask
from indexer.analysis.hashing import hash_sequence
from indexer.analysis.tokenising import shapes
from indexer.document import Document


@dataclass
class Syllables:
    """A text's runs of letters and its numbers, in order: what texts are aligned by."""

    plain: Hashes
    folded: Hashes
    """Without accents."""
    starts: Ints
    ends: Ints
    shapes: NDArray[np.uint16]

    def __len__(self) -> int:
        return len(self.plain)

    @cached_property
    def hash(self) -> str:
        """Equal for texts that are the same once normalised."""
        return hash_sequence(self.plain)

    @cached_property
    def numbers(self) -> Mask:
        return (self.shapes & shapes.NUMBER).astype(bool)

    @cached_property
    def accented(self) -> bool:
        """Three quarters of Vietnamese syllables have an accent; under a fifth means it was typed without."""
        accented, numbers = (np.count_nonzero(self.shapes & bit) for bit in (shapes.ACCENTED, shapes.NUMBER))
        return bool(5 * accented > len(self) - numbers)

    def within(self, spans: list[tuple[int, int]]) -> Mask:
        """Which syllables begin inside these spans of the text."""
        mask = np.zeros(len(self), bool)
        for first, end in self.starts.searchsorted(spans).tolist() if spans else ():
            mask[first:end] = True
        return mask


@dataclass
class Words:
    """A text's typed words, in order: what the measures count."""

    stems: Hashes
    """As `forms`, but that Russian and English words are stemmed."""
    forms: Hashes
    types: NDArray[np.uint8]
    starts: Ints
    ends: Ints


@dataclass
class Part:
    """The body, or the title."""

    syllables: Syllables
    words: Words
    terms: dict[str, str]
    """Its words by type, as the stores search them. Empty unless asked for."""


@dataclass(eq=False)
class Analysis:
    document: Document
    language: str
    body: Part
    title: Part | None

    @property
    def is_empty(self) -> bool:
        return not len(self.body.syllables)
