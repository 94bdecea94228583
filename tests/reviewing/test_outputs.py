"""The command, its folder, and what a student's report must not hold."""

import csv
import json
from pathlib import Path

import lxml.html
import openpyxl
import pytest

from indexer import review
from tests.articles import article
from tests.cli.conftest import run  # noqa: F401 (a fixture)
from tests.reviewing.classes import NAMES, by_name, class_of, cover, hand_in, moodle_folder, own

# ruff: noqa: F811
EXAMPLES = Path(__file__).parents[2] / "examples"
SHARED = own("shared", 150, 150)


def reports(folder, **options):
    """The text of each student's page, and of the lecturer's page on that student."""
    rows = by_name(review(folder, folder / "out", language="en", **options))
    return [
        [
            (folder / "out" / reader / row.report.name).read_text("utf-8")
            for reader in ("students", "lecturer")
        ]
        for row in rows
    ]


def test_a_classmates_words_inside_and_beside_a_shared_passage_are_withheld(tmp_path):
    words = SHARED.split(" ")
    theirs = " ".join(["zebra", *words[:100], "quokka wombat 7312", *words[100:], "narwhal"])
    [(safe, full), _] = reports(class_of(tmp_path, SHARED, theirs))

    secrets = ["zebra", "quokka", "wombat", "7312", "narwhal", NAMES[1]]
    assert [word for word in secrets if word in safe] == []
    assert [word for word in secrets if word in full] == secrets
    assert f"{words[99].strip('.')} … {words[100]}" in lxml.html.fromstring(safe).text_content()


def test_a_classmates_name_is_blotted_out_of_the_students_own_text_and_of_the_library(tmp_path, embedded):
    borrowed = cover(NAMES[1].upper()) + SHARED
    hand_in(tmp_path / "class", NAMES[0], borrowed, "Khuc Diep Khue.txt", with_cover=False)
    hand_in(tmp_path / "class", NAMES[1], SHARED)
    embedded.add([{"id": "book", "text": f"Theo {NAMES[1]}: {SHARED}"}])
    [(safe, full), _] = reports(tmp_path / "class", against=embedded)

    assert NAMES[1].upper() in full and f"Theo {NAMES[1]}" in full
    assert "khuê" not in safe.lower() and "khue" not in safe.lower()
    assert "Theo ▒▒▒" in safe and NAMES[0] in safe


@pytest.mark.parametrize(
    ("id", "draft"),
    [
        ("2025/Khuc_Diep_Khue.docx", " nháp"),
        ("Ai Đó_7_assignsubmission_file_/a.txt", " nháp"),
        ("copy/7.txt", ""),
    ],
)
def test_a_students_work_in_the_library_is_withheld_as_a_classmates_is(tmp_path, embedded, id, draft):
    theirs = f"{SHARED} narwhal {own(1, 150)}"
    class_of(tmp_path / "class", SHARED, theirs, with_cover=False)
    embedded.add([{"id": id, "text": theirs + draft}])
    [(safe, full), _] = reports(tmp_path / "class", against=embedded)

    assert id in full and "Submission 1, in the library" in safe
    assert id not in safe and "narwhal" not in safe


def test_a_classmates_smaller_file_in_the_library_is_withheld_too(tmp_path, embedded):
    class_of(tmp_path / "class", SHARED, own(1, 600), with_cover=False)
    hand_in(tmp_path / "class", NAMES[1], f"{SHARED} narwhal", "them.txt", with_cover=False)
    embedded.add([{"id": "copy/them.txt", "text": f"{SHARED} narwhal"}])
    [(safe, full), _] = reports(tmp_path / "class", against=embedded)
    assert [(word in full, word in safe) for word in ("them.txt", "narwhal")] == [(True, False)] * 2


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
    withdrawn.unlink()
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
