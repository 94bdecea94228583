"""Web crawls: WARC files of pages, and WET files of their text."""

import io
import logging
import math
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from indexer.document import UNREAD_PARTS, Document, ReadWarning, Rejected
from indexer.errors import Damaged, Unreadable, needs_corpus_extra
from indexer.fetching.addresses import parse_content_type, shown
from indexer.readers import limits
from indexer.readers.compression import unpacked
from indexer.readers.detection import COLLECTIONS, kind_of, reader_for, suffix_of
from indexer.readers.encodings.text_warnings import with_warnings
from indexer.readers.source import LeftOut, Source

try:
    import brotli
    from warcio.archiveiterator import WARCIterator
    from warcio.bufferedreaders import ChunkedDataReader
    from warcio.exceptions import ArchiveLoadFailed
except ImportError:
    raise needs_corpus_extra("WARC") from None

log = logging.getLogger(__name__)

_HEADER_BYTES = limits.MB
_PAST_LIMIT = limits.TEXT_BYTES + 1
_WITH_CONTENT = ("response", "resource", "conversion")
_NO_DOCUMENT = re.compile(r"(image|audio|video|font)/.*|text/(css|dns)|.*(script|font|wasm).*")
_DATA = re.compile(r"(?!.*html).*[/+](xml|json|zip)")


def read_warc(source: Source) -> Iterator[Document | Rejected]:
    left_out: Counter[str] = Counter()
    for number, record in _records(source):
        origin = f"{source.name}:{number}"
        if record.rec_type not in (*_WITH_CONTENT, "revisit"):
            continue  # requests, and notes on the crawl
        try:
            if isinstance(found := _document(record, source._replace(name=origin)), str):
                left_out[found] += 1
            else:
                yield found
        except Damaged:
            raise
        except Unreadable as error:
            yield Rejected(origin, f"{shown(_header(record, 'Target-URI'))}: {error}")
    if left_out:
        counts = ", ".join(f"{count:,} {what}" for what, count in left_out.most_common())
        log.warning("%s: records that hold no document were left out: %s", source.name, counts)


class _Guarded:
    """A stream that fails past an offset: warcio would gather a header that never ends until memory does."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.tell = stream, stream.tell
        self.stop: float = _HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.tell() > self.stop:
            raise ValueError("the headers do not end")
        return self._stream.read(size)


def _records(source: Source) -> Iterator[tuple[int, Any]]:
    stream = _Guarded(source.stream)
    records, number = WARCIterator(stream), 0
    records.INC_RECORD = ""  # a note that it would print; `err_count` tells the same
    try:
        for record in records:
            if records.err_count or not record.rec_headers.get_header("Content-Length", "").isdigit():
                break
            number += 1
            stream.stop = math.inf
            yield number, record
            if _missing_bytes(record):
                break
            stream.stop = stream.tell() + _HEADER_BYTES
        else:
            # warcio takes a file that ends inside a record's headers for one that has ended.
            if not records.err_count and records.offset >= source.stream.tell():
                return
    except (ArchiveLoadFailed, AttributeError, ValueError):  # the last two for bad headers
        pass
    raise Unreadable(f"the WARC file is corrupt or cut short after {number:,} records; copy it again")


def _missing_bytes(record: Any) -> int:
    """How much less the file holds of a record than it declares. This reads the record to its end."""
    while record.raw_stream.read(limits.MB):
        pass
    return int(record.raw_stream.limit)


def _header(record: Any, name: str) -> str:
    return str(record.rec_headers.get_header(f"WARC-{name}", "")).strip("<>")


def _document(record: Any, source: Source) -> Document | str:
    """The record's document, or a name for what it holds in place of one."""
    http, url = record.http_headers, shown(_header(record, "Target-URI"))
    media_type, charset = parse_content_type((http or record.rec_headers).get_header("Content-Type", ""))
    if record.rec_type == "revisit":
        return "revisits"
    if http and http.get_statuscode() not in ("200", "203"):
        return "redirects and errors"
    if _NO_DOCUMENT.fullmatch(media_type) or url.startswith("metadata:"):
        return "pictures, scripts and the like"
    if _DATA.fullmatch(media_type):
        return "feeds and data files"
    content = _payload(record)
    source = source._replace(stream=io.BytesIO(content), charset=charset)
    is_extract = record.rec_type == "conversion" and media_type == "text/plain"
    kind = "text" if is_extract else kind_of(source, suffix_of("", media_type))
    if kind in COLLECTIONS:
        return "feeds and data files"
    if kind == "old_word":  # LibreOffice might follow its links
        return ".doc files"
    [document] = reader_for(kind)(source)
    assert isinstance(document, Document)
    metadata = {**document.metadata, "url": url, "date": _header(record, "Date")}
    if published := document.metadata.get("date"):
        metadata["published_at"] = published
    # A crawl may hold one URL several times, so only the record's own id tells its documents apart.
    document = replace(document, id=_header(record, "Record-ID") or source.name, metadata=metadata)
    if _header(record, "Truncated"):
        cut = ReadWarning(UNREAD_PARTS, "the crawler kept only the start of this page")
        return replace(with_warnings(document, [cut]), file_hash=LeftOut(is_opaque=True).hash([content]))
    return document


def _payload(record: Any) -> bytes:
    """The body, out of its chunks and its compression."""
    http = record.http_headers or record.rec_headers
    is_chunked = "chunked" in http.get_header("Transfer-Encoding", "").lower()
    content = limits.read_whole(ChunkedDataReader(record.raw_stream) if is_chunked else record.raw_stream)
    if _missing_bytes(record):
        raise Damaged("the WARC file is cut short inside its last record; copy it again")
    content = _decoded(content, http.get_header("Content-Encoding", "").lower())
    try:
        return limits.read_whole(unpacked(io.BytesIO(content)))
    except Damaged:
        raise Unreadable("the page was saved corrupt or cut short; fetch it again") from None


def _decoded(content: bytes, coding: str) -> bytes:
    """Out of the codings that have no signature. A crawler may have undone one, and left its header."""
    if coding == "br":
        with suppress(brotli.error):
            page: bytes = (decoder := brotli.Decompressor()).process(content, output_buffer_limit=_PAST_LIMIT)
            return page if decoder.is_finished() or len(page) >= _PAST_LIMIT else content
    for bits in (zlib.MAX_WBITS, -zlib.MAX_WBITS) if coding == "deflate" else ():
        with suppress(zlib.error):
            page = (inflater := zlib.decompressobj(bits)).decompress(content, _PAST_LIMIT)
            return page if inflater.eof or len(page) >= _PAST_LIMIT else content
    return content
