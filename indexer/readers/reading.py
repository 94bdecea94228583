"""The ways in. Whatever goes wrong with one record or file, the rest goes on."""

import io
import json
import logging
import os
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

from indexer.document import Document, Rejected
from indexer.errors import InputError, UnclearFields, Unreadable
from indexer.readers import limits
from indexer.readers.contents import Enclosure, Input, contents_of_enclosed
from indexer.readers.detection import Item
from indexer.readers.files import as_on_disk
from indexer.readers.inputs import Opener, Shard, check_exists, shards_in
from indexer.readers.options import ReadOptions, text_fields
from indexer.readers.records.conversion import Record, to_document, to_record
from indexer.readers.records.fields import has_field, listed, no_field
from indexer.readers.records.values import json_safe, well_formed

log = logging.getLogger(__name__)

Names = Sequence[str | os.PathLike[str]]

_RECORDS_TRIED = 100
"""When this many records in a row from the start have no clear text field, the input has none."""
_ROW = re.compile(r"(?:\[.*\])?:(\d+)(?:#\d+)*", re.DOTALL)


class Sourced(NamedTuple):
    """A document or a rejection, with where it came from."""

    outcome: Document | Rejected
    file: str
    """Inside an archive, the archive's name and then the entry's."""
    record: Record | None = None

    @property
    def row(self) -> int | None:
        """The line, row or WARC record, counted from 1. None for a whole file."""
        found = _ROW.fullmatch(self.outcome.origin.removeprefix(self.file))
        return int(found[1]) if found else None

    @property
    def original(self) -> bytes | None:
        """A document's record as a line of JSON, which ends as it did in its file."""
        if isinstance(self.outcome, Rejected):
            return None
        if self.record and self.record.line:
            return self.record.line
        fields = self.record.fields if self.record else to_record(self.outcome)
        try:
            line = json.dumps(fields, ensure_ascii=False, allow_nan=False, default=json_safe)
        except (ValueError, TypeError):  # a NaN, or a key that JSON cannot have
            line = json.dumps(json_safe(fields), ensure_ascii=False)
        return line.encode("utf-8", "backslashreplace") + b"\n"


def read(inputs: Names, options: ReadOptions, by_line: bool = False) -> Iterator[Document | Rejected]:
    """Streams the documents in files, folders, URLs and `-`. A missing path raises InputError at once.

    With `by_line`, a pipe is JSON Lines, and each of its lines gives a document or a rejection at once.
    """
    shards = shards_in(_existing(inputs))
    return (found.outcome for found in _run(map(Opener(options, by_line).open, shards), options))


def shards_of(inputs: Names) -> list[Shard]:
    """The files, pipes and URLs that `read` would go through, in its order."""
    return list(shards_in(_existing(inputs)))


def read_shard(shard: Shard, options: ReadOptions) -> Iterator[Sourced]:
    """As `read`, for one shard, and with no warning of repeated ids: shards often reuse them."""
    return _sourced(Opener(options).open(shard), options)


def read_items(name: str, items: Iterable[Item], options: ReadOptions) -> Iterator[Sourced]:
    """As `read_shard`, for records or documents that are in memory."""
    return _sourced(Input(name, iter(items)), options)


def from_batches(batches: Iterable[Any], name: str, options: ReadOptions) -> Iterator[Sourced]:
    """As `read_items`, for the rows of Arrow record batches."""
    from indexer.readers.records.parquet import arrow_records

    return read_items(name, arrow_records(batches, name), options)


def read_upload(name: str, content: bytes, options: ReadOptions) -> Iterator[Document | Rejected]:
    """The documents in a file's bytes. The name is only a label: no path is opened, and no URL fetched."""
    name, upload = well_formed(name), Enclosure(limits.Allowance(limits.UPLOAD_BYTES, is_upload=True))
    items = contents_of_enclosed(name, lambda: io.BytesIO(content), options, upload)
    return (found.outcome for found in _run([Input(name, items, named=False)], options))


def from_records(
    records: Iterable[tuple[str, str | None, Mapping[str, Any]]], options: ReadOptions, by_line: bool = False
) -> Iterator[Document | Rejected]:
    """Documents from (origin, the id to fall back on, fields). With `by_line`, each stands alone."""
    items = (Record(origin, fields, fallback_id=id) for origin, id, fields in records)
    return (
        found.outcome for found in _run([Input("the input", items, live=by_line, by_line=by_line)], options)
    )


