import csv
import io

import pytest

from indexer.document import Document, Rejected
from indexer.errors import InputError
from tests.readers.samples import FERRY, LIBRARY, as_windows_1258, cause, documents, outcomes, xlsx

SECOND = f'{LIBRARY}\n"Hay"; thật.'
ROWS = [["Mã", "Tiêu đề", "Nội dung", "Năm"], ["007", "Phà", FERRY, "2020"], ["12", "Sách", SECOND, "2021"]]
EXPECTED = [Document(FERRY, "007", "Phà", {"Năm": "2020"}), Document(SECOND, "12", "Sách", {"Năm": "2021"})]


def table(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


SAVED_AS = {
    "clean.csv": table(ROWS),
    "bom.csv": table(ROWS).encode("utf-8-sig"),
    "crlf.csv": table(ROWS).replace("\n", "\r\n"),
    "cr.csv": table(ROWS).replace("\n", "\r"),
    "semicolons.csv": "sep=;\n" + table(ROWS, ";"),
    "tabs.tsv": table(ROWS, "\t"),
    "unicode-text.txt": table(ROWS, "\t").encode("utf-16"),
    "ansi.csv": as_windows_1258(table(ROWS)),
    "title.csv": table([["Tóm tắt", "", "", ""], ["Lập ngày 3/5, bản nháp"], [], *ROWS], ";"),
    "empty-rows.csv": table([ROWS[0], [], ROWS[1], [""] * 4, ROWS[2], []]),
    "empty-columns.csv": table([["", *row, ""] for row in ROWS]),
    "joined.csv": table(ROWS[:2]) + table(ROWS[::2]),
    "spaces.csv": "\n".join(", ".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in ROWS),
    "excel-ids.csv": table([ROWS[0], ['="007"', *ROWS[1][1:]], ["12.0", *ROWS[2][1:]]]),
    "book.xlsx": xlsx(a=[["Danh sách"], [], *ROWS[:2], [12.0, "Sách", SECOND, 2021]]),
    "sheets.xlsx": xlsx(notes=[["Ghi chú"]], blank=[], a=ROWS[:2], b=ROWS[::2]),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_table_as_people_save_it(saved, name):
    assert documents(saved(name, SAVED_AS[name])) == EXPECTED


def test_rows_are_named_by_the_line_where_they_begin(saved):
    found = documents(
        saved("a.csv", table([*ROWS, ROWS[1]])), saved("a.xlsx", xlsx(a={"B3": "text", "B5": "x"}))
    )
    assert [each.origin for each in found] == ["a.csv:2", "a.csv:3", "a.csv:5", "a.xlsx:5"]


def test_a_long_cell(saved):
    assert documents(saved("a.csv", table([["id", "text"], ["1", FERRY * 2000]])))[0].text == FERRY * 2000


def test_one_column_needs_no_quotes(saved):
    assert [found.text for found in documents(saved("a.csv", f"text\n{FERRY}\na; b\n"))] == [FERRY, "a; b"]


def test_a_tsv_without_quoting_keeps_its_quotes(saved):
    found = documents(saved("a.tsv", 'id\ttext\n1\t"Hay" thật\n2\tb\n'))
    assert [each.text for each in found] == ['"Hay" thật', "b"]


@pytest.mark.parametrize("row", ['2,"never closed', "2,one, too many", "2"])
def test_a_broken_row_costs_only_itself(saved, row):
    first, broken, *rest = outcomes(saved("a.csv", f'id,text\n1,a\n{row}\n3,c\n4,"d"\n'))
    assert (type(broken), broken.origin) == (Rejected, "a.csv:3")
    assert [(found.text, found.origin) for found in (first, *rest)] == [
        ("a", "a.csv:2"),
        ("c", "a.csv:4"),
        ("d", "a.csv:5"),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "cột a;cột b\n1;x\n"), ("a.xlsx", xlsx(a=[["cột a", "cột b"], [1, "x"]]))],
    ids=["csv", "xlsx"],
)
def test_unknown_columns_are_listed_and_can_be_named(saved, name, content):
    with pytest.raises(InputError, match=r"'cột a', 'cột b'.*--text-field"):
        outcomes(saved(name, content))
    with pytest.raises(InputError, match="--id-field"):
        outcomes(name, text_field="cột b", id_field="cột c")
    assert documents(name, text_field="Cột B", id_field="cột a") == [Document("x", "1")]


