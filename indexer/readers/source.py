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


class LeftOut(NamedTuple):
    """What a reader did not take."""

    warnings: tuple[ReadWarning, ...] = ()
    words: str = ""
    """Those that may be content. Two files that lack the same words are still copies."""
    is_opaque: bool = False
    """Whether some part has no words to compare, as a scan has none. Only the same bytes are then a copy."""

    def hash(self, whole: Iterable[bytes]) -> str:
        """The document's `file_hash`, given the bytes that it was read from."""
        if not (self.words or self.is_opaque):
            return ""
        digest = hashlib.sha256()
        for chunk in whole if self.is_opaque else [self.words.encode("utf-8", "replace")]:
            digest.update(chunk)
        return digest.hexdigest()[:32]


class Content(NamedTuple):
    """What a reader found in a file, or in one field of a record."""

    text: str
    headings: tuple[Heading, ...] = ()
    quotations: tuple[tuple[int, int], ...] = ()
    left_out: LeftOut = LeftOut()
    title: str = ""
    metadata: Mapping[str, Any] = {}
    pages: tuple[int, ...] = ()
    footnotes: tuple[tuple[int, str], ...] = ()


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

    def document(self, content: Content) -> Document:
        """The whole source as one document."""
        text, headings, quotations, left_out, title, metadata, pages, footnotes = content
        limits.check_length(len(text))
        document = Document(text, self.name, title, dict(metadata), self.options.language, headings, pages)
        self.stream.seek(0)
        file_hash = left_out.hash(iter(lambda: self.stream.read(limits.MB), b""))
        document = replace(document, origin=self.name, quotations=quotations, file_hash=file_hash)
        return with_warnings(replace(document, footnotes=footnotes), left_out.warnings)
