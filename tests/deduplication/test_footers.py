"""Footers are learnt from the corpus, and articles are not taken for them."""

from itertools import combinations

import pytest

import indexer
from tests.articles import article, as_records, edited, records
from tests.deduplication.corpora import FOOTER, members

SHORT = [{"id": id, "text": f"{article(id, 8)} {article('middle', 16)} {article(id * 2, 8)}"} for id in "xy"]
"""Alone, the two are `near` under a long footer."""


def above(footer, rows):
    return [row | {"text": f"{row['text']}\n{footer.format(n=n)}"} for n, row in enumerate(rows)]


@pytest.mark.parametrize("length", [16, 300])
@pytest.mark.parametrize("footer", [FOOTER, FOOTER + " Lượt xem: {n}7"], ids=["fixed", "with a count"])
def test_short_stories_above_a_common_footer_stay_and_their_copies_go(dedupe, embedded, length, footer):
    assert indexer.compare(*(row["text"] for row in above(FOOTER, SHORT))).verdict == "near"
    story = article("copied", 150)
    rows = above(footer, [*records(10, length), *SHORT])
    rows += above(FOOTER, as_records(a=story, copy=edited(story), retyped=story.upper()))
    embedded.add(rows)
    for groups in (dedupe(rows)[1], members(embedded.groups())):
        assert [{keep, *copies} for keep, copies in groups.items()] == [{"a", "copy", "retyped"}]


def test_a_header_and_a_footer_before_other_links_are_learnt_too(dedupe):
    rows = [*records(20, 300), *SHORT]
    assert dedupe([row | {"text": f"{FOOTER}\n{row['text']}"} for row in rows])[1] == {}
    links = [row | {"text": f"{row['text']} {article(row['id'] + 'link', 8)}"} for row in above(FOOTER, rows)]
    assert dedupe(links)[1] == {}


def test_a_footer_is_no_share_of_a_story(dedupe):
    lead = article("lead", 15)
    stories = as_records(a=f"{lead} {article('a', 45)}", b=f"{lead} {article('b', 45)}")
    assert dedupe(above(FOOTER, stories), min_coverage=0.6)[1] != {}
    assert dedupe(above(FOOTER, [*records(10, 300), *stories]), min_coverage=0.6)[1] == {}


@pytest.mark.parametrize(
    ("layout", "alone"),
    [("{own}\n{long}", 0), ("{long}\n{own}", 0), ("{short}\n{own}\n{long}", 0), ("{own}\n{long}", 1)],
    ids=["footer", "header", "both", "and the footer alone"],
)
def test_it_keeps_the_short_stories_that_a_query_keeps(dedupe, embedded, layout, alone):
    shared = {"short": FOOTER, "long": article("terms", 600)}
    rows = [row | {"text": layout.format(own=row["text"], **shared)} for row in records(12, 25)]
    embedded.add(rows)
    assert not embedded.query(embedded.get("d0")).is_duplicate
    kept, _ = dedupe(rows + as_records(alone=shared["long"]) * alone)
    assert kept[:12] == [row["id"] for row in rows]


@pytest.mark.parametrize(
    "copy",
    [
        lambda text, n: edited(text, n),
        lambda text, n: f"{article(n, 2)} {text}",
        lambda text, n: f"{text}\n(Theo {article(n, 5).title().strip('.')})",
    ],
    ids=["edited", "a few words before", "credits"],
)
def test_an_article_that_is_widely_copied_is_no_footer(dedupe, copy):
    text = article("wire", 300)
    kept, _ = dedupe([{"id": str(n), "text": copy(text, n)} for n in range(32)])
    assert len(kept) <= 3  # an edit may look like another name
    pairs = combinations((copy(text, int(id)) for id in kept), 2)
    assert "near" not in [indexer.compare(*pair).verdict for pair in pairs]


def test_an_article_that_many_quote_in_full_still_has_copies(dedupe):
    rows = [
        *above(FOOTER, records(10, 300)),
        *as_records(article=f"{FOOTER} Hết.", copy=edited(FOOTER, share=0.01)),
    ]
    assert [{keep, *copies} for keep, copies in dedupe(rows)[1].items()] == [{"article", "copy"}]
