"""A dismissal, from the lecturer's page to the file, and from the file to everything that a review writes."""

import json

import lxml.html
import openpyxl
import pytest
from playwright.sync_api import expect

from indexer import InputError, review
from tests.cli.conftest import run as run
from tests.report.conftest import browser as browser, printed
from tests.reviewing.classes import NAMES, by_name, class_of, own

FIRST, SECOND, THIRD = (own(name, 100) for name in ("first", "second", "third"))


@pytest.fixture
def lesson(tmp_path):
    """The first student has two passages of the second's and one of the third's: a fifth each."""
    texts = [
        [FIRST, own(0, 100), SECOND, own(1, 100), THIRD],
        [SECOND, own(2, 300), FIRST],
        [own(3, 400), THIRD],
    ]
    return class_of(tmp_path / "class", *map("\n".join, texts), with_cover=False)


def words_of(path):
    return " ".join(lxml.html.parse(path).find(".//main").text_content().split())


def test_a_dismissal_in_the_browser_reaches_the_table_the_print_the_workbook_and_the_copy(
    lesson, browser, run, tmp_path
):
    run("review", "class", "-o", "out", "--report-language", "en")
    page = browser.new_page()
    page.goto((tmp_path / "out/index.html").as_uri())
    page.get_by_role("link", name=NAMES[0]).first.click()
    page.get_by_label("Dismiss: Source 1, passage 2").check()
    page.get_by_label(f"Dismiss: {NAMES[2]}").check()
    page.locator("[data-note='2']").fill("agreed in class")
    page.go_back()
    row = page.locator("#class tbody tr").first
    expect(row.locator("[data-use=copied]")).to_have_text("20%")
    expect(row.get_by_text("Outdated")).to_be_visible()
    assert "agreed in class" in printed(page)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the decisions").click()
    saving.value.save_as(lesson / "mine.json")

    again = "review class -o out --report-language en --decisions class/mine.json --format jsonl"
    rows = {one["name"]: one for one in map(json.loads, run(*again.split()).stdout.splitlines())}
    assert [round(rows[name]["copied"], 1) for name in NAMES[:3]] == [0.2, 0.4, 0.2] and len(rows) == 3
    copy = words_of(rows[NAMES[0]]["report"])
    assert "20% of this text" in copy and "Classmate 2 — agreed in class" in copy and NAMES[2] not in copy
    headings, *lines = openpyxl.load_workbook(tmp_path / "out/class.xlsx").active.values
    [cells] = [dict(zip(headings, line, strict=True)) for line in lines if line[0] == NAMES[0]]
    assert (cells["Copied"], cells["Before dismissing"]) == (0.2, pytest.approx(0.6, abs=0.02))
    assert f"{NAMES[2]} — agreed in class" in cells["Dismissed"]
    page.reload()
    expect(page.locator("#pending")).to_be_hidden()
    page.close()


def test_a_group_ends_when_both_are_dismissed_even_after_the_class_has_moved(lesson, tmp_path):
    first, _, third = by_name(review(lesson))
    rows = [{"submission": a.id, "source": b.id} for a, b in ((first, third), (third, first))]
    decided = by_name(review(lesson.rename(tmp_path / "moved"), decisions=rows))
    assert [(round(row.copied, 1), row.group) for row in decided] == [(0.4, 1), (0.4, 1), (0, None)]


def test_a_decision_that_fits_nothing_is_told_and_changes_nothing(lesson, tmp_path, caplog):
    first, second, _ = by_name(review(lesson))
    rows = [{"submission": first.id, "source": second.id, "passage": [3, 9]}]
    assert by_name(review(lesson, tmp_path / "out", decisions=rows, language="en"))[0].copied == first.copied
    assert "fits nothing" in caplog.text and "were not applied" in words_of(tmp_path / "out/index.html")


@pytest.mark.parametrize(
    "content",
    ["", "{}", "[3]", '[{"submission": "a"}]', '[{"submission": "a", "source": "b", "pasage": [0, 9]}]'],
)
def test_a_file_of_another_shape_is_refused(lesson, tmp_path, content):
    (file := tmp_path / "decisions.json").write_text(content)
    with pytest.raises(InputError, match="Save the file again"):
        review(lesson, decisions=file)
