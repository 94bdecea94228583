"""Words as the stores search them: `nghiên_cứu`, one string of terms for each type."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import ranges
from indexer.analysis.words.word_stream import WordStream
from indexer.analysis.words.word_types import WORD_TYPES


def typed_terms(words: WordStream, types: NDArray[np.uint8]) -> list[dict[str, str]]:
    """For each text, its words by type.

    The trick: sort the words by type, and join slices of one long list of their tokens.
    """
    order = types.argsort(kind="stable")
    lengths = words.lengths.take(order)
    token_bounds = np.concatenate(([0], lengths.cumsum()))
    codes = 2 * words.tokens.rows.take(ranges(words.firsts.take(order), lengths))
    codes[token_bounds[1:] - 1] += 1
    parts = list(map(words.tokens.forms.terms.__getitem__, codes.data))

    texts = len(words.bounds) - 1
    groups = types.take(order).astype(np.int64) * texts + words.owners.take(order)
    cuts = token_bounds[groups.searchsorted(np.arange(len(WORD_TYPES) * texts + 1))].tolist()
    fields = ["".join(parts[start:end])[:-1] for start, end in pairwise(cuts)]
    return [dict(zip(WORD_TYPES, fields[text::texts], strict=True)) for text in range(texts)]
