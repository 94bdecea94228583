"""Chosen records of a WARC or WET file, byte for byte."""

from collections.abc import Iterator
from typing import IO


def warc_records(listed: IO[bytes], copied: IO[bytes], numbers: Iterator[int]) -> Iterator[bytes]:
    """The records of these numbers, from 1 and in order, and the `warcinfo` records before them.

    Both streams are the file's unpacked content: one is read for where the records lie, the other for them.
    """
    from warcio.archiveiterator import WARCIterator

    records, number = WARCIterator(listed), 0
    for wanted in numbers:
        while number < wanted:
            record, number = next(records), number + 1
            if number == wanted or record.rec_type == "warcinfo":
                copied.seek(records.get_record_offset())
                yield copied.read(records.get_record_length()) + b"\r\n\r\n"
