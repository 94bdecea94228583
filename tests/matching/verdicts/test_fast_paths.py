"""The verdicts' shortcuts, against their plain twins."""

import random
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
import pytest

from indexer.analysis.analyser import syllables_of
from indexer.analysis.hashing import hash_text
from indexer.matching.held import _OWN_TEXT, _RETOLD, _are_different
from indexer.matching.verdicts.facts import _RESEMBLANCE, may_be_misspelt
from indexer.matching.verdicts.punctuation import _BITS, FULL_STOP, MAYBE_SIGN, QUESTION, STOP, punctuation_of
from indexer.matching.verdicts.runs import LENGTHS, reach_in, runs_of
from indexer.matching.verdicts.signs import _WITH_PUNCTUATION
from tests.matching.texts import UNRELATED, opening


def test_no_sign_is_taken_for_a_usual_character():
    signs = _WITH_PUNCTUATION.findall("".join(map(chr, range(0x20000))))
    assert signs and [sign for sign in signs if not _BITS[min(ord(sign), len(_BITS) - 1)] & MAYBE_SIGN] == []


@pytest.mark.parametrize(
    ("between", "bits"),
    [
        (", ", 0),
        (".", 0),
        (".\xa0", STOP | FULL_STOP),
        (".” ", STOP | FULL_STOP),
        ("\r\n", STOP),
        ("? ", STOP | QUESTION),
        ("。", STOP | FULL_STOP | MAYBE_SIGN),
        (" 😀 ", MAYBE_SIGN),
    ],
)
def test_what_stands_between_two_syllables(between, bits):
    text = f"mưa{between}gió"
    found = punctuation_of(text, syllables_of([text])[0]) & (STOP | FULL_STOP | QUESTION | MAYBE_SIGN)
    assert found.tolist() == [0, bits, 0]


def test_reach_is_the_longest_run_that_the_other_has():
    generator = random.Random(1)
    theirs = "".join(generator.choices("abcdefgh", k=200))
    ours = f"{theirs[20:40]}z{''.join(generator.choices('abcdefghij', k=100))}"
    runs = [
        [ours[at : at + length] for length in LENGTHS if at + length <= len(ours)] for at in range(len(ours))
    ]
    expected = [max((len(run) for run in own if run in theirs), default=0) for own in runs]
    a, b = (np.array(list(map(hash_text, text)), np.uint64) for text in (ours, theirs))
    assert reach_in(runs_of(b), a).tolist() == expected
    assert set(expected) == {0, *LENGTHS}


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


def test_a_long_text_has_all_its_runs_though_none_repeats():
    hashes = np.random.default_rng(1).integers(0, 2**63, 29_000, np.uint64)
    runs = runs_of(hashes)
    assert len(runs.slots) < 1.2 * len(runs.keys)
    assert reach_in(runs, hashes)[:-7].min() == max(LENGTHS)
    assert not reach_in(runs, ~hashes).any()
