"""Which reader a source needs, by its first bytes and then by its suffix."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from pkgutil import resolve_name

from indexer.document import Document, Rejected
from indexer.errors import Unreadable
from indexer.readers import archives
from indexer.readers.encodings import decoding
from indexer.readers.options import ReadOptions
from indexer.readers.records.conversion import Record
from indexer.readers.records.delimited import is_header
from indexer.readers.records.fields import names_text
from indexer.readers.records.json_records import parse_object
from indexer.readers.source import Source

Item = Document | Record | Rejected

_SUFFIXES = {
    "json_lines": ".jsonl .ndjson .jl",
    "json": ".json",
    "table": ".csv .tsv .tab",
    "html": ".html .htm .xhtml .shtml .mht .mhtml",
    "markdown": ".md .markdown",
    "pdf": ".pdf",
    "word": ".docx .docm .dotx .dotm",
    "odt": ".odt .ott",
    "subtitles": ".srt .vtt",
    "workbook": ".xlsx .xlsm .xlsb .xls .ods",
    "parquet": ".parquet",
    "archive": ".zip",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_UNSUPPORTED = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "a picture; save it as PDF for OCR",
    rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar": "this archive is no ZIP; unpack it first",
}
_BY_SIGNATURE = {
    rb"PAR1[\x15\x19\x26]": "parquet",
    rb"\s*WARC/\d\.\d+ *[\r\n]": "warc",
    rb"(?:\xef\xbb\xbf)?\s*{\\rtf": "rtf",
}
_BY_MEDIA_TYPE = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/csv": ".csv",
    "text/markdown": ".md",
    "application/json": ".json",
}
COLLECTIONS = ("json_lines", "json", "table", "workbook", "parquet", "warc", "archive", "feed")
"""The kinds that hold many documents. Any other is one document."""
_READERS = {
    "json_lines": "records.json_records:read_json_lines",
    "json": "records.json_records:read_json",
    "table": "records.delimited:read_delimited",
    "workbook": "records.workbook:read_workbook",
    "parquet": "records.parquet:read_parquet",
    "warc": "web.warc:read_warc",
    "text": "formats.text:read_text",
    "html": "formats.html.article:read_html",
    "markdown": "formats.text:read_markdown",
    "pdf": "formats.pdf:read_pdf",
    "word": "formats.word:read_word",
    "old_word": "formats.word.legacy:read_old_word",
    "odt": "formats.odt:read_odt",
    "rtf": "formats.rtf:read_rtf",
    "subtitles": "formats.text:read_subtitles",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PROLOGUE = r"(?:\s|<\?.*?\?>|<!--.*?-->)*+"
_FEED = re.compile(_PROLOGUE + r"(?:<!DOCTYPE.*?>\s*)?<(?:\w+:)?(?:rss|feed|RDF)[\s>]", re.DOTALL)
_PAGE = re.compile(_PROLOGUE + r"<(?:!doctype html|html|head|body)[\s>]", re.DOTALL | re.IGNORECASE)
_SUBTITLES = re.compile(r"\s*(?:WEBVTT\s|\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->)")
_WEB_ARCHIVE = re.compile(r"MIME-Version:.*\s+Content-Type: *multipart/related", re.IGNORECASE)
LINES_TRIED = 5


def suffix_of(name: str, media_type: str = "") -> str:
    """What a server's media type, or else a name, says of the format under any compression."""
    plain = re.sub(r"\.(gz|xz|bz2|zstd?)$", "", name.lower())
    return _BY_MEDIA_TYPE.get(media_type) or PurePosixPath(plain).suffix


