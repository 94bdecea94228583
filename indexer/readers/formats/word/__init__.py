"""DOCX, with its strict, macro and template forms, as Word shows it with tracked changes accepted."""

from collections.abc import Iterator

from indexer.document import Document
from indexer.readers.formats import office
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.paragraphs import document_of
from indexer.readers.formats.word.parts import WordFile
from indexer.readers.source import Source


def read_word(source: Source) -> Iterator[Document]:
    omissions = Omissions()
    yield document_of(source, WordFile(office.opened(source), source, omissions).blocks(), omissions)
