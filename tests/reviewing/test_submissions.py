import io
import zipfile

import pytest

from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.readers import ReadOptions
from indexer.reviewing.people import has_number
from indexer.reviewing.plain_folders import MOST_FILES
from indexer.reviewing.roster import Student
from indexer.reviewing.submissions import MOST_UPLOADED_FILES, read_class, submissions_in, uploaded_class
from tests.articles import article

TIME = "attempt_2026-03-10-09-10-44"


def found_in(files, inputs=("lop",), roster=None):
    """`files` are paths under `lop`, or a dict that gives their texts too."""
    texts = files if isinstance(files, dict) else {path: f"chữ {n}" for n, path in enumerate(files)}
    documents = (Document(text, f"lop/{path}", origin=f"lop/{path}") for path, text in texts.items())
    return submissions_in(documents, inputs, roster=roster)


def owners(files):
    """Each submission's name and how many files it has."""
    return [(one.name, len(one.files)) for one in found_in(files)]


def receipt(name, text="There is no student submission text data for this assignment."):
    return (
        f"Name: {name}\nAssignment: Bài 1\nDate Submitted: Tuesday\nCurrent Grade: Needs Grading\n\n"
        f"Submission Field:\n{text}\n\nComments:\nEm xin nộp bài.\n\nFiles:\n\tOriginal filename: a.txt\n"
    )


@pytest.mark.parametrize(
    "paths",
    [
        ["Lê An_11_assignsubmission_file_/a.docx", "Lê An_11_assignsubmission_onlinetext_/onlinetext.html"],
        ["Lê An_11_assignsubmission_file/a.docx", "Lê An_11_assignsubmission_file/bai.zip/phu luc/b.pdf"],
        ["Lê An_11_assignsubmission_file_a.docx", "Lê An_11_assignsubmission_file_b.pdf"],
        ["Lê An/a.docx", "Lê An/them/b.pdf"],
        ["Lê An/Chương 1/a.docx", "Lê An/Chương 2/a.docx"],
        ["Lê An.zip/a.docx", "Lê An.zip/b.pdf"],
        ["Lê An.docx", "Lê An.pdf"],
        ["Lê An - Tiểu luận.docx", "Lê An - Phụ lục.pdf"],
        ["bai lam - Lê An.docx", "phu luc - Lê An.pdf"],
        ["Tiểu luận_Lê An.docx", "Lê_An_phụ_lục.pdf"],
    ],
)
@pytest.mark.parametrize("folder", ["", "wrapped/twice/"])
def test_a_students_files_are_one_submission(paths, folder):
    assert owners([folder + path for path in (*paths, "other.txt")]) == [("Lê An", 2), ("other", 1)]


@pytest.mark.parametrize(
    "paths",
    [
        ["sv01.docx", "sv01.pdf", "sv02.docx"],
        ["2200101.docx", "phu luc 2200101.pdf", "2200102.docx"],
        ["John Smith - Essay.docx", "John Smith - Notes.pdf", "Mary Jones - Essay.docx"],
        ["Nhóm 1/Báo cáo.docx", "Nhóm 1/Phụ lục.pdf", "Nhóm 2/Báo cáo.docx"],
        ["lêan_41_901_a.docx", "lêan_41_902_b.zip/c.pdf", "vũhà_LATE_42_text.html"],
        ["anon_x7Kq2_901_a.docx", "anon_x7Kq2_902_b.pdf", "LATE_anon_Bb3dE_903_a.docx"],
        [f"Bài_1_le_an_{TIME}_a.docx", f"Bài_1_le_an_{TIME}_b.pdf", f"Bài_1_vu_an_{TIME}_a.docx"],
    ],
)
def test_the_first_two_files_join_on_a_key(paths):
    assert [count for _, count in owners(paths)] == [2, 1]


