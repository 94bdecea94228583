"""Matches and answers to show: from the real matcher, or with passages placed at will."""

import random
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


def answer_of(query, *matches, truncated=False):
    copied = max((match.coverage.query for match in matches), default=0.0)
    return Answer(query.id, matches, copied, query, truncated)


def filler(syllables, seed):
    """Vietnamese syllables in an order that no other seed shares."""
    known = sorted({word for word in (ORIGINAL.text + REUSED.text).lower().split() if word.isalpha()})
    return " ".join(random.Random(seed).choices(known, k=syllables))
