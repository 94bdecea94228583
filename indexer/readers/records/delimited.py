"""CSV and TSV, whatever the separator."""

import csv
import logging
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise, starmap
from typing import NamedTuple

from indexer.document import Rejected
from indexer.readers import limits
from indexer.readers.encodings import decoding
from indexer.readers.options import ReadOptions
from indexer.readers.records.conversion import Record
from indexer.readers.records.json_records import bounded_lines
from indexer.readers.records.tables import HEADER_WITHIN, Row, headed, header_score, records_of
from indexer.readers.source import Source

log = logging.getLogger(__name__)

_ESCAPED = re.compile(r'\\(["\\])')
_SEPARATORS = ",;\t|"
_ONE_COLUMN = "\x1f"

HeaderScore = Callable[[list[str]], tuple[int, int]]

_PROSE = "prose"


class Table(NamedTuple):
    """A file's rows as they stand, with what it takes to write more like them."""

    separator: str
    encoding: decoding.Encoding
    header: Row
    columns: list[str]
    """The name of the field that each cell becomes."""
    rows: Iterator[Row]


def read_delimited(source: Source) -> Iterator[Record | Rejected]:
    rows = delimited_rows(source, lambda cells: header_score(cells, source.options))
    return records_of(rows, source.name, source.options)


def delimited_rows(source: Source, score_of: HeaderScore) -> Iterator[Row | Rejected]:
    """The rows, split at the separator under which some line scores best as a header."""
    yield from _split(source, score_of)[2]


def table_of(source: Source) -> Table:
    separator, encoding, rows = _split(source, lambda cells: header_score(cells, source.options))
    header, columns, data = headed(rows, source.options)
    whole = (row for row in data if isinstance(row, Row))
    return Table("," if separator == _ONE_COLUMN else separator, encoding, header, columns, whole)


def _split(source: Source, score_of: HeaderScore) -> tuple[str, decoding.Encoding, Iterator[Row | Rejected]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.TEXT_CHARACTERS))
    encoding = decoding.encoding_of(source.stream, source.name, source.options.encoding, source.charset)
    lines = _lines(source, encoding)
    top = list(islice(lines, 2 * HEADER_WITHIN))
    separator, spaced = _dialect([line[:10_000] for line in top if line], score_of)
    return separator, encoding, _rows(chain(top, lines), separator, spaced, source.name, encoding)


def _lines(source: Source, encoding: decoding.Encoding) -> Iterator[str | None]:
    with encoding.reading(source.stream) as text:
        yield from (line and encoding.convert(line) for line in bounded_lines(text))


def is_header(line: str, options: ReadOptions) -> bool:
    """Whether a file with no telling suffix begins as a table does."""
    return any(header_score(_cells(line, separator), options)[0] > 1 for separator in _SEPARATORS)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _dialect(lines: list[str], score_of: HeaderScore) -> tuple[str, bool]:
    """The separator that gives the best header, and whether that header has a space after it."""
    score, separator, header = max(
        (
            (score_of(_cells(line, separator)), separator, line)
            for separator in _ONE_COLUMN + _SEPARATORS
            for line in lines
        ),
        key=lambda choice: choice[0],
        default=((0, 0), ",", ""),
    )
    if not any(score):
        return max(_SEPARATORS, key="".join(lines[:2]).count), False
    if separator == _ONE_COLUMN:  # unless the header ends in empty cells
        separator = next((mark for mark in _SEPARATORS if mark in header), separator)
    return separator, f"{separator} " in header


