"""JSON Lines and JSON arrays, a record at a time."""

import codecs
import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, AnyStr

from indexer.document import Rejected
from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.encodings import decoding
from indexer.readers.records.chats import is_chat
from indexer.readers.records.conversion import Record
from indexer.readers.records.fields import names_text
from indexer.readers.records.values import too_deep
from indexer.readers.source import Source

_DECODER = json.JSONDecoder(strict=False)  # a raw tab inside a string is common, and harmless
_STRING_OR_BREAK = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|\n\s*+', re.DOTALL)
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.?[^"\\]*+)*+"?|[\[\]{},]|[^\s"\[\]{},]+', re.DOTALL)


def parse_object(text: str) -> dict[str, Any]:
    try:
        fields = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").lower()
        raise Unreadable(
            f"not valid JSON ({cause} at character {error.pos + 1}); mend or remove it"
        ) from None
    except ValueError:
        raise Unreadable("a number has thousands of digits; make it a string") from None
    except RecursionError:
        raise too_deep() from None
    if not isinstance(fields, dict):
        raise Unreadable('not a JSON object; a record looks like {"text": "..."}')
    return fields


def bounded_lines(stream: IO[AnyStr]) -> Iterator[AnyStr | None]:
    """Each line as soon as it is there, and None in place of one that is over the limit."""
    spare = limits.BLANK_LINES if stream.seekable() else math.inf  # they may keep a pipe alive
    while line := stream.readline(limits.TEXT_BYTES):
        spare += -1 if line.isspace() else limits.BLANK_LINES_EACH
        if spare < 0:
            raise Unreadable(f"its blank lines are over the limit of {limits.BLANK_LINES:,}; remove them")
        if len(line) < limits.TEXT_BYTES:
            yield line
            continue
        while line and line[-1:] not in ("\n", b"\n"):
            line = stream.readline(limits.MB)
        yield None


def read_json_lines(source: Source) -> Iterator[Record | Rejected]:
    sample = decoding.sample_of(source.stream)
    given = source.options.encoding
    encoding, is_sure = (decoding.named(given), True) if given else decoding.detected(sample)
    if not is_sure:  # a line is rejected sooner than misread
        encoding = decoding.UTF8
    if encoding == decoding.UTF8 and (b"\n" in sample or b"\r" not in sample):
        yield from utf8_records(bounded_lines(source.stream), source.name)
        return
    yield from decoded_records(source.stream, source.name, encoding)


def decoded_records(stream: IO[bytes], name: str, encoding: decoding.Encoding) -> Iterator[Record | Rejected]:
    with encoding.reading(stream) as text:
        for number, line in enumerate(bounded_lines(text), 1):
            if line is None or line.strip():
                yield _decoded_record(f"{name}:{number}", line, encoding)


def utf8_records(lines: Iterable[bytes | None], name: str) -> Iterator[Record | Rejected]:
    for number, line in enumerate(lines, 1):
        try:
            if line is None:
                raise limits.too_large("the line", limits.TEXT_BYTES)
            # Files joined with `cat` have a byte order mark at the start of each part.
            text = line.removeprefix(codecs.BOM_UTF8).decode()
            if text and not text.isspace():
                yield Record(f"{name}:{number}", parse_object(text), line)
        except UnicodeDecodeError:
            yield Rejected(f"{name}:{number}", str(decoding.not_in(decoding.UTF8)))
        except Unreadable as error:
            yield Rejected(f"{name}:{number}", str(error))


def read_json(source: Source) -> Iterator[Record | Rejected]:
    """An array of records, records one after another, or an object that wraps one array of them."""
    encoding = decoding.encoding_of(source.stream, source.name, source.options.encoding)
    with encoding.reading(source.stream) as text:
        previous_line, place = 0, 0
        for line, value, in_array in _values(text):
            previous_line, place = line, place + 1 if line == previous_line else 1
            origin = f"{source.name}:{line}" + (f"#{place}" if place > 1 else "")
            record = _decoded_record(origin, value, encoding)
            if isinstance(record, Record) and not in_array and (wrapped := _wrapped(record, source)):
                yield from (Record(f"{origin}#{n}", fields) for n, fields in enumerate(wrapped, 1))
            else:
                yield record


def _decoded_record(origin: str, text: str | None, encoding: decoding.Encoding) -> Record | Rejected:
    try:
        if text is None:
            raise limits.too_large("the line", limits.TEXT_BYTES)
        if decoding.UNDECODABLE in text:
            raise decoding.not_in(encoding)
        text = encoding.convert(text).removeprefix("\ufeff").strip()
        fields = parse_object(text)
        line = _STRING_OR_BREAK.sub(_on_one_line, text) if "\n" in text else text
        return Record(origin, fields, f"{line}\n".encode("utf-8", "backslashreplace"))
    except Unreadable as error:
        return Rejected(origin, str(error))


def _on_one_line(found: re.Match[str]) -> str:
    return found[0].replace("\n", "\\n") if found[0][0] == '"' else " "


def _wrapped(record: Record, source: Source) -> list[dict[str, Any]] | None:
    """The records of `{"data": [...]}`."""
    arrays = {
        name: value
        for name, value in record.fields.items()
        if value
        and isinstance(value, list)
        and all(isinstance(item, dict) for item in value)
        and not is_chat(value)
    }
    others = [name for name in record.fields if name not in arrays]
    if len(arrays) != 1 or names_text(others, source.options):
        return None
    return next(iter(arrays.values()))


def _values(stream: IO[str]) -> Iterator[tuple[int, str, bool]]:
    """The line and source of each value, and whether it is in the outer array.

    Values are cut by their brackets alone, so a broken one does not take the others with it.
    """
    buffer, line, depth, in_array = "", 1, 0, False
    start = position = 0  # of the value being read, and of the next token
    more = True
    while more:
        chunk = stream.read(max(limits.MB, len(buffer) - start))
        buffer, position, start, more = buffer[start:] + chunk, position - start, 0, bool(chunk)
        for token in _TOKEN.finditer(buffer, position):
            if more and token.end() == len(buffer):
                break  # it may go on in the next chunk
            position, mark = token.end(), token[0]
            if depth == 0:
                line += buffer.count("\n", start, token.start())
                start = token.start()
                if mark in (",", "\ufeff") or mark == ("]" if in_array else "["):
                    in_array ^= mark in "[]"
                    continue
            depth += (mark in ("{", "[")) - (mark in ("}", "]") and depth > 0)
            if depth == 0:
                yield line, buffer[start:position], in_array
        if len(buffer) - start > limits.TEXT_BYTES:
            raise limits.too_large(f"the value that begins on line {line}", limits.TEXT_BYTES)
    if depth or in_array:
        raise Unreadable(
            f"the JSON is cut short or has an unclosed bracket or quote, from line {line}; mend it"
        )
