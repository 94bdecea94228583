"""A class list, from a CSV file or a workbook as an office saves it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import IO, NamedTuple

from indexer.document import Rejected
from indexer.errors import InputError, Unreadable
from indexer.readers.compression import unpacked
from indexer.readers.detection import kind_of
from indexer.readers.options import ReadOptions
from indexer.readers.records.delimited import delimited_rows
from indexer.readers.records.fields import fold, listed
from indexer.readers.records.tables import HEADER_WITHIN, Row
from indexer.readers.source import Source
from indexer.reviewing import people

_STUDENT = "(sv|hv|hs|sinhvien|hocvien|hocsinh|nguoihoc|ncs)"
# Headings without accents, capitals and spaces. Some are those of learning systems' exports.
_HEADINGS = {
    "name": rf"(ho(va)?ten(daydu)?|(full|student|display)?name){_STUDENT}?|(ten)?{_STUDENT}|student|фио",
    "family": r"ho(va)?(chu|ten)?(dem|lot)?|lastname|surname|familyname|фамилия",
    "middle": r"(ten|chu)?(dem|lot)|middlename",
    "given": r"ten|firstname|givenname|имя",
    "number": rf"(ma(so)?|ms?|so(hieu|the)|sh){_STUDENT}|ma(so)?(id)?|soid|idnumber|sisuserid"
    "|student(id|number|no|code)|(roll)?number",
    "account": r"id|identifier|username|tendangnhap|(sis)?loginid|(diachi)?(e?mail|thudientu)(address)?",
    "team": r"nhom|groups?|team",
    "row": r"s?tt|sott|sothutu|no",
}
_FOOTER = re.compile(
    r"tong(so|cong)|siso|giangvien|giaovien|canbo|nguoilap|truong(khoa|phong|bomon)|ghichu|total|points"
)


class Student(NamedTuple):
    name: str
    number: str | None = None
    accounts: tuple[str, ...] = ()
    """Their logins and ids in a learning system."""
    team: str = ""


def read_roster(name: str, stream: IO[bytes]) -> list[Student]:
    """The students of every sheet that lists any. Raises InputError if the list cannot be trusted."""
    try:
        sheets = [list(_filled(rows)) for rows in _sheets(Source(name, unpacked(stream), ReadOptions()))]
        students = [one for rows in sheets for one in _under_headings(rows)]
        students = students or [one for rows in sheets for one in _without_headings(rows)]
        if not students:
            widest = max((row.cells for rows in sheets for row in rows[:HEADER_WITHIN]), key=len, default=[])
            raise Unreadable(
                f"no students are listed under {listed(widest)}; head their names 'Họ và tên' and their "
                "numbers 'MSSV'"
            )
        return _once_each(students)
    except Unreadable as error:
        raise InputError(f"In the roster {name}, {error}.") from None


def _sheets(source: Source) -> Iterable[Iterable[Row | Rejected]]:
    kind = kind_of(source)
    if kind == "workbook":
        from indexer.readers.records.workbook import sheets_of

        return sheets_of(source).values()
    if kind not in ("table", "text"):
        raise Unreadable("there is no table; save it as CSV or as an Excel workbook")
    return [delimited_rows(source, lambda cells: (len(_columns(cells)), sum(map(bool, map(_held, cells)))))]


def _filled(rows: Iterable[Row | Rejected]) -> Iterator[Row]:
    for row in rows:
        if isinstance(row, Rejected):
            raise Unreadable(f"line {row.origin.rpartition(':')[2]}: {row.cause}")
        cells = [" ".join(unicodedata.normalize("NFC", cell).replace("\0", "").split()) for cell in row.cells]
        if any(cells):
            yield Row(row.number, cells)


def _columns(cells: Sequence[str]) -> dict[str, list[int]]:
    """The columns of each role, if these cells are headings."""
    columns: dict[str, list[int]] = {}
    for place, cell in enumerate(cells):
        heading = fold(re.sub(r"\(.*\)", "", cell))
        if role := next((role for role, form in _HEADINGS.items() if re.fullmatch(form, heading)), None):
            columns.setdefault(role, []).append(place)
    return columns if columns.keys() & {"name", "given", "number"} else {}


def _held(cell: str) -> str | None:
    """The role that a cell's value shows."""
    if people.numbers_in(cell) == [cell.strip().upper()]:
        return "number"
    return "name" if people.name_in(cell) == cell.strip() or people.may_be_foreign_name(cell) else None


