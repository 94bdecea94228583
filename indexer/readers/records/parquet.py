"""Parquet files and Arrow batches, a few rows at a time."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from indexer.document import Rejected
from indexer.errors import Unreadable, needs_corpus_extra
from indexer.readers import limits
from indexer.readers.records.conversion import Record
from indexer.readers.records.values import json_safe
from indexer.readers.source import Source

try:
    import pyarrow.parquet
except ImportError:
    raise needs_corpus_extra("Parquet") from None

_BATCH_ROWS = 256
_BATCH_BYTES = 8 * limits.MB


def read_parquet(source: Source) -> Iterator[Record | Rejected]:
    number = 0
    try:
        file = opened(source.stream)
        for record in arrow_records(_batches(file), source.name):
            number += 1
            yield record
        if number != file.metadata.num_rows:
            raise ValueError(f"it should have {file.metadata.num_rows:,} rows")
    except Unreadable:
        raise
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        cause = " ".join(str(error).split())[:200]
        raise Unreadable(
            f"the Parquet file is corrupt or cut short after {number:,} rows ({cause}); copy it again"
        ) from None


def opened(stream: IO[bytes]) -> Any:
    """A `ParquetFile` that reads pages as they are needed, even from a file that is one row group."""
    return pyarrow.parquet.ParquetFile(
        stream,
        buffer_size=limits.MB,
        pre_buffer=False,
        page_checksum_verification=True,
        coerce_int96_timestamp_unit="us",  # as nanoseconds, Spark's years 0001 and 9999 wrap round
    )


def arrow_records(batches: Iterable[Any], name: str) -> Iterator[Record | Rejected]:
    """One item for each row of some Arrow record batches."""
    rows = (row for batch in batches for row in _rows(batch))
    for number, fields in enumerate(rows, 1):
        origin = f"{name}:{number}"
        yield Rejected(origin, fields) if isinstance(fields, str) else Record(origin, fields)


def _batches(file: Any) -> Iterator[Any]:
    for group in range(file.num_row_groups):
        about = file.metadata.row_group(group)
        rows = _BATCH_BYTES * about.num_rows // max(about.total_byte_size, 1)
        yield from file.iter_batches(min(max(rows, 1), _BATCH_ROWS), [group], use_threads=False)


def _rows(batch: Any) -> list[dict[str, Any] | str]:
    """Each row's fields, or why it has none."""
    try:
        columns = [_values(column) for column in batch.columns]
    except (ValueError, OverflowError, KeyError, Unreadable) as error:
        if len(batch) == 1:
            return [f"a value cannot be read ({error}); mend or remove the row"]
        return [row for place in range(len(batch)) for row in _rows(batch.slice(place, 1))]
    names = batch.schema.names
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def _values(column: Any) -> list[Any]:
    if "[ns" in str(column.type):
        column = column.cast(_in_microseconds(column.type), safe=False)
    values = column.to_pylist(maps_as_pydicts="lossy")
    return [value if isinstance(value, str | bytes) else json_safe(value) for value in values]


def _in_microseconds(type: Any) -> Any:
    """Python's times have no nanoseconds, which pandas and Spark write."""
    if pyarrow.types.is_struct(type):
        return pyarrow.struct([field.with_type(_in_microseconds(field.type)) for field in type])
    if pyarrow.types.is_map(type):
        return pyarrow.map_(_in_microseconds(type.key_type), _in_microseconds(type.item_type))
    if hasattr(type, "value_type"):  # a list of any kind, or else a dictionary
        inner = _in_microseconds(type.value_type)
        return pyarrow.large_list(inner) if hasattr(type, "value_field") else inner
    if getattr(type, "unit", None) != "ns":
        return type
    if pyarrow.types.is_timestamp(type):
        return pyarrow.timestamp("us", type.tz)
    return pyarrow.duration("us") if pyarrow.types.is_duration(type) else pyarrow.time64("us")
