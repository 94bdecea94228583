"""A record's fields to a Document, and back."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from indexer.document import LANGUAGES, Document, Heading, notes_of, with_notes
from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend
from indexer.readers.encodings.text_warnings import with_warnings
from indexer.readers.options import ReadOptions
from indexer.readers.records import field_text
from indexer.readers.records.chats import Chat, chat_in
from indexer.readers.records.fields import Roles, find_roles, no_field, value_at, without
from indexer.readers.records.values import as_label, as_part, as_text, json_safe

RESERVED = "_trunglap"
"""Holds a document's structure, and marks its record as one to be read back verbatim."""

_OWN_KEYS = ("id", "title", "text", RESERVED)


class Record(NamedTuple):
    """Fields as they were read."""

    origin: str
    fields: Mapping[str, Any]
    line: bytes | None = None
    """The record as it was written, on one line and in UTF-8, where that was as JSON."""
    fallback_id: str | None = None


def to_document(record: Record, options: ReadOptions) -> Document:
    if _is_exported(record.fields, options):
        return with_warnings(_verbatim(record, options))
    document = _read(record, options)
    if RESERVED in record.fields and document.text == record.fields.get("text"):
        with suppress(Unreadable):  # naming the fields of an export does not clear its warnings
            document = with_notes(document, notes_of(_verbatim(record, options)))
    if not document.warnings:
        return with_warnings(document)
    return with_warnings(replace(document, warnings=()), document.warnings)  # which logs them


def text_paths(fields: Mapping[str, Any], options: ReadOptions) -> list[str]:
    """The names or dotted paths of a record's text, or none where it is not read as it stands."""
    if _is_exported(fields, options):
        return ["text"]
    values = _text_values(fields, find_roles(tuple(map(str, fields)), options))
    return list(values) if all(field_text.is_plain(*item, options) for item in values.items()) else []


def _is_exported(fields: Mapping[str, Any], options: ReadOptions) -> bool:
    return RESERVED in fields and not (options.text_field or options.title_field or options.id_field)


def _read(record: Record, options: ReadOptions) -> Document:
    fields = without(record.fields, RESERVED) if RESERVED in record.fields else record.fields
    roles = find_roles(tuple(map(str, fields)), options)
    values = _text_values(fields, roles)
    id, title = _label(fields, roles.id), mend(_label(fields, roles.title))
    parts = [field_text.content_of(*item, options, record.origin, title) for item in values.items()]
    body = field_text.joined(parts)
    return Document(
        body.text,
        id if id.strip() else record.fallback_id,
        body.title or title,
        _metadata(fields, [*roles.texts, *values.keys() - roles.texts, roles.title, roles.id]),
        options.language,
        body.headings,
        origin=record.origin,
        warnings=body.left_out.warnings,
        file_hash=body.left_out.hash(f"{value}\0".encode() for value in values.values()),
        quotations=body.quotations,
    )


def _text_values(fields: Mapping[str, Any], roles: Roles) -> dict[str, str | Chat]:
    """What makes the text, by its paths. Of several fields, some may be missing or numbers."""
    values: dict[str, str | Chat] = {}
    as_string = as_part if len(roles.texts) > 1 else as_text
    for path in roles.texts:
        with suppress(KeyError):
            value = value_at(fields, path)
            values[path] = chat_in(value, path) or as_string(value, path)
    if not values:
        raise no_field(roles.texts[0], list(fields))
    if roles.html and not str(values[roles.texts[0]]).strip():
        return {roles.html: as_text(value_at(fields, roles.html), roles.html)}
    return values


def to_record(document: Document) -> dict[str, Any]:
    """The JSON object that reads back as an equal Document."""
    record: dict[str, Any] = {} if document.id is None else {"id": document.id}
    if document.title:
        record["title"] = document.title
    record["text"] = document.text
    record.update((key, value) for key, value in document.metadata.items() if key not in _OWN_KEYS)
    structure = {
        "language": document.language,
        "headings": [list(heading) for heading in document.headings],
        "pages": list(document.pages),
        "metadata": {key: value for key, value in document.metadata.items() if key in _OWN_KEYS},
        **notes_of(document),
    }
    if any(structure.values()) or not _reads_back(record, document):
        record[RESERVED] = {name: value for name, value in structure.items() if value}
    return record


def _reads_back(record: dict[str, Any], document: Document) -> bool:
    """False where, say, a metadata key `name` would be taken for the title."""
    with suppress(Unreadable):
        return _read(Record("", record), ReadOptions()) == document
    return False


def _metadata(fields: Mapping[str, Any], used: list[str | None]) -> Any:
    rest = dict(fields)
    for path in used:
        if path in rest:
            del rest[path]
        elif path:
            rest = without(rest, path)
    return json_safe(rest)


def _label(fields: Mapping[str, Any], path: str | None) -> str:
    try:
        return as_label(value_at(fields, path), path) if path else ""
    except KeyError:
        return ""


def _verbatim(record: Record, options: ReadOptions) -> Document:
    fields = json_safe(record.fields)
    text, id = as_text(fields.get("text"), "text"), fields.get("id")
    limits.check_length(len(text))
    with suppress(AttributeError, TypeError, ValueError):
        structure = fields[RESERVED]
        language = structure.get("language")
        headings = tuple(Heading(*map(int, heading)) for heading in structure.get("headings", ()))
        pages = tuple(map(int, structure.get("pages", ())))
        metadata = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
        metadata |= structure.get("metadata", {})
        document = Document(
            text,
            record.fallback_id if id is None else as_label(id, "id"),
            _label(fields, "title" if "title" in fields else None),
            metadata,
            options.language or language,
            headings,
            pages,
            record.origin,
        )
        if (
            language in (None, *LANGUAGES)
            and all(0 <= start <= end <= len(text) and 1 <= level <= 6 for start, end, level in headings)
            and all(0 <= start <= len(text) for start in pages)
        ):
            return with_notes(document, structure)
    raise Unreadable(f"'{RESERVED}' does not fit the text; remove that field from the record")
