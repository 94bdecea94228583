"""A web page's article: its headline and body, without menus, footers and comments."""

import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from indexer.document import Document, Heading
from indexer.readers import limits, markup
from indexer.readers.outline import Block, joined, tidied
from indexer.readers.source import Source

log = logging.getLogger(__name__)

# Left without a handler, trafilatura's notes on pages it dislikes would be printed.
logging.getLogger("trafilatura").addHandler(logging.NullHandler())

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_WHOLE_PAGE = re.compile(r"<(?:html|body|head)[\s>]", re.IGNORECASE)
_DECLARED_ARTICLE = re.compile(r'"@type"\s*:\s*"(?:\w*Article|BlogPosting)"')
_COMMENTS = re.compile(r"(?:^|[\s_-])(?:comments?|cmt|binh-?luan)(?:$|[\s_-]|list|box|s?area)", re.IGNORECASE)

_HEADLINE_LINK = 30  # characters: a link this long names another story
_TEASER = 500  # characters: a listing has no more text than this between two such links


class Article(NamedTuple):
    title: str
    text: str
    headings: tuple[Heading, ...]
    metadata: dict[str, str]


def read_html(source: Source) -> Iterator[Document]:
    if declared := _CHARSET.search(source.stream.read(8192)):
        source = source._replace(charset=source.charset or declared[1].decode())
    source.stream.seek(0)
    article = article_of(source.text(), source.name)
    yield source.document(article.text, article.headings, title=article.title, metadata=article.metadata)


def article_of(html: str, origin: str, title: str = "") -> Article:
    """A fragment, as a CMS stores it, is all article; a whole page has to be searched for one."""
    if len(html) > limits.TEXT_BYTES:
        raise limits.too_large("the page", limits.TEXT_BYTES)
    page = markup.parse(html)
    metadata = _metadata(page)
    headline = _headline(page)
    _drop_comments(page)
    blocks = markup.blocks_of(page)
    if _WHOLE_PAGE.search(html):
        blocks = _with_lead(_main_blocks(page), blocks, page) or blocks
        if not blocks or (_is_listing(page, blocks) and not _DECLARED_ARTICLE.search(html)):
            log.warning("%s: this page seems to hold no article; give the articles' own pages", origin)
    known = {_letters(headline), _letters(title)}
    body = [block for n, block in enumerate(blocks) if n > 4 or _letters(block.text) not in known]
    return Article(title or tidied([headline])[0], *joined(body or blocks), metadata)


def _main_blocks(page: Any) -> list[Block]:
    with warnings.catch_warnings(action="ignore"):  # it complains that it has no SOCKS proxy support
        import trafilatura

    found: Any = trafilatura.bare_extraction(page, favor_precision=True, include_comments=False)
    return markup.blocks_of(found.body) if found else []


def _text(element: Any) -> str:
    return " ".join(element.text_content().split())


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.casefold())


def _meta(page: Any, name: str) -> str:
    values = page.xpath("//meta[@property=$name or @name=$name]/@content", name=name)
    return " ".join(values[0].split()) if values else ""


def _metadata(page: Any) -> dict[str, str]:
    canonical = "".join(page.xpath("//link[@rel='canonical']/@href")[:1]).strip() or _meta(page, "og:url")
    found = {
        "url": canonical if canonical.startswith(("http://", "https://")) else "",
        "date": _meta(page, "article:published_time") or _meta(page, "pubdate"),
    }
    return {name: value for name, value in found.items() if value}


def _headline(page: Any) -> str:
    """The heading that the page's own title repeats. The title alone carries the site's name too."""
    titles = [_meta(page, "og:title"), *map(_text, page.xpath("(//title)[1]"))]
    named = _letters(" ".join(titles))
    headings = [text for text in map(_text, page.iter("h1", "h2", "h3")) if _letters(text)]
    repeated = max((text for text in headings if _letters(text) in named), key=len, default="")
    longest_part = max(re.split(r" [|/–—:•»-]+ ", next(filter(None, titles), "")), key=len)
    if repeated and len(repeated) >= len(longest_part) / 2:
        return repeated
    first = next(filter(None, map(_text, page.iter("h1"))), "")
    if titles[0] and len(longest_part) >= len(first) / 2:
        return longest_part
    return first if len(first) >= len(longest_part) / 2 else longest_part


def _drop_comments(page: Any) -> None:
    """Readers' comments, unless the name is only a flag on something that holds the article."""
    for element in page.xpath("//body//*[@class or @id]"):
        named = _COMMENTS.search(f"{element.get('class', '')} {element.get('id', '')}")
        if named and element.tag not in ("article", "main") and not element.xpath(".//h1|.//main"):
            element.drop_tree()


def _with_lead(main: list[Block], everything: list[Block], page: Any) -> list[Block]:
    """Sites often set the lead apart from the body; it is the paragraph that the description quotes."""
    description = _letters(_meta(page, "og:description") or _meta(page, "description"))[:60]
    if not main or len(description) < 40 or any(description in _letters(block.text) for block in main):
        return main
    return [Block(block.text) for block in everything if description in _letters(block.text)][:1] + main


def _is_listing(page: Any, blocks: list[Block]) -> bool:
    extracted = " ".join(block.text for block in blocks[:1000])
    links = run = longest = 0
    for node in page.xpath("//body//a | //body//text()[not(ancestor::a)]"):
        if not isinstance(node, str):
            if len(_text(node)) >= _HEADLINE_LINK:
                links, run = links + 1, 0
        elif len(text := " ".join(node.split())) > 20 and text in extracted:
            run += len(text)
            if (longest := max(longest, run)) > _TEASER:
                return False
    return links >= 10