@pytest.mark.parametrize(
    "paths",
    [
        ["Lê An - Bài 1.docx", "Lê An - Bài 1(1).docx"],
        ["Tiểu Luận - Lê An.docx", "Tiểu Luận - Vũ Hà.docx"],
        ["Tiểu luận - Triết Học.docx", "bài làm - Triết Học.pdf", "a - Lê An.pdf"],
        ["Tiểu luận - Hồ Chí Minh.docx", "Hồ Chí Minh.pdf", "Lý Luận Chính Trị.pdf", "Lý Luận Chính Trị.doc"],
        ["Triết Học - 01.docx", "Triết Học - 02.docx"],
        ["sv.1.txt", "sv.2.txt"],
        ["bai 20260310.docx", "tieu luan 20260310.pdf", "2200101.pdf", "2200102.pdf"],
        ["841020 Lê An.docx", "841020 Vũ Hà.docx", "2200101.pdf", "2200102.pdf"],
        ["841020 a.docx", "841020 b.docx"],
        ["cntt_2024_1_an.docx", "cntt_2024_2_ha.docx", "x.txt"],
        ["baitap_1_2200101_a.docx", "baitap_1_2200102_b.docx", "baitap_2_2200103_c.docx"],
        ["Nhom 1/Lê An.docx", "Nhom 1/Vũ Hà.docx", "Nhom 1/Đỗ Nam.docx", "Nhom 2/bai.docx"],
        ["Nhom 1/An.docx", "Nhom 1/Hà.docx", "Nhom 2/bai.docx"],
        ["a/le_van_an.docx", "a/VuThuHa.docx", "b/2200101.docx", "b/2200102.docx"],
        ["Lớp A/1/bai.txt", "Lớp A/2/bai.txt", "Lớp B/1/bai.txt"],
        ["CNTT/1/bai.txt", "CNTT/2/bai.txt", "KT/1/bai.txt"],
        ["CNTT/sv1/bai.txt", "CNTT/sv2/bai.txt", "KT/Nhóm 1/bai.txt", "KT/Nhóm 2/bai.txt"],
        ["Nguyễn Văn Thầy/1.txt", "Nguyễn Văn Thầy/2.txt"],
        [f"{part}/bai{n}.txt" for part in "ab" for n in range(MOST_FILES + 1)],
    ],
)
def test_files_never_join_on_a_guess(paths):
    assert [count for _, count in owners(paths)] == [1] * len(paths)


@pytest.mark.parametrize(
    "pair",
    [
        ["IT30010_Chi.docx", "IT30010_Dung.docx"],
        ["IT30010_Chi/bai.docx", "IT30010_Dung/bai.docx"],
        ["IT30010/IT30010_Chi.docx", "IT30010/IT30010_Dung.docx"],
        ["it30010-chi-tieu-luan.docx", "it30010-dung-tieu-luan.pdf"],
        ["IT30010_Chi_kinh tế biển.docx", "IT30010_Dung_du lịch xanh.docx"],
        ["IT30010 - John Smith.docx", "IT30010 - Mary Jones.docx"],
        ["841020_01.docx", "841020_02.docx"],
        ["IT30010_Nhóm 1.docx", "IT30010_Nhóm 2.docx"],
        ["IT30010_Chi_Võ Nguyên Giáp.docx", "IT30010_Dung_Võ Nguyên Giáp.docx"],
        ["Chi - Lê Bến Đò.docx", "Dung - Lê Bến Đò.docx"],
        ["Tiểu luận Nguyễn Du.docx", "Bài làm Nguyễn Du.pdf"],
        ["Trần Hưng Đạo - cuộc đời.docx", "Trần Hưng Đạo - sự nghiệp.docx"],
    ],
)
@pytest.mark.parametrize("others", [0, 1, 5])
def test_a_course_code_or_a_subject_is_no_student(pair, others):
    found = found_in([*pair, *(f"220010{n}.pdf" for n in range(others))])
    assert [len(one.files) for one in found] == [1] * (2 + others)
    assert [one.number for one in found[:2]] == [None, None]


def test_a_name_that_the_essays_are_about_joins_no_files():
    paths = ["Tiểu luận Lê Bến Đò.txt", "Bài làm Lê Bến Đò.txt"]
    about = "\n".join(f"Năm ấy Lê Bến Đò về quê. {article(n, 30)}" for n in range(3))
    by = f"Sinh viên: Lê Bến Đò\n{article(0, 90)}"
    assert [one.notes for one in found_in(dict.fromkeys(paths, about))] == [["may_be_one_student"]] * 2
    assert owners(dict.fromkeys(paths, by)) == [("Lê Bến Đò", 2)]


