"""An element tree to paragraphs and headings. It may be HTML, or the simpler tree that trafilatura makes."""

import re
from typing import Any

import lxml.etree
import lxml.html

from indexer.readers.formats.outline import Block

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_CELLS = {"td", "th", "cell"}
_BLOCKS = {
    *_LEVELS,
    *("address", "article", "blockquote", "br", "caption", "dd", "div", "dt", "figcaption", "figure"),
    *("header", "hr", "li", "main", "ol", "p", "pre", "section", "table", "tr", "ul"),
    *("head", "item", "lb", "list", "quote", "row"),
}
_NOT_TEXT = {"script", "style", "noscript", "template", "svg", "title", "select", "button", "iframe"}
_FURNITURE = {"nav", "footer", "aside"}


def parse(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        return lxml.html.document_fromstring(html.replace("\0", "").encode(), parser)
    except lxml.etree.ParserError:  # nothing but spaces and comments
        return lxml.html.document_fromstring("<html></html>")


def text_of(element: Any) -> str:
    return " ".join(element.text_content().split())


def letters_of(text: str) -> str:
    """For telling that two pieces of a page say the same."""
    return re.sub(r"\W", "", text.casefold())


def blocks_of(root: Any) -> list[Block]:
    blocks: list[Block] = []
    pieces: list[str] = []
    levels = [0]
    walk = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS or element is root:
            if text := " ".join("".join(pieces).split()):
                blocks.append(Block(text, levels[-1]))
            pieces.clear()
        if event == "end":
            levels.pop()
            pieces += " " * (element.tag in _CELLS), element.tail or ""
            continue
        levels.append(_LEVELS.get(element.get("rend", element.tag), levels[-1]))
        if element.tag in _NOT_TEXT or element.tag in _FURNITURE:
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return blocks
