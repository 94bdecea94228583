"""One open file, download or pipe."""

from collections.abc import Mapping
from typing import IO, Any, NamedTuple

from indexer.document import Document, Heading
from indexer.readers import limits
from indexer.readers.encodings import decoding
from indexer.readers.encodings.garbled import warn_of_lost_letters
from indexer.readers.options import ReadOptions


class Source(NamedTuple):
    name: str
    """The normalised path, or the URL without its password."""
    stream: IO[bytes]
    options: ReadOptions
    charset: str | None = None
    """The encoding that a server declared."""

    def text(self) -> str:
        return decoding.text_of(self.stream, self.name, self.options.encoding, self.charset)

    def document(
        self,
        text: str,
        headings: tuple[Heading, ...] = (),
        *,
        title: str = "",
        metadata: Mapping[str, Any] | None = None,
        pages: tuple[int, ...] = (),
    ) -> Document:
        """The whole source as one document."""
        limits.check_length(len(text))
        warn_of_lost_letters(text, self.name)
        return Document(
            text, self.name, title, metadata or {}, self.options.language, headings, pages, self.name
        )
