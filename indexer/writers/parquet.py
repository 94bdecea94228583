"""Chosen rows of Parquet files, with their columns, types and compression."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from indexer.errors import InputError

_BATCH_ROWS = 256
_GROUP_BYTES = 32_000_000


class Row(NamedTuple):
    number: int
    """From 1."""
    changes: Mapping[str, Any]
    """New values, by column."""


def can_open(path: Path) -> bool:
    try:
        import pyarrow.parquet

        pyarrow.parquet.read_schema(path)
    except (ImportError, OSError, ValueError):
        return False
    return True


def check_alike(paths: Sequence[Path], output: Path) -> None:
    """Refuse sources that cannot share one file."""
    import pyarrow.parquet

    first = pyarrow.parquet.read_schema(paths[0])
    for path in paths:
        if not pyarrow.parquet.read_schema(path).equals(first):
            raise InputError(
                f"Cannot write {output}: {path} and {paths[0]} differ in their columns. Give -o a FOLDER/."
            )


def parquet_chunks(model: Path, sources: Iterator[tuple[Path, Iterator[Row]]]) -> Iterator[bytes]:
    """One file like `model`, of each source's rows, which come in order. A row group is held at a time."""
    import pyarrow
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(model) as file:
        schema, about = file.schema_arrow, file.metadata
    codec = about.row_group(0).column(0).compression if about.num_row_groups else "SNAPPY"
    in_96_bits = any(about.schema.column(n).physical_type == "INT96" for n in range(about.num_columns))
    sink, group = _Sink(), []
    with pyarrow.parquet.ParquetWriter(
        sink,
        schema,
        compression=codec if codec in ("SNAPPY", "GZIP", "BROTLI", "ZSTD", "LZ4") else "NONE",
        use_deprecated_int96_timestamps=in_96_bits,
    ) as writer:
        size = 0
        for batch in (batch for path, rows in sources for batch in _batches(path, rows)):
            group.append(batch)
            if (size := size + batch.nbytes) >= _GROUP_BYTES:
                writer.write_table(pyarrow.Table.from_batches(group, schema))
                group, size = [], 0
                yield sink.drained()
        if group:
            writer.write_table(pyarrow.Table.from_batches(group, schema))
    yield sink.drained()


def _batches(path: Path, rows: Iterator[Row]) -> Iterator[Any]:
    """It reads no further than the last row that is wanted: what follows may be damaged."""
    import pyarrow.parquet

    row, first = next(rows, None), 1
    with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        groups = range(file.num_row_groups)
        batches = (
            one for group in groups for one in file.iter_batches(_BATCH_ROWS, [group], use_threads=False)
        )
        while row:
            batch, chosen = next(batches), []
            while row and row.number < first + len(batch):
                chosen.append(row)
                row = next(rows, None)
            if chosen:
                yield _changed(_taken(batch, [one.number - first for one in chosen]), chosen)
            first += len(batch)


def _taken(batch: Any, places: list[int]) -> Any:
    import pyarrow

    try:
        return batch.take(places)
    except pyarrow.ArrowNotImplementedError:  # as for the string views that Polars writes
        return pyarrow.concat_batches([batch.slice(place, 1) for place in places])


def _changed(batch: Any, rows: Sequence[Row]) -> Any:
    import pyarrow

    for name in {name for row in rows for name in row.changes}:
        place = batch.schema.get_field_index(name)
        field, olds = batch.schema.field(place), batch.column(place).to_pylist()
        values = [row.changes.get(name, old) for row, old in zip(rows, olds, strict=True)]
        try:
            batch = batch.set_column(place, field, pyarrow.array(values, field.type))
        except (pyarrow.ArrowException, TypeError):
            raise InputError(
                f"Cannot cut lines from the Parquet column '{name}', of type {field.type}. "
                "Give -o a .jsonl file, or leave out --cut-repeated."
            ) from None
    return batch


class _Sink(io.RawIOBase):
    """A file that hands over what was written to it."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:
        self._chunks.append(bytes(chunk))
        return len(self._chunks[-1])

    def drained(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)
