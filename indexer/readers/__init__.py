"""Files, folders, web pages and records in; Documents out."""

from indexer.readers.inputs import Shard
from indexer.readers.options import ReadOptions
from indexer.readers.reading import (
    Sourced,
    from_batches,
    from_records,
    read,
    read_items,
    read_shard,
    read_upload,
    shards_of,
)
from indexer.readers.records.conversion import text_paths, to_record

__all__ = [
    "ReadOptions",
    "Shard",
    "Sourced",
    "from_batches",
    "from_records",
    "read",
    "read_items",
    "read_shard",
    "read_upload",
    "shards_of",
    "text_paths",
    "to_record",
]
