import random

import pytest

from indexer import InputError, reprints
from tests.articles import article, edited, excerpt
from tests.reprinting.crawls import STORY, found_in, page, ties

OWN, OTHER = article("own", 150), article("other", 150)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (STORY, "reprint"),
        (edited(STORY, share=0.1), "reprint"),
        (f"{article('lead', 45)}\n{excerpt(STORY, 45, 555)}\nMinh Anh", "reprint"),
        (excerpt(STORY, 0, 390), "reprint"),
        (excerpt(STORY, 0, 90), "excerpt"),
        (f"{OWN}\n{excerpt(STORY, 150, 345)}\n{OTHER}", "excerpt"),
        (f"{article('long', 600)}\n{STORY}", "excerpt"),
        (f"{OWN}\n{excerpt(STORY, 0, 60)}\n{OTHER}", None),
        (article("another", 600), None),
    ],
    ids=["same", "edited", "new lead", "cut", "opening", "paragraphs", "embedded", "background", "unrelated"],
)
def test_a_copy_is_a_reprint_or_an_excerpt_by_how_much_it_takes(text, kind):
    assert ties(page("a", 0), page("b", 5, text)) == ({"b": ("a", kind)} if kind else {})


def test_a_row_has_the_outlets_the_share_the_delay_and_the_passages():
    [row] = found_in(page("b", 5.5, excerpt(STORY, 0, 150)), page("a", 0))
    assert (row.copy_outlet, row.original_outlet, row.lag_hours) == ("baob.vn", "baoa.vn", 5.5)
    assert (row.share, row.copy_share, row.credit, row.order_unclear) == (0.25, 1, "none", False)
    assert [STORY[slice(*one.match)] + "." for one in row.passages] == [excerpt(STORY, 0, 150)]


@pytest.mark.parametrize("syllables", [120, 600])
@pytest.mark.parametrize("marks", ["“”", '""'])
def test_two_articles_that_only_quote_one_statement_are_not_listed(syllables, marks):
    said = f"{marks[0]}{article('statement', syllables)}{marks[1]}"
    texts = (f"{article(name, 45)} Ông nói: {said} {article(name * 2, 30)}" for name in "ab")
    assert ties(*(page(name, hour, text) for name, hour, text in zip("ab", (0, 1), texts, strict=True))) == {}


def test_nor_are_two_that_report_one_speech():
    said = " ".join(f"Bộ trưởng cho biết {article(n, 15).lower()}" for n in range(10))
    assert ties(page("a", 0, f"{OWN} {said}"), page("b", 1, f"{OTHER} {said}")) == {}


def test_nor_are_two_days_of_one_bulletin():
    def prices(first):
        return " ".join(f"{article(n, 15)[:-1]} {first + 7 * n} đồng." for n in range(12))

    assert ties(page("a", 0, prices(100)), page("b", 24, prices(500)), page("c", 25, prices(100))) == {
        "c": ("a", "reprint")
    }


@pytest.mark.parametrize(("changed", "listed"), [(1, True), (8, False)])
def test_a_bulletin_may_keep_most_of_its_figures_and_a_reprint_may_correct_one(changed, listed):
    def bulletin(changed):
        return "\n".join(f"{article(n, 25)} Giá là {100 + n + 500 * (n < changed)} đồng." for n in range(20))

    assert bool(ties(page("a", 0, bulletin(0)), page("b", 24, bulletin(changed)))) == listed


def test_every_copy_of_a_story_is_tied_to_the_earliest_in_any_order_of_input():
    texts = [STORY]
    for n in range(20):
        texts.append(edited(texts[-1], n, 0.01))
    pages = [page(chr(97 + n), n, f"{text}\n{article(n, 30)}") for n, text in enumerate(texts)]
    random.Random(0).shuffle(pages)
    assert ties(*pages) == {chr(97 + n): ("a", "reprint") for n in range(1, 21)}


def test_a_reprint_of_an_excerpt_is_tied_to_what_it_reprints():
    digest = f"{OWN}\n{excerpt(STORY, 0, 300)}\n{OTHER}"
    assert ties(page("a", 0), page("b", 1, digest), page("c", 2, digest)) == {
        "b": ("a", "excerpt"),
        "c": ("b", "reprint"),
    }


def test_an_outlet_that_runs_its_story_again_copies_nobody():
    again = page("a2", 2, edited(STORY), url="https://m.thethao.baoa.vn/lai")
    assert ties(page("a1", 0), page("b", 1), again) == {"b": ("a1", "reprint")}


def test_a_page_that_was_crawled_twice_is_one_copy():
    twice = page("b", 1) | {"id": "again", "url": "http://www.baob.vn/tin/b.html?utm_source=x"}
    found = found_in(page("a", 0), page("b", 1), twice)
    assert [(one.name, one.articles, one.given, one.taken) for one in found.outlets] == [
        ("baob.vn", 1, 0, 1),
        ("baoa.vn", 1, 1, 0),
    ]