def kind_of(source: Source, suffix: str | None = None) -> str:
    if suffix is None:
        suffix = suffix_of(source.name)
    expected = _BY_SUFFIX.get(suffix)
    head = decoding.first_bytes(source.stream)
    if head.startswith(b"%PDF-") or (expected == "pdf" and b"%PDF-" in head[:1024]):
        return "pdf"
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_kind(source, expected)
    for signature, kind in _BY_SIGNATURE.items():
        if re.match(signature, head):
            return kind
    if head.startswith(_OLD_OFFICE):
        if suffix == ".xls":
            return "workbook"
        if suffix in (".doc", ".dot", ".rtf", ""):
            return "old_word"
        if expected:
            raise Unreadable("the file is encrypted, or in the format of Office 2003; save a plain copy")
        raise Unreadable("the formats of Office 2003 are not read; save it as .docx or .xlsx")
    for signature, cause in _UNSUPPORTED.items():
        if re.match(signature, head, re.DOTALL):
            raise Unreadable(cause)
    if expected in ("pdf", "word", "odt", "workbook", "parquet", "archive"):
        if not head:
            raise Unreadable("the file is empty; copy or export it again")
        raise Unreadable(f"the content is not that of a {suffix} file; copy it again, or correct its suffix")
    given = source.options.encoding
    encoding = decoding.named(given) if given else decoding.detected(head).encoding
    text = encoding.decode(head).removeprefix("\ufeff")
    if suffix == ".doc" and re.match(r"\s*<[a-zA-Z]", text):  # as sites export it, for Word opens it
        return "html"
    return _text_kind(text, expected, source.options)


def begins_json_lines(line: str) -> bool:
    return bool(re.match(r'\s*\{\s*"', line))


def opens_json(line: str) -> bool:
    """Whether a first line begins an array of records, or an object laid out over several lines."""
    return bool(re.match(r"\s*(\[\s*(\{|$)|\{\s*$)", line))


def is_record(line: str, options: ReadOptions) -> bool:
    with suppress(Unreadable):
        return names_text(list(parse_object(line)), options)
    return False


def reader_for(kind: str) -> Callable[[Source], Iterator[Item]]:
    """The libraries behind most formats are slow to import, so each waits until it is needed."""
    reader: Callable[[Source], Iterator[Item]] = resolve_name(f"indexer.readers.{_READERS[kind]}")
    return reader


def _zipped_kind(source: Source, expected: str | None) -> str:
    """An office file is a ZIP that lists its content's types. A folder called `word` does not make one."""
    members = archives.opened(source.stream).namelist()
    source.stream.seek(0)
    is_package = "[Content_Types].xml" in members or members[:1] == ["mimetype"]
    if not is_package and expected in (None, "archive"):
        return "archive"
    if "encrypted-package" in members:
        raise Unreadable("the document is encrypted; save a copy without the password")
    if any(member.startswith("word/") for member in members):
        return "word"
    if any(member.startswith("xl/") for member in members) or source.name.lower().endswith(".ods"):
        return "workbook"
    if "content.xml" in members:
        return "odt"
    if is_package:
        raise Unreadable("this is not a Word or Excel file; save it as .docx or PDF")
    return "archive"


def _text_kind(text: str, expected: str | None, options: ReadOptions) -> str:
    lines = [line for line in re.split("[\r\n]+", text) if line.strip()][:LINES_TRIED]
    if not lines or expected in ("table", "markdown"):
        return expected or "text"
    if _SUBTITLES.match(text) or expected == "subtitles":
        return "subtitles"
    if _FEED.match(text):
        return "feed"
    if expected == "html" or (not expected and (_PAGE.match(text) or _WEB_ARCHIVE.match(text))):
        return "html"
    first = lines[0].strip()
    if first.startswith("<?xml"):
        raise Unreadable("XML is read only as an RSS or Atom feed; convert it to JSON Lines")
    if opens_json(first) and (expected or re.match(r'[\s\[]*\{\s*"', text)):
        return "json"
    if expected == "json_lines" or any(is_record(line, options) for line in lines):
        return "json_lines"
    if expected or begins_json_lines(first):
        return "json"
    return "table" if is_header(first, options) else "text"
