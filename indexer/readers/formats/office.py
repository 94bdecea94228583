"""The checks that a Word or Excel file must pass before a library unpacks it."""

import os
import zipfile

from indexer.readers import limits
from indexer.readers.failures import Unreadable
from indexer.readers.source import Source


def check_file_size(source: Source) -> None:
    if source.stream.seek(0, os.SEEK_END) > limits.FILE_BYTES:
        raise limits.too_large("the file", limits.FILE_BYTES)
    source.stream.seek(0)


def opened(source: Source) -> zipfile.ZipFile:
    """The file as the zip archive that it is."""
    check_file_size(source)
    try:
        archive = zipfile.ZipFile(source.stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unreadable("the file is corrupt or cut short; copy or save it again") from None
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > limits.UNPACKED_BYTES:
        raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)
    if source.allowance:  # its packed size was counted with whatever holds it
        source.allowance.spend(max(unpacked - source.stream.seek(0, os.SEEK_END), 0))
    return archive
