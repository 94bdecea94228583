"""Words as the stores search them: `nghiên_cứu`, one string of terms for each type."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import ranges, true_places
from indexer.analysis.words.word_stream import WordStream
from indexer.analysis.words.word_types import WORD_TYPES


def typed_terms(words: WordStream, types: NDArray[np.uint8]) -> list[dict[str, str]]:
    """For each text, its words by type.

    The trick: sort the words by type, write each distinct token once with `_` and once with a space behind
    it, and join slices of one long list.
    """
    order = np.argsort(types, kind="stable")
    lengths = words.lengths.take(order)
    token_bounds = np.concatenate(([0], np.cumsum(lengths)))
    codes = 2 * words.tokens.rows.take(ranges(words.firsts.take(order), lengths))
    codes[token_bounds[1:] - 1] += 1
    terms = words.tokens.forms.terms
    used = np.zeros(2 * len(terms), bool)
    used[codes] = True
    distinct = true_places(used)
    written = np.array([terms[code >> 1] + "_ "[code & 1] for code in distinct.tolist()], object)
    place_of = np.empty(len(used), np.int64)
    place_of[distinct] = np.arange(len(distinct))
    parts = written.take(place_of.take(codes)).tolist()

    texts = len(words.bounds) - 1
    groups = types.take(order).astype(np.int64) * texts + words.owners.take(order)
    cuts = token_bounds[np.searchsorted(groups, np.arange(len(WORD_TYPES) * texts + 1))].tolist()
    fields = ["".join(parts[start:end])[:-1] for start, end in pairwise(cuts)]
    return [dict(zip(WORD_TYPES, fields[text::texts], strict=True)) for text in range(texts)]
