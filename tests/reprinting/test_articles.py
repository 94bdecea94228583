"""Whose an article is, and when it came out."""

import pytest

from indexer.reprinting.articles import plain_address, site_of
from tests.reprinting.crawls import found_in, page, ties


@pytest.mark.parametrize(
    "address",
    [
        "https://baoa-vn.cdn.ampproject.org/c/s/baoa.vn/tin/a.html",
        "https://cdn.ampproject.org/v/baoa.vn/tin/a.html",
        "https://www.google.com.vn/amp/s/m.baoa.vn/tin/a.html",
        "https://webcache.googleusercontent.com/search?q=cache:AbCdEfGhIjKl:https://baoa.vn/tin/a.html",
        "https://web.archive.org/web/20240503000000id_/http://www.baoa.vn/tin/a.html",
        "web.archive.org/web/2024/baoa.vn/tin/a.html",
        "https://archive.ph/2024.05.03-010000/https://www.google.com/amp/s/baoa.vn/tin/a.html",
    ],
)
def test_a_mirrored_page_is_its_outlets(address):
    assert (site_of(address), plain_address(address)) == ("baoa.vn", "baoa.vn/tin/a.html")


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("https://www.mai.wordpress.com/tin", "mai.wordpress.com"),
        ("https://mai.blogspot.de/tin", "mai.blogspot.de"),
        ("https://www.wordpress.com/tin", "wordpress.com"),
        ("https://the-thao.baoa.com.vn/tin", "baoa.com.vn"),
        ("https://archive.baoa.vn/web/2024/tin", "baoa.vn"),
        ("https://archive.ph/AbCd1", ""),
    ],
)
def test_an_outlet_is_whoever_publishes_at_the_address(address, site):
    assert site_of(address) == site


def test_one_blog_reprints_another_but_an_archive_reprints_nobody():
    first = "https://mai.wordpress.com/tin"
    archived = page("c", 1, url=f"https://web.archive.org/web/2024/{first}")
    crawl = page("a", 0, url=first), archived, page("b", 2, url="https://lan.wordpress.com/tin")
    assert ties(*crawl) == {"b": ("a", "reprint")}


def test_a_dateline_goes_before_the_time_of_the_crawl():
    first = page("a", 0, date="06:00, Thứ Sáu, 03/05/2024 (GMT+7)", timestamp="2024-06-01T00:00Z")
    [row] = found_in(first, page("b", 1))
    assert (row.copy, row.lag_hours) == ("b", 2)
