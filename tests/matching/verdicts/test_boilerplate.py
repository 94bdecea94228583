"""A passage that many different documents hold is no copying."""

import pytest

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.held import HOLDERS, boilerplate_of
from indexer.matching.matcher import Matcher
from tests.articles import article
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


def test_a_text_that_lies_whole_in_the_query_is_a_copy_though_most_of_it_is_a_footer():
    questions = [f"{FOOTER} {opening(text, 8)}" for text in UNRELATED[1 : HOLDERS + 2]]
    assert verdicts_among(f"{UNRELATED[0]} {UNRELATED[20]} {questions[0]}", questions) == [
        "partial",
        *["related"] * HOLDERS,
    ]


@pytest.mark.parametrize(
    ("before", "shared", "after", "expected"),
    [
        (300, 90, 0, "related"),
        (0, 90, 300, "related"),
        (70, 60, 0, "related"),
        (150, 60, 150, "partial"),
        (200, 90, 0, "partial"),
        (900, 180, 0, "partial"),
        (0, 60, 0, "partial"),
    ],
)
def test_only_what_is_short_and_at_an_end_is_boilerplate(before, shared, after, expected):
    held = article("held", shared)
    query = f"{article('before', before)} {held} {article('after', after)}"
    assert set(verdicts_among(query, [f"{article(n, 100)} {held}" for n in range(10)])) == {expected}