def _existing(inputs: Names) -> list[str]:
    names = [as_on_disk(os.fsdecode(name)) for name in inputs]
    for name in names:
        check_exists(name)
    return names


def _run(inputs: Iterable[Input], options: ReadOptions) -> Iterator[Sourced]:
    with closing(_RepeatedIds()) as ids:
        for input in inputs:
            for found in _sourced(input, options):
                if isinstance(found.outcome, Document):
                    ids.check(found.outcome)
                yield found


def _sourced(input: Input, options: ReadOptions) -> Iterator[Sourced]:
    try:
        yield from _converted(input, options)
    except Unreadable as error:
        if isinstance(error, UnclearFields) and input.named:
            raise InputError(f"In {input.name}, {error}.") from None
        yield Sourced(Rejected(input.name, str(error)), input.name)


def _converted(input: Input, options: ReadOptions) -> Iterator[Sourced]:
    """One record with no text field is a bad record; an input with nothing else is wrong usage."""
    held: list[Sourced] = []
    unclear: UnclearFields | None = None
    understood, empty = False, True
    for item in input.items if input.live else _with_text_fields(input.items, options):
        empty = False
        if isinstance(item, Input):
            yield from _sourced(item, options)
            continue
        try:
            outcome = to_document(item, options) if isinstance(item, Record) else item
        except Unreadable as error:
            outcome = Rejected(item.origin, str(error))
            if isinstance(error, UnclearFields) and not input.by_line:
                unclear = unclear or error
        if not understood and isinstance(outcome, Document):
            understood = True
            _warn_of_missing_fields(item, options, input.live)
            yield from held
        if understood or input.live or not unclear:
            yield Sourced(outcome, input.name, item if isinstance(item, Record) else None)
        elif len(held) < _RECORDS_TRIED:
            held.append(Sourced(outcome, input.name))
        else:
            break
    if unclear and not understood:
        raise unclear
    if empty and not input.live:
        log.warning("%s holds no documents", input.name)


def _with_text_fields(items: Iterator[Item | Input], options: ReadOptions) -> Iterator[Item | Input]:
    """A record may lack one of several text fields. If all the first records do, its name is mistyped."""
    unseen = list(text_fields(options)) if len(text_fields(options)) > 1 else []
    held: list[Item | Input] = []
    try:
        while unseen and len(held) < _RECORDS_TRIED and (item := next(items, None)) is not None:
            held.append(item)
            if isinstance(item, Record):
                unseen = [path for path in unseen if not has_field(item.fields, path)]
            elif not isinstance(item, Rejected):
                break
    except Unreadable:
        yield from held
        raise
    if unseen and (first := next((item for item in held if isinstance(item, Record)), None)):
        raise no_field(unseen[0], list(first.fields))
    yield from held
    yield from items


def _warn_of_missing_fields(first: Item, options: ReadOptions, live: bool) -> None:
    texts = (("text", path) for path in text_fields(options) if live)
    for role, path in ("id", options.id_field), ("title", options.title_field), *texts:
        if path and isinstance(first, Record) and not has_field(first.fields, path):
            log.warning(
                "%s: no field '%s' among %s; check --%s-field",
                first.origin,
                path,
                listed(list(first.fields)),
                role,
            )


class _RepeatedIds:
    """Notices two different texts under one id."""

    def __init__(self) -> None:
        # An unnamed database spills to a temporary file, so memory does not follow the corpus.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id INTEGER PRIMARY KEY, text INTEGER, origin TEXT)")

    def check(self, document: Document) -> None:
        if not (name := document.id):
            return
        id, text = hash(name), hash(document.text)
        if self._seen.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (id, text, document.origin)
        ).rowcount:
            return
        earlier_text, earlier = self._seen.execute(
            "SELECT text, origin FROM seen WHERE id = ?", (id,)
        ).fetchone()
        if earlier_text != text:
            log.warning(
                "%s and %s have the same id, %r, but different text; an index keeps only the later one",
                *(earlier, document.origin, name),
            )
            self._seen.execute("REPLACE INTO seen VALUES (?, ?, ?)", (id, text, document.origin))

    def close(self) -> None:
        self._seen.close()
