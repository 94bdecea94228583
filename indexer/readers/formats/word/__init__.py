"""DOCX, with its strict, macro and template forms, as Word shows it with tracked changes accepted."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote

from indexer.document import Document
from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.encodings import decoding
from indexer.readers.formats.html.markup import text_of_page, visible_blocks
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import Block, joined
from indexer.readers.formats.layout.package import (
    Package,
    attributes_of,
    child,
    corrupt,
    opened_package,
    tag_of,
)
from indexer.readers.formats.rtf import rtf_blocks
from indexer.readers.formats.word.styles import Styles
from indexer.readers.formats.word.walker import Walker
from indexer.readers.source import Source

_NOTE = 300  # characters of a note that are kept with its call
_NESTING = 2  # a document in a document in a document


def read_word(source: Source) -> Iterator[Document]:
    omissions = Omissions()
    yield source.document(joined(WordFile(opened_package(source), source, omissions).blocks(), omissions))


class _Link(NamedTuple):
    kind: str
    part: str


class WordFile:
    def __init__(
        self, archive: zipfile.ZipFile, source: Source, omissions: Omissions, outer: "WordFile | None" = None
    ) -> None:
        self._package, self._source, self._omissions = Package(archive), source, omissions
        self._depth: int = outer._depth + 1 if outer else 0  # noqa: SLF001
        self._unpacked: list[int] = outer._unpacked if outer else []  # noqa: SLF001
        self._unpacked.append(sum(member.file_size for member in archive.infolist()))
        if sum(self._unpacked) > limits.UNPACKED_BYTES:
            raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)
        self._read: set[str] = set()

    def blocks(self) -> list[Block]:
        main = next(_parts(self._links(""), "officeDocument"), "word/document.xml")
        root, links = self._package.tree(main), self._links(main)
        if child(root, "body") is None:
            raise corrupt()
        sheet, theme = (self._package.tree(next(_parts(links, kind), "")) for kind in ("styles", "theme"))
        styles = Styles(sheet, theme, child(root, "background"))
        trees = {part: self._package.tree(part) for part in _parts(links, "footnotes", "endnotes")}
        notes = {
            (f"{tag_of(note)}Reference", attributes_of(note).get("id", "")): "".join(_texts(note))[:_NOTE]
            for tree in trees.values()
            for note in tree
        }
        blocks = Walker(styles, self._omissions, partial(self._embedded, links), notes).blocks(root)
        for part, tree in trees.items():
            walker = Walker(styles, self._omissions, partial(self._embedded, self._links(part)), {})
            blocks += walker.blocks(tree)
        for part in _parts(links, "header", "footer", "comments"):
            self._omissions.aside += _texts(self._package.tree(part))
        return blocks

    def _links(self, part: str) -> dict[str, _Link]:
        """A part's relationships by their ids. Those that lead nowhere, as `../NULL` does, are harmless."""
        folder, name = posixpath.split(part)
        links = {}
        for link in self._package.tree(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            if found := next((path for path in (target, unquote(target)) if path in self._package), None):
                links[link.get("Id")] = _Link(link.get("Type", "").rpartition("/")[2], found)
        return links

    def _embedded(self, links: dict[str, _Link], id: str) -> list[Block]:
        """An imported document or a diagram. Each is read once, however often it is referred to."""
        if (link := links.get(id)) and link.part.lower() in self._read:
            return []
        try:
            if not link or self._depth >= _NESTING:
                raise corrupt()
            self._read.add(link.part.lower())
            if link.kind == "diagramData":
                return [Block("".join(_texts(line))) for line in self._package.tree(link.part).iter("{*}p")]
            content = self._package.content(link.part)
            inner = self._source._replace(stream=io.BytesIO(content), charset=None)
            if content.startswith(b"PK\x03\x04"):
                return WordFile(opened_package(inner), inner, self._omissions, self).blocks()
            return _embedded_blocks(inner, link.part, self._omissions)
        except Unreadable:
            if self._source.allowance:
                self._source.allowance.spend(0)  # past the limit, the whole file is refused
            self._omissions.unread["embedded document(s)"] += 1
            return []


def _parts(links: dict[str, _Link], *kinds: str) -> Iterator[str]:
    return iter(dict.fromkeys(link.part.lower() for link in links.values() if link.kind in kinds))


def _texts(root: Any) -> list[str]:
    return [node.text or "" for node in root.iter("{*}t")]


def _embedded_blocks(source: Source, part: str, omissions: Omissions) -> list[Block]:
    """An `altChunk`: HTML, a web archive, RTF or plain text that Word imports when it opens the file."""
    head = decoding.first_bytes(source.stream)
    if head.lstrip().startswith(b"{\\rtf"):
        return rtf_blocks(source.stream, omissions)
    text = text_of_page(source)
    if "<w:body" in text:
        raise Unreadable("Word's flat XML is not read; save it as .docx")
    if part.lower().endswith(".txt") or not re.search(r"<[a-zA-Z!]", text):
        return [Block(line) for line in text.split("\n")]
    return visible_blocks(text, omissions)
