import string
import tomllib
import unicodedata
from dataclasses import replace
from importlib.resources import files

import lxml.html
import pytest

from indexer.analysis.words.word_types import WORD_TYPES
from indexer.document import Document
from indexer.errors import InputError
from indexer.report import REPORT_LANGUAGES, render
from indexer.report.labels import Labels
from indexer.report.page import MAX_SOURCES
from indexer.report.panes import MAX_FACTS, MAX_PASSAGES
from indexer.results import VERDICTS, Difference
from tests.report.answers import ORIGINAL, REUSED, answer_of, filler, matched, placed


def page_of(*answers, language="en"):
    return lxml.html.fromstring("".join(render(answers, language)))


def texts(element, class_name):
    return [found.text_content().strip() for found in element.find_class(class_name)]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_partial_copy_shows_its_share_its_passage_and_its_changed_facts(form):
    query = replace(REUSED, text=unicodedata.normalize(form, REUSED.text))
    match = matched(query, ORIGINAL)
    page = page_of(answer_of(query, match))

    assert texts(page, "copied")[0].startswith(f"{match.coverage.query:.0%}")
    ours, theirs = page.find_class("text")
    for pane, facts in (ours, ["150", "Bạc Liêu"]), (theirs, ["120", "Cà Mau"]):
        shared = "".join(mark.text_content() for mark in pane.iter("mark"))
        assert shared.startswith("Bộ rễ chằng chịt") and shared.endswith("khoảng 20%")
        assert texts(pane, "fact") == facts
    assert texts(page.find_class("facts")[0], "fact") == ["Bạc Liêu", "Cà Mau", "150", "120"]
    assert "".join(theirs.xpath(".//text()[not(parent::a)]")) == ORIGINAL.text


@pytest.mark.parametrize(("language", "words"), [("vi", "Trùng một phần"), ("en", "Partial copy")])
def test_every_verdict_and_type_of_fact_has_words_in_each_language(language, words):
    differences = {name: Difference(("a",), ("b",), ((0, 1),), ((0, 1),)) for name in WORD_TYPES[1:]}
    matches = [placed(ORIGINAL, ((0, 9), (0, 9)), verdict=name, differences=differences) for name in VERDICTS]
    page = page_of(answer_of(REUSED, *matches), language=language)

    verdicts = texts(page.find_class("sources")[0], "verdict")
    assert page.get("lang") == language
    assert len(set(verdicts)) == len(VERDICTS)
    assert verdicts[VERDICTS.index("partial")] == words


def test_the_languages_have_the_same_labels_with_the_same_blanks():
    for key, wordings in tomllib.loads((files("indexer.report") / "labels.toml").read_text("utf-8")).items():
        vi, en = (
            {blank for _, blank, _, _ in string.Formatter().parse(wordings[language]) if blank}
            for language in REPORT_LANGUAGES
        )
        assert vi == en, key


def test_an_unknown_language_is_refused_before_anything_is_written():
    with pytest.raises(InputError, match="vi or en"):
        render([], "fr")


@pytest.mark.parametrize(
    ("share", "shown"),
    [(0, "0%"), (0.0002, "<0,1%"), (0.004, "0,4%"), (0.414, "41%"), (0.999, "99%"), (1, "100%")],
)
def test_rounding_never_says_none_or_all_wrongly(share, shown):
    assert Labels("vi").percent(share) == shown


def test_no_answers_and_no_matches_each_say_so():
    assert "No text was checked" in page_of().text_content()
    assert "No copied passage" in texts(page_of(answer_of(REUSED)), "copied")[0]


def test_a_related_text_is_listed_but_not_set_beside_the_query():
    page = page_of(answer_of(REUSED, matched(REUSED, Document(filler(90, 1), "other"))))
    assert texts(page, "verdict") == ["Not a copy"]
    assert not page.find_class("comparison")


def test_passages_carry_their_pages():
    page = page_of(answer_of(REUSED, placed(ORIGINAL, ((0, 50), (0, 50), (3, 3), (7, 9)))))
    assert texts(page, "badge") == ["1 · p. 3", "1 · pp. 7–9"]


def test_the_share_that_was_not_counted_is_shown():
    [note] = texts(page_of(replace(answer_of(REUSED), discounted=0.5)), "discounted")
    assert note.startswith("50% of this text was not counted")


@pytest.mark.parametrize("truncated", [False, True])
def test_a_cut_list_says_so(truncated):
    page = page_of(answer_of(REUSED, placed(ORIGINAL, ((0, 9), (0, 9))), truncated=truncated))
    assert bool(page.find_class("truncated")) == truncated


