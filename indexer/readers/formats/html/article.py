"""Finding the article in a page."""

import copy
import logging
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from itertools import chain, islice
from typing import Any

from lxml.etree import XPath, strip_tags

from indexer.document import Document
from indexer.fetching.addresses import is_url, shown
from indexer.readers import limits
from indexer.readers.formats.html import markup
from indexer.readers.formats.html.completion import completed, is_prose
from indexer.readers.formats.html.hiding import Unseen, hide_unseen
from indexer.readers.formats.html.markup import Placed, letters_of, text_of, text_of_page
from indexer.readers.formats.html.tags import BLOCKS, PLAIN_BLOCKS
from indexer.readers.formats.layout.omissions import PROSE, Omissions
from indexer.readers.formats.layout.outline import Block, joined, tidied
from indexer.readers.source import Content, Source

log = logging.getLogger(__name__)

# Trafilatura's own notes name no file, and ours say the same.
logging.getLogger("trafilatura").setLevel(logging.CRITICAL)

_LINK = re.compile(r"""(?i)href ?= ?["']?([^\s"'<>]{0,200}?(?://|%2f%2f)[^\s"'<>]+)""")
_WHOLE_PAGE = re.compile(r"<(?:html|body|head)[\s>]", re.IGNORECASE)
_DECLARED_ARTICLE = re.compile(r'"@type"\s*:\s*"(?:\w*Article|BlogPosting)"')
_COMMENTS = re.compile(r"(?:^|[\s_-])(?:comments?|cmt|binh-?luan)(?:$|[\s_-]|list|box|s?area)", re.IGNORECASE)
_COMMENTS_FLAG = re.compile(
    r"\b(?:has|with|no|allow|category|tag)[_-]\S+|\S+[_-](?:open|closed|enabled|on)\b"
)
_PASSED_OVER = (
    "//figure[not(.//img)][pre or blockquote]",
    "//div[not(.//p or .//div)][.//math]",
    "//*[p]/div[not(@class or @id or .//p or .//div or .//a or .//table)]",
)
"""Code, quotations, formulas and bare lines among paragraphs, which trafilatura takes for decoration."""
_PLAIN_TEXT = "text()[not(ancestor::a or ancestor::script or ancestor::style)]"
_OWN_TEXT, _ALL_TEXT = XPath(_PLAIN_TEXT), XPath(f".//{_PLAIN_TEXT}")

_HEADLINE_LINK = 30  # characters: a link this long names another story
_TEASER = 500  # characters: a listing has no more text than this between two such links
_ARTICLE = 700  # characters: more than a headline, a lead and a byline
_PARAGRAPH = 40  # characters: more than a label or a date
_SECTION_NAME = 20  # characters: an `h1` this short names a section, not a story

_LEAST_HEADLINE = 20  # characters: anything shorter may be the name of a site or a section


def read_html(source: Source) -> Iterator[Document]:
    html = text_of_page(source)
    links = dict.fromkeys(map(unescape, _LINK.findall(html)))
    yield replace(source.document(article_of(html, source.name)), links=tuple(links))


def article_of(html: str, origin: str, title: str = "") -> Content:
    """A fragment, as a CMS stores it, is all article; a whole page has to be searched for one."""
    if len(html) > limits.TEXT_BYTES:
        raise limits.too_large("the page", limits.TEXT_BYTES)
    page, omissions = markup.parse_as_shown(html), Omissions()
    unseen = hide_unseen(page)
    if _awaits_script(page, unseen):
        page, unseen = markup.parse_as_shown(html), []
    is_whole = bool(_WHOLE_PAGE.search(html))
    markup.make_divs(page, PLAIN_BLOCKS if is_whole else PLAIN_BLOCKS | {"aside"})
    for element in chain(*map(page.xpath, _PASSED_OVER)):  # their union would take quadratic time
        element.tag = "div" if element.tag == "figure" else "p"
    strip_tags(page, "math")
    markup.flatten(page)
    metadata, headline = _metadata_of(page), _headline_of(page)
    _drop_comments(page)
    _space_labels(page)
    placed = list(markup.placed_blocks(page))
    blocks = [each.block for each in placed if not each.is_apart]
    limits.check_length(_length(blocks))
    if is_whole:
        main = _with_lead(_without_story_links(_main_blocks(page, headline), page), blocks, page)
        blocks = main or blocks
        omissions.aside = [each.block.text for each in placed if each.is_apart and is_prose(each)]
        if not blocks or (not _DECLARED_ARTICLE.search(html) and _is_listing(page, blocks)):
            log.warning("%s: this page seems to hold no article; give the articles' own pages", origin)
            unseen = []
        elif main:
            blocks, omissions.skipped, omissions.aside = completed(blocks, placed, headline)
        elsewhere, unseen = unseen, _within_article(unseen, blocks, placed)
        if _length(blocks) < _TEASER and not unseen:
            omissions.aside += (each.text for each in elsewhere if len(each.text.strip()) >= PROSE)
    for text, visibility, _ in unseen:
        omissions.note_hidden(text, visibility)
    blocks = _without_titles(blocks, headline, title)
    markup.note_scans(page, _length(blocks), omissions)
    return joined(blocks, omissions)._replace(title=title or tidied([headline])[0], metadata=metadata)


def _without_titles(blocks: list[Block], *titles: str) -> list[Block]:
    known = set(map(letters_of, titles))
    body = [block for place, block in enumerate(blocks) if place > 4 or letters_of(block.text) not in known]
    return body or blocks


def _awaits_script(page: Any, unseen: list[Unseen]) -> bool:
    """A page whose prose is all hidden is one that a script uncovers."""
    if unseen and not markup.blocks_of(page):
        return True
    if sum(len(each.text) for each in unseen if len(each.text.strip()) >= PROSE) < _TEASER:
        return False
    prose = (each.block for each in markup.placed_blocks(page) if is_prose(each) and not each.is_apart)
    return _length(list(prose)) < 2 * PROSE