@pytest.mark.parametrize("keys", [("Lê An", "Vũ Hà", "Đỗ Nam"), ("2200101", "2200102", "2200103")])
def test_files_of_any_title_join_where_the_class_is_named_by_such_keys(keys):
    paths = [f"{keys[0]} - Số liệu.pdf", *(f"{key} - Kinh tế biển.docx" for key in keys)]
    assert [count for _, count in owners(paths)] == [2, 1, 1]


def test_a_number_on_the_roster_is_no_course_code():
    paths = ["2200101_code.txt", "2200101_data.txt", "2200102.txt"]
    assert [len(one.files) for one in found_in(paths)] == [1, 1, 1]
    assert [len(one.files) for one in found_in(paths, roster=ROSTER)] == [2, 1]


def test_files_with_one_title_stay_apart_with_a_warning():
    found = found_in(["Tiểu luận.docx", "Tiểu luận.pdf", "khác.pdf"])
    assert [one.notes for one in found] == [["may_be_one_student"], ["may_be_one_student"], []]


@pytest.mark.parametrize(
    ("student", "word"),
    [("Lê An", "Version "), ("Lê An", "Lần "), ("Lê An", ""), ("Иван Петров", "Версия "), ("张三", "版本 ")],
)
def test_the_latest_attempt_stands_for_a_student(student, word):
    paths = [f"{student}/{word}{n}/bai.txt" for n in (1, 10, 2, 3, 4, 5, 9)]
    first, second = found_in([*paths, f"Vũ Hà/{word}1/bai.txt"])
    assert [file.origin for file in first.files] == [f"lop/{paths[1]}"]
    assert (first.name, first.notes, second.notes) == (student, ["earlier_attempts"], [])


def test_teams_gives_what_was_handed_in():
    an, ha = found_in(
        [
            "Student Work/Submitted files/an/Bài 1/Version 1/a.txt",
            "Student Work/Submitted files/an/Bài 1/Version 2/a.txt",
            "Student Work/Working files/an/Bài 1/a.txt",
            "Student Work/Working files/ha/Bài 1/a.txt",
        ]
    )
    assert [file.text for file in an.files] == ["chữ 1"]
    assert (ha.name, ha.files, ha.notes) == ("ha", [], ["nothing_handed_in"])


def test_blackboards_receipts_give_names_and_typed_text_and_are_no_work():
    typed = article("typed", 60)
    an, ha = found_in(
        {
            "Bài 1_sv240017_attempt_2026-03-09-23-00-00_a.txt": "nháp",
            f"Bài 1_sv240017_{TIME}.txt": receipt("Lê An (sv240017)"),
            f"Bài 1_sv240017_{TIME}_a.txt": "bài",
            "Bài 1_vuha_poging_2026-03-10-09-10-44.txt": receipt("Vũ Hà (vuha)", typed),
        }
    )
    assert (an.name, an.number, [file.text for file in an.files]) == ("Lê An", "sv240017", ["bài"])
    assert (ha.name, ha.number, [file.text for file in ha.files]) == ("Vũ Hà", None, [typed])


def moodle(texts):
    return found_in(
        {f"{name}_{n}_assignsubmission_file_/a.txt": text for n, (name, text) in enumerate(texts, 1)}
    )


@pytest.mark.parametrize(("one", "other"), [("Nhóm 1", "Nhóm 2"), ("K65-Sao Mai", "K65-Sao Hôm")])
def test_a_moodle_team_is_one_row_even_if_another_has_its_text(one, other):
    names = [f"{one}-Lê An", f"{one}-Mary-Jane Smith", f"{other}-Vũ Hà", f"{other}-Đỗ Nam"]
    assert [
        (team.name, team.members, len(team.files)) for team in moodle((name, "chữ") for name in names)
    ] == [
        (one, ("Lê An", "Mary-Jane Smith"), 1),
        (other, ("Vũ Hà", "Đỗ Nam"), 1),
    ]


