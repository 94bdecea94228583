import csv
import hashlib
import json
from functools import partial

import pytest

from tests.articles import article, edited, excerpt
from tests.cli.conftest import run as run
from tests.report.conftest import browser as browser, printed
from tests.reprinting.crawls import STORY, page

HOSTILE = '=<img src=x onerror="document.title=1">'
COPY = f"{edited(STORY)}\nTheo baoa.vn"
PAGES = [
    page("a1", 0, title="Giá vàng tăng"),
    page("a2", 1, article(2, 300)),
    page("b1", 2, COPY, title=HOSTILE),
    page("b2", 11, article(2, 300)),
    page("b3", 0, article(3, 300)),
    page("c1", 100, excerpt(STORY, 0, 150)) | {"id": "=1+1"},
]


@pytest.fixture
def reprints(run, tmp_path):
    (tmp_path / "crawl.jsonl").write_text("".join(json.dumps(one) + "\n" for one in PAGES), "utf-8")
    return partial(run, "reprints", "--workers", 1)


@pytest.fixture
def opened(reprints, browser, tmp_path):
    def opened(name, language="en", **options):
        reprints("crawl.jsonl", "-o", "out", "--report-language", language)
        page = browser.new_page(**options)
        page.goto((tmp_path / "out" / name).as_uri())
        return page

    yield opened
    for context in browser.contexts:
        context.close()


def test_the_files_and_stdout_have_the_same_rows(reprints, tmp_path):
    lines = reprints("crawl.jsonl", "-o", "out", "--format", "jsonl").stdout
    rows, table = list(map(json.loads, lines.splitlines())), (tmp_path / "out/reprints.csv").read_bytes()
    assert [[row[key] for key in ("copy", "original", "kind", "lag_hours", "credit")] for row in rows] == [
        ["=1+1", "a1", "excerpt", 100, "none"],
        ["b2", "a2", "reprint", 10, "none"],
        ["b1", "a1", "reprint", 2, "named"],
    ]
    assert (tmp_path / "out/reprints.jsonl").read_text("utf-8") == lines
    assert reprints("crawl.jsonl", "--format", "csv").stdout_bytes == table
    rows[0]["copy"] = "'=1+1"
    assert list(csv.DictReader(table.decode("utf-8-sig").splitlines())) == [
        {key: str(value) for key, value in row.items()} for row in rows
    ]


def test_a_second_run_reads_no_page_of_the_first_and_leaves_none_stale(reprints, tmp_path):
    reprints(".", "-o", "out")
    assert (
        "0 reprints and 1 excerpt among 6 articles"
        in reprints(".", "-o", "out", "--since", "2024-05-05").stdout
    )
    assert sorted(path.name for path in (tmp_path / "out/outlets").iterdir()) == [
        "baoa-vn.html",
        "baoc-vn.html",
    ]
    assert "0 reprints and 0 excerpts" in reprints(".", "-o", "out", "--since", "1d").stdout


def test_nobody_elses_files_are_written_over(reprints, tmp_path):
    (tmp_path / "crawl.jsonl").rename(tmp_path / "reprints.jsonl")
    assert "not from an earlier run" in reprints("reprints.jsonl", "-o", ".", code=2).stderr


def test_each_outlet_has_a_page_of_its_own_whatever_its_name(reprints, tmp_path):
    names = "../x", "x", "CON", "Правда", "新华"
    lines = (json.dumps(page(f"a{n}", n, paper=name)) + "\n" for n, name in enumerate(("X.", *names)))
    (tmp_path / "crawl.jsonl").write_text("".join(lines), "utf-8")
    reprints("crawl.jsonl", "-o", "out", "--outlet-field", "paper")
    written = [path.name for path in (tmp_path / "out/outlets").iterdir()]
    assert len(written) == 6
    assert "con.html" not in written


def test_the_overview_sorts_and_leads_to_the_evidence(opened):
    page = opened("index.html")
    names = page.locator("#outlets tbody td:first-child")
    assert page.locator("#outlets tbody tr").first.inner_text().split("\t") == (
        ["baob.vn", "3", "0", "2", "67%", "100%", "6 h", "1", "0"]
    )
    page.click("#outlets th:has-text('Median delay')")
    assert names.all_inner_texts() == ["baoc.vn", "baob.vn", "baoa.vn"]
    page.click("#outlets th:has-text('Given')")
    assert names.first.inner_text() == "baoa.vn"
    assert page.locator("svg path title").all_text_contents() == [
        "baob.vn from baoa.vn: 2",
        "baoc.vn from baoa.vn: 1",
    ]
    page.get_by_text(HOSTILE).click()
    assert HOSTILE in page.inner_text(":target")
    assert page.title() == "Reprints: baob.vn"


def test_an_outlets_page_has_all_the_evidence_in_print(opened):
    page = opened("outlets/baob-vn.html")
    original, copy = page.locator("#r3 .passage .text").all()
    assert original.inner_text() == STORY
    assert (
        copy.locator("mark").all_inner_texts() == original.locator("mark").all_inner_texts() != [STORY[:-1]]
    )
    assert original.bounding_box()["y"] == copy.bounding_box()["y"]
    words = printed(page).replace(" ", "")
    for wanted in (
        *(PAGES[0]["url"], PAGES[2]["url"], "2024-05-03 00:00 (UTC)", "2024-05-03 02:00 (UTC)", "2 h"),
        *(hashlib.sha256(text.encode()).hexdigest() for text in (STORY, COPY)),
        *("Theo baoa.vn", "None in what was collected", "Earlier is not the same as author"),
    ):
        assert wanted.replace(" ", "") in words
    assert "baoc.vn" not in words


@pytest.mark.parametrize("name", ["index.html", "outlets/baoa-vn.html"])
def test_a_page_fits_a_phone(opened, name):
    page = opened(name, "vi", viewport={"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert "Đăng trước không có nghĩa là tác giả" in page.inner_text("main")
