"""The command, its folder and its workbook."""

import csv
import json
import shutil
from pathlib import Path

import lxml.html
import openpyxl
import pytest

from indexer import review
from indexer.drafts import Draft
from indexer.reviewing.people import name_order
from tests.articles import article
from tests.cli.conftest import run  # noqa: F401 (a fixture)
from tests.reviewing.classes import NAMES, class_of, hand_in, moodle_folder, own

# ruff: noqa: F811
EXAMPLES = Path(__file__).parents[2] / "examples"
SHARED = own("shared", 150, 150)


def test_a_copy_with_its_numbers_changed_is_called_a_copy(tmp_path):
    review(EXAMPLES / "class", tmp_path, language="en")
    for page in (tmp_path / "index.html", *tmp_path.glob("*/*-khoa.html")):
        text = page.read_text("utf-8")
        assert "Copy with details changed" in text and "another day" not in text


def test_names_stay_text_in_the_workbook_and_on_the_page(tmp_path):
    names = ["=1+1", "0012", "<r><t>x</t></r>", "<img src=x>\x07", "http://example.com"]
    lines = (json.dumps({"id": name, "text": SHARED}) for name in names)
    (tmp_path / "class.jsonl").write_text("\n".join(lines))
    review(tmp_path / "class.jsonl", tmp_path / "out")

    cells = [
        row[0] for row in openpyxl.load_workbook(tmp_path / "out/class.xlsx").active.iter_rows(min_row=2)
    ]
    shown = sorted(name.replace("\x07", "\ufffd") for name in names)
    assert sorted(cell.value.strip() for cell in cells) == shown
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    page = lxml.html.parse(tmp_path / "out/index.html").getroot()
    assert sorted(name.text_content() for name in page.find_class("name")) == shown
    assert all(
        (tmp_path / "out" / link).is_file() for link in page.xpath("//@href[not(starts-with(., '#'))]")
    )


def test_the_workbook_and_the_pages_give_one_figure(tmp_path):
    whole = own("long", *[500] * 8)
    class_of(tmp_path / "class", whole, f"{whole} thêm", with_cover=False)
    nearly = review(tmp_path / "class", tmp_path / "out").submissions[1]

    cell = openpyxl.load_workbook(tmp_path / "out/class.xlsx").active["B3"]
    assert 0.9995 < nearly.copied < 1 and (cell.value, cell.number_format) == (0.99, "0%")
    for page, place in (
        (tmp_path / "out/index.html", "td[@data-use='copied']/span"),
        (nearly.report, "strong"),
    ):
        assert lxml.html.parse(page).xpath(f"//{place}")[-1].text == "99%"


def test_a_vietnamese_class_has_no_english_for_an_unreadable_file(tmp_path):
    class_of(tmp_path / "class", SHARED, SHARED)
    (moodle_folder(tmp_path / "class", NAMES[2]) / "bai.pdf").write_bytes(b"%PDF-1.4 cut")
    unread = review(tmp_path / "class", tmp_path / "out").submissions[-1]

    cells = str(list(openpyxl.load_workbook(tmp_path / "out/class.xlsx").active.values))
    for shown in cells, (tmp_path / "out/index.html").read_text("utf-8"), unread.report.read_text("utf-8"):
        assert "bai.pdf: tệp bị hỏng" in shown and "corrupt" not in shown


def test_namesakes_are_told_apart_in_the_table_the_workbook_and_each_others_reports(tmp_path):
    for number in ("20210001", "20210002"):
        (folder := tmp_path / "class" / f"{number} - {NAMES[0]}").mkdir(parents=True)
        (folder / "bai.txt").write_text(SHARED, "utf-8")
    first, _ = review(tmp_path / "class", out := tmp_path / "out").submissions

    shown = [one.text_content() for one in lxml.html.parse(out / "index.html").getroot().find_class("name")]
    _, *cells = openpyxl.load_workbook(out / "class.xlsx").active.values
    assert shown == [row[0] for row in cells] == [f"2021000{n} - {NAMES[0]}" for n in (1, 2)]
    assert shown[1] in (out / "lecturer" / first.report.name).read_text("utf-8")
    assert "20210002" not in first.report.read_text("utf-8")


