"""One class with every kind of student in it, reviewed once."""

import re
import shutil
import unicodedata
from pathlib import Path

import lxml.html
import openpyxl
import pytest
from playwright.sync_api import expect

import indexer
from indexer.report.labels import rounded
from tests.articles import edited
from tests.report.conftest import browser, printed  # noqa: F401 (a fixture)
from tests.reviewing.classes import NAMES, QUESTION, by_name, codes, hand_in, hand_in_word, moodle_folder, own

EXAMPLES = Path(__file__).parents[2] / "examples"
RING, TEN, FROM_LIBRARY = range(3), range(3, 13), (13, 14)
QUOTING, STYLED_QUOTING, REWORDING, HIDING, ALL_QUOTED, UNREADABLE, TWO_FILES = range(15, 22)
HONEST = range(22, 30)

BOOKS = {f"book-{n}": own(f"book {n}", 150, 150, 60, 90) for n in range(5)}
RING_TEXT, TEN_TEXT = own("ring", 150, 150), own("ten", 225, 225)
REFERENCES = "\nTài liệu tham khảo\n" + "\n".join(
    f"[{n}] {own(f'reference {n}', 27)} (202{n})" for n in (1, 2)
)


def book(number, first, stop):
    return "\n".join(BOOKS[f"book-{number}"].splitlines()[first:stop])


def with_a_quote_style(document):
    document.add_paragraph(own(STYLED_QUOTING, 510))
    document.add_paragraph(book(2, 3, 4), style="Quote")


def with_hidden_letters(document):
    paragraph = document.add_paragraph()
    for word in book(3, 0, 2).split():
        paragraph.add_run(f"{word} ")
        paragraph.add_run("q ").font.hidden = True


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    root = tmp_path_factory.mktemp("thirty")
    folder = root / "class"
    [reworded] = indexer.read(next(EXAMPLES.glob("class/*_106_*")))
    texts = {
        **{n: f"{own(n, 300)}\n{edited(RING_TEXT, n)}" for n in RING},
        **{n: f"{TEN_TEXT}\n{own(n, 150)}" for n in TEN},
        13: f"{own(13, 300)}\n{book(0, 0, 2)}",
        14: f"{book(1, 0, 1)}\n{own(14, 450)}",
        QUOTING: f"{own(QUOTING, 540)} “{book(0, 2, 3)}”",
        REWORDING: f"{own(REWORDING, 150)}\n{reworded.text.splitlines()[-2]}\n{own('more', 150)}",
        ALL_QUOTED: f"“{book(4, 0, 1)}”\n“{book(4, 1, 2)}”\n{own(ALL_QUOTED, 75)}",
        TWO_FILES: own(TWO_FILES, 300),
        **{n: own(n, 300, 300) for n in HONEST},
    }
    for number, text in texts.items():
        hand_in(folder, NAMES[number], text + REFERENCES, f"tep-rieng-{number}x.txt")
    hand_in(folder, NAMES[TWO_FILES], own(TWO_FILES, 300, 150), "ban-sua.txt")
    hand_in_word(folder, NAMES[STYLED_QUOTING], with_a_quote_style)
    hand_in_word(folder, NAMES[HIDING], with_hidden_letters)
    (moodle_folder(folder, NAMES[UNREADABLE]) / "bai.pdf").write_bytes(b"%PDF-1.7 cut short")

    with indexer.Index(root / "store", workers=1) as library:
        library.add([{"id": id, "title": id.title(), "text": text} for id, text in BOOKS.items()])
        library.add(EXAMPLES / "class-library")
        before = list(library.export())
        archive = shutil.make_archive(root / "moodle", "zip", folder)
        review = indexer.review(archive, root / "out", against=library, language="en")
        assert list(library.export()) == before
    return review, by_name(review), root / "out"


def shares(row):
    return pytest.approx((row.copied, row.from_library, row.from_peers), abs=0.02)


def test_the_ring_and_the_ten_are_two_groups_with_their_shares(reviewed):
    _, rows, _ = reviewed
    for members, share, group in ((TEN, 0.75, 1), (RING, 0.5, 2)):
        ids = {rows[n].id for n in members}
        for row in map(rows.__getitem__, members):
            assert shares(row) == (share, 0, share)
            assert (row.group, set(row.peers)) == (group, ids - {row.id})
            assert row.top_source in row.peers
    assert [row.group for row in rows[13:]] == [None] * 17


def test_copies_from_the_library_name_their_source(reviewed):
    _, rows, _ = reviewed
    assert (shares(rows[13]), rows[13].top_source) == ((0.5, 0.5, 0), "book-0")
    assert (shares(rows[14]), rows[14].top_source) == ((0.25, 0.25, 0), "book-1")


