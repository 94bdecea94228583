"""Footers are learnt from the corpus, and articles are not taken for them."""

import pytest

import indexer
from tests.articles import article, as_records, edited, records
from tests.deduplication.corpora import FOOTER, members

SHORT = as_records(one=article("one", 16), other=article("other", 16))


def above(footer, rows):
    return [row | {"text": f"{row['text']}\n{footer.format(n=n)}"} for n, row in enumerate(rows)]


@pytest.mark.parametrize("length", [16, 300])
@pytest.mark.parametrize("footer", [FOOTER, FOOTER + " Lượt xem: {n}7"], ids=["fixed", "with a count"])
def test_short_stories_above_a_common_footer_stay_and_their_copies_go(dedupe, embedded, length, footer):
    assert indexer.compare(*(row["text"] for row in above(FOOTER, SHORT))).verdict == "near"
    story = article("copied", 60)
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
    ("length", "copy", "with_original"),
    [
        (300, lambda text, n: edited(text, n), False),
        (300, lambda text, n: f"{article(n, 4)} {text}", False),
        (300, lambda text, n: f"{article(n, 15)} {text}", True),
        (300, lambda text, n: f"{text} {article(n, 15)}", False),
        (600, lambda text, n: f"{article(n, 15)} {text}", False),
    ],
    ids=["edited", "bylines", "leads, and alone too", "credits after it", "too long for a footer"],
)
def test_an_article_that_is_widely_copied_is_no_footer(dedupe, length, copy, with_original):
    text = article("wire", length)
    rows = [{"id": str(n), "text": copy(text, n)} for n in range(14)]
    assert len(dedupe(rows + as_records(original=text) * with_original)[0]) == 1


def test_an_article_that_many_quote_in_full_still_has_copies(dedupe):
    rows = [*above(FOOTER, records(10, 300)), *as_records(article=f"{FOOTER} Hết.", copy=edited(FOOTER))]
    assert [{keep, *copies} for keep, copies in dedupe(rows)[1].items()] == [{"article", "copy"}]
