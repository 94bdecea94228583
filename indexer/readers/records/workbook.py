"""Excel and OpenDocument spreadsheets: every sheet that has a text column."""

import datetime
import logging
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineWorkbook, PasswordError

from indexer.document import Rejected
from indexer.errors import UnclearFields, Unreadable
from indexer.readers import limits
from indexer.readers.formats.layout.package import opened_package
from indexer.readers.records.conversion import Record
from indexer.readers.records.tables import Row, records_of
from indexer.readers.source import Source

log = logging.getLogger(__name__)

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def sheets_of(source: Source) -> dict[str, Iterator[Row]]:
    """Each sheet's rows, under the name that their origins begin with."""
    source.check_size()
    with _library_errors():
        if zipfile.is_zipfile(source.stream):
            _check_extent(opened_package(source))
        source.stream.seek(0)
        workbook = CalamineWorkbook.from_filelike(source.stream)
    sheets = workbook.sheet_names
    return {source.name + f"[{sheet}]" * (len(sheets) > 1): _rows(workbook, sheet) for sheet in sheets}


def read_workbook(source: Source) -> Iterator[Record | Rejected]:
    unclear, found = {}, False
    for name, rows in sheets_of(source).items():
        try:
            for record in records_of(rows, name, source.options):
                found = True
                yield record
        except UnclearFields as error:
            unclear[name] = error
    if unclear and not found:
        raise next(iter(unclear.values()))
    for name, cause in unclear.items():
        log.warning("%s: sheet left out: %s", name, cause)


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Unreadable("the workbook is encrypted; save a copy without the password") from None
    except (Unreadable, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is not an Exception
        raise Unreadable(f"the workbook is corrupt ({error}); open it and save it again") from None


def _rows(workbook: CalamineWorkbook, sheet: str) -> Iterator[Row]:
    with _library_errors():
        cells = workbook.get_sheet_by_name(sheet)
    if cells.height:
        for number, row in enumerate(cells.iter_rows(), 1):
            yield Row(number, [_as_typed(cell) for cell in row])


def _as_typed(cell: object) -> str:
    """A cell as it would stand in a CSV file, so that both give the same record."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell).replace("\r\n", "\n")


def _check_extent(archive: zipfile.ZipFile) -> None:
    """The library holds a sheet as a full rectangle: one stray cell far away would take all memory."""
    for member in archive.namelist():
        if "worksheets/" not in member:
            continue
        rows = columns = 0
        with archive.open(member) as sheet:
            tail = b""
            while chunk := sheet.read(limits.MB):
                cells = _FILLED_CELL.findall(tail + chunk)
                rows = max([rows, *(int(row) for _, row in cells)])
                columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
                tail = chunk[-200:]
        if rows * columns > limits.SHEET_CELLS:
            raise Unreadable(
                f"a sheet spans {rows:,} rows by {columns:,} columns, over the limit of "
                f"{limits.SHEET_CELLS:,} cells; delete stray cells, or save it as CSV"
            )


def _column_number(letters: bytes) -> int:
    return int(sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters))))