@pytest.mark.parametrize("content", ["loại,chữ\narticle,x\nnote,y\n", "Tóm tắt,,\na,b,c\n1,2,3\n"])
def test_a_cell_that_reads_like_a_column_name_is_not_taken_for_the_header(saved, content):
    with pytest.raises(InputError, match="no text column"):
        outcomes(saved("a.csv", content))


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(saved):
    assert "stray" in cause(saved("a.xlsx", xlsx(a={"A1": "text", "A2": "x", "XFD1048576": "y"})))


@pytest.mark.parametrize("closing_column", [1, 2])
def test_stray_quotes_in_a_tsv_do_not_join_rows(saved, closing_column):
    rows = [[str(n), f"{FERRY} {n}", "tin"] for n in range(1, 8)]
    rows[1][1] = f'"{rows[1][1]}'
    rows[4][closing_column] += '"'
    found = documents(saved("a.tsv", "\n".join(map("\t".join, [["id", "text", "label"], *rows]))))
    assert [[one.id, one.text, one.metadata["label"]] for one in found] == rows
    assert [one.origin for one in found] == [f"a.tsv:{line}" for line in range(2, 9)]


def test_a_csv_cell_that_holds_whole_rows_gets_a_warning(saved, caplog):
    documents(saved("a.csv", f'id,text\n1,a\n2,"{FERRY}\n3,b\n4,{LIBRARY}"\n5,c\n'))
    [warning] = caplog.messages
    assert "a.csv:3: a quoted cell holds 2 line(s) that look like whole rows" in warning


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("columns", [("id", "text"), ("text", "id"), ("title", "text"), ("text",)])
@pytest.mark.parametrize(
    "text",
    [f"{FERRY}\n{LIBRARY}", f"Phà\n\t{FERRY}\n\t{LIBRARY}", 'a\n2\t"b"'],
    ids=["lines", "tabs", "quotes"],
)
def test_paragraphs_in_a_cell_are_not_taken_for_rows(saved, caplog, separator, columns, text):
    row = {"id": "1", "title": "Bến phà", "text": text}
    [found] = documents(saved("a.csv", table([columns, [row[name] for name in columns]], separator)))
    assert (found.text, caplog.messages) == (text, [])


def test_commas_in_paragraphs_are_not_taken_for_the_cells_of_rows(saved, caplog):
    text = "\n".join(["Sáng nay, tại bến, phà đã chạy, khách rất đông"] * 3)
    rows = [["id", "topic", "outlet", "text"], ["bài 1", "Xã hội", "TN", text]]
    [found] = documents(saved("a.csv", table(rows, ",")))
    assert (found.text, caplog.messages) == (text, [])


def test_several_columns_are_joined(saved):
    name = saved("a.csv", "hỏi,đáp,ghi chú\na,b,c\n")
    assert documents(name, text_field=["đáp", "hoi"]) == [Document("b\na", metadata={"ghi chú": "c"})]
    with pytest.raises(InputError, match="no column 'dpa'"):
        outcomes(name, text_field=["hỏi", "dpa"])


@pytest.mark.parametrize("text", ['Bà nói "hay", rồi về', '"Hay"\nthật', 'Mở C:\\ rồi gõ "a"'])
def test_quotes_may_be_escaped_as_spark_does_it(saved, text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    rows = f'id,text,from\na,"{escaped}",x\nb,"Mở, C:\\",y\n'
    assert [found.text for found in documents(saved("a.csv", rows))] == [text, "Mở, C:\\"]
