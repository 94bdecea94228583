"""Records in the format that an output's name asks for."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from indexer.document import Document
from indexer.errors import InputError
from indexer.writers.lines import BOM, as_text, csv_line, json_line

Kept = Callable[[], Iterator[tuple[Document, bytes]]]
"""Each document with its original, as a line of JSON."""

GROUP_COLUMNS = ("keep", "id", "verdict", "similarity")

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_OTHER_FORMAT = re.compile(
    r"\.(xlsx?|ods|docx?|pdf|html?|xml|parquet|arrow|sqlite3?|db|zip|tar|7z|bz2|zst|lz4)"
)
_FROM_A_TABLE = re.compile(r"\.[ct]sv(\.[gx]z|\.bz2)?:\d+$", re.IGNORECASE)


def check_format(path: Path, *, tables: bool = True) -> None:
    """A name that says nothing gets JSON Lines. One that promises what cannot be written is refused."""
    suffix = _suffix(path)
    if _OTHER_FORMAT.fullmatch(suffix) or (suffix in _DELIMITERS and not tables):
        allowed = ".jsonl, .json, .csv or .tsv" if tables else ".jsonl or .json"
        raise InputError(f"Cannot write {path} as {suffix}. Name it {allowed}; add .gz or .xz to compress.")


def json_chunks(values: Iterable[Any], path: Path) -> Iterator[bytes]:
    return _json((json_line(value).encode() for value in values), path)


def kept_chunks(records: Kept, path: Path) -> Iterator[bytes]:
    if delimiter := _DELIMITERS.get(_suffix(path)):
        columns = list(dict.fromkeys(name for _, original in records() for name in _fields(original)))
        return _table(columns, (_kept_row(*record, columns) for record in records()), delimiter)
    return _json((original for _, original in records()), path)


def group_chunks(groups: Iterable[dict[str, Any]], path: Path) -> Iterator[bytes]:
    if delimiter := _DELIMITERS.get(_suffix(path)):
        rows = (map(as_text, row) for group in groups for row in group_rows(group))
        return _table(GROUP_COLUMNS, rows, delimiter)
    return json_chunks(groups, path)


def group_rows(group: dict[str, Any]) -> list[list[Any]]:
    """A row for each duplicate."""
    return [[(group | one)[column] for column in GROUP_COLUMNS] for one in group["duplicates"]]


def _suffix(path: Path) -> str:
    return Path(re.sub(r"\.[gx]z$", "", path.name.lower())).suffix


def _json(lines: Iterable[bytes], path: Path) -> Iterator[bytes]:
    return _array(lines) if _suffix(path) == ".json" else _lines(lines)


def _lines(lines: Iterable[bytes]) -> Iterator[bytes]:
    unended = False
    for number, line in enumerate(lines):
        # A file's byte order mark belongs to the file, and is wrong anywhere but at the start of one.
        yield b"\n" * unended + (line.removeprefix(BOM.encode()) if number else line)
        unended = not line.endswith(b"\n")


def _array(lines: Iterable[bytes]) -> Iterator[bytes]:
    yield b"["
    for number, line in enumerate(lines):
        yield (b",\n" if number else b"\n") + line.removeprefix(BOM.encode()).strip()
    yield b"\n]\n"


def _table(columns: Sequence[str], rows: Iterable[Iterable[Any]], delimiter: str) -> Iterator[bytes]:
    yield (BOM + csv_line(map(as_text, columns), delimiter)).encode(errors="replace")
    for row in rows:
        yield csv_line(row, delimiter).encode(errors="replace")


def _kept_row(document: Document, original: bytes, columns: Sequence[str]) -> Iterable[Any]:
    """What was a cell already goes back as it came; other text must not turn into a formula."""
    cells = map(_cell, map(_fields(original).get, columns))
    return cells if _FROM_A_TABLE.search(document.origin) else map(as_text, cells)


def _fields(original: bytes) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(original.decode("utf-8-sig", "replace"), strict=False)
    return fields


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