@pytest.mark.parametrize("third", ["K65-Đỗ Nam", "K66-Đỗ Nam", "Đỗ Nam"])
def test_copiers_with_a_class_code_before_their_names_are_no_team(third):
    texts = [("K65-Lê An", "một"), ("K65-Vũ Hà", "một"), (third, "hai"), ("K66-Bùi Sơn", "ba")]
    assert len(moodle(texts)) == 4


@pytest.mark.parametrize("name", ["Participant", "Người tham gia", "Lê An"])
def test_blind_marking_and_namesakes_are_told_apart_by_an_id_that_is_no_student_number(name):
    found = moodle([(name, "một"), (name, "hai")])
    assert [(one.name, one.number) for one in found] == [(f"{name} (1)", None), (f"{name} (2)", None)]


@pytest.mark.parametrize(
    ("path", "number"),
    [
        ("000222/final.txt", "000222"),
        ("B20DCCN123_Lê An.docx", "B20DCCN123"),
        ("Lê An 2200101_7654321_assignsubmission_file_/a.docx", "2200101"),
        ("Lê An_7654321_assignsubmission_file_/a.docx", None),
        ("lean_7654321_8800111_a.docx", None),
        ("bai 20260310.docx", None),
    ],
)
def test_a_student_number_comes_from_the_path(path, number):
    assert [one.number for one in found_in([path])] == [number]
    assert has_number(f"archive/{path}", number or "7654321") == bool(number)


@pytest.mark.parametrize("inputs", [["a", "/x/b"], ["a/1.txt", "a/2.txt", "/x/b/3.txt", "/x/b/4.txt"]])
def test_a_folder_that_is_given_is_a_class(inputs):
    files = [Document("chữ", origin=path) for path in ("a/1.txt", "a/2.txt", "/x/b/3.txt", "/x/b/4.txt")]
    assert len(submissions_in(files, inputs)) == 4


def test_each_record_is_a_submission_even_with_a_repeated_id():
    records = [Document("chữ", "sv", origin=f"lop.jsonl:{line}") for line in (1, 2)]
    found = submissions_in([*records, Rejected("lop.jsonl:3", "broken")], ["lop.jsonl"])
    assert [one.id for one in found] == ["sv", "sv (2)", "lop.jsonl:3"]


@pytest.mark.parametrize("form", ["folder", "zip", "upload"])
@pytest.mark.parametrize("suffix", ["", "_5_assignsubmission_file_"])
def test_nobody_vanishes_with_an_empty_folder(tmp_path, form, suffix):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(f"Lê An{suffix}/bai.txt", "Một bài làm.")
        archive.writestr(f"Lê An{suffix}/hình/", "")
        archive.writestr(f"Vũ Hà{suffix}/", "")
        archive.writestr(f"Đỗ Nam{suffix}/~$bai.docx", "x")
        archive.writestr("__MACOSX/Lê An/._bai.txt", "x")
    zipfile.ZipFile(content).extractall(tmp_path / "folder")
    (tmp_path / "zip.zip").write_bytes(content.getvalue())
    if form == "upload":
        found = uploaded_class("lop.zip", content.getvalue(), ReadOptions())
    else:
        found = read_class([str(next(tmp_path.glob(f"{form}*")))], ReadOptions())
    assert {one.name: one.notes for one in found} == {
        "Lê An": [],
        "Vũ Hà": ["nothing_handed_in"],
        "Đỗ Nam": ["nothing_handed_in"],
    }


def test_an_upload_of_too_many_documents_is_refused():
    with pytest.raises(InputError, match="One upload takes 5,000 documents"):
        uploaded_class("lop.jsonl", b'{"text": "bai"}\n' * (MOST_UPLOADED_FILES + 1), ReadOptions())


