import ast
import gc
import string
import unicodedata
import weakref
from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest

from indexer import Evidence, Scoring, Search, document as documents, readers, write_report
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.api.sources import read_upload
from indexer.document import Document, Heading, ReadWarning
from indexer.errors import InputError
from indexer.report.facing import MAX_FACTS, MAX_PASSAGES
from indexer.report.labels import REPORT_LANGUAGES, Labels, all_wordings
from indexer.report.labels.causes import cause_in_vietnamese
from indexer.report.page import MAX_SOURCES, render
from indexer.report.scope import Scope
from indexer.results import VERDICTS, Difference, Discount, Edit
from tests.report.answers import ORIGINAL, REUSED, answer_of, filler, matched, paragraphs, placed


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
    whole, ours, theirs = page.find_class("text")
    for pane, facts in (ours, ["150", "Bạc Liêu"]), (theirs, ["120", "Cà Mau"]):
        shared = "".join(mark.text_content() for mark in pane.iter("mark"))
        assert shared.startswith("Bộ rễ chằng chịt") and shared.endswith("khoảng 20%")
        assert texts(pane, "fact") == facts
    assert texts(page.find_class("facts")[0], "fact") == ["Bạc Liêu", "Cà Mau", "150", "120"]
    assert whole.text_content() == REUSED.text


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
    for key, wordings in all_wordings().items():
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
    [
        (0, "0%"),
        (0.0002, "<0,1%"),
        (0.004, "0,4%"),
        (0.0096, "1%"),
        (0.414, "41%"),
        (0.999, "99%"),
        (1, "100%"),
    ],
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
    assert texts(page, "where") == ["p. 3", "pp. 7–9"]


def test_passages_carry_their_chapters():
    lines = [("Chương 1", 1), ("1.1 Rừng", 2), ("Chương 2", 1), ("2.1 Biển", 2), ("a. Sóng", 3)]
    text = "".join(f"{title}\n{filler(40, n)}\n" for n, (title, _) in enumerate(lines))
    headings = tuple(
        Heading(text.index(title), text.index(title) + len(title), level) for title, level in lines
    )
    thesis, early, late = Document(text, "a", headings=headings), (9, 30), (len(text) - 30, len(text))
    page = page_of(answer_of(thesis, placed(thesis, (late, early))))
    assert texts(page, "where") == ["Chương 2 › a. Sóng", "Chương 1"]
    assert texts(page, "name") == ["Chương 1"]  # with no title, the heading that it opens with


def test_sources_go_by_their_share_and_the_larger_colours_what_both_hold():
    query, (first, second, third, _) = paragraphs(4)
    small = placed(replace(query, id="small"), (first, first), verdict="near")
    large = placed(replace(query, id="large", title="Lớn"), (first, first), (third, second))
    other = placed(replace(query, id="other"), (second, second))
    page = page_of(answer_of(query, small, large, other))

    assert texts(page, "name") == ["Lớn", "small", "other"]
    assert [texts(row, "figure")[0] for row in page.xpath("//tr[@data-place]")] == ["50%", "25%", "25%"]
    marks = page.find_class("whole")[0].find_class("text")[0].iter("mark")
    assert [(mark.get("data-rank"), mark.text) for mark in marks] == [
        (rank, query.text[slice(*span)]) for rank, span in (("1", first), ("3", second), ("1", third))
    ]


def test_a_reworded_passage_has_its_own_colour_and_share_and_shows_the_words_in_common():
    query = Document("Ngư dân phải bỏ nghề vì hạn mặn. Chim di cư về rừng tràm", "query")
    source = Document("Do hạn mặn kéo dài, nhiều ngư dân đành lên bờ. Chim di cư về rừng tràm", "source")
    inner = placed(source, ((33, 56), (47, 70))).passages
    page = page_of(answer_of(query, placed(source, ((0, 56), (0, 70), None, None, "reworded", inner))))

    whole, _, theirs = page.find_class("text")
    assert [share.split()[0] for share in texts(page, "share")[:2]] == ["57%", "43%"]
    assert texts(whole, "reworded") == ["Ngư dân phải bỏ nghề vì hạn mặn."]
    marked = [mark.text for mark in theirs.iter("mark")]
    assert marked == ["hạn mặn", "ngư dân", "Chim di cư về rừng tràm"]


