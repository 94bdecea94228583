"""The entries of an RSS or Atom feed."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from html import unescape
from html.entities import html5
from typing import Any, NamedTuple
from urllib.parse import urljoin

import feedparser

from indexer.errors import Unreadable
from indexer.fetching.addresses import is_url
from indexer.readers.source import Source

_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(#?\w{1,30};)?", re.DOTALL)
_ROOT = re.compile(r"<(?:\w+:)?(?:rss|feed|RDF)[\s>]")


class Entry(NamedTuple):
    link: str
    title: str
    date: str


def entries_of(source: Source, base: str) -> Iterator[Entry]:
    text = source.text()
    root = _ROOT.search(text)  # no feed has a reason to make us read an entity that it declares
    content = _AMPERSAND.sub(_as_xml, text[root.start() if root else 0 :]).encode()
    headers = {"content-type": "application/xml; charset=utf-8", "content-location": base}
    try:
        # A stream, because feedparser would open a string as a path or a URL.
        entries = feedparser.parse(io.BytesIO(content), response_headers=headers, sanitize_html=False).entries
    except (ValueError, OverflowError, LookupError, AssertionError):
        raise Unreadable("the feed is corrupt; check its address") from None
    if not entries:
        raise Unreadable("the feed lists no articles; check its address")
    for entry in entries:
        link = _link(entry, text)
        with suppress(ValueError):
            link = link and urljoin(base, link)
        yield Entry(link, _title(entry), _date(entry))


def _as_xml(found: re.Match[str]) -> str:
    """A bare `&` or an HTML entity would bring on the lax parser, which reads `&copy=1` as `©=1`."""
    section, entity = found[1], found[2] or ""
    meant = unescape(f"&{entity}") if entity in html5 or entity.startswith("#") else f"&{entity}"
    return section or "".join(f"&#{ord(letter)};" for letter in meant)


def _link(entry: Any, feed: str) -> str:
    for link in entry.get("links", ()):
        if link.get("rel") == "alternate" and link.get("href"):
            return str(link["href"]).strip()
    permalink = str(entry.get("id", "")).strip()
    # feedparser makes a URL even of the id `123`, so only one that the feed spells out is believed.
    return permalink if is_url(permalink) and permalink.partition("&")[0] in feed else ""


def _title(entry: Any) -> str:
    title = str(entry.get("title", ""))
    if "html" in entry.get("title_detail", {}).get("type", ""):
        title = unescape(re.sub(r"<[^<>]*>", "", title))
    return " ".join(title.split())


def _date(entry: Any) -> str:
    date = next((str(entry[name]) for name in ("published", "updated") if name in entry), "")
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date).isoformat()
    return date
