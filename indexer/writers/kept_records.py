"""The records that `dedupe` keeps, in the format that the output's name asks for."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from indexer.document import Document
from indexer.errors import InputError
from indexer.writers.lines import BOM, as_text, csv_line

Records = Callable[[], Iterator[tuple[Document, bytes]]]
"""Each document with its original, as a line of JSON."""

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_FROM_A_TABLE = re.compile(r"\.[ct]sv(\.[gx]z)?:\d+$", re.IGNORECASE)


def kept_format(path: Path) -> str:
    suffix = Path(re.sub(r"\.[gx]z$", "", path.name.lower())).suffix
    if suffix in (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".html"):
        raise InputError(f"Cannot write {suffix} files. Name the output .jsonl, .json, .csv or .tsv.")
    return suffix


def kept_chunks(records: Records, path: Path) -> Iterator[bytes]:
    if (suffix := kept_format(path)) in _DELIMITERS:
        return (line.encode(errors="replace") for line in _table(records, _DELIMITERS[suffix]))
    return _array(records) if suffix == ".json" else _lines(records)


def _lines(records: Records) -> Iterator[bytes]:
    unended = False
    for number, (_, original) in enumerate(records()):
        # A file's byte order mark belongs to the file, and is wrong anywhere but at the start of one.
        yield b"\n" * unended + (original.removeprefix(BOM.encode()) if number else original)
        unended = not original.endswith(b"\n")


def _array(records: Records) -> Iterator[bytes]:
    yield b"["
    for number, (_, original) in enumerate(records()):
        yield (b",\n" if number else b"\n") + original.removeprefix(BOM.encode()).strip()
    yield b"\n]\n"


def _table(records: Records, delimiter: str) -> Iterator[str]:
    columns = list(dict.fromkeys(name for _, original in records() for name in _fields(original)))
    yield BOM + csv_line(map(as_text, columns), delimiter)
    for document, original in records():
        cells = [_cell(value) for value in map(_fields(original).get, columns)]
        # What was a cell already goes back as it came; other text must not turn into a formula.
        yield csv_line(cells if _FROM_A_TABLE.search(document.origin) else map(as_text, cells), delimiter)


def _fields(original: bytes) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(original.decode("utf-8-sig", "replace"), strict=False)
    return fields


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
