"""The way in: inputs to Documents."""

import gzip
import json
import lzma
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.readers.failures import Unreadable
from indexer.readers.options import ReadOptions
from indexer.readers.records import Record, to_document, to_record

Inputs = Sequence[str | os.PathLike[str]]


def read(inputs: Inputs, options: ReadOptions) -> Iterator[Document | Rejected]:
    return (document for document, _ in read_sourced(inputs, options))


def read_sourced(inputs: Inputs, options: ReadOptions) -> Iterator[tuple[Document | Rejected, bytes | None]]:
    names = [os.fspath(name) for name in inputs]
    for name in names:
        if name != "-" and not Path(name).exists():
            raise InputError(f"There is no file or folder '{name}'. Check the path.")
    for name in names:
        path = Path(os.path.normpath(name))
        for file in sorted(path.rglob("[!.]*")) if path.is_dir() else [path]:
            if not file.is_dir():
                yield from _file(file, options)


def from_records(
    records: Iterable[tuple[str, str | None, Mapping[str, Any]]], options: ReadOptions
) -> Iterator[Document | Rejected]:
    for origin, id, fields in records:
        try:
            yield to_document(Record(origin, fields, None, id), options)
        except Unreadable as error:
            yield Rejected(origin, str(error))


def _file(path: Path, options: ReadOptions) -> Iterator[tuple[Document | Rejected, bytes | None]]:
    opener: Any = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    with sys.stdin.buffer if str(path) == "-" else opener(path, "rb") as stream:
        first = stream.readline()
        if ".jsonl" not in path.suffixes and not first.startswith(b"{"):
            text = (first + stream.read()).decode()
            document = Document(text, str(path), language=options.language, origin=str(path))
            yield document, json.dumps(to_record(document), ensure_ascii=False).encode() + b"\n"
            return
        for number, line in enumerate(chain([first], stream), 1):
            try:
                if line.strip():
                    yield to_document(Record(f"{path}:{number}", json.loads(line)), options), line
            except (ValueError, TypeError, Unreadable) as error:
                yield Rejected(f"{path}:{number}", str(error)), None
