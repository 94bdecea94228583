"""Typing each word by its form and its neighbours."""

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, Mask, among, running_count, steps, true_places
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.vocabulary import take
from indexer.analysis.words import lexicon
from indexer.analysis.words.word_stream import WordStream

WORD_TYPES = ("common", "proper", "entity", "number", "abbreviation")
COMMON, PROPER, ENTITY, NUMBER, ABBREVIATION = range(len(WORD_TYPES))


def type_words(words: WordStream, line_breaks: Ints, vietnamese: Mask) -> NDArray[np.uint8]:
    """Each word's place in `WORD_TYPES`. `vietnamese` says it of each text."""
    tokens = words.tokens
    first_shapes = tokens.shapes.take(words.firsts)
    types = np.where(first_shapes & shapes.NUMBER, NUMBER, COMMON).astype(np.uint8)
    # Only a word with a capital can be anything else, and the rules below see just those.
    capitals_before = running_count(tokens.shapes & shapes.CAPITAL_FIRST != 0)
    capitals = capitals_before.take(words.lasts + 1) - capitals_before.take(words.firsts)
    chosen = true_places(capitals > 0)
    capitals, shape = capitals[chosen], first_shapes[chosen]
    firsts, lengths, owners = words.firsts[chosen], words.lengths[chosen], words.owners[chosen]
    features, leading = words.features[chosen], take(tokens.forms.plain, tokens.rows[firsts])

    first_in_text = chosen == words.bounds[owners]
    opening = (
        first_in_text | (line_breaks[firsts] > 0) | (tokens.shapes[firsts - 1] & shapes.OPENS_SENTENCE != 0)
    )
    adjacent = ~opening & (words.lasts[chosen - 1] == firsts - 1)

    preceding = words.features[chosen - 1]

    def follows(listed: NDArray[np.uint64]) -> Mask:
        following: Mask = adjacent & among(preceding, listed)
        return following

    family = among(leading, lexicon.FAMILY_NAMES)
    in_capitals = (lengths == 1) & (shape & shapes.ALL_CAPITALS != 0)
    one_letter = tokens.ends[firsts] - tokens.starts[firsts] <= 2
    one_letter[one_letter] = [
        len(tokens.forms.spellings[row]) == 1 for row in tokens.rows[firsts[one_letter]]
    ]
    abbreviation = in_capitals & ~one_letter

    ends_in_capital = tokens.shapes[firsts + lengths - 1] & shapes.CAPITAL_FIRST != 0
    in_organisation = follows(lexicon.ORGANISATION_HEADS)
    is_head = among(features, lexicon.ORGANISATION_HEADS)
    name = (capitals > 1) | (ends_in_capital & ((lengths > 1) | ~opening)) | in_organisation
    name &= ~(is_head & (capitals == 1)) & ~(in_capitals & one_letter & (shape & shapes.HAS_VOWEL != 0))
    # A capital at the start of a sentence proves nothing, so look for other signs.
    foreign = vietnamese[owners] & (shape & shapes.VIETNAMESE == 0)
    in_its_text = features + owners.astype(np.uint64)
    known = among(features, lexicon.GIVEN_NAMES) & vietnamese[owners]
    name |= opening & (foreign | family | known | among(in_its_text, np.sort(in_its_text[name])))

    person = (family & (lengths > 1)) | (among(leading, lexicon.DOUBTFUL_FAMILY_NAMES) & (lengths > 2))
    entity = name & (person | follows(lexicon.TITLES) | in_organisation) & ~follows(lexicon.PLACE_HEADS)
    entity[1:] |= (name & adjacent)[1:] & entity[:-1] & (steps(chosen) == 1)
    for found, word_type in ((name, PROPER), (entity, ENTITY), (abbreviation, ABBREVIATION)):
        types[chosen[found]] = word_type
    return types
