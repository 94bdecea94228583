"""A passage that many different documents hold is no copying."""

import pytest

from indexer import Document
from indexer.analysis.analyser import analyse
from indexer.matching.held import HOLDERS, boilerplate_of
from indexer.matching.matcher import Matcher
from tests.articles import article, excerpt
from tests.matching.texts import UNRELATED, opening

FOOTER = opening(UNRELATED[-1], 40)
NOTICE = article("notice", 90)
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
        (20, 60, 0, "related"),
        (150, 60, 150, "partial"),
        (200, 90, 0, "partial"),
        (900, 180, 0, "partial"),
        (8, 60, 0, "partial"),
    ],
)
@pytest.mark.parametrize("own", [35, 600])
def test_boilerplate_is_short_and_at_an_end_of_its_holders(before, shared, after, expected, own):
    held = article("held", shared)
    holders = [f"{article(n, before)} {held} {article(-n, after)}" for n in range(1, 11)]
    assert set(verdicts_among(f"{article('story', own)} {held}", holders)) == {expected}


@pytest.mark.parametrize(("marginal", "expected"), [(6, "related"), (5, "partial")])
def test_most_of_its_holders_decide(marginal, expected):
    holders = [f"{article(n, 100)} {FOOTER} {article(-n, 100 * (n > marginal))}" for n in range(1, 11)]
    assert set(verdicts_among(QUERY, holders)) == {expected}


@pytest.mark.parametrize(
    ("title", "holders"), [(lambda n: article(n, 8), 12), (lambda n: excerpt(NOTICE, n, n + 8), 0)]
)
def test_one_body_under_unrelated_titles_is_boilerplate(embedded, title, holders):
    embedded.add({"id": str(n), "title": title(n), "text": NOTICE} for n in range(12))
    answer = embedded.query(f"{article('story', 200)} {NOTICE} {article('more', 200)}")
    assert ([one.holders for one in answer.discounts], answer.copied > 0) == (
        [12] * bool(holders),
        not holders,
    )
