"""A ZIP of XML parts, as DOCX and ODT are. Tags go by their local names, which all dialects share."""

import lzma
import os
import zipfile
import zlib
from typing import Any

import lxml.etree

from indexer.errors import Unreadable
from indexer.readers import archives, limits
from indexer.readers.source import Source

_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)


def corrupt() -> Unreadable:
    return Unreadable("the document is corrupt; open it and save it again")


class Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {member.filename.replace("\\", "/").lower(): member for member in archive.infolist()}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._members

    def content(self, name: str) -> bytes:
        try:
            return self._archive.read(self._members[name.lower()])
        except (KeyError, *_ZIP_FAULTS):
            raise corrupt() from None

    def tree(self, name: str) -> Any:
        """A part's root, which is empty if there is no such part. Nesting is held to 256 levels."""
        content = self.content(name) if name in self else b""
        parser = lxml.etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = lxml.etree.fromstring(content or b"<absent/>", parser)
        except lxml.etree.XMLSyntaxError:
            raise corrupt() from None
        if root.getroottree().docinfo.doctype:  # no word processor writes one, and its entities would be lost
            raise corrupt()
        return root


def tag_of(element: Any) -> str:
    return str(element.tag.rpartition("}")[2])


def attributes_of(element: Any) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def child(element: Any, *tags: str) -> Any:
    """The element at the end of this path of tags, or None."""
    for tag in tags:
        element = None if element is None else next(element.iterchildren(f"{{*}}{tag}"), None)
    return element


def value_of(element: Any, *tags: str) -> str:
    return attributes_of(child(element, *tags)).get("val", "")


def opened_package(source: Source) -> zipfile.ZipFile:
    """The file as the ZIP that it is, if it passes the limits on what it unpacks to."""
    source.check_size()
    archive = archives.opened(source.stream)
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > limits.UNPACKED_BYTES:
        raise limits.too_large("the unpacked file", limits.UNPACKED_BYTES)
    if source.allowance:  # its packed size was counted with whatever holds it
        source.allowance.spend(max(unpacked - source.stream.seek(0, os.SEEK_END), 0))
    return archive