def test_a_proper_quotation_is_counted_apart(reviewed):
    _, rows, _ = reviewed
    for number, share, source in ((QUOTING, 0.1, "book-0"), (STYLED_QUOTING, 0.15, "book-2")):
        row = rows[number]
        assert (row.copied, row.top_source, codes(row)) == (0, source, [])
        assert row.quoted == row.uncited_quoted == pytest.approx(share, abs=0.01)


def test_a_rewording_is_found_and_counted_apart(reviewed):
    row = reviewed[1][REWORDING]
    assert row.copied < 0.05 and 0.15 < row.reworded < 0.3
    assert row.top_source.endswith("giao-trinh.md")


def test_tricks_are_undone_and_named(reviewed):
    _, rows, _ = reviewed
    assert (shares(rows[HIDING]), codes(rows[HIDING])) == ((1, 1, 0), ["hidden_text"])
    row = rows[ALL_QUOTED]
    assert (row.quoted, codes(row), row.top_source) == (
        pytest.approx(0.8, abs=0.01),
        ["mostly_quoted"],
        "book-4",
    )


def test_honest_students_score_nothing_though_they_share_a_cover_and_references(reviewed):
    _, rows, _ = reviewed
    for row in (rows[n] for n in (*HONEST, TWO_FILES)):
        assert (row.copied, row.reworded, row.top_source, codes(row)) == (0, 0, None, [])
    assert len(rows[TWO_FILES].files) == 2


def test_the_most_copied_is_first_and_the_unreadable_last_with_no_figure(reviewed):
    review, rows, _ = reviewed
    *read, last = review.submissions
    assert [row.copied for row in read] == sorted((row.copied for row in read), reverse=True)
    assert (len(read), last, last.copied, codes(last)) == (29, rows[UNREADABLE], None, ["unreadable"])
    assert "0%" not in lxml.html.parse(last.report).find(".//main").text_content()


def test_the_front_matter_is_shown_to_the_lecturer_once(reviewed):
    assert (reviewed[2] / "index.html").read_text("utf-8").count(QUESTION) == 1


def unaccented(text):
    return re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))


def test_a_students_report_has_nothing_of_a_classmates(reviewed):
    _, rows, _ = reviewed
    for number, row in enumerate(rows):
        page = row.report.read_text("utf-8")
        words = unaccented(page)
        assert row.name in page
        for other in set(range(30)) - {number}:
            name = unaccented(NAMES[other])
            private = [
                name,
                name.replace(" ", "-"),
                f"_{9000 + other}_",
                f"{2200100 + other}",
                f"rieng-{other}x",
            ]
            assert [one for one in private if one in words] == []
            assert own(other, 300)[:25] not in page and own(other, 300)[-25:] not in page
    names = lxml.html.parse(rows[0].report).getroot().find_class("name")
    assert [name.text_content() for name in names] == ["Classmate 1", "Classmate 2"]


def test_the_workbook_has_the_same_rows(reviewed):
    review, _, out = reviewed
    _, *cells = openpyxl.load_workbook(out / "class.xlsx").active.values
    assert [row[:2] for row in cells] == [
        (row.name, row.copied and rounded(row.copied)) for row in review.submissions
    ]
    assert cells[0][6] == "Book-3" and "hidden" in cells[0][8]


def test_the_class_page_sorts_draws_the_groups_links_and_prints(reviewed, browser):  # noqa: F811
    review, rows, out = reviewed
    page = browser.new_page()
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.goto((out / "index.html").as_uri())
    names = page.locator("#class .name")
    expect(names).to_have_text([row.name for row in review.submissions])
    assert [one.locator("line").count() for one in page.locator("figure").all()] == [45, 3]
    text = printed(page)
    assert [name for name in NAMES if name not in text] == complaints == []
    assert text.count("Top source") > 1  # on each page of the table

    page.get_by_role("button", name="Quoted", exact=True).click()
    expect(names.first).to_have_text(NAMES[ALL_QUOTED])
    page.get_by_role("button", name="Quoted", exact=True).click()
    assert names.all_text_contents()[-2:] == [NAMES[ALL_QUOTED], NAMES[UNREADABLE]]

    names.get_by_text(NAMES[0]).click()
    assert sorted(page.locator(".name").all_text_contents()) == sorted(NAMES[1:3])
    page.locator(".sources .dismiss input").first.check()
    page.locator(".sources .dismiss input").last.check()
    expect(page.locator(".copied strong")).to_have_text(f"{rows[0].copied:.0%}")
    expect(page.locator(".revised strong")).to_have_text("0%")
    page.close()
