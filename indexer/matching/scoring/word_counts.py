"""A text as counts of typed words."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Hashes, Ints
from indexer.analysis.key_table import KeyTable, entered, row_of
from indexer.analysis.results import Analysis, Part
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.compiling import compiled
from indexer.matching.scoring.weights import Weighting

BODY, TITLE = 0, 7
"""A word's zone is one of these, or else the level of its heading."""
_TYPES = len(WORD_TYPES)


class Traits(NamedTuple):
    """What decides how a text's words are counted against another's."""

    language: str
    accented: bool
    title: bool
    headings: bool

    @classmethod
    def of(cls, analysis: Analysis) -> "Traits":
        accented, headings = analysis.body.syllables.accented, bool(analysis.document.headings)
        return cls(analysis.language, accented, analysis.title is not None, headings)


class Counting(NamedTuple):
    """What is counted. It depends on both sides of a pair, and is the same for both."""

    folded_syllables: bool = False
    title: bool = False
    headings: bool = False

    @classmethod
    def between(cls, a: Traits, b: Traits) -> "Counting":
        # Unaccented text cannot be segmented, and two languages' words are not cut alike.
        unaccented = a.language == "vi" and not (a.accented and b.accented)
        return cls(unaccented or a.language != b.language, a.title and b.title, a.headings and b.headings)

    @classmethod
    def for_pair(cls, a: Analysis, b: Analysis) -> "Counting":
        return cls.between(Traits.of(a), Traits.of(b))


class Occurrences(NamedTuple):
    """A text's words before any weights: the feature, type and zone of each."""

    features: Hashes
    types: Ints
    zones: Ints


class WordCounts(NamedTuple):
    """A text's distinct features, in the order in which they come. The first is in row 1 of `table`."""

    counts: Floats
    vector: Floats
    """sqrt(fuzzy weight) * (1 + ln count), scaled to unit length."""
    table: KeyTable

    @property
    def features(self) -> Hashes:
        return self.table.keys[1 : len(self.counts) + 1]

    def dot(self, other: "WordCounts") -> float:
        return _dot(other.features, other.vector, self.table, self.vector)


@compiled
def _dot(features: Hashes, vector: Floats, table: KeyTable, other: Floats) -> float:
    product = 0.0
    for place in range(len(features)):
        row = row_of(table, features[place])
        if row:
            product += vector[place] * other[row - 1]
    return product


def count_words(analysis: Analysis, counting: Counting, weighting: Weighting) -> WordCounts:
    return weighed(occurrences_in(analysis, counting, weighting.stem), counting, weighting)


def occurrences_in(analysis: Analysis, counting: Counting, stem: bool) -> Occurrences:
    """A row for each word of the body, and of the title if that is counted."""
    features, types, starts = _features(analysis.body, counting, stem)
    zones = np.zeros(len(features), np.int64)
    for start, end, level in analysis.document.headings if counting.headings else ():
        first, stop = np.searchsorted(starts, (start, end))
        zones[first:stop] = min(max(level, 1), TITLE - 1)
    if counting.title and analysis.title:
        title_features, title_types, _ = _features(analysis.title, counting, stem)
        features, types = np.concatenate((features, title_features)), np.concatenate((types, title_types))
        zones = np.concatenate((zones, np.full(len(title_features), TITLE)))
    return Occurrences(features, types, zones)


def weighed(occurrences: Occurrences, counting: Counting, weighting: Weighting) -> WordCounts:
    """The counts under these weights. A feature's most frequent type sets its weight."""
    size = len(occurrences.features)
    counts, vector, table = np.zeros(size), np.empty(size), KeyTable.empty(size)
    by_type = np.zeros(size * _TYPES, np.int32)
    size = _count(occurrences, *_tables(counting, weighting), by_type, WordCounts(counts, vector, table))
    return WordCounts(counts[:size], vector[:size], table)


@lru_cache(maxsize=64)
def _tables(counting: Counting, weighting: Weighting) -> tuple[Floats, Floats]:
    """How often a word counts in each zone, and the square root of each type's weight."""
    title, *levels = weighting.headings
    repeats = [1, *(levels if counting.headings else [1] * len(levels)), title * counting.title]
    return np.array(repeats, float), np.sqrt(np.array(weighting.types, float))


@compiled
def _count(
    words: Occurrences, repeats: Floats, roots: Floats, by_type: NDArray[np.int32], into: WordCounts
) -> int:
    size = 0
    for word in range(len(words.features)):
        if repeats[words.zones[word]]:
            place = entered(into.table, words.features[word], size + 1) - 1
            into.counts[place] += repeats[words.zones[word]]
            by_type[place * _TYPES + words.types[word]] += 1
            size = max(size, place + 1)
    squares = 0.0
    for place in range(size):
        usual = 0
        for kind in range(1, _TYPES):
            if by_type[place * _TYPES + kind] > by_type[place * _TYPES + usual]:
                usual = kind
        count = into.counts[place]
        into.vector[place] = roots[usual] * (1 + math.log(count) if count > 1 else 1.0)
        squares += into.vector[place] * into.vector[place]
    for place in range(size if squares else 0):
        into.vector[place] /= math.sqrt(squares)
    return size


def _features(part: Part, counting: Counting, stem: bool) -> tuple[Hashes, Ints, Ints]:
    words, syllables = part.words, part.syllables
    types = words.types.astype(np.int64)
    if counting.folded_syllables and len(types):
        in_word = np.searchsorted(words.starts, syllables.starts, side="right") - 1
        return syllables.folded, types[in_word], syllables.starts
    return words.stems if stem else words.forms, types, words.starts