def test_a_translated_passage_faces_its_source_and_is_counted_apart():
    query, (first, second, *_) = paragraphs(4)
    paper = Document("Mangroves hold the shore in place.", "https://example.org/paper")
    translation = placed(paper, (first, (0, 33), None, None, "translated"))
    answer = answer_of(query, translation, placed(replace(query, id="copy"), (second, second)))
    page = page_of(answer, answer)

    article, [passage] = (
        page.xpath("//article")[0],
        page.xpath("//*[@id='t1']//*[@class='passage translated']"),
    )
    assert [share.split()[:2] for share in texts(article, "share")[:2]] == [
        ["25%", "translated"],
        ["25%", "of"],
    ]
    assert texts(passage, "text") == [filler(100, 0), paper.text] and not passage.xpath(".//mark")
    assert texts(article.find_class("sources")[0], "verdict") == ["Partial copy", "Translated"]
    assert article.xpath(".//@href[starts-with(., 'http')]") == [paper.id]
    assert "Translated" in texts(page.get_element_by_id("overview"), "figure")


@pytest.mark.parametrize("language", REPORT_LANGUAGES)
def test_the_warnings_of_the_query_and_of_its_sources_are_worded(language):
    codes = [value for name, value in vars(documents).items() if name.isupper() and value == name.lower()]
    query = replace(REUSED, warnings=tuple(ReadWarning(code, "<particulars>") for code in codes))
    source = replace(ORIGINAL, warnings=(ReadWarning("of_a_later_version", "something new"),))
    *ours, theirs = texts(page_of(answer_of(query, placed(source)), language=language), "warning")

    assert len(codes) >= 6 and "of_a_later_version" in theirs
    for code, shown in zip(codes, ours, strict=True):
        assert shown.startswith(Labels(language)(f"warning_{code}"))
        assert shown.endswith("<particulars>") == (language == "en")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.pdf", b"%PDF-1.4 cut", "bị hỏng"),
        ("a.docx", b"", "tệp rỗng"),
        ("a.docx", b"plain words", "không phải của một tệp .docx"),
        ("a.txt", bytes(range(256)) * 9, "không phải tệp văn bản"),
        ("a.jsonl", b'{"text": ', "JSON"),
        ("a.rtf", rb"{\rtf1 cut", "thiếu phần cuối"),
    ],
)
def test_a_file_that_was_not_read_is_named_with_its_cause_in_vietnamese(name, content, words):
    rejected = list(read_upload(name, content))
    [shown] = texts(lxml.html.fromstring("".join(render([], "vi", rejected=rejected))), "warning")
    assert shown.startswith(name) and words in shown


def test_a_verdict_comes_with_its_reason_its_confidence_and_what_differs():
    match = replace(matched(REUSED, ORIGINAL), confidence=0.42, edits=(Edit("không", ""), Edit("ba", "bốn")))
    page = page_of(answer_of(REUSED, match))
    assert texts(page, "reason") == [Labels("en")(f"reason_{match.reason}")]
    assert texts(page, "confidence")[0].endswith("42%") and texts(page, "measure")[-1] == "42%"
    assert page.xpath("//table[@class='edits']//bdi/text()") == ["không", "—", "ba", "bốn"]


def test_a_source_has_its_authors_and_year():
    source = replace(ORIGINAL, metadata={"authors": ["Lã Gió", "Uông Khuê"], "year": 2019})
    page = page_of(answer_of(REUSED, placed(source)))
    assert page.xpath("//td/p[@class='address']/bdi/text()") == ["Lã Gió; Uông Khuê", "2019"]


def test_the_head_says_when_what_was_searched_how_and_the_length(embedded, tmp_path):
    embedded.add([ORIGINAL])
    options = [Search(top=2), Evidence(skip_quotes=True, ignore=["bìa"]), Scoring(stem=False)]
    write_report(
        answer_of(paragraphs(12)[0]),
        path := tmp_path / "r.html",
        language="en",
        index=embedded,
        options=options,
    )
    page = lxml.html.fromstring(path.read_text("utf-8"))

    date, searched, flags = (" ".join(one.text_content().split()) for one in page.iter("dd"))
    assert date.startswith(f"{Scope().date:%Y}")
    assert searched == f"the index “{embedded.status().index}” (documents: 1)"
    assert flags == "--top 2 --min-passage 30 --ignore ×1 --skip-quotes --no-stem"
    assert texts(page, "length") == ["Length: 1,200 syllables"]


