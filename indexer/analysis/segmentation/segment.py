"""Joining Vietnamese syllables into words, with underthesea's model."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask
from indexer.analysis.hashing import extended
from indexer.analysis.key_table import KeyTable, row_of
from indexer.analysis.segmentation.model_cache import Tables, load_tables
from indexer.analysis.segmentation.model_tables import REACH, WIDTH
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream
from indexer.analysis.tokenising.vocabulary import Forms, view
from indexer.compiling import compiled

Weights = NDArray[np.float32]
_Votes = tuple[float, float, float, float, float]
"""The leanings so far of the WIDTH tokens around a window's first, last token first."""
_LONGEST = 3  # tokens in a window


class _Model(NamedTuple):
    cased: Hashes
    lowered: Hashes
    """Each by a token's row."""
    phrases: KeyTable
    by_phrase: Weights
    """Two rows for each: for a window typed just so, and for one that is only so in lower case."""
    by_shape: Weights
    at_start: Floats
    at_end: Floats
    transitions: Floats
    bias: float


def continuations(tokens: Stream, vietnamese: Mask, forms: Forms) -> Mask:
    """Which tokens continue the word before them. `vietnamese` says it of each text."""
    continues = np.zeros(len(tokens.rows), bool)
    if not vietnamese.any():
        return continues
    if tables := load_tables():
        leanings = np.empty(np.diff(tokens.bounds).max() + 2 * REACH)
        _label(continues, tokens, vietnamese, _model(tables, forms), leanings)
    else:
        continues = _by_underthesea(tokens, forms)
    _keep_within_paragraphs(continues, tokens, vietnamese)
    return continues


def _model(tables: Tables, forms: Forms) -> _Model:
    phrases, weights = (
        KeyTable(tables["slots"], tables["keys"]),
        ("weights", "shapes", "BOS", "EOS", "transitions"),
    )
    return _Model._make(
        (view(forms.cased), view(forms.lowered), phrases, *map(tables.get, weights), float(tables["bias"]))
    )


@compiled
def _label(labels: Mask, tokens: Stream, vietnamese: Mask, model: _Model, leanings: Floats) -> None:
    """`leanings` is room for the longest text's tokens, and for REACH more at each side."""
    for text in range(len(vietnamese)):
        first, end = tokens.bounds[text], tokens.bounds[text + 1]
        if not vietnamese[text] or first == end:
            continue
        size = end - first
        _lean(leanings, tokens.rows[first:end], tokens.shapes[first:end], model)
        for distance in range(REACH):
            leanings[REACH + distance] += model.at_start[distance]
            leanings[REACH + size - 1 - distance] += model.at_end[distance]
        decode(leanings[REACH : REACH + size], model.transitions, labels[first:end])


def _lean(leanings: Floats, rows: Ints, token_shapes: NDArray[np.uint16], model: _Model) -> None:
    """Sums what the windows say of each token, from the last window to the first."""
    bias, titled = model.bias, 0
    votes = (bias, bias, bias, bias, bias)
    for place in range(len(rows) - 1, -1, -1):
        lowered, cased = model.lowered[rows[place]], model.cased[rows[place]]
        votes = _with_phrase(votes, model, lowered, cased)
        for last in range(place + 1, min(place + _LONGEST, len(rows))):
            lowered = extended(lowered, model.lowered[rows[last]])
            if not row_of(model.phrases, lowered):
                break
            cased = extended(cased, model.cased[rows[last]])
            votes = _with_phrase(votes, model, lowered, cased)
        # Shapes weigh by how many tokens in a row are not in lower case, and by whether the first is digits.
        shape = token_shapes[place]
        titled = 0 if shape & shapes.LOWER_FIRST else min(titled + 1, _LONGEST)
        if titled:
            votes = _plus(votes, model.by_shape, titled + (_LONGEST + 1) * (shape & shapes.DIGITS_ONLY != 0))
        leanings[place + 2 * REACH], votes = votes[0], (votes[1], votes[2], votes[3], votes[4], bias)
    leanings[REACH + 1], leanings[REACH] = votes[0], votes[1]


