"""What a web page says of itself: its headline, summary, address and date."""

import re
from typing import Any

from indexer.readers.formats.html.markup import letters_of, text_of
from indexer.readers.web.addresses import is_url, shown

_LEAST_HEADLINE = 20  # characters: anything shorter may be the name of a site or a section


def metadata_of(page: Any) -> dict[str, str]:
    canonical = "".join(page.xpath("//link[@rel='canonical']/@href")[:1]).strip() or _meta(page, "og:url")
    found = {
        "url": shown(canonical) if is_url(canonical) else "",
        "date": _meta(page, "article:published_time") or _meta(page, "pubdate"),
    }
    return {name: value for name, value in found.items() if value}


def description_of(page: Any) -> str:
    return _meta(page, "og:description") or _meta(page, "description")


def headline_of(page: Any) -> str:
    """Best is a heading that the page's title repeats, as the title itself has the site's name in it too."""
    titles = [_meta(page, "og:title"), *map(text_of, page.xpath("(//title)[1]"))]
    named = letters_of(" ".join(titles))
    for tag in "h1", "h2", "h3":
        repeated = [text for text in map(text_of, page.iter(tag)) if letters_of(text) in named]
        if len(longest := max(repeated, key=len, default="")) >= _LEAST_HEADLINE:
            return longest
    from_title: str = max(re.split(r" [|/–—:•»-]+ ", next(filter(None, titles), "")), key=len)
    first = next(filter(None, map(text_of, page.iter("h1"))), "")
    if titles[0] and len(from_title) >= len(first) / 2:
        return from_title
    return first if len(first) >= min(len(from_title) / 2, _LEAST_HEADLINE) else from_title


def _meta(page: Any, name: str) -> str:
    values = page.xpath("//meta[@property=$name or @name=$name]/@content", name=name)
    return " ".join(values[0].split()) if values else ""