def test_what_is_left_out_is_not_read(tmp_path, caplog):
    (tmp_path / "Lê An.txt").write_text("Một bài làm.", "utf-8")
    (tmp_path / "index.html").write_text(
        f"<p>{article('shown')}</p><p hidden>{article('hidden')}</p>", "utf-8"
    )
    found = read_class([tmp_path], ReadOptions(), leave_out=lambda path: path == tmp_path / "index.html")
    assert ([one.name for one in found], caplog.text) == (["Lê An"], "")


ROSTER = [Student("Lê Văn An", "2200101", ("41",)), Student("Vũ Thu Hà", "2200102")]


@pytest.mark.parametrize(
    "path",
    [
        "An Lê Văn_2200102_assignsubmission_file_/a.txt",
        "anlêvăn_77_901_a.txt",
        "x_41_901_a.txt",
        f"Bài 1_sv2200101_{TIME}_a.txt",
        "bai lam - Le Van An.docx",
        "LÊ VĂN AN/a.txt",
        "2200101.pdf",
    ],
)
def test_the_roster_gives_names_and_numbers_and_a_row_to_whoever_is_missing(path):
    assert [(one.name, one.number, one.notes) for one in found_in([path], roster=ROSTER)] == [
        ("Lê Văn An", "2200101", []),
        ("Vũ Thu Hà", "2200102", ["nothing_handed_in"]),
    ]


def test_a_namesake_gets_no_number_on_a_guess():
    roster = [Student("Lê An", "2200101"), Student("Lê An", "2200102")]
    assert [(one.number, one.notes) for one in found_in(["Lê An.docx"], roster=roster)] == [
        (None, ["roster_unclear"]),
        (None, ["nothing_handed_in", "roster_unclear"]),
    ]
    found = found_in(["Lê An.docx", "2200102 Lê An.docx"], roster=roster)
    assert [one.name for one in found] == ["Lê An (2200101)", "Lê An (2200102)"]


def test_one_students_number_beside_anothers_name_gives_no_number():
    first, *missing = found_in(["2200102 Lê Văn An.docx"], roster=ROSTER)
    assert (first.number, first.notes) == (None, ["not_on_roster"])
    assert [one.notes for one in missing] == [["nothing_handed_in", "roster_unclear"]] * 2


def test_a_groups_members_are_not_missing():
    roster = [Student("Lê An", team="1"), Student("Vũ Hà", team="Nhóm 1"), Student("Đỗ Nam", team="2")]
    found = found_in(["Nhóm 01_7_assignsubmission_file/a.txt"], roster=roster)
    assert [(one.name, one.members) for one in found] == [("Nhóm 01", ("Lê An", "Vũ Hà")), ("Đỗ Nam", ())]


@pytest.mark.parametrize("folder", ["Nộp muộn", "nop_bu", "Bài nộp bổ sung", "late", "qua email"])
def test_those_who_handed_in_late_are_not_one_student(folder):
    paths = ["Lê An/a.txt", f"{folder}/Hùng.txt", f"{folder}/bai lam.txt", f"{folder}/Võ Hà/a.txt"]
    assert owners(paths[:3]) == [("Lê An", 1), ("Hùng", 1), ("bai lam", 1)]
    assert owners(paths)[-1] == ("Võ Hà", 1)


@pytest.mark.parametrize(
    "path", ["Lê An_11_assignsubmission_file/a.txt", "lean_4102_880011_a.txt", f"Bài 1_sv240017_{TIME}_a.txt"]
)
def test_a_student_who_is_in_two_downloads_has_one_row(path):
    assert [files for _, files in owners([f"first.zip/{path}", f"second.zip/{path}"])] == [2]


def test_a_loose_file_with_a_downloaded_students_name_may_be_theirs():
    found = found_in(["Lê An_11_assignsubmission_file/a.txt", "Lê An - nộp lại.txt", "Võ Hà.txt"])
    assert [one.notes for one in found] == [[], ["may_be_one_student"], []]


def test_a_project_of_many_files_among_students_folders_is_one_students():
    project = [f"Đỗ Tú/src/part{n}.java" for n in range(30)]
    assert owners(["Lê An/a.txt", "Võ Hà/a.txt", *project]) == [("Lê An", 1), ("Võ Hà", 1), ("Đỗ Tú", 30)]
