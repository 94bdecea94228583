"""Whose each article of a crawl is, and when it came out."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, lru_cache
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from indexer.analysis.hashing import hash_text
from indexer.dates import FIRST_MOMENT, Dated, dated, parse_date, period_of, zone_named
from indexer.document import Document, name_of
from indexer.fetching.addresses import shown
from indexer.metadata import date_values, values_at
from indexer.readers.records.fields import fold

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_ADDRESS_FIELDS = ("url", "link", "canonicalurl", "articleurl", "uri", "href", "duongdan")
_ADDRESS = re.compile(r"(?:https?:)?//[^\s/]+(?:/.*)?|[\w-]+(?:\.[\w-]+)+(?:/\S*)?", re.IGNORECASE)
_SOURCE_LINE, _LINE = re.compile(r"\b(?:Theo|Nguồn|Source)\b|\(theo "), 60  # characters at a text's end
_IN_WARC = re.compile(r"\.(?:warc|wet)\b[.\w]*:\d+$", re.IGNORECASE)
_MIRROR = re.compile(
    r"""(?:(?:https?:)?//)? (?:www\.)?
    (?: (?:[\w-]+\.)? (?:cdn\.ampproject\.org|bing-amp\.com) (?:/[a-z]{1,2})+ /
      | google(?:\.\w+){1,2} /amp (?:/s)? /
      | webcache\.googleusercontent\.com /search\?q=cache: (?:[\w-]{12}:)?
      | (?:web\.|wayback\.)? archive\.(?:org|today|is|ph|li|md|vn)
        (?: (?:/web)? /[^/]+/ (?=https?:|[\w-]+\.[\w.:-]+/) | (?:/.*)?$ )
    ) (?:https?:/+)?""",
    re.VERBOSE | re.IGNORECASE,
)
_BLOG_HOSTS = re.compile(
    r"blogspot\..+|(?:wordpress|substack|medium|tumblr|weebly|livejournal|typepad|over-blog|jimdofree)\.com"
    r"|ghost\.io|home\.blog|(?:violet|webnode)\.vn"
)
"""Those that give each customer a subdomain, and that the Public Suffix List lacks."""
_NEVER_SET = {date(1, 1, 1), date(1753, 1, 1), date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1)}
"""What databases and clocks give for an empty date. It would make a copy the original."""


class Article(NamedTuple):
    """What is held in memory of each."""

    outlet: str
    """Empty if it is unknown."""
    date: Dated | None
    period: tuple[datetime, datetime]
    """The first and the last second at which it may have come out."""
    identity: int
    """Equal for two crawls of one page that has not changed."""
    page: int
    """Equal for one address, though a counter or the title may have changed."""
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
        page = plain_address(address)
        identity = hash_text(f"{outlet} {page or name_of(document)} {headline}")
        when, period = self._time_of(document)
        return Article(
            outlet,
            when,
            period,
            identity,
            hash_text(page) if "/" in page else identity,
            headline,
            names_source=bool(_SOURCE_LINE.search(document.text[-_LINE:])),
        )

    def date_of(self, document: Document) -> Any:
        """As it was written. `published_at` comes first: in a WARC file `date` is that of the crawl."""
        published = "published_at" if document.metadata.get("published_at") else None
        values = date_values(document.metadata, self.date or published)
        return next(chain(filter(parse_date, values), values), None)

    def _time_of(self, document: Document) -> tuple[Dated | None, tuple[datetime, datetime]]:
        """A date may name only a day, and that of a crawl shows only that the page was out by then."""
        written, zone = self.date_of(document), zone_named(self.timezone)
        if not (when := dated(written, zone)) or when.moment.date() in _NEVER_SET:
            return None, (FIRST_MOMENT, FIRST_MOMENT)
        if _IN_WARC.search(document.origin) and written != document.metadata.get("published_at"):
            return when, (FIRST_MOMENT, when.moment)
        return when, period_of(str(written).strip(), zone) or (when.moment, when.moment)

    def _named_in(self, metadata: Mapping[str, Any]) -> str:
        values = values_at(metadata, str(self.outlet))
        return " ".join(str(values[0]).split()) if values else ""


def address_of(document: Document) -> str:
    """Its `url` or the like, or else its id if that is an address. Empty if it has none."""
    for name in _address_fields(tuple(document.metadata)):
        if isinstance(value := document.metadata[name], str) and _ADDRESS.fullmatch(value.strip()):
            return _without_password(value.strip())
    id = document.id or ""
    return _without_password(id) if id.startswith(("http://", "https://")) else ""


def _without_password(address: str) -> str:
    """The pages are sent to others. A fragment stays, as some sites tell their articles apart by it."""
    return shown(address) if "@" in address else address


@lru_cache(maxsize=256)
def _address_fields(names: tuple[str, ...]) -> list[str]:
    return [name for usual in _ADDRESS_FIELDS for name in names if fold(name) == usual]


def plain_address(address: str) -> str:
    """Without what differs between links to one page: the scheme, `www`, a fragment and tracking."""
    address = _mirrored(address).lower()
    return re.sub(r"^(?:https?:)?//(?:www\.|m\.)?|#.*|[?&](?:utm_|fbclid|gidzl).*|/$", "", address)


def _mirrored(address: str) -> str:
    """The page that an AMP cache or an archive shows: no address, if it does not say. Any other is itself."""
    while mirror := _MIRROR.match(address):
        address = f"//{address[mirror.end() :]}"
    return address


def site_of(address: str) -> str:
    """The name that its owner registered, so that an outlet's sections and mobile site are one."""
    address = _mirrored(address)
    with suppress(ValueError):
        return _registered(urlsplit(address if "//" in address else f"//{address}").hostname or "")
    return ""


@lru_cache(maxsize=4096)
def _registered(host: str) -> str:
    if not host or ":" in host or host[-1].isdigit():
        return host
    site: str = _suffixes().privatesuffix(host) or host
    if _BLOG_HOSTS.fullmatch(site):
        return ".".join(host.removeprefix("www.").split(".")[-site.count(".") - 2 :])
    return site


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
