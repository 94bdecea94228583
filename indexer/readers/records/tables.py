"""Rows of cells to records: the part that CSV and workbooks share."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from indexer.document import Rejected
from indexer.errors import UnclearFields
from indexer.readers.options import ReadOptions, text_fields
from indexer.readers.records.conversion import Record
from indexer.readers.records.fields import find_roles, fold, listed, names_text, roles_named

HEADER_WITHIN = 30
"""The header may stand below a title and notes, within this many rows."""

_SPREADSHEET_ID = re.compile(r'(\d+)\.0+|="(.*)"')


class Row(NamedTuple):
    number: int
    cells: list[str]
    is_escaped: bool = False
    """Whether a quote inside a cell had a backslash before it, as Spark writes one."""


def header_score(cells: Sequence[str], options: ReadOptions) -> tuple[int, int]:
    """How much a row looks like the header: the roles that it names, then its width."""
    names = [cell for cell in cells if 0 < len(cell.strip()) < 100]
    if not names_text(names, options):
        return 0, 0
    return roles_named(names, options), len(names)


def headed(
    rows: Iterable[Row | Rejected], options: ReadOptions
) -> tuple[Row, list[str], Iterator[Row | Rejected]]:
    """The header, the name of each column's field, and the rows of data. An empty table has no columns."""
    filled = (row for row in rows if isinstance(row, Rejected) or any(map(str.strip, row.cells)))
    top = list(islice(filled, HEADER_WITHIN))
    if not (candidates := [row for row in top if isinstance(row, Row)]):
        return Row(0, []), [], chain(top, filled)
    header = _header(candidates, options)
    # A header is repeated where files were joined.
    data = (
        row
        for row in chain(top, filled)
        if isinstance(row, Rejected) or (row.number > header.number and row.cells != header.cells)
    )
    return header, _column_names(header.cells, options), data


def records_of(
    rows: Iterable[Row | Rejected], name: str, options: ReadOptions
) -> Iterator[Record | Rejected]:
    _, columns, data = headed(rows, options)
    roles = find_roles(tuple(filter(None, columns)), options) if columns else None
    for row in data:
        if isinstance(row, Rejected):
            yield row
        elif roles:
            yield _record(f"{name}:{row.number}", row.cells, columns, roles.texts, roles.id)
        else:
            yield Rejected(f"{name}:{row.number}", "no header stands above this row; mend the first rows")


def _width(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _header(rows: list[Row], options: ReadOptions) -> Row:
    header = max(rows, key=lambda row: header_score(row.cells, options))
    widest = max(rows, key=_width)
    roles, width = header_score(header.cells, options)
    # One known name proves little: a title may be `Tóm tắt`, and a cell of data `article`.
    is_title = 2 * width < _width(widest)
    is_data = any(_width(row) >= width > 1 for row in rows[: rows.index(header)])
    if roles > 1 or (width and not is_title and not is_data):
        return header
    columns = listed([cell.strip() for cell in widest.cells if cell.strip()])
    for path in text_fields(options):
        raise UnclearFields(f"no column '{path}' among {columns}; check --text-field")
    raise UnclearFields(f"no text column among {columns}; name it with --text-field")


def _column_names(cells: list[str], options: ReadOptions) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(cells, 1):
        name = unicodedata.normalize("NFC", cell.strip().removeprefix("\ufeff"))
        if name and name in names:
            if names_text([name], options):
                raise UnclearFields(f"two columns are called '{name}'; rename one")
            name = f"{name} ({position})"
        names.append(name)
    texts = (("text", path) for path in text_fields(options))
    for option, path in ("id", options.id_field), ("title", options.title_field), *texts:
        if path and fold(path) not in map(fold, names):
            raise UnclearFields(f"no column '{path}' among {listed(names)}; check --{option}-field")
    return names


def _record(
    origin: str, cells: list[str], columns: list[str], texts: Sequence[str], id: str | None
) -> Record | Rejected:
    fields = {
        column or f"column {position}": cell
        for position, (column, cell) in enumerate(zip(columns, cells, strict=False), 1)
        if column or cell
    }
    if any(text not in fields for text in texts) or any(map(str.strip, cells[len(columns) :])):
        return Rejected(
            origin,
            f"the row has {len(cells)} cells and the header {len(columns)}; "
            "put quotes round any cell that holds a separator or a line break",
        )
    if id in fields:
        fields[id] = fields[id].strip()
        if dressed := _SPREADSHEET_ID.fullmatch(fields[id]):
            fields[id] = dressed[1] or dressed[2]
    return Record(origin, fields)