def _with_phrase(votes: _Votes, model: _Model, lowered: int, cased: int) -> _Votes:
    if cased == lowered:
        return _plus(votes, model.by_phrase, 2 * row_of(model.phrases, lowered))
    votes = _plus(votes, model.by_phrase, 2 * row_of(model.phrases, lowered) + 1)
    return _plus(votes, model.by_phrase, 2 * row_of(model.phrases, cased))


def _plus(votes: _Votes, weights: Weights, row: int) -> _Votes:
    at = row * WIDTH
    return (
        votes[0] + weights[at],
        votes[1] + weights[at + 1],
        votes[2] + weights[at + 2],
        votes[3] + weights[at + 3],
        votes[4] + weights[at + 4],
    )


def decode(leanings: Floats, transitions: Floats, labels: Mask) -> None:
    """Viterbi decoding: the best labels, True for 1, given how far each place favours label 1.

    With two labels only the margin between their best paths matters. It takes the place of each leaning.
    """
    stay_0, to_1, to_0, stay_1 = transitions[0], transitions[1], transitions[2], transitions[3]
    for place in range(1, len(leanings)):
        margin = leanings[place - 1]
        leanings[place] += max(to_1, margin + stay_1) - max(stay_0, margin + to_0)
    bar = 0.0
    for place in range(len(leanings) - 1, -1, -1):
        labels[place] = leanings[place] > bar
        bar = to_1 - stay_1 if labels[place] else stay_0 - to_0


@compiled
def _keep_within_paragraphs(continues: Mask, tokens: Stream, vietnamese: Mask) -> None:
    """A word is letters only, and holds no blank line."""
    for text in range(len(vietnamese)):
        before = 0
        for token in range(tokens.bounds[text], tokens.bounds[text + 1]):
            are_letters = tokens.shapes[token] & before & shapes.LETTERS != 0
            continues[token] &= are_letters & (tokens.line_breaks[token] < 2) & vietnamese[text]
            before = tokens.shapes[token]


def _by_underthesea(tokens: Stream, forms: Forms) -> Mask:
    from underthesea import word_tokenize

    joins = np.zeros(len(tokens.rows), bool)
    for first, end in pairwise(tokens.bounds.tolist()):
        spellings = [forms.spellings[row] for row in tokens.rows[first:end].tolist()]
        words = word_tokenize(" ".join(spellings), use_token_normalize=False)
        # It may split tokens otherwise than we do, so words are placed by counting characters.
        word_ends = np.cumsum([len(word.replace(" ", "")) for word in words])
        joins[first + 1 : end] = ~np.isin(
            np.cumsum([len(spelling) for spelling in spellings[:-1]]), word_ends
        )
    return joins


def without_shouting(tokens: Stream, vietnamese: Mask, forms: Forms) -> Stream:
    """With the ordinary words in lower case, in each run of capitals that is mostly ordinary words.

    Text in capitals is not a row of abbreviations, and the model segments it badly.
    """
    shouted = np.zeros(len(tokens.rows), bool)
    if not _find_shouted(shouted, tokens, vietnamese):
        return tokens
    rows, token_shapes = forms.rewritten(tokens.rows, shouted, str.lower), tokens.shapes.copy()
    token_shapes[shouted] = view(forms.shapes)[rows[shouted]]
    return tokens._replace(rows=rows, shapes=token_shapes)


@compiled
def _find_shouted(shouted: Mask, tokens: Stream, vietnamese: Mask) -> int:
    """Returns how many there are."""
    count = 0
    for text in range(len(vietnamese)):
        is_ordinary = shapes.VIETNAMESE if vietnamese[text] else shapes.HAS_VOWEL
        token, end = tokens.bounds[text], tokens.bounds[text + 1]
        while token < end:
            start, capitals, ordinary = token, 0, 0
            while (
                token < end
                and tokens.shapes[token] & (shapes.LETTERS | shapes.ALL_CAPITALS) != shapes.LETTERS
            ):
                capitals += tokens.shapes[token] & shapes.ALL_CAPITALS != 0
                ordinary += tokens.shapes[token] & is_ordinary != 0
                token += 1
            if ordinary >= 2 and 2 * ordinary >= capitals:
                count += ordinary
                for place in range(start, token):
                    shouted[place] = tokens.shapes[place] & is_ordinary != 0
            token += 1
    return count
