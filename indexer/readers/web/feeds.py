"""The entries of an RSS or Atom feed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import urljoin

import lxml.etree

from indexer.readers.failures import Unreadable
from indexer.readers.source import Source
from indexer.readers.web.addresses import is_url

_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|$))|&(?!#?\w+;)", re.DOTALL)


class Entry(NamedTuple):
    link: str
    title: str
    date: str


def entries_of(source: Source, base: str) -> Iterator[Entry]:
    # Real feeds are often not well-formed, and none has a reason to make us read an entity.
    parser = lxml.etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    text = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", source.text().lstrip())
    feed = lxml.etree.fromstring(text.encode(), parser)
    entries = [] if feed is None else list(feed.iter("{*}item", "{*}entry"))
    if not entries:
        raise Unreadable("the feed lists no articles; check its address")
    for entry in entries:
        link = _link(entry)
        with suppress(ValueError):
            link = link and urljoin(base, link)
        yield Entry(link, _first(entry, "title"), _date(entry))


def _first(entry: Any, *names: str) -> str:
    found = ("".join(child.itertext()).strip() for name in names for child in entry.iterfind(f"{{*}}{name}"))
    return next(filter(None, found), "")


def _link(entry: Any) -> str:
    for link in entry.iterfind("{*}link[@href]"):
        if link.get("rel", "alternate") == "alternate":
            return str(link.get("href")).strip()
    permalink = _first(entry, "guid", "id")
    return _first(entry, "link") or (permalink if is_url(permalink) else "")


def _date(entry: Any) -> str:
    date = _first(entry, "pubDate", "published", "date", "updated")
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(date).isoformat()
    return date
