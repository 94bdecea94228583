"""Records set aside on disk, so that an input is read once and its text is not held in memory."""

import pickle
import tempfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager

from indexer.document import Document
from indexer.errors import InputError


class Spool:
    def __init__(self) -> None:
        with _failures():
            self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed by `close`)
        self._offsets = array("q")

    def __len__(self) -> int:
        return len(self._offsets)

    def append(self, document: Document, original: bytes) -> None:
        """Every append comes before the first read."""
        with _failures():
            self._offsets.append(self._file.tell())
            pickle.dump((document, original), self._file)

    def __getitem__(self, number: int) -> tuple[Document, bytes]:
        with _failures():
            self._file.seek(self._offsets[number])
            record: tuple[Document, bytes] = pickle.load(self._file)
        return record

    def close(self) -> None:
        with _failures():
            self._file.close()


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot use a temporary file: {cause}. Set TMPDIR to a folder with more room."
        ) from None