@pytest.mark.parametrize(("articles", "syllables"), [(3, 120), (40, 450)])
def test_furniture_neither_makes_a_copy_nor_hides_one(articles, syllables):
    footer, story = article("footer", syllables), article("short", 90)
    pages = [
        page(f"{name}{n}", n, f"{article(name + str(n), 45)}\n{footer}")
        for name in "ab"
        for n in range(articles)
    ]
    [row] = found_in(*pages, page("c", 0, story), page("b", 50, f"{story}\n{footer}"))
    assert (row.copy, row.original, row.kind, row.copy_share) == ("b", "c", "reprint", 1)


@pytest.mark.parametrize(("count", "titled"), [(1, True), (4, True), (4, False)])
def test_a_notice_in_place_of_a_body_counts_for_nothing(count, titled):
    ids = [f"{name}{n}" for name in "ab" for n in range(count)]
    titles = {id: article(id, 10) if titled else "" for id in ids}
    assert ties(*(page(id, n, article("paywall", 60), title=titles[id]) for n, id in enumerate(ids))) == {}


def test_a_story_under_three_headlines_is_no_furniture():
    pages = [page(f"a{n}", n, title=article(n, 10)) for n in range(3)]
    assert ties(*pages, page("b", 9)) == {"b": ("a0", "reprint")}


def test_ours_and_since_choose_the_copies_but_not_their_originals():
    pages = page("a", 0), page("b", 1), page("c", 48), page("b2", 2, OWN), page("a2", 49, OWN)
    assert set(ties(*pages, ours="https://www.baoa.vn/")) == {"b", "c"}
    assert ties(*pages, since="2024-05-04") == {"c": ("a", "reprint"), "a2": ("b2", "reprint")}


def test_an_outlet_is_one_however_its_field_spells_it():
    names = "Tuổi Trẻ", "tuoi tre ", "Dân Trí"
    pages = [page(f"a{n}", n, meta={"báo": name}) for n, name in enumerate(names)]
    [row] = found_in(*pages, outlet_field="meta.báo", ours="TUỔI TRẺ")
    assert (row.copy_outlet, row.original_outlet) == ("Dân Trí", "Tuổi Trẻ")


def test_sites_under_a_shared_suffix_are_different_outlets():
    hosts = "an.blogspot.com", "ha.blogspot.com", "tin.24h.com.vn"
    pages = [page(f"a{n}", n, url=f"https://{host}/tin") for n, host in enumerate(hosts)]
    assert [row.copy_outlet for row in found_in(*pages)] == ["24h.com.vn", "ha.blogspot.com"]


def test_the_index_gives_originals_but_no_rows_of_its_own(index):
    index.add([page("a", 0), page("c", 1)])
    assert ties(page("b", 5), against=index) == {"b": ("a", "reprint")}


def test_the_zone_is_asked_for_where_the_order_turns_on_it():
    pages = page("a", 0, date="03/05/2024 08:00"), page("b", 0, date="2024-05-03T10:00+07:00")
    with pytest.raises(InputError, match="--timezone"):
        found_in(*pages)
    assert [(row.copy, row.lag_hours) for row in found_in(*pages, timezone="Asia/Ho_Chi_Minh")] == [("b", 2)]
    assert [(row.copy, row.lag_hours) for row in found_in(*pages, timezone="UTC")] == [("a", 5)]
    assert ties(pages[0], page("b", 72)) == {"b": ("a", "reprint")}


@pytest.mark.parametrize("dates", [("2024-05-03", "2024-05-03"), ("2024-05-03", "2024-05-03 09:00")])
@pytest.mark.parametrize("ids", ["ab", "ba"])
def test_dates_that_give_no_order_are_said_to(dates, ids):
    [row] = found_in(page(ids[0], 0, date=dates[0]), page(ids[1], 0, f"{STORY}\nTheo TTXVN", date=dates[1]))
    assert (row.copy, row.order_unclear) == (ids[1], True)


@pytest.mark.parametrize(
    ("line", "author"),
    [("Theo baoa.vn", ""), ("Nguồn: https://baoa.vn/tin/a.html", ""), ("", "Lê An/Baoa.vn")],
)
def test_an_article_that_credits_a_later_one_is_its_copy(line, author):
    pages = page("b", 0, f"{STORY}\n{line}", author=author), page("a", 3), page("d", 4)
    rows = {row.copy: (row.original, row.order_unclear, row.lag_hours) for row in found_in(*pages[:2])}
    assert rows == {"b": ("a", True, 0)}
    assert ties(*pages, ours="baoa.vn") == dict.fromkeys("bd", ("a", "reprint"))


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("Theo baob.vn", "Theo baoa.vn"), ("Theo baob.vn", "Theo baob.vn"), ("Ảnh: baob.vn", "")],
)
def test_but_not_where_the_credit_is_in_doubt(earlier, later):
    assert set(ties(page("a", 0, f"{STORY}\n{earlier}"), page("b", 1, f"{STORY}\n{later}"))) == {"b"}


