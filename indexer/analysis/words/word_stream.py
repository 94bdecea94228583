"""The words of a batch: tokens, joined and stemmed, and written out as the terms that the stores search."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Codes, Hashes, Ints, Mask, blank_columns, steps
from indexer.analysis.hashing import extended
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream
from indexer.analysis.tokenising.vocabulary import Forms, total_length, view
from indexer.analysis.words.language import SNOWBALL, stem
from indexer.compiling import compiled

_JOINT, _SPACE = map(ord, "_ ")


class WordStream(NamedTuple):
    """Every word of every text, each a run of tokens. Punctuation is left out."""

    bounds: Ints
    """Text `n` has the words from `bounds[n]` up to `bounds[n + 1]`."""
    firsts: Ints
    lasts: Ints
    features: Hashes
    """The hash of each word, normalised and in lower case."""


def words_of(tokens: Stream, rows: Ints, continues: Mask, forms: Forms) -> WordStream:
    """`rows` are those of the tokens, or of their stems."""
    columns = blank_columns(len(rows), np.int64, np.int64, np.uint64)
    bounds = np.zeros(len(tokens.bounds), np.int64)
    _join(rows, tokens, continues, view(forms.plain), WordStream(bounds, *columns))
    return WordStream(bounds, *(column[: bounds[-1]] for column in columns))


@compiled
def _join(rows: Ints, tokens: Stream, continues: Mask, plain: Hashes, words: WordStream) -> None:
    count = 0
    for text in range(len(tokens.bounds) - 1):
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            if continues[token]:
                words.lasts[count - 1] = token
                words.features[count - 1] = extended(words.features[count - 1], plain[rows[token]])
            elif tokens.shapes[token] & (shapes.LETTERS | shapes.NUMBER):
                words.firsts[count] = words.lasts[count] = token
                words.features[count] = plain[rows[token]]
                count += 1
        words.bounds[text + 1] = count


def stemmed(tokens: Stream, languages: list[str], forms: Forms) -> Ints:
    """The tokens' rows, with the words of Russian and English texts cut to their stems."""
    rows = tokens.rows
    for language in SNOWBALL.keys() & languages:
        chosen = (np.array(languages) == language).repeat(steps(tokens.bounds))
        rows = forms.rewritten(
            rows, chosen & (tokens.shapes & shapes.LETTERS != 0), partial(stem, language=language)
        )
    return rows


def terms_by_type(
    rows: Ints, words: WordStream, types: NDArray[np.uint8], kinds: int, forms: Forms
) -> list[str]:
    """For each text and then each of the types, its words as one string: `nghiên_cứu khoa_học`."""
    letters, bounds = view(forms.term_letters), view(forms.term_bounds)
    written = np.empty(total_length(rows, bounds) + len(rows), np.uint32)
    cuts = np.zeros(kinds * (len(words.bounds) - 1) + 1, np.int64)
    _write_terms(rows, words, types, kinds, letters, bounds, written, cuts)
    terms = str(written[: cuts[-1]].data, "utf-32-le", "surrogatepass")
    return [terms[start : max(end - 1, start)] for start, end in pairwise(cuts.tolist())]


@compiled
def _write_terms(
    rows: Ints,
    words: WordStream,
    types: NDArray[np.uint8],
    kinds: int,
    letters: Codes,
    bounds: NDArray[np.int32],
    written: Codes,
    cuts: Ints,
) -> None:
    count = 0
    for field in range(len(cuts) - 1):
        text, kind = field // kinds, field % kinds
        for word in range(words.bounds[text], words.bounds[text + 1]):
            if types[word] != kind:
                continue
            for token in range(words.firsts[word], words.lasts[word] + 1):
                letter, end = bounds[rows[token]], bounds[rows[token] + 1]
                while letter < end:
                    written[count] = letters[letter]
                    count, letter = count + 1, letter + 1
                written[count] = _JOINT
                count += 1
            written[count - 1] = _SPACE
        cuts[field + 1] = count