def test_names_sort_as_in_a_class_list():
    listed = ["Vũ An", "Lê Anh", "Trần Anh", "Hà Ánh", "Ngô Ân", "Lê Dung (20210002)", "Bùi Đạt", "Đỗ Yến"]
    assert sorted(listed[3:] + listed[2::-1], key=name_order) == listed
    assert sorted(["Nhóm 10", "Nhóm 2"], key=name_order) == ["Nhóm 2", "Nhóm 10"]


def test_the_drafts_of_a_killed_first_run_are_cleared(tmp_path):
    class_of(tmp_path / "class", SHARED, SHARED)
    for reader in ("students", "lecturer"):
        (tmp_path / "out" / reader).mkdir(parents=True)
        Draft(tmp_path / "out" / reader / "009-withdrawn.html").path.write_text("<!doctype")
    review(tmp_path / "class", tmp_path / "out")
    assert [path.suffix for path in (tmp_path / "out").glob("*/*")] == [".html"] * 4


def test_the_command_prints_a_row_for_each_and_exits_with_3_if_one_is_unreadable(run, tmp_path):
    class_of(tmp_path / "class", SHARED, SHARED, own(2, 300))
    (moodle_folder(tmp_path / "class", NAMES[3]) / "bai.txt").write_text(" … ")
    (moodle_folder(tmp_path / "class", NAMES[2]) / "them.docx").write_bytes(b"PK\3\4 cut short")

    rows = list(
        map(json.loads, run("review", "class", "-o", "out", "--format", "jsonl", code=3).stdout.splitlines())
    )
    assert [(row["copied"], row["group"], [one["code"] for one in row["warnings"]]) for row in rows] == [
        (1, 1, []),
        (1, 1, []),
        (0, None, ["unreadable_file"]),
        (None, None, ["unreadable"]),
    ]
    assert rows[0]["top_source"] == rows[1]["id"] and all(Path(row["report"]).is_file() for row in rows)
    table = csv.DictReader(run("review", "class", "-o", "out", "--format", "csv", code=3).stdout.splitlines())
    assert [(row["name"], row["copied"]) for row in table][2:] == [(NAMES[2], "0.0"), (NAMES[3], "")]
    assert not Path(".trunglap").exists()


def test_a_second_run_inside_the_class_reads_no_report_and_leaves_none_stale(run, tmp_path):
    class_of(tmp_path, SHARED, SHARED)
    withdrawn = hand_in(tmp_path, NAMES[2], article("late", 300))
    run("review", ".", "-o", "out")
    shutil.rmtree(withdrawn.parent)
    (tmp_path / "out/students/notes.txt").write_text("của giảng viên")

    assert len(run("review", ".", "-o", "out", "--format", "jsonl").stdout.splitlines()) == 2
    assert [len(list((tmp_path / "out" / name).iterdir())) for name in ("students", "lecturer")] == [3, 2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("class -o site", "not from an earlier review"),
        ("class -o site/index.html/out", "is a file"),
        ("empty -o out", "No submission could be read"),
        ("site -o out", "nothing to compare it with"),
        ("missing -o out", "no file or folder"),
        ("class -o out --against", "There is no index"),
        ("class -o out --ignore missing.txt", "no file or folder"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_written(run, tmp_path, arguments, message):
    class_of(tmp_path / "class", SHARED, SHARED)
    for name in ("site", "empty"):
        (tmp_path / name).mkdir()
    (page := tmp_path / "site/index.html").write_text(content := f"<p>{SHARED}</p>")

    assert message in run("review", *arguments.split(), code=2).stderr
    assert not (tmp_path / "out").exists() and page.read_text() == content
