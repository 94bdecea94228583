"""A page's bytes to paragraphs and headings. A tree may be HTML, or trafilatura's simpler one."""

import email
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from operator import add
from typing import Any, NamedTuple

import lxml.etree
import lxml.html

from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.formats.html.hiding import hide_unseen
from indexer.readers.formats.html.stylesheet import declarations_in
from indexer.readers.formats.html.tags import BLOCKS, CELLS, FURNITURE, LEVELS, NOT_TEXT, PLAIN_BLOCKS, QUOTES
from indexer.readers.formats.layout.looks import points_in
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import Block, joined
from indexer.readers.formats.layout.symbols import RAISED, grouped
from indexer.readers.source import Content, Source

_CAPTION = 300  # characters
_SCAN_WIDTH = 375  # points
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_DEPTH = 150  # trafilatura parses parts of a page again, with a parser that stops at 255 levels

_PICTURED_FORMULA = re.compile(r"latex|math(?![a-z])|formula(?![a-z-])|\btex\b", re.IGNORECASE)
_MATH_SIGNS = {"mfrac": "/", "mroot": "√", "msup": "^", "msub": "_", "msubsup": "_^"}
_MATH_SIGNS |= {"mover": "^", "munder": "_", "munderover": "_^"}

_CHARSET = re.compile(rb"""<meta[^>]{0,200}charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_WEB_ARCHIVE = re.compile(rb"[^<]*?^(?:MIME-Version:|Content-Type: *multipart/)", re.I | re.M)


class Placed(NamedTuple):
    block: Block
    element: Any
    """The innermost block element round it."""
    linked: int
    """How many of its characters are in links."""
    is_apart: bool
    """Whether it is in a `nav`, `footer` or `aside`."""


def parse(html: str) -> Any:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        page = lxml.html.document_fromstring(html.replace("\0", "").encode("utf-8", "replace"), parser)
    except lxml.etree.ParserError:  # nothing but spaces and comments
        return lxml.html.document_fromstring("<html></html>")
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("the page has thousands of unclosed tags; open it in a browser and save it as text")
    return page


def parse_as_shown(html: str) -> Any:
    """As a browser has it: with what follows `</html>`, and with 10 to the 2nd as 10², not 102."""
    page = parse(_END_OF_PAGE.sub("", html))
    for power in page.iter("sup"):
        previous = power.getprevious()
        before = power.getparent().text if previous is None else previous.tail
        if (before or "")[-1:].isdigit() and (power.text or "").isdigit():
            power.text = power.text.translate(RAISED)
    pictures = (each for each in page.iter("img") if _PICTURED_FORMULA.search(each.get("class", "")))
    typed = [each for each in page.iter("math", "script") if "math" in f"{each.tag} {each.get('type')}"]
    for formula in typed or list(pictures):  # a page may have each formula in both ways
        formula.text, formula[:], formula.tag = f" {formula.get('alt') or _linear(formula)} ", [], "math"
    return page


def _linear(formula: Any) -> str:
    """MathML on one line, as Word's equations are: `(a+b)/2`, `x^2`."""
    for element in reversed(list(formula.iter())):
        parts = [part.text for part in element if not part.tag.startswith("annotation")]
        if signs := _MATH_SIGNS.get(element.tag):
            parts = ["".join(map(add, ["", *signs], map(grouped, parts)))]
        text = (element.text or "").strip() + " ".join(parts).strip()
        element.text = f"√{grouped(text)}" if element.tag == "msqrt" else text
    return str(formula.text)


def make_divs(page: Any, tags: set[str]) -> None:
    for element in page.iter(*tags):
        element.tag = "div"


def flatten(page: Any) -> None:
    """Unwraps the elements that unclosed tags have nested too deep, keeping their line breaks."""
    if not page.xpath("/*" * _DEPTH):
        return
    opened, tallest, deep = Counter[str](), [0], []
    runaway = set()
    for event, element in lxml.etree.iterwalk(page, events=("start", "end")):
        opened[element.tag] += 1 if event == "start" else -1
        if event == "start":
            tallest.append(0)
            if opened[element.tag] > _DEPTH / 5:
                runaway.add(element.tag)
            continue
        height = tallest.pop()
        tallest[-1] = max(tallest[-1], height + 1)
        if element.tag in runaway and len(tallest) + height >= _DEPTH / 2:
            deep.append(element)
    for element in deep:
        if element.tag in BLOCKS:
            element.addprevious(page.makeelement("br"))
            element.append(page.makeelement("br"))
        element.tag = "unwrapped"
    lxml.etree.strip_tags(page, "unwrapped")


def text_of(element: Any) -> str:
    return " ".join(element.text_content().split())


def letters_of(text: str) -> str:
    """For telling that two pieces of a page say the same."""
    return re.sub(r"\W", "", text.casefold())


def visible_blocks(html: str, omissions: Omissions) -> list[Block]:
    """All that a browser shows of HTML that is no web page, and so has no article to be searched for."""
    page = parse_as_shown(html)
    for text, visibility, _ in hide_unseen(page):
        omissions.note_hidden(text, visibility)
    make_divs(page, PLAIN_BLOCKS | FURNITURE)
    blocks = blocks_of(page)
    note_scans(page, sum(len(block.text) for block in blocks), omissions)
    return blocks


def shown_content(html: str) -> Content:
    omissions = Omissions()
    return joined(visible_blocks(html, omissions), omissions)


def note_scans(page: Any, characters_read: int, omissions: Omissions) -> None:
    """Upright pictures the size of a page, where the text does no more than introduce them."""
    for picture in page.iter("img") if characters_read < _CAPTION else ():
        size = {side: picture.get(side, "") for side in ("width", "height")}
        size |= declarations_in(picture.get("style", ""))
        if _SCAN_WIDTH <= (width := points_in(size["width"])) < (height := points_in(size["height"])):
            omissions.note_picture(width * height)


def blocks_of(root: Any) -> list[Block]:
    return [placed.block for placed in placed_blocks(root) if not placed.is_apart]


def placed_blocks(root: Any) -> Iterator[Placed]:
    pieces: list[str] = []
    levels, holders = [0], [root]
    links = linked = quotes = apart = 0
    walk = lxml.etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, step = element.tag, 1 if event == "start" else -1
        if tag in BLOCKS or element is root:
            if text := " ".join("".join(pieces).split()):
                block = Block(text, levels[-1], (text,) if quotes else ())
                yield Placed(block, holders[-1], linked, apart > 0)
            pieces.clear()
            linked = 0
        links += step * (tag == "a")
        apart += step * (tag in FURNITURE)
        quotes += step * (tag in QUOTES)
        if event == "end":
            levels.pop()
            holders.pop()
            pieces.append(" " * (tag in CELLS) + (element.tail or ""))
        else:
            levels.append(LEVELS.get(element.get("rend", tag), levels[-1]))
            holders.append(element if tag in BLOCKS else holders[-1])
            if tag in NOT_TEXT:
                walk.skip_subtree()
                continue
            pieces.append(element.text or "")
        linked += len(pieces[-1].strip()) if links else 0


def text_of_page(source: Source) -> str:
    """The page may be wrapped in a web archive (MHT)."""
    if _WEB_ARCHIVE.match(_head(source)):
        source = _unwrapped(source)
    if declared := _CHARSET.search(_head(source)):
        source = source._replace(charset=source.charset or declared[1].decode())
    return source.text()


def _head(source: Source) -> bytes:
    head = source.stream.read(8192)
    source.stream.seek(0)
    return head.removeprefix(b"\xef\xbb\xbf")


def _unwrapped(source: Source) -> Source:
    content = limits.read_whole(source.stream).lstrip(b"\xef\xbb\xbf \r\n")
    with suppress(RecursionError):
        for part in email.message_from_bytes(content).walk():
            page = part.get_payload(decode=True)
            if part.get_content_type() == "text/html" and isinstance(page, bytes):
                return source._replace(stream=io.BytesIO(page), charset=part.get_content_charset())
    raise Unreadable("the web archive holds no page; save it again")
