"""Chosen rows of Parquet files, with their columns, types and compression."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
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


def parquet_chunks(
    paths: Sequence[Path], rows: Iterable[tuple[int, Iterator[Row]]], mark: str | None
) -> Iterator[bytes]:
    """One file like the first, of the rows of each that is numbered. `mark` names a column to add."""
    import pyarrow.parquet

    in_96_bits = [path for path in paths if _columns_in_96_bits(path)]
    unit = "ns" if all(map(_fits_nanoseconds, in_96_bits)) else "us"
    with pyarrow.parquet.ParquetFile(paths[0], coerce_int96_timestamp_unit=unit) as file:
        schema, about = file.schema_arrow, file.metadata
    codec = about.row_group(0).column(0).compression if about.num_row_groups else "SNAPPY"
    return _chunks(
        schema,
        (batch for number, some in rows for batch in _chosen(_batches(paths[number], unit), some)),
        mark,
        compression=codec if codec in ("SNAPPY", "GZIP", "BROTLI", "ZSTD", "LZ4") else "NONE",
        use_deprecated_int96_timestamps=paths[0] in in_96_bits,
    )


def arrow_chunks(table: Any, rows: Iterator[Row], mark: str | None) -> Iterator[bytes]:
    """A Parquet file of these rows of a table in memory."""
    return _chunks(table.schema, _chosen(iter(table.to_batches(_BATCH_ROWS)), rows), mark)


def _chunks(schema: Any, batches: Iterable[Any], mark: str | None, **options: Any) -> Iterator[bytes]:
    """A row group is held at a time."""
    import pyarrow
    import pyarrow.parquet

    schema = schema.append(pyarrow.field(mark, pyarrow.string())) if mark else schema
    sink, group, size = _Sink(), [], 0
    with pyarrow.parquet.ParquetWriter(sink, schema, **options) as writer:
        for batch in batches:
            group.append(batch)
            if (size := size + batch.nbytes) >= _GROUP_BYTES:
                writer.write_table(pyarrow.Table.from_batches(group, schema))
                group, size = [], 0
                yield sink.drained()
        if group:
            writer.write_table(pyarrow.Table.from_batches(group, schema))
    yield sink.drained()


def _columns_in_96_bits(path: Path) -> list[str]:
    import pyarrow.parquet

    schema = pyarrow.parquet.read_metadata(path).schema
    return [
        column.path for column in map(schema.column, range(len(schema))) if column.physical_type == "INT96"
    ]


def _fits_nanoseconds(path: Path) -> bool:
    """Whether Arrow can hold these times of Spark's in full. Before 1677 or after 2262 it wraps round."""
    columns = _columns_in_96_bits(path)
    fine, coarse = (_batches(path, unit, columns) for unit in ("ns", "us"))
    with suppress(OSError, ValueError):  # what is damaged is not written
        return all(
            one.cast(other.schema, safe=False).equals(other) for one, other in zip(fine, coarse, strict=True)
        )
    return False


def _batches(path: Path, unit: str, columns: list[str] | None = None) -> Iterator[Any]:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(
        path, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit=unit
    ) as file:
        for group in range(file.num_row_groups):
            yield from file.iter_batches(_BATCH_ROWS, [group], columns, use_threads=False)


def _chosen(batches: Iterator[Any], rows: Iterator[Row]) -> Iterator[Any]:
    """It reads no further than the last row that is wanted: what follows may be damaged."""
    row, first = next(rows, None), 1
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
        if (place := batch.schema.get_field_index(name)) < 0:
            batch = batch.append_column(name, pyarrow.array([row.changes[name] for row in rows], "string"))
            continue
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