def _rows(
    lines: Iterator[str | None], separator: str, spaced: bool, name: str, encoding: decoding.Encoding
) -> Iterator[Row | Rejected]:
    """A row with a stray quote would swallow the rows after it, so those are read again."""
    again: deque[str | None] = deque()
    taken: list[str | None] = []

    def feed(is_escaped: bool) -> Iterator[str]:
        while (line := again.popleft() if again else next(lines, "")) != "":
            taken.append(line)
            if line is None:
                raise csv.Error("field limit")
            yield _ESCAPED.sub(lambda found: '""' if found[1] == '"' else "\\", line) if is_escaped else line

    def parse(is_escaped: bool) -> list[str] | csv.Error | None:
        again.extendleft(reversed(taken))
        taken.clear()
        reader = csv.reader(feed(is_escaped), delimiter=separator, strict=True, skipinitialspace=spaced)
        try:
            return next(reader, None)
        except csv.Error as error:
            return error

    def fits(cells: object) -> bool:
        return isinstance(cells, list) and len(cells) == (width or len(cells))

    number, width = 1, 0
    while True:
        taken.clear()
        if not again:  # blank lines may run to millions, and a parser for each is slow
            while (line := next(lines, "")) == "\n":
                number += 1
            again.append(line)
        cells, is_escaped = parse(False), False
        if not fits(cells) and any('\\"' in line for line in taken if line):
            is_escaped = fits(cells := parse(True))
            cells = cells if is_escaped else parse(False)
        if isinstance(cells, csv.Error):
            again.extendleft(reversed(taken[1:]))
            yield _broken_row(taken[0], cells, number, separator, name)
            number += 1
            continue
        if cells is None:
            return
        if len(taken) > 1 and not any(
            '"' in cell and "\n" in cell for cell in cells
        ):  # "" shows real quoting
            spanned = [line or "" for line in taken]
            inside = _rows_inside(cells, spanned, separator)
            if (inside or len(cells) != width) and separator == "\t" and _all_have(width, spanned):
                log.warning(
                    "%s:%d: a quote here is taken for text, as the lines below are rows", name, number
                )
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = spanned[0].removesuffix("\n").split(separator)  # such files often have no quoting
            elif inside:
                log.warning(
                    "%s:%d: a quoted cell holds %d line(s) that look like whole rows; if they are rows, "
                    'put quotes round the cell that begins with a quote, and write that one as ""',
                    *(name, number, inside),
                )
        width = len(cells) or width
        if any(decoding.UNDECODABLE in cell for cell in cells):
            yield Rejected(f"{name}:{number}", str(decoding.not_in(encoding)))
        else:
            yield Row(number, cells, is_escaped)
        number += len(taken)


def _all_have(width: int, lines: list[str]) -> bool:
    """Whether each line has that many cells between tabs, when quotes mean nothing."""
    return width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip())


def _broken_row(line: str | None, error: csv.Error, number: int, separator: str, name: str) -> Row | Rejected:
    if line is None or "limit" in str(error):
        cause = f"a cell is over the limit of {limits.TEXT_CHARACTERS:,} characters; split it"
    elif separator in ("\t", _ONE_COLUMN) and decoding.UNDECODABLE not in line:
        return Row(number, line.removesuffix("\n").split(separator))  # such files often have no quoting
    else:
        cause = 'a quote is not closed where the cell ends; write a quote inside a cell as ""'
    return Rejected(f"{name}:{number}", cause)


def _rows_inside(cells: Sequence[str], lines: Sequence[str], separator: str) -> int:
    """How many of a row's later lines look like rows that two stray quotes have joined, if most do.

    The line above such a line ends in cells like the row's last, and it begins with cells like the first.
    """
    spanning = next((place for place, cell in enumerate(cells) if "\n" in cell), 0)
    before, after = _shapes(cells[:spanning]), _shapes(cells[spanning + 1 :])
    telling = {*before, *after} - ({""} if separator == "\t" else {"", _PROSE})  # prose has commas of its own

    def are_rows(above: list[str], below: list[str]) -> bool:
        if min(len(above), len(below)) < len(cells):
            return False
        ending = _in_common(_shapes(above[len(above) - len(after) :]), after)
        opening = _in_common(_shapes(below[: len(before)]), before)
        # Half will do, for a column may be empty in some rows, or hold one word in some and two in others.
        is_alike = 2 * len(ending) >= len(after) and 2 * len(opening) >= len(before)
        return is_alike and not telling.isdisjoint((*ending, *opening))

    splits = [line.removesuffix("\n").split(separator) for line in lines if line.strip()]
    alike = sum(starmap(are_rows, pairwise(splits)))
    return alike if 2 * alike >= len(splits) else 0


def _shapes(cells: Sequence[str]) -> list[str]:
    """Each cell is empty, a number, a code or prose."""
    return [
        cell and (_PROSE if " " in cell else "number" if re.fullmatch(r"[\d.:/-]+", cell) else "code")
        for cell in cells
    ]


def _in_common(shapes: list[str], others: list[str]) -> list[str]:
    return [one for one, other in zip(shapes, others, strict=True) if one == other]