@pytest.mark.parametrize(
    ("id", "url", "linked"),
    [
        ("a", "https://example.com/a?b=1&c=2", "https://example.com/a?b=1&c=2"),
        ("a", 'HTTP://example.com/"onclick="x', 'HTTP://example.com/"onclick="x'),
        ("https://example.com/bài", None, "https://example.com/bài"),
        ("https://example.com/a", "javascript:alert(1)", "https://example.com/a"),
        ("javascript:alert(1)//https://example.com", None, None),
        ("a", "data:text/html,hello", None),
        ("a", "file:///notes.txt", None),
        ("a", "//example.com", None),
        ("a", "https://", None),
        ("a", "https://example.com/\u202etxt.exe", None),
        ("a", ["https://example.com"], None),
    ],
)
def test_only_web_addresses_become_links(id, url, linked):
    page = page_of(answer_of(REUSED, placed(Document("chữ", id, metadata={"url": url}))))
    assert page.xpath("//@href[not(starts-with(., '#'))]") == ([linked] if linked else [])


def test_control_characters_never_reach_the_page():
    controls = "\x00\x07\x1b\x7f\x9b\u202e\u2066\ud800"
    text = f"trước{controls}sau"
    document = Document(text, text, text, {"date": text})
    differences = {"proper": Difference((text,), (text,), ((0, 9),), ((0, 9),))}
    answer = answer_of(document, placed(document, ((0, 12), (0, 12)), differences=differences))
    html = "".join(render([answer, answer], "vi"))

    assert set(html).isdisjoint(controls)
    assert "trước\ufffd" in html


def test_each_answer_is_written_before_the_next_is_read():
    written = []

    def answers():
        for number in range(3):
            yield answer_of(replace(REUSED, id=f"query-{number}"))
            assert "".join(written).count("</article>") == number + 1

    for chunk in render(answers(), "en"):
        written.append(chunk)
    overview = lxml.html.fromstring("".join(written)).get_element_by_id("overview")
    assert [link.text_content() for link in overview.iter("a")] == ["query-0", "query-1", "query-2"]


def test_a_thesis_is_not_repeated_for_each_of_its_sources():
    thesis = Document(filler(60_000, 0), "thesis")
    starts = range(5_000, 205_000, 10_000)
    matches = [placed(thesis, ((start, start + 700), (start, start + 700))) for start in starts]
    page = page_of(answer_of(thesis, *matches))

    assert len(page.text_content()) < len(thesis.text) / 3
    for start, section in zip(starts, page.find_class("comparison"), strict=True):
        assert thesis.text[start : start + 700] in section.text_content()
        assert len(section.find_class("gap")) == 4


def test_a_long_copy_shows_its_ends_and_the_changed_fact_in_its_middle():
    text = f"{filler(30_000, 1)} 2025 {filler(30_000, 2)}"
    thesis, whole, year = Document(text, "thesis"), (0, len(text)), text.index("2025")
    differences = {"number": Difference(("2025",), ("2025",), ((year, year + 4),), ((year, year + 4),))}
    pane, _ = page_of(answer_of(thesis, placed(thesis, (whole, whole), differences=differences))).find_class(
        "text"
    )

    assert len(pane.text_content()) < len(text) / 10
    assert texts(pane, "fact") == ["2025"]
    assert [gap.endswith("more shared characters not shown") for gap in texts(pane, "gap")] == [True, True]


def test_a_thousand_copies_are_all_listed_and_a_stated_few_are_shown():
    match = matched(ORIGINAL, ORIGINAL)
    page = page_of(answer_of(ORIGINAL, *(replace(match, id=f"copy-{n}") for n in range(1000))))

    assert texts(page, "name") == [f"copy-{n}" for n in range(1000)]
    assert len(page.find_class("comparison")) == MAX_SOURCES
    assert f"first {MAX_SOURCES} of the 1,000 sources" in texts(page, "note")[0]


def test_passages_and_facts_beyond_their_limits_are_counted_and_every_link_has_a_target():
    text = Document(filler(30_000, 0), "long")
    spans = tuple((start, start + 100) for start in range(0, 100_000, 500))
    differences = {"number": Difference(("1",) * 200, ("2",) * 200, spans, spans)}
    match = placed(text, *zip(spans, reversed(spans), strict=True), differences=differences)
    page = page_of(answer_of(text, match), answer_of(text, match))

    assert f"The {MAX_PASSAGES} longest of 200" in texts(page, "note")[0]
    assert f"and {200 - MAX_FACTS} more" in texts(page, "facts")[0]
    ids = page.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {href.removeprefix("#") for href in page.xpath("//@href")} <= set(ids)
