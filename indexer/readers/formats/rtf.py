"""RTF. Libraries for it drop the formatting, which is what tells hidden text, headings and quotations."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import IO

from indexer.document import Document
from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.encodings.charsets import WINDOWS_1252
from indexer.readers.formats.layout.looks import NARROW, WHITE, Colour, Look
from indexer.readers.formats.layout.omissions import OBJECTS, Omissions
from indexer.readers.formats.layout.outline import OPTIONAL_HYPHEN, Block, joined
from indexer.readers.formats.layout.paragraphs import (
    Run,
    is_quote_style,
    level_of_outline,
    level_of_style,
    paragraph,
    table_row,
)
from indexer.readers.formats.layout.symbols import drawn_by
from indexer.readers.source import Source

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})++)"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])|(?P<text>[^\\{}]++)",
    re.DOTALL,
)
_CHARACTERS = {
    "-": OPTIONAL_HYPHEN,
    **dict.fromkeys(("line", "page", "column", "nestrow"), "\n"),
    **dict.fromkeys(("tab", "nestcell"), "\t"),
    **dict.fromkeys(("emspace", "enspace", "qmspace", "~"), " "),
    **dict(zip(("lquote", "rquote", "ldblquote", "rdblquote", "bullet"), "‘’“”•", strict=True)),
    **dict(zip(("emdash", "endash", "_", "\\", "{", "}"), "—–-\\{}", strict=True)),
}
_BODY, _NOTE, _ASIDE, _SKIPPED = "body", "note", "aside", "skipped"
_DESTINATIONS = {
    **{name: name for name in ("fonttbl", "colortbl", "stylesheet", "pict", "fldinst")},
    **dict.fromkeys(("footnote", "shptxt"), _NOTE),
    **dict.fromkeys(("annotation", "header", "headerl", "headerr", "headerf"), _ASIDE),
    **dict.fromkeys(("footer", "footerl", "footerr", "footerf"), _ASIDE),
    **dict.fromkeys(("info", "listtext", "pntext", "object", "nonshppict", "shprslt"), _SKIPPED),
    **dict.fromkeys(("sp", "xe", "tc", "nonesttables", "mmathPict", "mmathPr", "listtable"), _SKIPPED),
}
_READ_THROUGH = {"shppict", "shpinst", "moMath", "moMathPara", "nesttableprops", "cs", "ts", "ds"}
_NO_WRAP = 3  # text runs over such a shape, and round any other
_CODE_PAGES = {0: 1252, 2: 1252, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258}
_CODE_PAGES |= {177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250}


@dataclass(slots=True)
class _Group:
    """What a pair of braces restores."""

    destination: str = _BODY
    look: Look = field(default_factory=Look)
    font: int = 0
    level: int = 0
    shading: Colour | None = WHITE
    highlight: Colour | None = None
    is_quote: bool = False
    is_deleted: bool = False
    in_table: bool = False
    fallback_length: int = 1
    unicode_for: str = ""
    """Where text is given twice, the destination of the second, which has all its letters."""


@dataclass(slots=True)
class _Flow:
    """The body, or the notes and text boxes that follow it."""

    blocks: list[Block] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    cells: list[list[Block]] = field(default_factory=lambda: [[]])


def read_rtf(source: Source) -> Iterator[Document]:
    source.check_size()
    omissions = Omissions()
    yield source.document(joined(rtf_blocks(source.stream, omissions), omissions))


def rtf_blocks(stream: IO[bytes], omissions: Omissions) -> list[Block]:
    return _Reader(omissions).read(stream.read())


class _Reader:
    def __init__(self, omissions: Omissions) -> None:
        self._omissions = omissions
        self._group, self._outer = _Group(), list[_Group]()
        self._flows = {_BODY: _Flow(), _NOTE: _Flow()}
        self._code_page, self._default_font = 1252, 0
        self._font_pages: dict[int, int] = {}
        self._names: dict[tuple[str, int], str] = {}
        """The names of fonts and styles, by their table and number."""
        self._entry = 0
        self._instruction: list[str] = []
        self._colours: list[Colour | None] = []
        self._channels: dict[str, int] = {}
        self._picture: dict[str, int] = {}
        self._to_skip = self._length = 0
        self._is_optional = self._has_shapes = self._has_backdrop = self._row_is_shaded = False
        self._is_drop_cap = False

    def read(self, content: bytes) -> list[Block]:
        position = max(content.find(b"{"), 0)
        while token := _TOKEN.match(content, position):
            position = token.end()
            if token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
            elif word := token["word"] or token["sign"]:
                self._control(word.decode("latin-1"), int(token["number"] or 1))
            elif token["brace"] == b"{":
                self._open()
            elif token["brace"] and len(self._outer) <= 1:
                self._end_row()
                return self._flows[_BODY].blocks + self._flows[_NOTE].blocks
            elif token["brace"]:
                self._close()
            elif self._group.destination not in (_SKIPPED, "pict"):
                escaped = bytes.fromhex((token["hex"] or b"").replace(b"\\'", b"").decode())
                self._bytes(escaped or token["text"].translate(None, b"\r\n\0"), is_raw=not escaped)
        raise Unreadable("the RTF file is cut short; copy or save it again")

    def _open(self) -> None:
        if len(self._outer) > 10 * limits.NESTING:
            raise Unreadable("the RTF file is corrupt; open it and save it again")
        self._outer.append(self._group)
        self._group, self._to_skip = replace(self._group), 0
        if self._group.destination == "stylesheet" and len(self._outer) == 3:
            self._entry = 0

    def _close(self) -> None:
        if self._group.destination not in (self._outer[-1].destination, self._outer[-1].unicode_for):
            if self._group.destination == _NOTE:
                self._end_row()
            elif self._group.destination == "pict":
                size, self._picture = self._picture, {}
                scale = size.get("picscalex", 100) * size.get("picscaley", 100) / 100**2
                twips = size.get("picwgoal", 0) * size.get("pichgoal", 0)
                self._omissions.note_picture(abs(twips * scale) / 20**2)
        self._group, self._to_skip = self._outer.pop(), 0
        if self._instruction and self._group.destination in self._flows:
            instruction, self._instruction = "".join(self._instruction), []
            self._text(drawn_by(instruction))

    def _control(self, word: str, number: int) -> None:
        group, is_optional, self._is_optional = self._group, self._is_optional, word == "*"
        if word == "ud" and group.unicode_for:
            group.destination = group.unicode_for
            return
        if word == "upr":
            group.destination, group.unicode_for = _SKIPPED, group.destination
        if group.destination == _SKIPPED:
            return
        self._has_backdrop |= word == "background"
        if word == "object":
            self._omissions.unread[OBJECTS] += 1
        if word in _DESTINATIONS and (group.destination in self._flows or _DESTINATIONS[word] == _SKIPPED):
            group.destination = _DESTINATIONS[word]
            group.in_table = False
        elif is_optional and word not in _READ_THROUGH:
            group.destination = _SKIPPED
        elif word == "u":
            self._text(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word == "uc":
            group.fallback_length = max(number, 0)
        elif word in _CHARACTERS:
            self._text(_CHARACTERS[word][self._to_skip :])
            self._to_skip = 0
        elif group.destination in self._flows:
            self._structure(word, number)
            self._format(word, number)
        elif word in ("f", "s", "cs", "ts", "ds") and (word == "f") == (group.destination == "fonttbl"):
            self._entry = number
        elif word == "cpg" or (word == "fcharset" and number in _CODE_PAGES):
            self._font_pages[self._entry] = number if word == "cpg" else _CODE_PAGES[number]
        else:
            (self._picture if group.destination == "pict" else self._channels)[word] = number

    def _structure(self, word: str, number: int) -> None:
        group = self._group
        match word:
            case "dropcapli":
                self._is_drop_cap = True
            case "par" if self._is_drop_cap:  # it has a paragraph to itself
                self._is_drop_cap = False
            case "par" | "sect" | "\n" | "\r":
                self._end_paragraph()
            case "cell":
                group.in_table = True
                self._end_paragraph()
                self._flows[group.destination].cells.append([])
            case "row":
                self._end_row()
            case "pard":
                group.level, group.shading, group.is_quote, group.in_table = 0, WHITE, False, False
            case "intbl":
                group.in_table = True
            case "trowd":
                self._row_is_shaded = False
            case "clcbpat" | "clcbpatraw":
                self._row_is_shaded |= self._colour(number) not in (None, WHITE)
            case "shp":
                self._has_shapes = True
            case "shpwr":
                self._has_backdrop |= number == _NO_WRAP
            case "s":
                name = self._name("stylesheet", number)
                group.level, group.is_quote = level_of_style(name) or 0, is_quote_style(name)
            case "outlinelevel":
                group.level = level_of_outline(number)
            case "ansicpg":
                self._code_page = number
            case "deff":
                group.font = self._default_font = number
            case "mden" | "msup" | "msub":
                self._text({"mden": "/", "msup": "^", "msub": "_"}[word])
            case _ if re.fullmatch(r"m\w+Pr", word):  # an equation's settings
                group.destination = _SKIPPED

    def _format(self, word: str, number: int) -> None:
        group, look = self._group, self._group.look
        match word:
            case "plain":
                group.look, group.font = Look(), self._default_font
                group.highlight, group.is_deleted = None, False
            case "f":
                group.font = number
            case "v":
                group.look = look._replace(hidden=number != 0)
            case "fs":
                group.look = look._replace(size=number / 2 or 11)
            case "cf":
                group.look = look._replace(colour=self._colour(number))
            case "charscalex":
                group.look = look._replace(squeezed=0 < number <= NARROW)
            case "super" | "nosupersub" | "sub":
                group.look = look._replace(raised=word == "super")
            case "cs":
                group.look = look._replace(quoted=is_quote_style(self._name("stylesheet", number)))
            case "highlight" | "chcbpat" | "cb":
                group.highlight = self._colour(number)
            case "cbpat":
                group.shading = self._colour(number) or WHITE
            case "deleted":
                group.is_deleted = number != 0

    def _name(self, table: str, number: int) -> str:
        return self._names.get((table, number), "").partition(";")[0].strip()

    def _colour(self, number: int) -> Colour | None:
        return self._colours[number] if 0 <= number < len(self._colours) else None

    def _bytes(self, content: bytes, is_raw: bool) -> None:
        content, self._to_skip = content[self._to_skip :], max(self._to_skip - len(content), 0)
        page = self._font_pages.get(self._group.font, self._code_page)
        text = content.decode("latin-1").translate(WINDOWS_1252)
        if page != 1252:
            with suppress(LookupError):
                text = codecs.decode(content, f"cp{page}", "replace")
        if is_raw:  # against the standard, a script that fills in a template writes UTF-8
            with suppress(UnicodeDecodeError):
                text = content.decode()
        self._text(text)

    def _text(self, text: str) -> None:
        group = self._group
        if group.destination == "colortbl":
            for _ in range(text.count(";")):
                given, self._channels = self._channels, {}
                channels = tuple(given.get(name, 0) for name in ("red", "green", "blue"))
                self._colours.append(channels if "red" in given else None)
        elif group.destination == _ASIDE:
            self._omissions.aside.append(text)
        elif group.destination == "fldinst":
            self._instruction.append(text)
        elif group.destination not in self._flows:
            key = (group.destination, self._entry)
            self._names[key] = (self._names.get(key, "") + text)[:100]
        elif text and not group.is_deleted:
            limits.check_length(length := self._length + len(text))
            self._length = length
            look = group.look._replace(
                fill=group.highlight or group.shading,
                quoted=group.look.quoted or group.is_quote,
                font=self._name("fonttbl", group.font),
            )
            self._flows[group.destination].runs.append(Run(text, look))

    def _end_paragraph(self) -> None:
        group = self._group
        flow = self._flows.get(group.destination, self._flows[_BODY])
        in_shape = self._has_shapes and group.destination == _NOTE
        over_drawing = self._has_backdrop or in_shape or (group.in_table and self._row_is_shaded)
        blocks = paragraph(_merged(flow.runs), group.level, self._omissions, over_drawing)
        (flow.cells[-1] if group.in_table else flow.blocks).extend(blocks)
        flow.runs = []

    def _end_row(self) -> None:
        flow = self._flows.get(self._group.destination, self._flows[_BODY])
        if flow.runs:
            self._end_paragraph()
        flow.blocks += table_row(flow.cells)
        flow.cells = [[]]


def _merged(runs: list[Run]) -> list[Run]:
    """RTF escapes one letter at a time, and writes a character beyond U+FFFF as two."""
    texts = ((look, "".join(run.text for run in same)) for look, same in groupby(runs, lambda run: run.look))
    return [
        Run(text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace"), look)
        for look, text in texts
    ]
