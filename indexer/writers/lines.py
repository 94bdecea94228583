"""Rows of JSON Lines and of CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

BOM = "\ufeff"
"""Without it, Excel reads UTF-8 as a local code page."""

# What JSON allows raw, but a terminal obeys or `splitlines` splits on.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def json_line(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def as_text(cell: Any) -> Any:
    """A cell that a spreadsheet will not run as a formula."""
    if not isinstance(cell, str):
        return cell
    cell = _CONTROL.sub("\ufffd", cell)
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_line(cells: Iterable[Any], delimiter: str = ",") -> str:
    row, line = list(cells), io.StringIO()
    # Where Excel splits on semicolons, an unquoted one would begin a new cell.
    quote_all = any(";" in str(cell) for cell in row)
    csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerow(
        row
    )
    return line.getvalue()
