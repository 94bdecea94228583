"""An `altChunk`: HTML, a web archive, RTF or plain text that Word imports when it opens the file."""

import re

from indexer.readers.encodings import decoding
from indexer.readers.failures import Unreadable
from indexer.readers.formats.html.charset import text_of_page
from indexer.readers.formats.html.markup import visible_blocks
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import Block
from indexer.readers.formats.rtf import rtf_blocks
from indexer.readers.source import Source


def embedded_blocks(source: Source, part: str, omissions: Omissions) -> list[Block]:
    head = decoding.first_bytes(source.stream)
    if head.lstrip().startswith(b"{\\rtf"):
        return rtf_blocks(source.stream, omissions)
    text = text_of_page(source)
    if "<w:body" in text:
        raise Unreadable("Word's flat XML is not read; save it as .docx")
    if part.lower().endswith(".txt") or not re.search(r"<[a-zA-Z!]", text):
        return [Block(line) for line in text.split("\n")]
    return visible_blocks(text, omissions)