@pytest.mark.parametrize(
    "dates", [("2024-05-03 09:00", "2024-05-03 09:00"), ("2024-05-03", "2024-05-03 09:00")]
)
@pytest.mark.parametrize("ours", "ab")
def test_an_unclear_order_never_hides_a_copy_of_ours(dates, ours):
    [row] = found_in(page("a", 0, date=dates[0]), page("b", 0, date=dates[1]), ours=f"bao{ours}.vn")
    assert (row.original, row.order_unclear) == (ours, True)


def test_an_outlets_own_name_is_no_credit_to_its_namesake():
    first = page("a", 0, url="https://baotintuc.vn/a", author="Lê An/Báo Tin tức")
    assert set(ties(first, page("b", 1, url="https://tintuc.vn/b"))) == {"b"}


def test_a_digest_is_tied_to_ours_among_its_sources():
    other = article("second", 800)
    pages = page("a", 0), page("b", 0, other), page("c", 1, f"{STORY}\n{other}")
    assert ties(*pages) == {"c": ("b", "excerpt")}
    assert ties(*pages, ours="baoa.vn") == {"c": ("a", "excerpt")}


@pytest.mark.parametrize("date", ["1970-01-01T07:00:00+07:00", "0001-01-01T00:00:00", "01/01/1970"])
def test_a_date_that_was_never_set_makes_no_original(date):
    found = found_in(page("a", 0), page("b", 1), page("c", 0, date=date))
    assert ([(row.copy, row.original) for row in found], found.unplaced) == ([("b", "a")], 1)


def test_the_time_of_a_crawl_shows_no_order(tmp_path, caplog):
    with (path := tmp_path / "crawl.warc").open("wb") as file:
        for hour, name in enumerate("ab"):
            text = STORY.encode()
            headers = (
                f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: https://bao{name}.vn/tin\r\n"
                f"WARC-Date: 2024-05-03T0{hour}:00:00Z\r\nContent-Type: text/plain\r\n"
                f"Content-Length: {len(text)}"
            )
            file.write(headers.encode() + b"\r\n\r\n" + text + b"\r\n\r\n")
    assert [row.order_unclear for row in reprints(path, workers=1)] == [True]
    assert [row.copy_outlet for row in reprints(path, ours="baob.vn", workers=1)] == ["baoa.vn"]
    assert "that of the crawl: 2" in caplog.text


def test_a_page_that_changes_between_crawls_is_one_article_and_no_furniture():
    pages = [
        page(name, hour, f"{STORY}\nLượt xem: {n}") | {"id": f"{name}{n}"}
        for hour, name in enumerate("ab")
        for n in range(9)
    ]
    [row] = found_in(*pages)
    assert (row.copy_outlet, row.kind) == ("baob.vn", "reprint")


def test_an_address_may_have_spaces_and_loses_its_password():
    [row] = found_in(page("a", 0), page("b", 1, url="https://me:secret@baob.vn/giá vàng.html"))
    assert (row.copy_outlet, row.copy_url) == ("baob.vn", "https://baob.vn/giá vàng.html")


def test_the_time_of_publication_comes_before_that_of_the_crawl():
    assert set(ties(page("a", 9, published_at="2024-05-01T00:00Z"), page("b", 1))) == {"b"}


def test_an_undated_article_is_left_out_with_a_warning(caplog):
    found = found_in(page("a", 0), page("b", 1), page("c", 0, date="hôm qua"), page("d", 0, "★"))
    assert ([row.copy for row in found], found.unplaced) == (["b"], 1)
    assert "such as c, were left out: 1" in caplog.text


@pytest.mark.parametrize(
    ("fields", "options", "cause"),
    [
        ({"url": None}, {}, "--outlet-field"),
        ({}, {"outlet_field": "báo"}, "the field 'báo'"),
        ({"date": ""}, {}, "--date-field"),
        ({"date": "5/14/2024 09:00"}, {}, "has its month first"),
        ({"url": "https://baomoi.com/x"}, {}, "Every dated article is from baomoi.com"),
        ({"text": "…"}, {}, "has any text"),
        ({}, {"ours": "tuoitre.vn"}, "such as baoa.vn, baob.vn"),
        ({}, {"since": "last week"}, "Give --since a date"),
    ],
)
def test_a_crawl_that_can_show_nothing_is_refused(fields, options, cause):
    with pytest.raises(InputError, match=cause):
        found_in(page("a", 0, **fields), page("b", 1, **fields), **options)