def _under_headings(rows: Sequence[Row]) -> Iterator[Student]:
    """A sheet may hold one class after another, each with its title, headings and signatures."""
    widest = max((len(_columns(row.cells)) for row in rows[:HEADER_WITHIN]), default=0)
    starts = [place for place, row in enumerate(rows) if widest and len(_columns(row.cells)) >= widest]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=False):
        headings, body = rows[start].cells, rows[start + 1 : end]
        if body and _columns(body[0].cells):  # "Họ và tên" over "Họ" and "Tên"
            headings = [low or high for high, low in zip_longest(headings, body[0].cells, fillvalue="")]
            body = body[1:]
        columns = _columns(headings)
        for place in columns.get("name", [])[:1]:  # one heading, merged over two columns
            if not any(headings[place + 1 : place + 2]) and "given" not in columns:
                beside = [cell for row in body for cell in row.cells[place + 1 : place + 2] if cell]
                if 2 * sum(map(str.isalpha, beside)) > len(body):
                    columns["given"] = [place + 1]
        yield from _students(body, columns)


def _without_headings(rows: Sequence[Row]) -> Iterator[Student]:
    counts: dict[tuple[str, int], int] = {}
    for row in rows:
        for place, cell in enumerate(row.cells):
            if role := _held(cell):
                counts[role, place] = counts.get((role, place), 0) + 1
    columns = {role: [place] for (role, place), count in counts.items() if 2 * count > len(rows)}
    return _students(rows, columns) if "name" in columns else iter(())


def _students(rows: Sequence[Row], columns: dict[str, list[int]]) -> Iterator[Student]:
    is_footer, team = False, ""
    for row in rows:
        cells = {
            role: [cell for place in places for cell in row.cells[place : place + 1] if cell]
            for role, places in columns.items()
        }
        name = _name({role: values[0] for role, values in cells.items() if values})
        number = _number(next(iter(cells.get("number", ())), ""), row)
        is_counted = any(re.fullmatch(r"\d+(\.0*)?", cell) for cell in cells.get("row", ()))
        is_summary = any(_FOOTER.match(fold(cell)) for cell in row.cells)
        is_listed = is_counted or bool(number and not is_summary)
        is_footer = not is_listed and (is_footer or is_summary)
        # Where the rows are numbered, one that is not may be a heading within the list.
        is_name = _held(name) or not (columns.keys() & {"number", "row"} or re.search(r"[\d:]", name))
        is_somebody = (number or people.words_in(name)) and name != "Student, Test"  # Canvas adds that one
        if is_somebody and (is_listed or (is_name and not is_footer)):
            team = next(iter(cells.get("team", ())), team)  # a group's cell is merged over its members' rows
            accounts = (re.sub(r"@.*|^.* (?=\d+$)", "", cell) for cell in cells.get("account", ()))
            yield Student(name or number or "", number, tuple(accounts), team)


def _name(cells: dict[str, str]) -> str:
    """Lists often give the whole name, and the given name once more to sort by."""
    whole, given = cells.get("name", ""), cells.get("given", "")
    if whole and (cells.get("family") or (len(whole.split()) > 2 and whole.endswith(given))):
        return whole
    parts = whole or cells.get("family"), cells.get("middle"), given
    return whole if whole.endswith(f" {given}") else " ".join(filter(None, parts))


def _number(cell: str, row: Row) -> str | None:
    """Undoes what spreadsheets do to long numbers, where that can be undone."""
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise Unreadable(
            f"row {row.number} has the number {cell}, which lost its digits; format the column as text"
        )
    number = re.sub(r"^'|^=\"|\"$|[.,]0{1,2}$", "", cell)
    if re.fullmatch(r"\d{1,3}([., ]\d{3})+", number):
        number = re.sub(r"\D", "", number)
    return number if re.fullmatch(r"(?=.*\d)[\w./-]{3,20}", number) else None


def _once_each(students: Sequence[Student]) -> list[Student]:
    by_number: dict[str | int, Student] = {}
    for place, student in enumerate(students):
        first = by_number.setdefault(
            people.plain_number(student.number) if student.number else place, student
        )
        if fold(first.name) != fold(student.name):
            raise Unreadable(
                f"{first.name} and {student.name} both have the number {student.number}; correct one"
            )
    return list(by_number.values())
