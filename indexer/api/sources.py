"""What the Python API takes as documents."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from indexer import readers
from indexer.document import Document, Rejected, fault_in
from indexer.errors import InputError
from indexer.readers import limits
from indexer.readers.encodings.text_warnings import with_warnings
from indexer.readers.failures import Unreadable
from indexer.readers.options import ReadOptions

_FILE_NAME = re.compile(r".{1,250}\.\w{2,5}")

Source = str | os.PathLike[str] | Document | Mapping[str, Any]
"""A text, a `Path` to a file or folder, a Document, or a record as JSON Lines would hold it."""
Sources = Source | Iterable[Source | Rejected]


def documents_in(sources: Sources) -> Iterator[Document | Rejected]:
    if isinstance(sources, str):
        raise InputError("A lone string is unclear here. Give Path(name) for a file, or [text] for a text.")
    listed = [sources] if isinstance(sources, os.PathLike | Document | Mapping) else sources
    if isinstance(listed, bytes | bytearray | memoryview) or not isinstance(listed, Iterable):
        raise InputError(f"{_kind_of(listed)} is not a Path, Document or dict. Give one, or a list of them.")
    return _documents(listed)


def _documents(sources: Iterable[Source | Rejected]) -> Iterator[Document | Rejected]:
    for are_records, run in groupby(enumerate(sources, 1), lambda item: isinstance(item[1], Mapping)):
        if are_records:
            records = ((f"item {n}", None, record) for n, record in run if isinstance(record, Mapping))
            yield from readers.from_records(records, ReadOptions())
            continue
        for number, source in run:
            if isinstance(source, os.PathLike):
                yield from readers.read([source], ReadOptions())
            elif isinstance(source, Rejected):
                yield source
            else:
                yield _checked(_text(source) if isinstance(source, str) else source, f"item {number}")


def _text(text: str) -> Document:
    if _FILE_NAME.fullmatch(text) and os.path.isfile(text):  # noqa: PTH113 (Path raises on a long name)
        logging.getLogger(__name__).warning("%r is taken as a text. For the file, give Path(%r).", text, text)
    return Document(text)


def _checked(document: object, origin: str) -> Document | Rejected:
    if not isinstance(document, Document):
        return Rejected(origin, f"a {type(document).__name__} is not a text, Path, Document or dict")
    if fault := fault_in(document):
        return Rejected(document.origin or origin, fault)
    try:
        limits.check_length(len(document.text))
    except Unreadable as error:  # once stored, it could be exported but never read back
        raise InputError(f"{document.origin or document.id or origin}: {error}.") from None
    return with_warnings(document if document.origin else replace(document, origin=origin))


def _kind_of(value: object) -> str:
    return "None" if value is None else f"A value of type {type(value).__name__}"


def one_document(source: Source) -> Document:
    return only(documents_in([source]), str(source) if isinstance(source, os.PathLike) else "The input")


def only(items: Iterator[Document | Rejected], name: str) -> Document:
    first = next(items, None)
    if isinstance(first, Rejected):
        raise InputError(f"{first}.")
    if first is None or next(items, None) is not None:
        raise InputError(f"{name} holds {'several documents' if first else 'no document'}. Give just one.")
    return first


Name = str | os.PathLike[str]


def read(inputs: Name | Sequence[Name], options: ReadOptions | None = None) -> Iterator[Document | Rejected]:
    """The documents in files, folders, URLs and `-`, with each broken record named in its place."""
    return readers.read(input_names(inputs), read_options(options))


def read_lines(
    inputs: Name | Sequence[Name], options: ReadOptions | None = None
) -> Iterator[Document | Rejected]:
    """As `read`, but a pipe is always JSON Lines, so that even a broken first line is rejected at once."""
    return readers.read(input_names(inputs), read_options(options), by_line=True)


def read_upload(
    name: str, content: bytes, options: ReadOptions | None = None
) -> Iterator[Document | Rejected]:
    """The documents in a stranger's file. This opens no path and fetches no URL, whatever the file says."""
    return readers.read_upload(name, content, read_options(options))


def read_options(options: ReadOptions | None) -> ReadOptions:
    if not isinstance(options, ReadOptions | None):
        raise InputError(f"{_kind_of(options)} is not a ReadOptions. Give ReadOptions(text_field=...).")
    return options or ReadOptions()


def input_names(inputs: Name | Sequence[Name]) -> list[Name]:
    names = (
        list(inputs)
        if isinstance(inputs, Iterable) and not isinstance(inputs, str | bytes | Mapping)
        else [inputs]
    )
    for name in names:
        if not isinstance(name, str | os.PathLike):
            raise InputError(
                f"A {type(name).__name__} is not a path or URL. For documents in memory, use Index.groups."
            )
    return names
