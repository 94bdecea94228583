import pytest

from indexer.document import Document, Rejected
from indexer.reviewing.submissions import MOST_FILES, submissions_in


def owners(*paths, inputs=("lop",)):
    """Each submission's name and how many files it has."""
    found = submissions_in((Document("chữ", path, origin=path) for path in paths), inputs)
    return [(one.name, len(one.files)) for one in found]


@pytest.mark.parametrize(
    "paths",
    [
        ["Lê An_11_assignsubmission_file_/a.docx", "Lê An_11_assignsubmission_onlinetext_/onlinetext.html"],
        ["Lê An_11_assignsubmission_file/a.docx", "Lê An_11_assignsubmission_file/bai.zip/phu luc/b.pdf"],
        ["Lê An_11_assignsubmission_file_a.docx", "Lê An_11_assignsubmission_file_b.pdf"],
        ["Lê An/a.docx", "Lê An/them/b.pdf"],
        ["Lê An.zip/a.docx", "Lê An.zip/b.pdf"],
        ["Lê An.docx", "Lê An.pdf"],
        ["Lê An - Tiểu luận.docx", "Lê An - Phụ lục.pdf"],
        ["bai lam - Lê An.docx", "phu luc - Lê An.pdf"],
    ],
)
@pytest.mark.parametrize("folder", ["lop", "lop/wrapped/twice"])
def test_a_students_files_are_one_submission(paths, folder):
    assert owners(*(f"{folder}/{path}" for path in (*paths, "other.txt"))) == [("Lê An", 2), ("other", 1)]


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["Lê An_11_assignsubmission_file_/a.txt", "Lê An_12_assignsubmission_file_/a.txt"], ["Lê An"] * 2),
        (["Lê An - Bài 1.docx", "Lê An - Bài 1(1).docx"], ["Lê An"] * 2),
        (["Lê An - Tiểu Luận.docx", "Vũ Hà - Tiểu Luận.docx"], ["Lê An", "Vũ Hà"]),
        (["Tiểu Luận - Lê An.docx", "Tiểu Luận - Vũ Hà.docx"], ["Lê An", "Vũ Hà"]),
        (["Triết Học - 01.docx", "Triết Học - 02.docx"], ["Triết Học - 01", "Triết Học - 02"]),
        (["Bài Làm - Đỗ An.docx", "Bao Cao - Essay.docx"], ["Đỗ An", "Bao Cao"]),
        (["Tiểu Luận - lê an.docx", "Tiểu Luận - vũ hà.docx"], ["Tiểu Luận - lê an", "Tiểu Luận - vũ hà"]),
        (["Tiểu Luận - An.docx", "Tiểu Luận - Hà.docx"], ["Tiểu Luận - An", "Tiểu Luận - Hà"]),
        (["a/Lê An - Bài 1.docx", "a/Vũ Hà - Bài 1.docx", "b/x.txt"], ["Lê An", "Vũ Hà", "b"]),
        (["sv.1.txt", "sv.2.txt"], ["sv.1", "sv.2"]),
    ],
)
def test_different_students_are_never_joined(paths, names):
    assert owners(*(f"lop/{path}" for path in paths)) == [(name, 1) for name in names]


def test_a_large_folder_is_a_part_of_the_class():
    paths = [f"lop/{part}/sv{n}.txt" for part in "ab" for n in range(MOST_FILES + 1)]
    assert len(owners(*paths)) == len(paths)


@pytest.mark.parametrize(
    "inputs", [["a", "/x/b"], ["a/1.txt", "a/2.txt", "/x/b/3.txt", "/x/b/4.txt"], [".", "a", "/x/b"]]
)
def test_a_folder_that_is_given_is_a_class(inputs):
    assert len(owners("a/1.txt", "a/2.txt", "/x/b/3.txt", "/x/b/4.txt", inputs=inputs)) == 4


def test_each_record_is_a_submission_even_with_a_repeated_id():
    records = [Document("chữ", "sv", origin=f"lop.jsonl:{line}") for line in (1, 2)]
    found = submissions_in([*records, Rejected("lop.jsonl:3", "broken")], ["lop.jsonl"])
    assert [one.id for one in found] == ["sv", "sv (2)", "lop.jsonl:3"]
