"""The verdicts' shortcuts, against their plain twins."""

import random
from difflib import SequenceMatcher
from itertools import pairwise

from indexer.analysis.analyser import syllables_of
from indexer.matching.held import _OWN_TEXT, _RETOLD, _are_different
from indexer.matching.verdicts.facts import _RESEMBLANCE, may_be_misspelt
from indexer.matching.verdicts.signs import _MAYBE_SIGN, _WITH_PUNCTUATION
from tests.matching.texts import UNRELATED, opening


def test_no_sign_is_taken_for_a_usual_character():
    text = "a".join(map(chr, range(0x20000)))
    signs = [sign.start() for sign in _WITH_PUNCTUATION.finditer(text)]
    assert signs and [text[start] for start in signs if not _MAYBE_SIGN.match(text, start)] == []


def test_counting_letters_rules_out_no_resemblance():
    generator = random.Random(1)
    for _ in range(500):
        a = "z" + "".join(generator.choices("bcdfgjkl", k=generator.randint(2, 12)))
        b = "w" + "".join(letter for letter in a[1:] if generator.random() < 0.8)[1:]
        expected = SequenceMatcher(None, a, b).ratio() >= _RESEMBLANCE
        assert may_be_misspelt(a, b) == expected


def test_one_sort_tells_holders_apart_as_sets_do():
    generator = random.Random(1)
    parts = [opening(text, generator.choice((4, 5, 20))) for text in UNRELATED[:16]]
    texts = [" ".join(generator.sample(parts, generator.randint(1, 3))) for _ in range(20)]
    owns, seen, expected = [found.folded for found in syllables_of(texts)], set(), []
    for hashes in owns:
        own = set(pairwise(hashes.tolist()))
        expected.append(len(own - seen) >= max(_OWN_TEXT, (1 - _RETOLD) * len(own)))
        seen |= own
    assert _are_different(owns).tolist() == expected
    assert set(expected) == {True, False}
