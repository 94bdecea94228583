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


class Counting(NamedTuple):
    """What is counted. It depends on both sides of a pair, and is the same for both."""

    folded_syllables: bool = False
    title: bool = False
    headings: bool = False

    @classmethod
    def for_pair(cls, a: Analysis, b: Analysis) -> "Counting":
        # Unaccented text cannot be segmented, and two languages' words are not cut alike.
        unaccented = a.language == "vi" and not (a.body.syllables.accented and b.body.syllables.accented)
        return cls(
            unaccented or a.language != b.language,
            a.title is not None and b.title is not None,
            bool(a.document.headings and b.document.headings),
        )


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
    """A feature's most frequent type sets its weight."""
    type_weights, heading_weights, stem = weighting
    features, types, starts = _features(analysis.body, counting, stem)
    repeats = np.ones(len(features))
    if counting.headings:
        for start, end, level in analysis.document.headings:
            first, stop = np.searchsorted(starts, (start, end))
            repeats[first:stop] = heading_weights[min(max(level, 1), len(heading_weights) - 1)]
    if counting.title and analysis.title:
        title_features, title_types, _ = _features(analysis.title, counting, stem)
        features, types = np.concatenate((features, title_features)), np.concatenate((types, title_types))
        repeats = np.concatenate((repeats, np.full(len(title_features), heading_weights[0])))
    distinct, places = distinct_places(features)
    by_type = np.bincount(places * len(WORD_TYPES) + types, minlength=len(distinct) * len(WORD_TYPES))
    counts = np.bincount(places, repeats).astype(np.float64)
    weights = np.array(type_weights)[by_type.reshape(-1, len(WORD_TYPES)).argmax(axis=1)]
    return WordCounts(distinct, counts, weights)


def _features(part: Part, counting: Counting, stem: bool) -> tuple[Hashes, Ints, Ints]:
    words, syllables = part.words, part.syllables
    types = words.types.astype(np.int64)
    if counting.folded_syllables and len(types):
        in_word = np.searchsorted(words.starts, syllables.starts, side="right") - 1
        return syllables.folded, types[in_word], syllables.starts
    return words.stems if stem else words.forms, types, words.starts
