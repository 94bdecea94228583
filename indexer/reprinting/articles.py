"""Whose each article of a crawl is, and when it came out."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from indexer.analysis.hashing import hash_text
from indexer.dates import Dated, dated, period_of, zone_named
from indexer.document import Document, name_of
from indexer.metadata import date_value, values_at
from indexer.readers.records.fields import fold

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_ADDRESS_FIELDS = ("url", "link", "canonicalurl", "articleurl", "uri", "href", "duongdan")
_ADDRESS = re.compile(r"(?:https?:)?//\S+|[\w-]+(?:\.[\w-]+)+(?:/\S*)?", re.IGNORECASE)
_SOURCE_LINE, _LINE = re.compile(r"\b(?:Theo|Nguồn|Source)\b|\(theo "), 60  # characters at a text's end


class Article(NamedTuple):
    """What is held in memory of each."""

    outlet: str
    """Empty if it is unknown."""
    date: Dated | None
    identity: int
    """Equal for two crawls of one page."""
    headline: int
    """Equal for one outlet's articles under one title or, without titles, with one text."""
    names_source: bool


@dataclass(frozen=True)
class Fields:
    """Where a record has its outlet and its date, if not in the usual places."""

    outlet: str | None = None
    date: str | None = None
    timezone: str | None = None

    def article_of(self, document: Document) -> Article:
        address, headline = address_of(document), hash_text(document.title or document.text)
        outlet = self._named_in(document.metadata) if self.outlet else site_of(address)
        identity = hash_text(f"{outlet} {plain_address(address) or name_of(document)} {headline}")
        date = dated(self.date_of(document), zone_named(self.timezone))
        return Article(outlet, date, identity, headline, bool(_SOURCE_LINE.search(document.text[-_LINE:])))

    def date_of(self, document: Document) -> Any:
        """As it was written. `published_at` comes first: in a WARC file `date` is that of the crawl."""
        published = "published_at" if document.metadata.get("published_at") else None
        return date_value(document.metadata, self.date or published)

    def period_of(self, document: Document) -> tuple[datetime, datetime] | None:
        """The first and the last second at which it may have come out: a date may name only a day."""
        return period_of(str(self.date_of(document)).strip(), zone_named(self.timezone))

    def _named_in(self, metadata: Mapping[str, Any]) -> str:
        values = values_at(metadata, str(self.outlet))
        return " ".join(str(values[0]).split()) if values else ""


def address_of(document: Document) -> str:
    """Its `url` or the like, or else its id if that is an address. Empty if it has none."""
    for name in _address_fields(tuple(document.metadata)):
        if isinstance(value := document.metadata[name], str) and _ADDRESS.fullmatch(value.strip()):
            return value.strip()
    return document.id if document.id and document.id.startswith(("http://", "https://")) else ""


@lru_cache(maxsize=256)
def _address_fields(names: tuple[str, ...]) -> list[str]:
    return [name for usual in _ADDRESS_FIELDS for name in names if fold(name) == usual]


def plain_address(address: str) -> str:
    """Without what differs between links to one page: the scheme, `www`, a fragment and tracking."""
    return re.sub(r"^(?:https?:)?//(?:www\.|m\.)?|#.*|[?&](?:utm_|fbclid|gidzl).*|/$", "", address.lower())


def site_of(address: str) -> str:
    """The name that its owner registered, so that an outlet's sections and mobile site are one."""
    with suppress(ValueError):
        return _registered(urlsplit(address if "//" in address else f"//{address}").hostname or "")
    return ""


@lru_cache(maxsize=4096)
def _registered(host: str) -> str:
    is_numeric = ":" in host or host[-1:].isdigit()
    return host if is_numeric or not host else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
