"""A record's fields to a Document, and back."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from indexer.document import LANGUAGES, Document, Heading
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend, warn_of_lost_letters
from indexer.readers.failures import UnclearFields, Unreadable
from indexer.readers.options import ReadOptions
from indexer.readers.records.fields import find_roles, listed, value_at, without
from indexer.readers.records.values import as_label, as_text, json_safe

RESERVED = "_trunglap"
"""Holds a document's structure, and marks its record as one to be read back verbatim."""

_OWN_KEYS = ("id", "title", "text", RESERVED)
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)


class Record(NamedTuple):
    """Fields as they were read."""

    origin: str
    fields: Mapping[str, Any]
    line: bytes | None = None
    """The exact bytes, where the record was a line of UTF-8 JSON."""
    fallback_id: str | None = None


def to_document(record: Record, options: ReadOptions) -> Document:
    fields = record.fields
    if RESERVED in fields:
        if not (options.text_field or options.title_field or options.id_field):
            return _verbatim(record, options)
        fields = without(fields, RESERVED)
    roles = find_roles(tuple(map(str, fields)), options)
    try:
        text = as_text(value_at(fields, roles.text), roles.text)
    except KeyError:
        raise UnclearFields(
            f"no field '{roles.text}' among {listed(list(fields))}; check --text-field"
        ) from None
    id, title = _label(fields, roles.id), mend(_label(fields, roles.title))
    headings: tuple[Heading, ...] = ()
    used = [roles.text, roles.title, roles.id]
    if roles.html and not text.strip():
        text = as_text(value_at(fields, roles.html), roles.html)
        used.append(roles.html)
    if (roles.html and roles.html in used) or _WHOLE_PAGE.match(text):
        from indexer.readers.formats.html import article_of

        article = article_of(text, record.origin, title)
        text, headings, title = article.text, article.headings, article.title
    else:
        limits.check_length(len(text))
        text = mend(text)
    warn_of_lost_letters(text, record.origin)
    return Document(
        text,
        id if id.strip() else record.fallback_id,
        title,
        _metadata(fields, used),
        options.language,
        headings,
        origin=record.origin,
    )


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
    }
    if any(structure.values()) or not _reads_back(record, document):
        record[RESERVED] = {name: value for name, value in structure.items() if value}
    return record


def _reads_back(record: dict[str, Any], document: Document) -> bool:
    """False where, say, a metadata key `name` would be taken for the title."""
    with suppress(Unreadable):
        return to_document(Record("", record), ReadOptions()) == document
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
    try:
        structure = fields[RESERVED]
        language = structure.get("language")
        headings = tuple(Heading(*map(int, heading)) for heading in structure.get("headings", ()))
        pages = tuple(map(int, structure.get("pages", ())))
        metadata = {key: value for key, value in fields.items() if key not in _OWN_KEYS}
        metadata |= structure.get("metadata", {})
        fits = (
            language in (None, *LANGUAGES)
            and all(0 <= start <= end <= len(text) and 1 <= level <= 6 for start, end, level in headings)
            and all(0 <= start <= len(text) for start in pages)
        )
    except (AttributeError, TypeError, ValueError):
        fits = False
    if not fits:
        raise Unreadable(f"'{RESERVED}' does not fit the text; remove that field from the record")
    return Document(
        text,
        record.fallback_id if id is None else as_label(id, "id"),
        _label(fields, "title" if "title" in fields else None),
        metadata,
        options.language or language,
        headings,
        pages,
        record.origin,
    )
