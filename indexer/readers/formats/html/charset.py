"""A page's bytes as text, with the help of the charset that it declares."""

import email
import io
import re
from contextlib import suppress

from indexer.readers import limits
from indexer.readers.failures import Unreadable
from indexer.readers.source import Source

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(rb"[^<]*?^(?:MIME-Version:|Content-Type: *multipart/)", re.I | re.M)


def text_of_page(source: Source) -> str:
    """The page may be wrapped in a web archive (MHT)."""
    if _WEB_ARCHIVE.match(_head(source)):
        source = _unwrapped(source)
    if declared := _CHARSET.search(_head(source)):
        source = source._replace(charset=source.charset or declared[1].decode())
    return source.text()


def _head(source: Source) -> bytes:
    head = source.stream.read(8192)
    source.stream.seek(0)
    return head.removeprefix(b"\xef\xbb\xbf")


def _unwrapped(source: Source) -> Source:
    content = limits.read_whole(source.stream).lstrip(b"\xef\xbb\xbf \r\n")
    with suppress(RecursionError):
        for part in email.message_from_bytes(content).walk():
            page = part.get_payload(decode=True)
            if part.get_content_type() == "text/html" and isinstance(page, bytes):
                return source._replace(stream=io.BytesIO(page), charset=part.get_content_charset())
    raise Unreadable("the web archive holds no page; save it again")
