"""The most that one input may hold. Streamed formats have no limit on their number of records."""

import time
from typing import IO

from indexer.errors import Unreadable

MB = 1_000_000

TEXT_CHARACTERS = 10_000_000
"""One document's text: about 5,000 printed pages."""
TEXT_BYTES = 64 * MB
"""One record, or one text, Markdown or HTML file, once unpacked."""
FILE_BYTES = 500 * MB
"""A PDF, Word or Excel file."""
UNPACKED_BYTES = 500 * MB
"""A Word or Excel file, once unpacked."""
ARCHIVE_BYTES = 2_000 * MB
"""All that a ZIP archive unpacks to, with the archives and compressed files inside it."""
UPLOAD_BYTES = 200 * MB
"""The same for an upload, which shares its process with other callers."""
ARCHIVE_ENTRIES = 100_000
ARCHIVE_NESTING = 3
"""An archive in an archive in an archive."""
SHEET_CELLS = 20_000_000
NESTING = 100
BLANK_LINES = 2_000_000
"""In a file of records: about twice the rows of a sheet, which Excel may save though they are empty."""
BLANK_LINES_EACH = 100
"""More for each line that is not blank."""


def too_large(what: str, limit: int) -> Unreadable:
    return Unreadable(f"{what} is over the limit of {limit // MB:,} MB; split it into smaller parts")


def check_length(characters: int) -> None:
    if characters > TEXT_CHARACTERS:
        raise Unreadable(
            f"the text is over the limit of {TEXT_CHARACTERS:,} characters; split it into smaller documents"
        )


def read_whole(stream: IO[bytes]) -> bytes:
    """All of a file that is one text, giving up as soon as it is past the limit."""
    content = bytearray()
    while chunk := stream.read(MB):
        content += chunk
        if len(content) > TEXT_BYTES:
            raise too_large("the file", TEXT_BYTES)
    return bytes(content)


class Allowance:
    """What is left for one archive or upload to unpack to. Everything nested in it draws on the same."""

    def __init__(self, limit: int, is_upload: bool = False) -> None:
        self._limit, self.bytes, self.entries = limit, limit, ARCHIVE_ENTRIES
        self.is_upload, self.began = is_upload, time.monotonic()

    def spend(self, size: int) -> None:
        self.bytes -= size
        if self.bytes < 0:
            raise Unreadable(
                f"it unpacks to over the limit of {self._limit // MB:,} MB; unpack it, and give its files"
            )
