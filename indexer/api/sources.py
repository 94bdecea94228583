"""What the Python API takes as documents."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice
from typing import Any, NamedTuple, Protocol

from indexer import readers
from indexer.document import Document, Rejected, fault_in
from indexer.errors import InputError, Unreadable, needs_corpus_extra
from indexer.readers import limits
from indexer.readers.encodings.text_warnings import with_warnings
from indexer.readers.options import ReadOptions
from indexer.readers.records.conversion import Record

_FILE_NAME = re.compile(r".{1,250}\.\w{2,5}")
_ROWS, _SLICE_ROWS = 256, 8192  # at a time
_REREAD = 1000  # records that are held, so that they can be tried under other fields

Source = str | os.PathLike[str] | Document | Mapping[str, Any]
"""A text, a `Path` to a file or folder, a Document, or a record as JSON Lines would hold it."""


class ArrowStream(Protocol):
    """A table that offers Arrow's C interface, as those of pandas, Polars and pyarrow do."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Records = ArrowStream | Iterable[Mapping[str, Any] | Document | Rejected]
Sources = Source | Iterable[Source | Rejected] | ArrowStream


class HeldRecords(NamedTuple):
    """Records in memory."""

    read: Callable[[str, ReadOptions], Iterator[readers.Sourced]]
    """Gives a document or a rejection for each, in order, with origins under the given name."""
    table: Callable[[], Any] | None = None
    """Gives them as an Arrow table, if they came as a table."""


class Checked(Iterator[Document | Rejected]):
    """Documents from the readers or from `documents_in`, which need not be checked as a program's own are."""

    def __init__(self, items: Iterator[Document | Rejected]) -> None:
        self._items = items

    def __next__(self) -> Document | Rejected:
        return next(self._items)


def documents_in(sources: Sources) -> Iterator[Document | Rejected]:
    if isinstance(sources, Checked):
        return sources
    if isinstance(sources, str):
        raise InputError("A lone string is unclear here. Give Path(name) for a file, or [text] for a text.")
    if table := _table_in(sources):
        return (found.outcome for found in table.read("records", ReadOptions()))
    listed: object = [sources] if isinstance(sources, os.PathLike | Document | Mapping) else sources
    if isinstance(listed, bytes | bytearray | memoryview) or not isinstance(listed, Iterable):
        raise InputError(f"{_kind_of(listed)} is not a Path, Document or dict. Give one, or a list of them.")
    return _documents(listed)


def files_or_records(given: Any) -> list[str] | HeldRecords:
    """The names of files, or else the records that were given in their place."""
    if table := _table_in(given):
        return table
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping):
        rest = iter(given)
        head = list(islice(rest, _REREAD))
        if not head or not isinstance(head[0], str | os.PathLike):
            return HeldRecords(
                lambda name, options: readers.read_items(name, _items(chain(head, rest), name), options)
            )
        given = [*head, *rest]
    return [os.fspath(name) for name in input_names(given)]


def _items(records: Iterable[Any], name: str) -> Iterator[Record | Document | Rejected]:
    for number, one in enumerate(records, 1):
        if isinstance(one, Mapping):
            yield Record(f"{name}:{number}", one)
        elif isinstance(one, Document | Rejected):
            yield one if isinstance(one, Rejected) else _checked(one, f"{name}:{number}")
        else:
            raise InputError(
                f"Record {number} is of type {type(one).__name__}. Give each as a dict or a Document."
            )


def _table_in(given: Any) -> HeldRecords | None:
    """A DataFrame, an Arrow table or a Hugging Face dataset, with no import of their libraries."""
    if _is_dataset(given) and isinstance(given, Mapping):
        raise InputError(f"This is a dataset of several splits. Give one of them: {', '.join(given)}.")
    if hasattr(given, "iloc") and hasattr(given, "columns"):
        return _frame(given)
    if not (_is_dataset(given) or hasattr(given, "__arrow_c_stream__")):
        if hasattr(given, "columns"):  # to iterate over it would give the names of its columns
            raise InputError(
                f"This {type(given).__name__} offers no Arrow stream. Give a list of its rows, as dicts."
            )
        return None
    table = _arrow_table(given)
    return HeldRecords(
        lambda name, options: readers.from_batches(table.to_batches(_ROWS), name, options), lambda: table
    )


def _is_dataset(given: Any) -> bool:
    return hasattr(given, "with_format") and hasattr(given, "column_names")


def _arrow_table(given: Any) -> Any:
    try:
        import pyarrow
    except ImportError:
        raise InputError(f"Cannot read a {type(given).__name__}: {needs_corpus_extra('Arrow')}.") from None
    try:
        if _is_dataset(given):  # its own table knows nothing of a shuffle or a filter
            pieces = list(given.with_format("arrow").iter(_SLICE_ROWS))
            table = pyarrow.concat_tables(pieces) if pieces else pyarrow.table({})
        elif isinstance(given, pyarrow.Table):
            table = given
        elif hasattr(given, "columns") or hasattr(given, "schema"):
            table = pyarrow.RecordBatchReader.from_stream(given).read_all()
        elif pyarrow.types.is_struct((column := pyarrow.chunked_array(given)).type):
            table = pyarrow.Table.from_struct_array(column)
        else:
            table = pyarrow.table({"text": column})
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        raise InputError(
            f"Arrow cannot hold this {type(given).__name__} ({'; '.join(map(str, error.args))}). "
            "Give each column one type, or give a list of dicts."
        ) from None
    return table


def _frame(frame: Any) -> HeldRecords:
    """The rows of a pandas DataFrame. Arrow would refuse a mixed column, and give each dict every key."""
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"This DataFrame has two columns named {twice!r}. Rename one.")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]

    def rows() -> Iterator[dict[str, Any]]:
        for start in range(0, len(frame), _SLICE_ROWS):
            some = frame.iloc[start : start + _SLICE_ROWS]
            some = some.reset_index(named) if named else some
            yield from some.rename(columns=str).to_dict("records")

    return HeldRecords(
        lambda name, options: readers.read_items(name, _items(rows(), name), options),
        partial(_arrow_table, frame),
    )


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
    return Checked(readers.read(input_names(inputs), read_options(options)))


def read_lines(
    inputs: Name | Sequence[Name], options: ReadOptions | None = None
) -> Iterator[Document | Rejected]:
    """As `read`, but a pipe is always JSON Lines, so that even a broken first line is rejected at once."""
    return Checked(readers.read(input_names(inputs), read_options(options), by_line=True))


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
                f"A {type(name).__name__} is not a path or URL. Give only paths, or only records."
            )
    return names
