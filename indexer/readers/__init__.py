"""Files, folders, web pages and records in; Documents out."""

from indexer.readers.options import ReadOptions
from indexer.readers.reading import from_records, read, read_sourced
from indexer.readers.records.conversion import to_record

__all__ = ["ReadOptions", "from_records", "read", "read_sourced", "to_record"]
