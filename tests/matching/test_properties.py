"""What holds for any two texts, under any of the options that leave text out."""

import random
from itertools import product

import numpy as np
import pytest

from indexer import Document, Evidence
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from tests.articles import article, edited

IGNORED = [article("statute", 45), article("cover", 20)]
OPTIONS = list(product((False, True), repeat=3))
MATCHERS = {
    (ignore, quotes, references): Matcher(
        evidence=Evidence(ignore=IGNORED * ignore, skip_quotes=quotes, skip_references=references)
    )
    for ignore, quotes, references in OPTIONS
}


def text_of(paragraphs, chance):
    """Some of the paragraphs, in any order, each perhaps edited, renumbered, quoted or repeated."""
    chosen = chance.sample(paragraphs, max(len(paragraphs) - chance.choice((0, 0, 1, 3)), 1))
    chosen += chance.sample(chosen, chance.random() < 0.2)
    chosen += [
        article(chance.random(), chance.choice((8, 40, 300))) for _ in range(chance.choice((0, 0, 1, 2)))
    ]
    chance.shuffle(chosen)
    written = []
    for paragraph in chosen:
        words = edited(paragraph, chance.random(), chance.choice((0.01, 0.01, 0.1, 0.3))).split()
        if chance.random() < 0.4:
            first, last = sorted(chance.choices(range(len(words)), k=2))
            words[first], words[last] = f"“{words[first]}", f"{words[last]}”"
        written.append(" ".join(words).replace("#", str(chance.randrange(3))))
    if chance.random() < 0.4:
        written.insert(chance.randint(1, len(written)), "Tài liệu tham khảo")
    return "\n".join(written)


def pair_of(seed):
    chance = random.Random(seed)
    paragraphs = [
        article(f"{seed} {n}", chance.choice((14, 28, 45, 90))) for n in range(chance.randint(1, 6))
    ]
    paragraphs = [one.replace(".", " #.") if chance.random() < 0.3 else one for one in paragraphs]
    paragraphs += chance.sample(IGNORED, chance.randrange(3))
    return analyse([Document(text_of(paragraphs, chance)) for _ in "ab"])


def matched(matcher, query, match):
    ours, theirs = matcher.prepare(query), matcher.prepare(match)
    return matcher.match("match", ours, theirs, matcher.judge(ours, theirs))


def check_passages(match, query, source):
    assert bool(match.passages) == (match.verdict != "related")
    for side, analysis in (("query", query), ("match", source)):
        spans = [getattr(passage, side) for passage in match.passages]
        assert all(0 <= start < end <= len(analysis.document.text) for start, end in spans)
        assert getattr(match.coverage, side) == pytest.approx(np.mean(analysis.body.syllables.within(spans)))


@pytest.mark.parametrize("seed", range(60))
def test_a_pair_under_every_option(seed):
    a, b = pair_of(seed)
    copied = {}
    for options, matcher in MATCHERS.items():
        forward, backward = matched(matcher, a, b), matched(matcher, b, a)
        assert (forward.verdict, forward.reason) == (backward.verdict, backward.reason)
        check_passages(forward, a, b)
        check_passages(backward, b, a)
        copied[options] = np.array([forward.coverage.query, backward.coverage.query])
    for fewer, more in product(OPTIONS, repeat=2):
        if all(map(bool.__le__, fewer, more)):
            assert (copied[more] <= copied[fewer]).all(), (fewer, more)


def test_the_pairs_are_of_every_kind():
    verdicts = {matched(MATCHERS[True, True, True], *pair_of(seed)).verdict for seed in range(60)}
    assert verdicts >= {"near", "partial", "related"}