@pytest.mark.parametrize("name", ["r.pdf", "R.DOCX", "r.json", "r.csv.gz"])
def test_a_name_that_promises_another_format_is_refused_with_how_to_print(tmp_path, name):
    with pytest.raises(InputError, match=r"(?i)name it r\.html; for a PDF, open that in a browser"):
        write_report(answer_of(REUSED), tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_what_was_not_counted_is_listed_with_why_and_marked_in_the_text():
    query, (first, second, *_) = paragraphs(4)
    discounts = (Discount(first, "boilerplate", 12), Discount(second, "quotation"))
    page = page_of(answer_of(query, discounts=discounts))

    [note] = page.find_class("discounted")
    assert note.text_content().strip().startswith("50% of this text was not counted")
    assert [item.text for item in note.iter("li")] == [
        "Wording that many documents hold, held by 12 documents: ",
        "Quotation: ",
    ]
    assert texts(page.find_class("text")[0], "left-out") == query.text.splitlines()[:2]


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


def test_answers_are_not_kept_and_their_overview_comes_first_with_the_most_copied_on_top():
    class Metadata(dict):
        """Unlike an Answer, it can be referred to weakly."""

    watched = []

    def answers():
        for number in range(5):
            query = replace(REUSED, id=f"query-{number}", metadata=Metadata())
            watched.append(weakref.ref(query.metadata))
            yield answer_of(query, placed(ORIGINAL, ((0, 20 * number + 20), (0, 9))))
        gc.collect()
        assert [one() for one in watched[:-1]] == [None] * 4

    overview, *articles = lxml.html.fromstring("".join(render(answers(), "en"))).xpath("//nav | //article")
    assert [link.text_content() for link in overview.iter("a")] == [f"query-{n}" for n in (4, 3, 2, 1, 0)]
    assert len(articles) == 5


def test_a_thesis_is_not_repeated_for_each_of_its_sources():
    thesis = Document(filler(60_000, 0), "thesis")
    starts = range(5_000, 205_000, 10_000)
    matches = [placed(thesis, ((start, start + 700), (start, start + 700))) for start in starts]
    page = page_of(answer_of(thesis, *matches))

    assert len(page.text_content()) < 1.3 * len(thesis.text)
    shown = [side.findtext("mark") for side in page.find_class("theirs")]
    assert sorted(shown) == sorted(thesis.text[start : start + 700] for start in starts)


def test_a_long_copy_shows_its_ends_and_the_changed_fact_in_its_middle():
    text = f"{filler(30_000, 1)} 2025 {filler(30_000, 2)}"
    thesis, whole, year = Document(text, "thesis"), (0, len(text)), text.index("2025")
    differences = {"number": Difference(("2025",), ("2025",), ((year, year + 4),), ((year, year + 4),))}
    [pane] = page_of(answer_of(thesis, placed(thesis, (whole, whole), differences=differences))).find_class(
        "ours"
    )

    assert len(pane.text_content()) < len(text) / 10
    assert texts(pane, "fact") == ["2025"]
    assert [gap.endswith("more shared characters not shown") for gap in texts(pane, "gap")] == [True, True]


def test_a_thousand_copies_are_all_listed_and_a_stated_few_are_shown():
    match = matched(ORIGINAL, ORIGINAL)
    page = page_of(answer_of(ORIGINAL, *(replace(match, id=f"copy-{n}") for n in range(1000))))

    assert texts(page, "name") == [f"copy-{n}" for n in range(1000)]
    assert len(page.find_class("comparison")) == MAX_SOURCES
    assert len(page.xpath("//details[@data-place][@open]")) == 3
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


def worded(node):
    """A message in the source, with a figure for each value."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            return "".join(worded(part) or "7" for part in parts)
        case ast.BinOp(left, _, right):
            return worded(left) + worded(right)
    return ""


def test_every_cause_that_a_reader_of_files_gives_has_its_vietnamese():
    files = [path for path in Path(readers.__file__).parent.rglob("*.py") if path.parent.name != "web"]
    calls = (node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    causes = {
        cause
        for call in calls
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("Unreadable", "Rejected")
        if call.args and len((cause := worded(call.args[-1])).split()) > 3
    }
    assert len(causes) > 30 and [cause for cause in causes if not cause_in_vietnamese(cause)] == []
