"""Records in the format that an output's name asks for."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from indexer.errors import InputError
from indexer.writers.lines import BOM, as_text, csv_line, json_line
from indexer.writers.output_files import COMPRESSORS

Kept = Callable[[], Iterator[tuple[str, bytes]]]
"""Each record as a line of JSON, after the name of its file."""

GROUP_COLUMNS = ("keep", "id", "verdict", "similarity")
_FILE_COLUMNS = ("origin", "keep_origin", "cause", "leaks", "confidence", "reason", "differences")

_DECODER = json.JSONDecoder(strict=False)
_BEFORE_KEY = re.compile(r"\s*[{,]\s*")
_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_OTHER_FORMAT = re.compile(
    r"\.(xlsx?|ods|docx?|pdf|html?|xml|parquet|warc|wet|arrow|sqlite3?|db|zip|tar|7z|lz4)"
)
_FROM_A_TABLE = re.compile(r"\.[ct]sv(\.[gx]z|\.bz2|\.zstd?)?$", re.IGNORECASE)


def check_format(path: Path, *, tables: bool = True) -> None:
    """A name that says nothing gets JSON Lines. One that promises what cannot be written is refused."""
    suffix = _suffix(path)
    if _OTHER_FORMAT.fullmatch(suffix) or (suffix in _DELIMITERS and not tables):
        allowed = ".jsonl, .json, .csv or .tsv" if tables else ".jsonl or .json"
        raise InputError(
            f"Cannot write {path} as {suffix}. Name it {allowed}; add .gz, .xz or .zst to compress."
        )


def json_chunks(values: Iterable[Any], path: Path) -> Iterator[bytes]:
    return _json((json_line(value).encode() for value in values), path)


def format_of(path: Path) -> str:
    """The kind of input that is copied into a file of this name, if any is: `parquet`, `warc` or `table`."""
    if path.suffix.lower() == ".parquet":
        return "parquet"
    return "table" if _suffix(path) in _DELIMITERS else "warc" if _suffix(path) in (".warc", ".wet") else ""


def suits(separator: str, path: Path) -> bool:
    """Whether a table with this separator is what the name asks for."""
    return (separator == "\t") == (_suffix(path) == ".tsv")


def columns_of(originals: Iterable[bytes]) -> list[str]:
    return list(dict.fromkeys(name for original in originals for name in fields_of(original)))


def with_changes(original: bytes, changes: Mapping[str, Any]) -> bytes:
    if not changes:
        return original
    line = _spliced(original.decode("utf-8-sig").strip(), {**fields_of(original), **changes})
    return line.encode("utf-8", "backslashreplace") + b"\n"


def _spliced(source: str, new: Any) -> str:
    """The JSON of `new`, with all that is unchanged spelt as in `source`: a float would lose digits."""
    old = _DECODER.decode(source)
    if old == new:
        return source
    if not (isinstance(old, dict) and isinstance(new, dict) and old and old.keys() <= new.keys()):
        return json.dumps(new, ensure_ascii=False)
    pieces: list[str] = []
    done = 0
    for key, start, end in _members(source):
        pieces += source[done:start], _spliced(source[start:end], new[key])
        done = end
    added = {key: value for key, value in new.items() if key not in old}
    return "".join(pieces) + f", {json_line(added)[1:-2]}" * bool(added) + source[done:]


def _members(source: str) -> Iterator[tuple[str, int, int]]:
    """Each key of a JSON object, and where its value is written."""
    end = 0
    while (before_key := _BEFORE_KEY.match(source, end)) and source[before_key.end()] != "}":
        key, key_end = _DECODER.raw_decode(source, before_key.end())
        start = source.index(":", key_end) + 1
        while source[start].isspace():
            start += 1
        _, end = _DECODER.raw_decode(source, start)
        yield key, start, end


def kept_chunks(records: Kept, path: Path, guarded: Counter[str] | None = None) -> Iterator[bytes]:
    """`guarded` gains, for each column, the number of cells that were given an apostrophe."""
    if delimiter := _DELIMITERS.get(_suffix(path)):
        columns = columns_of(original for _, original in records())
        counts = Counter() if guarded is None else guarded
        return _table(columns, (_kept_row(*record, columns, counts) for record in records()), delimiter)
    return _json((original for _, original in records()), path)


def group_chunks(groups: Iterable[dict[str, Any]], path: Path) -> Iterator[bytes]:
    """A group's duplicates may be an iterator: they are never all held."""
    if delimiter := _DELIMITERS.get(_suffix(path)):
        columns = GROUP_COLUMNS + _FILE_COLUMNS
        rows = (map(as_text, row) for group in groups for row in group_rows(group, columns))
        return _table(columns, rows, delimiter)
    return _groups_as_json(groups, _suffix(path) == ".json")


def group_rows(group: dict[str, Any], columns: Sequence[str] = GROUP_COLUMNS) -> Iterator[list[Any]]:
    """A row for each duplicate."""
    shared = {"keep": group["keep"], "keep_origin": group.get("origin", "")}
    for one in group["duplicates"]:
        changes = "; ".join(
            f"{change['dropped']} → {change['kept']}" for change in one.get("differences", ())
        )
        cells = shared | one | {"differences": changes}
        yield [_cell(cells.get(column, "")) for column in columns]


def _groups_as_json(groups: Iterable[dict[str, Any]], as_array: bool) -> Iterator[bytes]:
    yield b"[" * as_array
    for number, group in enumerate(groups):
        # Within a string a quote is escaped, so this can only be the key itself.
        start, key, end = json_line(group | {"duplicates": []}).partition('"duplicates": [')
        yield (b",\n" if number else b"\n") * as_array + (start + key).encode()
        for place, one in enumerate(group["duplicates"]):
            yield b", " * bool(place) + json_line(one)[:-1].encode()
        yield (end[:-1] if as_array else end).encode()
    yield b"\n]\n" * as_array


def _suffix(path: Path) -> str:
    name = Path(path.name.lower())
    return (Path(name.stem) if name.suffix in COMPRESSORS else name).suffix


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


def _kept_row(file: str, original: bytes, columns: Sequence[str], guarded: Counter[str]) -> Iterable[Any]:
    """What was a cell already goes back as it came; other text must not turn into a formula."""
    source, cells = original.decode("utf-8-sig", "replace"), {}
    for name, start, end in _members(source):
        value = _DECODER.decode(source[start:end])
        if isinstance(value, float):  # which would lose digits
            value = source[start:end]
        elif not _FROM_A_TABLE.search(file) and (safe := as_text(value)) is not value:
            value, guarded[name] = safe, guarded[name] + 1
        cells[name] = _cell(value)
    return map(cells.get, columns)


def fields_of(original: bytes) -> dict[str, Any]:
    fields: dict[str, Any] = json.loads(original.decode("utf-8-sig", "replace"), strict=False)
    return fields


def _cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list | bool) else value
