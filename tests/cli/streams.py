"""Files for the command to read, and readers for what it prints."""

import csv
import io
import json
from pathlib import Path

from tests.stores.command import write_rows


def saved(name, content):
    """A text, or rows as JSON Lines, in the current folder."""
    if isinstance(content, str):
        Path(name).write_bytes(content.encode())
    else:
        write_rows(Path(name), content)
    return name


def json_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def csv_rows(data, delimiter=","):
    assert data.startswith(b"\xef\xbb\xbf"), "Excel needs the byte order mark"
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))
