import io

import pytest
import xlsxwriter

from indexer.errors import InputError
from indexer.readers import ReadOptions
from indexer.reviewing.roster import read_roster
from indexer.reviewing.submissions import read_class

STUDENTS = [("Lê Văn An", "2200101"), ("Vũ Thu Hà", "2200102")]


def listed(content, name="lop.csv"):
    return [(one.name, one.number) for one in read_roster(name, io.BytesIO(content))]


@pytest.mark.parametrize(
    "text",
    [
        "MSSV,Họ và tên\n2200101,Lê Văn An\n2200102,Vũ Thu Hà\n",
        "DANH SÁCH LỚP;;\n\nSTT;Mã SV;HỌ TÊN\n(1);(2);(3)\n1;2200101; Lê  Văn An\n;;\n2;2200102;Vũ Thu Hà\n"
        "Tổng số: 2;;\n;;Giảng viên\n;;Lã Thị Gió\n",
        "Mã số sinh viên\tHọ đệm\tTên\n2200101.0\tLê Văn\tAn\n'2200102\tVũ Thu\tHà\n",
        'MSV,Họ và tên,,Lớp\n"2,200,101",Lê Văn,An,A\n2.200.102,Vũ Thu,Hà,A\n',
        "STT,MSSV,Họ và tên,\n,,Họ,Tên\n1,2200101,Lê Văn,An\n2,2200102,Vũ Thu,Hà\n",
        "MSSV,Họ và tên,Tên\n2200101,Lê Văn An,An\n2200102,Vũ Thu Hà,Hà\n2200101,Lê Văn An,An\n",
        "First name,Last name,ID number,Email address\nAn,Lê Văn,2200101,a@x.vn\nHà,Vũ Thu,2200102,h@x.vn\n",
        "1;2200101;Lê Văn An\n2;2200102;Vũ Thu Hà\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_is_read_as_offices_type_it(text, encoding):
    assert listed(text.encode(encoding)) == STUDENTS


def test_every_sheet_with_students_is_read():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet().write_row(0, 0, ["Ghi chú"])
        for name, number in STUDENTS:
            sheet = book.add_worksheet()
            sheet.merge_range("B1:D1", "DANH SÁCH SINH VIÊN")
            sheet.write("B3", "MSSV")
            sheet.merge_range("C3:D3", "Họ và tên")
            sheet.write_row("B4", [int(number), *name.rsplit(" ", 1)])
    assert listed(content.getvalue(), "lop.xlsx") == STUDENTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("MSSV,Họ tên\n3.12E+10,Lê An\n", "row 2 has the number 3.12E"),
        ("MSSV,Họ tên\n2200101,Lê An\n2200101,Vũ Hà\n", "both have the number 2200101"),
        ('MSSV,Họ tên\n2200101,"Lê An\n', "line 2: a quote"),
        ("a,b\n1,2\n", "no students are listed under 'a', 'b'"),
        ("", "no students"),
    ],
)
def test_a_list_that_cannot_be_trusted_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        listed(text.encode())


def test_a_roster_among_the_files_is_no_submission(tmp_path):
    (tmp_path / "Lê An.txt").write_text("Một bài làm.", "utf-8")
    (tmp_path / "lop.csv").write_text("Lê An\nVũ Hà\n", "utf-8")
    found = read_class([str(tmp_path)], ReadOptions(), tmp_path / "lop.csv")
    assert [(one.name, one.notes) for one in found] == [("Lê An", []), ("Vũ Hà", ["nothing_handed_in"])]
    with pytest.raises(InputError, match="Cannot read the roster"):
        read_class([str(tmp_path)], ReadOptions(), tmp_path / "gone.csv")
