"""The ways in. Whatever goes wrong with one record or file, the rest goes on."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any

from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.readers.detection import Item
from indexer.readers.encodings import decoding
from indexer.readers.failures import UnclearFields, Unreadable
from indexer.readers.inputs import Input, Opener, check_exists
from indexer.readers.options import ReadOptions
from indexer.readers.records.conversion import Record, to_document, to_record
from indexer.readers.records.fields import has_field, listed
from indexer.readers.records.repeated_ids import RepeatedIds

log = logging.getLogger(__name__)

Names = Sequence[str | os.PathLike[str]]
_Outcome = tuple[Document | Rejected, Item]

_RECORDS_TRIED = 100
"""When this many records in a row from the start have no clear text field, the input has none."""


def read(inputs: Names, options: ReadOptions) -> Iterator[Document | Rejected]:
    """Streams the documents in files, folders, URLs and `-`. A missing path raises InputError at once."""
    return (outcome for outcome, _ in _outcomes(_inputs(inputs, options), options))


def read_sourced(inputs: Names, options: ReadOptions) -> Iterator[tuple[Document | Rejected, bytes | None]]:
    """As `read`, with each document's original as a line of JSON, which ends as it did in its file."""
    return (
        (outcome, None if isinstance(outcome, Rejected) else _original(outcome, item))
        for outcome, item in _outcomes(_inputs(inputs, options), options)
    )


def from_records(
    records: Iterable[tuple[str, str | None, Mapping[str, Any]]], options: ReadOptions
) -> Iterator[Document | Rejected]:
    """Documents from (origin, the id to fall back on, fields)."""
    items = (Record(origin, fields, fallback_id=id) for origin, id, fields in records)
    return (outcome for outcome, _ in _outcomes([Input("the input", items)], options))


def _inputs(inputs: Names, options: ReadOptions) -> Iterator[Input]:
    names = [os.fspath(name) for name in inputs]
    for name in names:
        check_exists(name)
    if options.encoding:
        decoding.named(options.encoding)
    opener = Opener(options)
    return (found for name in names for found in opener.inputs_in(name))


def _outcomes(inputs: Iterable[Input], options: ReadOptions) -> Iterator[_Outcome]:
    with closing(RepeatedIds()) as ids:
        for input in inputs:
            try:
                for outcome, item in _converted(input, options):
                    if isinstance(outcome, Document):
                        ids.check(outcome)
                    yield outcome, item
            except Unreadable as error:
                if isinstance(error, UnclearFields) and input.named:
                    raise InputError(f"In {input.name}, {error}.") from None
                rejected = Rejected(input.name, str(error))
                yield rejected, rejected


def _converted(input: Input, options: ReadOptions) -> Iterator[_Outcome]:
    """One record with no text field is a bad record; an input with nothing else is wrong usage."""
    held: list[_Outcome] = []
    unclear: UnclearFields | None = None
    understood, empty = False, True
    for item in input.items:
        empty = False
        try:
            outcome = to_document(item, options) if isinstance(item, Record) else item
        except Unreadable as error:
            outcome = Rejected(item.origin, str(error))
            if isinstance(error, UnclearFields):
                unclear = unclear or error
        if not understood and isinstance(outcome, Document):
            understood = True
            _warn_of_missing_fields(item, options)
            yield from held
        if understood or input.live or not unclear:
            yield outcome, item
        elif len(held) < _RECORDS_TRIED:
            held.append((outcome, outcome))
        else:
            break
    if unclear and not understood:
        raise unclear
    if empty and not input.live:
        log.warning("%s holds no documents", input.name)


def _warn_of_missing_fields(first: Item, options: ReadOptions) -> None:
    for role, path in {"id": options.id_field, "title": options.title_field}.items():
        if path and isinstance(first, Record) and not has_field(first.fields, path):
            log.warning(
                "%s: no field '%s' among %s; check --%s-field",
                first.origin,
                path,
                listed(list(first.fields)),
                role,
            )


def _original(document: Document, item: Item) -> bytes:
    if isinstance(item, Record) and item.line:
        return item.line
    fields = item.fields if isinstance(item, Record) else to_record(document)
    return json.dumps(fields, ensure_ascii=False).encode("utf-8", "backslashreplace") + b"\n"
