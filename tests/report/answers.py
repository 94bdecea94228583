"""Matches and answers to show: from the real matcher, or with passages placed at will."""

import random
import re
from bisect import bisect_left
from pathlib import Path

from indexer.analysis.analyser import analyse
from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.results import Answer, Coverage, Match, Passage

EXAMPLES = Path(__file__).parents[2] / "examples"
ORIGINAL, REUSED = (
    Document((EXAMPLES / name).read_text("utf-8"), name) for name in ("original.txt", "reused.txt")
)


def matched(query, source):
    matcher = Matcher()
    ours, theirs = map(matcher.prepare, analyse([query, source]))
    return matcher.match(source.id, ours, theirs, matcher.judge(ours, theirs))


def placed(source, *spans, verdict="partial", differences=None):
    """Each of `spans` is the arguments of a Passage."""
    passages = tuple(Passage(*span) for span in spans)
    return Match(source.id, verdict, 0.5, 0.7, 0.5, Coverage(0.4, 0.6), passages, differences or {}, source)


def answer_of(query, *matches, truncated=False, discounts=()):
    """With the shares that its passages give, counted word by word."""
    words = [word.start() for word in re.finditer(r"\w+", query.text)]

    def among(spans):
        return {
            word
            for start, end in spans
            for word in words[bisect_left(words, start) : bisect_left(words, end)]
        }

    left_out = among(discount.span for discount in discounts)
    copied = among(one.query for match in matches for one in match.verbatim_passages) - left_out
    shares, counted = {"discounted": len(left_out) / len(words)}, left_out | copied
    for kind in ("reworded", "translated"):
        held = among(one.query for match in matches for one in match.passages if one.kind == kind)
        shares[kind], counted = len(held - counted) / len(words), counted | held
    return Answer(
        query.id, matches, len(copied) / len(words), query, truncated, discounts=discounts, **shares
    )


def paragraphs(count, syllables=100):
    """A text of that many paragraphs, and the span of each."""
    text = "\n".join(filler(syllables, seed) for seed in range(count))
    return Document(text, "query"), [line.span() for line in re.finditer(".+", text)]


def filler(syllables, seed):
    """Vietnamese syllables in an order that no other seed shares."""
    known = sorted({word for word in (ORIGINAL.text + REUSED.text).lower().split() if word.isalpha()})
    return " ".join(random.Random(seed).choices(known, k=syllables))