def _within_article(unseen: list[Unseen], article: list[Block], placed: list[Placed]) -> list[Unseen]:
    """Every site hides its menus. Only what is in a paragraph, or is one beside it, is of note."""
    if not unseen:
        return []
    lines = {letters_of(block.text) for block in article if len(block.text) >= _PARAGRAPH}
    paragraphs = {each.element for each in placed if letters_of(each.block.text) in lines}
    bodies = {paragraph.getparent() for paragraph in paragraphs}

    def is_of_note(text: str, element: Any) -> bool:
        for holder in (element, *element.iterancestors()):
            if holder.tag in ("a", "label", "time"):
                return False
            if holder in paragraphs:
                return True
            if holder.tag in BLOCKS:
                is_line = holder.tag == "p" and holder.getparent() in bodies
                return (is_line or len(text.strip()) >= _PARAGRAPH) and not bodies.isdisjoint(
                    islice(holder.iterancestors(), 2)
                )
        return False

    return [each for each in unseen if is_of_note(each.text, each.element)]


def _extracted(page: Any) -> list[Block]:
    with warnings.catch_warnings(action="ignore"):  # it complains that it has no SOCKS proxy support
        import trafilatura

    found: Any = trafilatura.bare_extraction(page, favor_precision=True, include_comments=False)
    return markup.blocks_of(found.body) if found else []


def _main_blocks(page: Any, headline: str) -> list[Block]:
    """Trafilatura's choice, unless much of it is teasers from outside the part that holds the headline.

    Teasers are the same on all of a site's pages, and would make copies of different articles.
    """
    blocks = _extracted(page)
    if (part := _part_with(headline, page)) is None:
        return blocks
    inside = letters_of(part.text_content())
    outside = [block for block in blocks if letters_of(block.text) not in inside]
    if _length(outside) < _length(blocks) / 3 or _has_prose(page, outside):
        return blocks
    alone = markup.parse("<html><body></body></html>")
    alone.body.append(copy.deepcopy(part))
    return _extracted(alone) or blocks


def _length(blocks: list[Block]) -> int:
    return sum(len(block.text) for block in blocks)


def _part_with(headline: str, page: Any) -> Any:
    """The smallest element round the headline that has enough text for an article."""
    heading = next((found for found in page.iter("h1", "h2", "h3") if text_of(found) == headline), None)
    for part in () if heading is None else heading.iterancestors():
        if len(" ".join("".join(_ALL_TEXT(part)).split())) >= _ARTICLE:
            return part
    return None


def _drop_comments(page: Any) -> None:
    """Readers' comments, unless the name is only a flag on something that holds the article."""
    for element in page.xpath("//body//*[@class or @id]"):
        named = _COMMENTS.search(
            _COMMENTS_FLAG.sub("", f"{element.get('class', '')} {element.get('id', '')}")
        )
        if named and element.tag not in ("article", "main") and not element.xpath(".//h1|.//main"):
            element.drop_tree()


def _space_labels(page: Any) -> None:
    """`<span>Huế</span>Sáng nay` is two words, set apart by a style sheet."""
    for label in page.iter("span"):
        if (label.text or "")[-1:].islower() and (label.tail or "")[:1].isupper():
            label.tail = f" {label.tail}"


def _without_story_links(blocks: list[Block], page: Any) -> list[Block]:
    """Lines that are no more than a link to another story."""
    links = (text_of(link) for link in page.iter("a") if not link.get("href", "#").startswith("#"))
    stories = {letters_of(text) for text in links if _HEADLINE_LINK <= len(text) <= 5 * _HEADLINE_LINK}
    return [block for block in blocks if letters_of(block.text) not in stories]


def _with_lead(main: list[Block], everything: list[Block], page: Any) -> list[Block]:
    """Sites often set the lead apart from the body; it is the paragraph that the description quotes."""
    description = letters_of(_description_of(page))[:60]
    if not main or len(description) < 40 or any(description in letters_of(block.text) for block in main):
        return main
    return [Block(block.text) for block in everything if description in letters_of(block.text)][:1] + main


def _is_listing(page: Any, blocks: list[Block]) -> bool:
    if sum(len(text_of(link)) >= _HEADLINE_LINK for link in page.iter("a")) < 10:
        return False
    longest_h1 = max((len(text_of(heading)) for heading in page.iter("h1")), default=0)
    is_section = 0 < longest_h1 < _SECTION_NAME and _length(blocks) < 3 * _ARTICLE
    return is_section or not _has_prose(page, blocks)


def _has_prose(page: Any, blocks: list[Block]) -> bool:
    """Whether these blocks anywhere run on for longer than a teaser, with no link to a story between."""
    extracted = " ".join(block.text for block in blocks[:1000])
    run = 0
    for element in page.iter():
        if element.tag == "a" and len(text_of(element)) >= _HEADLINE_LINK:
            run = 0
        for piece in _OWN_TEXT(element):
            if len(text := " ".join(piece.split())) > 20 and text in extracted:
                run += len(text)
        if run > _TEASER:
            return True
    return False


def _metadata_of(page: Any) -> dict[str, str]:
    canonical = "".join(page.xpath("//link[@rel='canonical']/@href")[:1]).strip() or _meta(page, "og:url")
    found = {
        "url": shown(canonical) if is_url(canonical) else "",
        "date": _meta(page, "article:published_time") or _meta(page, "pubdate"),
    }
    return {name: value for name, value in found.items() if value}


def _description_of(page: Any) -> str:
    return _meta(page, "og:description") or _meta(page, "description")


def _headline_of(page: Any) -> str:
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
