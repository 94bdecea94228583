"""A text as counts of typed words."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints, distinct_places
from indexer.analysis.results import Analysis, Part
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.matching.scoring.weights import Weighting

BODY, TITLE = 0, 7
"""A word's zone is one of these, or else the level of its heading."""
_TYPE_NUMBERS = np.arange(len(WORD_TYPES))[:, None]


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


@dataclass(frozen=True)
class WordCounts:
    """A text's distinct features, sorted, each with its count and its fuzzy weight."""

    features: Hashes
    counts: Floats
    weights: Floats

    @cached_property
    def vector(self) -> Floats:
        return unit_vector(self.counts, self.weights)

    def dot(self, other: "WordCounts") -> float:
        places = self.features[:-1].searchsorted(other.features)
        return float(
            (self.vector.take(places) * other.vector) @ (self.features.take(places) == other.features)
        )


def unit_vector(counts: Floats, weights: Floats | float = 1.0) -> Floats:
    """sqrt(weight) * (1 + ln count), scaled to unit length."""
    vector: Floats = np.sqrt(weights) * (1 + np.log(counts))
    return vector / (math.sqrt(vector @ vector) or 1)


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
    features, types, zones = occurrences
    repeats: Floats | None = None
    if np.count_nonzero(zones):
        if not counting.title:
            features, types, zones = (column[zones != TITLE] for column in occurrences)
        title, *levels = weighting.headings
        repeats = np.array([1, *(levels if counting.headings else [1] * len(levels)), title])[zones]
    distinct, places = distinct_places(features)
    kinds = len(WORD_TYPES)
    by_type = np.bincount(types * len(distinct) + places, minlength=kinds * len(distinct)).reshape(kinds, -1)
    # With the type in each count's low bits, `max` does the work of `argmax`, which is slow on short rows.
    weights = np.array(weighting.types).take(-(8 * by_type - _TYPE_NUMBERS).max(axis=0) & 7)
    return WordCounts(distinct, np.bincount(places, repeats).astype(np.float64, copy=False), weights)


def _features(part: Part, counting: Counting, stem: bool) -> tuple[Hashes, Ints, Ints]:
    words, syllables = part.words, part.syllables
    types = words.types.astype(np.int64)
    if counting.folded_syllables and len(types):
        in_word = np.searchsorted(words.starts, syllables.starts, side="right") - 1
        return syllables.folded, types[in_word], syllables.starts
    return words.stems if stem else words.forms, types, words.starts
