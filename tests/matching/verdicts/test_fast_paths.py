"""The verdicts' shortcuts, against their plain twins."""

import random
from difflib import SequenceMatcher

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.analysis.words.word_types import PROPER
from indexer.matching.held import _OWN_TEXT, _RETOLD, _are_different
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.facts import _RESEMBLANCE, Fact
from indexer.matching.verdicts.signs import _MAYBE_SIGN, _SIGN
from tests.matching.texts import UNRELATED, opening


def test_no_sign_is_taken_for_a_usual_character():
    text = "a".join(map(chr, range(0x20000)))
    signs = [sign.start() for sign in _SIGN.finditer(text)]
    assert signs and [text[start] for start in signs if not _MAYBE_SIGN.match(text, start)] == []


def test_counting_letters_rules_out_no_resemblance():
    generator = random.Random(1)
    for _ in range(500):
        a = "z" + "".join(generator.choices("bcdfgjkl", k=generator.randint(2, 12)))
        b = "w" + "".join(letter for letter in a[1:] if generator.random() < 0.8)[1:]
        expected = SequenceMatcher(None, a, b).ratio() >= _RESEMBLANCE
        assert Fact(PROPER, (0, 0), a).resembles(Fact(PROPER, (0, 0), b)) == expected


def test_one_sort_tells_holders_apart_as_sets_do():
    generator, matcher, footer = random.Random(1), Matcher(), opening(UNRELATED[-1], 40)
    parts = [opening(text, generator.choice((4, 5, 20))) for text in UNRELATED[:16]]
    texts = [" ".join([*generator.sample(parts, generator.randint(1, 3)), footer]) for _ in range(20)]
    query, *others = map(matcher.prepare, analyse(list(map(Document, texts))))
    pairs = [matcher.pair(query, other) for other in others]

    def neighbours(hashes):
        return set(zip(hashes[:-1].tolist(), hashes[1:].tolist(), strict=True))

    seen, expected = neighbours(query.strand.hashes), []
    for pair in pairs:
        _, covered = pair.judgement.alignment.covered(len(query), len(pair.match))
        own = neighbours(pair.match.strand.hashes[~(covered | pair.match.asides)])
        expected.append(len(own - seen) >= max(_OWN_TEXT, (1 - _RETOLD) * len(own)))
        seen |= own
    assert _are_different(query, pairs).tolist() == expected
    assert set(expected) == {True, False}
