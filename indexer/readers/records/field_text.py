"""The text of one field, which is a plain string, HTML or a chat."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from indexer.document import Heading
from indexer.readers import limits
from indexer.readers.encodings.garbled import mend
from indexer.readers.options import ReadOptions
from indexer.readers.records.chats import Chat
from indexer.readers.records.fields import names_html
from indexer.readers.source import Content, LeftOut

_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)
_TAG = re.compile(
    r"""<(?P<end>/?)(?P<name>[a-z][\w:-]*+)
        (?P<attributes>(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?+){0,50}+)\s*+(?P<shut>/?)>""",
    re.IGNORECASE | re.VERBOSE,
)
_PROLOGUE = re.compile(r"(?:[\s\ufeff]|&nbsp;|<!--.*?-->|<\?xml[^>]*+>)*+", re.DOTALL)
_LINE = re.compile(r"\S.*")
_CODE = re.compile(r"`[^`\n<]{0,80}<|```")  # Markdown that shows tags

_SHORTCODE = re.compile(
    r"""\[(/?)([a-z][\w-]*+)((?:\s++[\w-]++=(?:"[^"]*+"|'[^']*+'|[^\s\[\]]++))*+)\s*+/?\](?!\()"""
)
_SHORTCODES = re.compile(rf"(?:{_SHORTCODE.pattern})++")
_SHOWN_ATTRIBUTE = re.compile(r"""(?:text|title|heading|caption|content|\bh\d)=(["'])(.*?)\1""")

_EMPTY = {"br", "hr", "img", "meta", "link", "col", "source", "wbr", "input", "embed"}
_LITTER = {"a", "img", "noscript"}
_BLOCKS = {
    *("p", "div", "ul", "ol", "li", "dl", "dt", "dd", "pre", "blockquote", *(f"h{n}" for n in range(1, 7))),
    *("table", "thead", "tbody", "tfoot", "tr", "td", "th", "caption", "colgroup", "figure", "figcaption"),
    *("article", "section", "header", "footer", "main", "aside", "nav", "center", "address", "body", "head"),
}
_ELEMENTS = {
    *_EMPTY,
    *_BLOCKS,
    *("a", "b", "i", "u", "s", "q", "em", "strong", "span", "font", "sub", "sup", "small", "big", "mark"),
    *("code", "abbr", "cite", "del", "ins", "strike", "time", "label", "style", "script", "noscript"),
    *("iframe", "video", "audio", "picture", "o:p"),
}


def is_fragment(value: str) -> bool:
    """Whether a string is HTML as an editor saves it. One that only speaks of tags, or has `a<b`, is not."""
    if "<" not in value or not (tags := list(_TAG.finditer(value))):
        return False
    known = [tag for tag in tags if tag["name"].lower() in _ELEMENTS]
    if 2 * len(known) <= len(tags):
        return False
    opened = Counter(tag["name"].lower() for tag in known if not tag["end"] and not tag["shut"])
    closed = Counter(tag["name"].lower() for tag in known if tag["end"])
    first, prologue = known[0], _PROLOGUE.match(value)
    name, is_styled = first["name"].lower(), "=" in first["attributes"]
    opens = prologue is not None and first.start() == prologue.end() and not first["end"]
    if opens and name in _BLOCKS and (closed[name] or is_styled or (name == "p" and opened[name] > 1)):
        return True
    elements = [tag for tag in known if not tag["end"]]
    if _is_littered(value, len(elements), opens and name not in _LITTER):
        return False
    if opens and (is_styled or (closed[name] and value.rstrip().endswith(">"))):
        return True
    if _CODE.search(value) or any(_is_mention(tag, value) for tag in known):
        return False
    if any(opened[name] != closed[name] for name in opened | closed if name not in {*_EMPTY, "p", "li"}):
        return False
    return len(elements) > 1 or is_styled or name == "br"


def _is_littered(value: str, elements: int, opens_with_markup: bool) -> bool:
    """Plain lines, with the few tags that were left in when they were taken from the web."""
    lines = _LINE.findall(value)
    if not opens_with_markup and len(lines) > 2:  # the tags of one line then count as one
        elements = min(elements, sum(bool(_TAG.search(line)) and not _is_banner(line) for line in lines))
    return 2 * elements < len(lines)


def _is_banner(line: str) -> bool:
    """A linked picture, and nothing else."""
    names = {tag["name"].lower() for tag in _TAG.finditer(line)}
    return "a" in names and names <= _LITTER and not _TAG.sub("", line).strip()


def _is_mention(tag: re.Match[str], value: str) -> bool:
    """A tag that stands in a sentence as a word does: `the <br> tag`, or `write <p>Hello</p>`."""
    before, after = value[max(tag.start() - 2, 0) : tag.start()], value[tag.end() : tag.end() + 2]
    if tag["end"] or tag["shut"] or not re.fullmatch(r"""[\w:,] |.?["'“‘(]""", before):
        return False
    is_bare = not tag["attributes"] and re.match(r"""[,.;)"'”’]| [^\W\dA-Z]|$""", after)
    return bool(is_bare) or tag["name"].lower() in _BLOCKS


def without_shortcodes(value: str) -> str:
    """The string less the `[vc_row width="1/2"]` with which WordPress lays a post out.

    One that stands in a sentence or in code may be what the text is about, and stays.
    """
    if "[/" not in value or "```" in value:
        return value
    tags = _SHORTCODE.findall(value)
    opened, closed = ({name for end, name, _ in tags if end == kind} for kind in ("", "/"))
    paired = opened & closed
    if not any(attributes or "_" in name for _, name, attributes in tags if name in paired):
        return value
    names = paired | {name for _, name, attributes in tags if attributes or "_" in name}

    def shown(run: re.Match[str]) -> str:
        before, after = value[run.start() - 1 : run.start()], value[run.end() : run.end() + 1]
        is_layout = before in "\n>" or after in "\r\n<" or "][" in run[0]
        if not is_layout or not names.issuperset(name for _, name, _ in _SHORTCODE.findall(run[0])):
            return run[0]
        return "\n".join(["", *(text for _, text in _SHOWN_ATTRIBUTE.findall(run[0])), ""])

    if (post := _SHORTCODES.sub(shown, value)) == value or not post.strip():
        return value
    return post.strip().replace("\n", "<br>" if "</" in post else "\n")  # WordPress shows line breaks


def is_plain(path: str, value: str | Chat, options: ReadOptions) -> bool:
    """Whether the text is the string as it stands."""
    if isinstance(value, Chat) or options.text_format:
        return not isinstance(value, Chat) and options.text_format == "text"
    is_html = names_html(path) or _WHOLE_PAGE.match(value) or is_fragment(value)
    return not is_html and without_shortcodes(value) == value


def content_of(path: str, value: str | Chat, options: ReadOptions, origin: str, title: str) -> Content:
    """A page keeps the title that is given, or else has its headline."""
    text, left_out = value if isinstance(value, Chat) else (value, LeftOut())
    if isinstance(value, str) and options.text_format != "text":
        text = without_shortcodes(text)
        if names_html(path) or _WHOLE_PAGE.match(text):
            from indexer.readers.formats.html.article import article_of

            return article_of(text, origin, title)
        if options.text_format or is_fragment(text):
            from indexer.readers.formats.html.markup import shown_content

            return shown_content(text)
    limits.check_length(len(text))
    return Content(mend(text), left_out=left_out)


def joined(parts: Sequence[Content]) -> Content:
    """Several fields' texts as one, a line for each that has any."""
    if len(parts) == 1:
        return parts[0]
    text = ""
    headings: list[Heading] = []
    quotations: list[tuple[int, int]] = []
    for part in parts:
        text += "\n" if text and part.text else ""
        headings += (
            Heading(start + len(text), end + len(text), level) for start, end, level in part.headings
        )
        quotations += ((start + len(text), end + len(text)) for start, end in part.quotations)
        text += part.text
    limits.check_length(len(text))
    warnings, words, opaque = zip(*(part.left_out for part in parts), strict=True)
    left_out = LeftOut(tuple(dict.fromkeys(chain(*warnings))), "".join(words), any(opaque))
    title = next((part.title for part in parts if part.title), "")
    return Content(text, tuple(headings), tuple(quotations), left_out, title)
