"""One open file, download or pipe."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import IO, Any, NamedTuple

from indexer.document import Document, Heading, ReadWarning
from indexer.readers import limits
from indexer.readers.encodings import decoding
from indexer.readers.encodings.text_warnings import with_warnings
from indexer.readers.options import ReadOptions


class Source(NamedTuple):
    name: str
    """The normalised path, or the URL without its password."""
    stream: IO[bytes]
    options: ReadOptions
    charset: str | None = None
    """The encoding that a server declared."""
    allowance: limits.Allowance | None = None
    """What it may still unpack to, if it came in an archive or an upload."""

    def text(self) -> str:
        return decoding.text_of(self.stream, self.name, self.options.encoding, self.charset)

    def check_size(self) -> None:
        """Refuses a file that is too large for a library to hold whole."""
        if self.stream.seek(0, os.SEEK_END) > limits.FILE_BYTES:
            raise limits.too_large("the file", limits.FILE_BYTES)
        self.stream.seek(0)

    def document(
        self,
        text: str,
        headings: tuple[Heading, ...] = (),
        quotations: tuple[tuple[int, int], ...] = (),
        *,
        title: str = "",
        metadata: Mapping[str, Any] | None = None,
        pages: tuple[int, ...] = (),
        warnings: Iterable[ReadWarning] = (),
    ) -> Document:
        """The whole source as one document."""
        limits.check_length(len(text))
        language = self.options.language
        document = Document(
            text,
            self.name,
            title,
            metadata or {},
            language,
            headings,
            pages,
            self.name,
            quotations=quotations,
        )
        document = with_warnings(document, warnings)
        return replace(document, file_hash=self._hash()) if document.is_partly_unread else document

    def _hash(self) -> str:
        self.stream.seek(0)
        digest = hashlib.sha256()
        while chunk := self.stream.read(limits.MB):
            digest.update(chunk)
        return digest.hexdigest()[:32]
