import html
import json
import re
import tarfile
from collections import Counter
from itertools import combinations
from statistics import mean

import lxml.html
import pytest
from lxml.html.builder import E

import indexer
from indexer.readers.encodings.syllables import composed
from indexer.readers.formats.html import markup
from tests.readers.samples import FERRY, LIBRARY, MARKET, RUSSIAN, blog_page, document, headings, news_page
from tests.shared_data import data_file

HEADLINE = "Làng ven sông trước ngày có cầu mới"


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    """The saved pages by folder, each with its path and labels."""
    folder = tmp_path_factory.mktemp("pages")
    with tarfile.open(data_file("pages.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    pages = {}
    for row in map(json.loads, (folder / "pages/gold.jsonl").read_bytes().splitlines()):
        pages.setdefault(row["file"].split("/")[0], []).append(row | {"path": folder / "pages" / row["file"]})
    return pages


def word_f1(text, truth):
    found, wanted = (Counter(re.findall(r"\w+", each.lower())) for each in (text, truth))
    return 2 * (found & wanted).total() / (found.total() + wanted.total())


def test_a_page_gives_its_headline_body_and_headings(saved, caplog):
    found = document(saved("a.html", news_page(HEADLINE, FERRY, "<h2>Thư viện mới</h2>", LIBRARY, MARKET)))
    assert (found.title, found.text) == (HEADLINE, f"{FERRY}\nThư viện mới\n{LIBRARY}\n{MARKET}")
    assert headings(found) == [("Thư viện mới", 2)]
    assert not caplog.messages


def test_two_templates_give_the_same_article(saved):
    news, blog = (
        document(saved("a.html", page(HEADLINE, FERRY, LIBRARY))) for page in (news_page, blog_page)
    )
    assert news == blog
    assert indexer.compare(news, blog).verdict == "exact"


def test_a_flag_about_comments_does_not_cost_the_article(saved):
    page = blog_page(HEADLINE, FERRY, LIBRARY).replace("entry-content", "entry-content has-comments")
    assert document(saved("a.html", page)).text == f"{FERRY}\n{LIBRARY}"


def test_a_page_in_a_record_is_read_as_a_file_is(saved):
    found = document(saved("a.jsonl", json.dumps({"html": news_page(HEADLINE, FERRY, LIBRARY)})))
    assert (found.title, found.text) == (HEADLINE, f"{FERRY}\n{LIBRARY}")


@pytest.mark.parametrize(
    ("text", "real", "declared"), [(RUSSIAN, "koi8-r", "utf-8"), ("Žluťoučký kůň", "cp1250", "windows-1250")]
)
def test_a_declared_charset_counts_unless_the_words_say_otherwise(saved, text, real, declared):
    page = f'<html><head><meta charset="{declared}"></head><body><p>{text}</p></body></html>'
    assert document(saved("a.html", page.encode(real))).text == text


def test_a_page_with_no_article_gets_a_warning(saved, caplog):
    teasers = "".join(f'<h3><a href="/{n}">{HEADLINE} {n}</a></h3><p>{FERRY}</p>' for n in range(12))
    document(saved("a.html", f"<html><body>{teasers}</body></html>"))
    document(saved("b.html", "<html><body><script>start()</script></body></html>"))
    assert [message.split(":")[0] for message in caplog.messages] == ["a.html", "b.html"]


def test_real_russian_pages(gold):
    """The gold text is the DAnIEL corpus's (Lejeune, Zhu)."""
    found = [(document(page["path"]), page["text"]) for page in gold["ru"]]
    assert mean(word_f1(f"{each.title} {each.text}", truth) for each, truth in found) >= 0.84


def test_real_vietnamese_articles_keep_their_headlines(gold, caplog):
    titles = [(document(page["path"]).title, page["title"]) for page in gold["vi"]]
    assert sum(len(title) > 20 and truth.startswith(title) for title, truth in titles) >= 17
    assert not caplog.messages


def reprinted(article, host):
    """The host's own page, with its headline and paragraphs replaced by the article's."""
    own, page = document(host), markup.parse(composed(host.read_text(encoding="utf-8")))
    letters = markup.letters_of(own.text)
    paragraphs = [
        element
        for element in page.body.iter("p", "h2", "h3", "li", "div", "td")
        if len(text := markup.letters_of(element.text_content())) > 10 and text in letters
        if element.find(".//p") is None
    ]
    anchor = max((p for p in paragraphs if p.tag == "p"), key=lambda p: len(p.getparent().findall("p")))
    for line in article.text.split("\n"):
        anchor.addprevious(E.p(line))
    for element in paragraphs:
        element.drop_tree()
    source = lxml.html.tostring(page, encoding="unicode")
    return source.replace(html.escape(own.title, quote=False), html.escape(article.title))


def test_a_real_article_in_another_real_site_is_a_copy(gold, saved):
    paths = [page["path"] for page in gold["vi"]]
    article = document(paths[0])
    hosts = {path.name.split("-")[0]: path for path in paths[1:]}
    verdicts = {
        site: indexer.compare(article, document(saved("a.html", reprinted(article, host)))).verdict
        for site, host in hosts.items()
    }
    assert set(verdicts.values()) <= {"exact", "near"}, verdicts


def test_no_two_real_articles_from_one_site_are_copies(gold):
    sites = {}
    for page in gold["vi"] + gold["ru"]:
        site = re.search(r"[a-z\d.-]+\.[a-z]+(?=[-_])", page["path"].name)[0]
        sites.setdefault(site, []).append(document(page["path"]))
    pairs = [pair for articles in sites.values() for pair in combinations(articles, 2)]
    verdicts = Counter(indexer.compare(*pair).verdict for pair in pairs)
    assert verdicts.total() > 40
    assert not verdicts["exact"] + verdicts["near"]


def test_real_listing_pages_get_a_warning(gold, caplog):
    for page in gold["vi-listing"]:
        document(page["path"])
    assert caplog.text.count("no article") == len(gold["vi-listing"])
