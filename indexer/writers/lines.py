"""Rows of JSON Lines and of CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any, Final

BOM = "\ufeff"
"""Without it, Excel reads UTF-8 as a local code page."""

# What JSON allows raw, but a terminal obeys or `splitlines` splits on.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"[\s\x00-\x1f]*[=+\-@＝＋－＠]|[\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-\d[\d.,]*%?")


def json_line(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False)
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def as_text(cell: Any) -> Any:
    """A cell that a spreadsheet will not run as a formula."""
    if isinstance(cell, str) and _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell


def csv_line(cells: Iterable[Any], delimiter: str = ",") -> str:
    row, line = list(cells), io.StringIO()
    # Where Excel splits on semicolons, an unquoted one would begin a new cell.
    quoting: Final = csv.QUOTE_ALL if any(";" in str(cell) for cell in row) else csv.QUOTE_MINIMAL
    csv.writer(line, delimiter=delimiter, quoting=quoting).writerow(row)
    return line.getvalue()
