"""A passage that many different documents hold is no copying."""

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.boilerplate import HOLDERS, boilerplate_of
from tests.matching.texts import UNRELATED, opening

FOOTER = opening(UNRELATED[-1], 40)
QUERY = f"{UNRELATED[0]} {FOOTER}"


def verdicts_among(query, candidates):
    matcher = Matcher()
    ours, *others = map(matcher.prepare, analyse([Document(text) for text in (query, *candidates)]))
    pairs = [matcher.pair(ours, other) for other in others]
    boilerplate = boilerplate_of(ours, pairs)
    return [pair.discounting(boilerplate).verdict for pair in pairs]


def holders(count):
    return [f"{text} {FOOTER}" for text in UNRELATED[1 : count + 1]]


def test_it_takes_enough_holders():
    assert set(verdicts_among(QUERY, holders(HOLDERS - 1))) == {"partial"}
    assert set(verdicts_among(QUERY, holders(HOLDERS))) == {"related"}


def test_real_copies_stand_out_among_the_holders():
    copies = [QUERY, f"Tin mới: {QUERY}", f"{opening(UNRELATED[0], 40)} {UNRELATED[20]} {FOOTER}"]
    assert verdicts_among(QUERY, copies + holders(HOLDERS))[:4] == ["exact", "near", "partial", "related"]


def test_copies_of_one_article_are_one_holder():
    copies = [f"Bản số {n}. {UNRELATED[1]}" for n in range(150)]
    assert set(verdicts_among(opening(UNRELATED[1], 40), copies)) == {"partial"}
