"""Joining Vietnamese syllables into words, with underthesea's model."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask, after, before, steps, true_places
from indexer.analysis.hashing import MULTIPLIER, shingles
from indexer.analysis.key_table import KeyTable
from indexer.analysis.segmentation.model_cache import Tables, load_tables
from indexer.analysis.segmentation.model_tables import REACH, TABLE_PARTS, WIDTH
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream
from indexer.analysis.tokenising.vocabulary import take

_NEVER = -1e6


def continuations(tokens: Stream, line_breaks: Ints, vietnamese: Mask) -> Mask:
    """Which tokens continue the word before them. `vietnamese` says it of each text."""
    letters = tokens.shapes & shapes.LETTERS != 0
    may_join: Mask = letters & after(letters) & (line_breaks < 2) & vietnamese[tokens.owners]
    may_join[1:] &= tokens.owners[1:] == tokens.owners[:-1]
    if not may_join.any():
        return may_join
    tables = load_tables()
    return may_join & (_by_tables(tokens, tables) if tables else _by_underthesea(tokens))


def _by_tables(tokens: Stream, tables: Tables) -> Mask:
    # Blank tokens between the texts keep every window inside its own text.
    places = np.arange(len(tokens.rows)) + REACH * (tokens.owners + 1)
    size = len(tokens.rows) + REACH * len(tokens.bounds)

    def padded(values: NDArray[Any], blank: int = 0) -> NDArray[Any]:
        spaced = np.full(size, blank, values.dtype)
        spaced[places] = values
        return spaced

    # votes[p, c] is what the windows that begin at p say of the token at p - (c - REACH).
    votes = np.zeros((size, WIDTH), np.float32)
    for view, column in (("cased", tokens.forms.cased), ("lower", tokens.forms.lowered)):
        # Behind zeros, a window would hash as its last tokens alone do.
        _add_phrase_votes(votes, padded(take(column, tokens.rows), 1), tables, view)
    shape = tokens.shapes
    votes += _shape_votes(
        padded(shape & shapes.LOWER_FIRST == 0), padded(shape & shapes.DIGITS_ONLY != 0), tables
    )

    leanings = np.full(size, _NEVER)
    totals = sum(votes[column : size - 2 * REACH + column, column] for column in range(WIDTH))
    leanings[places] = np.take(totals, places - REACH) + tables["bias"]
    _lean_at_edges(leanings, tokens.bounds, tables)
    return decode(leanings, tables["transitions"]).take(places)


def _add_phrase_votes(votes: NDArray[np.float32], hashes: Hashes, tables: Tables, view: str) -> None:
    table, weights = KeyTable(*(tables[f"{view}_{name}"] for name in TABLE_PARTS)), tables[f"{view}_weights"]
    votes += weights.take(table.rows(hashes), axis=0)
    pairs = shingles(hashes, 2)
    rows = table.rows(pairs)
    votes[:-1] += weights.take(rows, axis=0)
    # The model knows few triples, and each begins with a pair that is in the table.
    starts = true_places(rows[:-1] != 0)
    rows = table.rows(pairs.take(starts) * MULTIPLIER + hashes.take(starts + 2))
    known = rows != 0
    votes[starts[known]] += weights[rows[known]]


def _shape_votes(titled: Mask, digits: Mask, tables: Tables) -> NDArray[np.float32]:
    """The votes of `istitle` and `isdigit`, looked up by how many tokens in a row are titled."""
    run = titled.astype(np.int8)
    two = titled[:-1] & titled[1:]
    run[:-1] += two
    run[:-2] += two[:-1] & titled[2:]
    by_shape = tables["shapes"]
    return by_shape.take(run + np.int8(len(by_shape) // 2) * digits, axis=0)


def _lean_at_edges(leanings: Floats, bounds: Ints, tables: Tables) -> None:
    shift = REACH * np.arange(1, len(bounds))
    firsts, lasts = bounds[:-1] + shift, bounds[1:] + shift - 1
    for distance in range(REACH):
        leanings[firsts + distance] += tables["BOS"][distance]
        leanings[lasts - distance] += tables["EOS"][distance]
    # The blank token at each side reads as label 0; take back what moving from and to it would add.
    (stay_0, to_1), (to_0, _) = tables["transitions"]
    leanings[firsts] -= to_1 - stay_0
    leanings[lasts] -= to_0 - stay_0


def _by_underthesea(tokens: Stream) -> Mask:
    from underthesea import word_tokenize

    joins = np.zeros(len(tokens.rows), bool)
    for first, end in pairwise(tokens.bounds.tolist()):
        spellings = [tokens.forms.spellings[row] for row in tokens.rows[first:end].tolist()]
        words = word_tokenize(" ".join(spellings), use_token_normalize=False)
        # It may split tokens otherwise than we do, so words are placed by counting characters.
        word_ends = np.cumsum([len(word.replace(" ", "")) for word in words])
        joins[first + 1 : end] = ~np.isin(
            np.cumsum([len(spelling) for spelling in spellings[:-1]]), word_ends
        )
    return joins


def shouted(tokens: Stream, vietnamese: Mask) -> Mask:
    """The ordinary words among each run of capitals that is mostly ordinary words.

    Text in capitals is not a row of abbreviations, and the model segments it badly.
    """
    shape = tokens.shapes
    lettered = true_places(shape & shapes.LETTERS != 0)
    ranks = true_places(shape[lettered] & shapes.ALL_CAPITALS != 0)
    capitals = lettered[ranks]
    owners = tokens.owners[capitals]
    runs = np.zeros(len(ranks), np.int64)
    ((steps(ranks) != 1) | (steps(owners) != 0)).cumsum(out=runs[1:])
    ordinary = shape[capitals] & np.where(vietnamese[owners], shapes.VIETNAMESE, shapes.HAS_VOWEL) != 0
    ordinary_in_run = np.bincount(runs, ordinary)
    is_text = (ordinary_in_run >= 2) & (2 * ordinary_in_run >= np.bincount(runs))
    mask = np.zeros(len(shape), bool)
    mask[capitals[ordinary & is_text[runs]]] = True
    return mask


def decode(leanings: Floats, transitions: Floats) -> Mask:
    """The best labels, True for 1, given how far each position favours label 1.

    This is Viterbi decoding over a whole batch. With two labels only the margin between them matters, and a
    large margin passes the same message on whatever came before it. Most tokens are that clear, so they are
    settled in one array operation, and only the short runs of doubtful ones are walked, all runs in step.
    """
    (stay_0, to_1), (to_0, stay_1) = transitions
    # Above these margins, the best way into label 0 (or 1) comes from label 1.
    into_0, into_1 = stay_0 - to_0, to_1 - stay_1
    low, high = sorted((into_0, into_1))

    def message(margins: Floats) -> Floats:
        sent: Floats = np.maximum(to_1, margins + stay_1) - np.maximum(stay_0, margins + to_0)
        return sent

    least, most = sorted((to_1 - stay_0, stay_1 - to_0))
    margins = leanings.copy()
    margins[1:] += message(leanings[:-1] + (least + most) / 2)
    doubtful = (leanings + most > low) & (leanings + least < high)
    if len(margins) > 1:
        margins[1] = leanings[1] + message(leanings[:1])[0]
    doubtful[:1] = doubtful[-1:] = False
    walking = true_places(doubtful & ~after(doubtful))
    while len(walking):
        margins[walking + 1] = leanings[walking + 1] + message(margins[walking])
        walking = walking[doubtful[walking + 1]] + 1

    labels: Mask = margins > high
    labels[-1:] = margins[-1:] > 0
    undecided = (margins > low) & (margins <= high)
    undecided[-1:] = False
    walking = true_places(undecided & ~before(undecided))
    while len(walking):
        labels[walking] = margins[walking] > np.where(labels[walking + 1], into_1, into_0)
        walking = walking[undecided[walking - 1]] - 1
    return labels
