"""Chosen rows of CSV and TSV files, as they were written: separator, quoting, line ends and encoding."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import islice
from typing import IO, Any, NamedTuple

from indexer.writers.lines import BOM, as_text
from indexer.writers.parquet import Row

_WIDE = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_AS_SPARK: dict[str, Any] = {"quoting": csv.QUOTE_ALL, "doublequote": False, "escapechar": "\\"}


class OpenTable(NamedTuple):
    table: Any
    """The readers' `Table`."""
    content: IO[bytes]
    """The same file, opened again."""


Opener = Callable[[], AbstractContextManager[OpenTable]]


def table_chunks(
    sources: Iterable[tuple[Opener, Iterator[Row]]], mark: str | None, may_change: bool
) -> Iterator[bytes]:
    """One file of tables that have one layout, under the first one's header. `mark` names a column to add.

    A table in a legacy encoding, which has no letter for much, becomes UTF-8 if its rows may change.
    """
    unended, codec = "", ""
    for opener, rows in sources:
        with opener() as (table, content):
            own, errors = _codec_of(table.encoding.codec, content)
            is_converted = may_change and not own.startswith("utf")
            lines: Iterator[str] = io.TextIOWrapper(content, own, errors, newline="")
            if is_converted:
                lines = (table.encoding.decode(line.encode(own)) for line in lines)
            top = "".join(islice(lines, table.header.number - 1))
            header = "".join(islice(lines, _height(table.header.cells)))
            copier = _Copier(table, _ending(header) or "\r\n")
            if not codec:
                codec = "utf-8" if is_converted else own
                header = copier.extended(header, table.header.cells, mark) if mark else header
                yield (BOM * is_converted + top + header).encode(codec, errors)
                unended = "" if _ending(header) else copier.newline
            for text in copier.chosen(lines, rows):
                yield (unended + text).encode(codec, errors)
                unended = "" if _ending(text) else copier.newline


def _codec_of(read_as: str, content: IO[bytes]) -> tuple[str, str]:
    """A codec and an error handler that give back every byte, a byte order mark too."""
    name, start = codecs.lookup(read_as).name, content.read(4)
    content.seek(0)
    if name.startswith(("utf-16", "utf-32")):
        return next((_WIDE[mark] for mark in _WIDE if start.startswith(mark)), name), "surrogatepass"
    return "utf-8" if name.startswith("utf-8") else "latin-1", "surrogateescape"


class _Copier(NamedTuple):
    table: Any
    newline: str

    def chosen(self, lines: Iterator[str], rows: Iterator[Row]) -> Iterator[str]:
        """Of the lines below the header, those of these rows and the empty ones among them."""
        table = self.table
        number, parsed = table.header.number + _height(table.header.cells), iter(table.rows)
        for wanted, changes in rows:
            for row in parsed:
                yield from filter(self._is_empty, islice(lines, row.number - number))
                text, number = "".join(islice(lines, _height(row.cells))), row.number + _height(row.cells)
                if row.number == wanted:
                    yield self._changed(text, row.cells, dict(changes), row.is_escaped)
                    break
                if self._is_empty(text):
                    yield text

    def extended(self, text: str, cells: list[str], value: str | None) -> str:
        """A row with one more cell, in the place after the header's last."""
        width, ending = len(self.table.columns), _ending(text)
        start = text.removesuffix(ending) if len(cells) <= width else self._joined(cells[:width])
        separators = self.table.separator * (1 + max(width - len(cells), 0))
        cell = self._joined([as_text(value)]) if value else ""
        return f"{start}{separators}{cell}{ending}"

    def _changed(self, text: str, cells: list[str], changes: dict[str, Any], is_escaped: bool) -> str:
        names = self.table.columns
        if not changes.keys().isdisjoint(names):
            cells = [changes.pop(name, cell) for name, cell in zip(names, cells, strict=False)]
            text = self._joined(cells, is_escaped) + _ending(text)
        for value in changes.values():
            text = self.extended(text, cells, value)
        return text

    def _joined(self, cells: list[str], is_escaped: bool = False) -> str:
        dialect = _AS_SPARK if is_escaped else {}
        csv.writer(line := io.StringIO(), delimiter=self.table.separator, **dialect).writerow(cells)
        return line.getvalue().removesuffix("\r\n")

    def _is_empty(self, text: str) -> bool:
        return not text.replace(self.table.separator, "").strip()


def _height(cells: list[str]) -> int:
    return 1 + sum(cell.count("\n") for cell in cells)


def _ending(text: str) -> str:
    return next(filter(text.endswith, ("\r\n", "\n", "\r")), "")
