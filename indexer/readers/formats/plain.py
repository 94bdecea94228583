"""Plain text."""

from collections.abc import Iterator

from indexer.document import Document
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend_printed
from indexer.readers.source import Source


def read_text(source: Source) -> Iterator[Document]:
    text = source.text()
    limits.check_length(len(text))
    yield source.document(mend_printed(text))
