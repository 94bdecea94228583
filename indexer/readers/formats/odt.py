"""OpenDocument text, as Writer shows it with tracked changes accepted."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from indexer.document import Document
from indexer.errors import Unreadable
from indexer.readers.formats.layout.looks import NARROW, WHITE, Look, colour_of, number_in, points_in
from indexer.readers.formats.layout.omissions import OBJECTS, Omissions
from indexer.readers.formats.layout.outline import Block, joined
from indexer.readers.formats.layout.package import Package, attributes_of, child, opened_package, tag_of
from indexer.readers.formats.layout.paragraphs import (
    Run,
    is_quote_style,
    level_of_style,
    paragraph,
    table_row,
)
from indexer.readers.source import Source

_MARKS = {"s": " ", "tab": "\t", "line-break": "\n"}
_NOT_TEXT = {"tracked-changes", "note-citation", "placeholder", "ruby-text", "number", "forms", "script"}
_NOT_TEXT |= {"binary-data", "covered-table-cell", "index-title-template"}
_ASIDE = {"annotation", "title", "desc"}
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_LONGEST_CHAIN = 20  # styles may be based on each other in a ring
_UNDER_DRAWING = 30  # paragraphs that a floating shape, as on a cover, may lie behind


def read_odt(source: Source) -> Iterator[Document]:
    package = Package(opened_package(source))
    if next(package.tree("META-INF/manifest.xml").iter("{*}encryption-data"), None) is not None:
        raise Unreadable("the document is encrypted; save a copy without the password")
    content, sheet = package.tree("content.xml"), package.tree("styles.xml")
    if (body := child(content, "body", "text")) is None:
        raise Unreadable("this OpenDocument file is no text document; save it as .odt, .ods or PDF")
    omissions = Omissions()
    if (headers := child(sheet, "master-styles")) is not None:
        omissions.aside.append("".join(headers.itertext()).strip())
    styles = _Styles(sheet, content)
    walker = _Walker(package, styles, omissions)
    blocks = list(walker.blocks(body, styles.page))
    yield source.document(joined(blocks + walker.notes, omissions))


class _Styles:
    def __init__(self, sheet: Any, content: Any) -> None:
        named, automatic = child(sheet, "styles"), child(content, "automatic-styles")
        every = [style for group in (named, automatic) if group is not None for style in group]
        self._styles = {
            (given.get("family"), given.get("name")): style
            for style in every
            if (given := attributes_of(style))
        }
        self.look = cache(self._look)
        self.page = _formatted(Look(), self._styles.get(("paragraph", None), ()))
        layouts = sheet.iter("{*}page-layout-properties", "{*}drawing-page-properties")
        if any(_formatted(Look(), [layout]).fill != WHITE for layout in layouts):
            self.page = self.page._replace(fill=None)

    def names(self, family: str, name: str) -> list[str]:
        """The style's name and those of its parents, the most general first."""
        names: list[str] = []
        while name and len(names) < _LONGEST_CHAIN:
            names.insert(0, name)
            name = attributes_of(self._styles.get((family, name))).get("parent-style-name", "")
        return names

    def is_wrapped(self, name: str) -> bool:
        """Whether text flows round a shape of this style, and so cannot lie on it."""
        styles = (self._styles.get(("graphic", each)) for each in reversed(self.names("graphic", name)))
        wraps = (attributes_of(child(style, "graphic-properties")).get("wrap") for style in styles)
        return next(filter(None, wraps), "") != "run-through"

    def _look(self, family: str, name: str, look: Look) -> Look:
        names = self.names(family, name)
        for each in names:
            look = _formatted(look, self._styles.get((family, each), ()))
        return look._replace(quoted=look.quoted or any(is_quote_style(_shown_name(each)) for each in names))


def _shown_name(name: str) -> str:
    return name.replace("_20_", " ")


def _formatted(look: Look, style: Any) -> Look:
    for properties in style:
        given = attributes_of(properties)
        if tag_of(properties) == "text-properties":
            look = _in_type(look, given)
        if (colour := given.get("background-color", "transparent")) != "transparent":
            look = look._replace(fill=colour_of(colour))
        elif given.get("fill", "none") != "none":
            solid = given["fill"] == "solid"
            look = look._replace(fill=colour_of(given.get("fill-color", "")) if solid else None)
        if attributes_of(child(properties, "background-image")).get("href"):
            look = look._replace(fill=None)
    return look


def _in_type(look: Look, given: dict[str, str]) -> Look:
    changes: dict[str, Any] = {}
    for name, value in given.items():
        match name:
            case "display":
                changes["hidden"] = value == "none"
            case "color":
                changes["colour"] = colour_of(value)
            case "font-size":
                changes["size"] = points_in(value, look.size)
            case "text-scale":
                changes["squeezed"] = 0 < number_in(value) <= NARROW
            case "opacity":  # Writer gives automatic text an opacity of 0
                changes["transparent"] = "color" in given and number_in(value, 100) <= 10
            case "text-position":
                changes["raised"] = value.startswith("super") or number_in(value) > 0
            case "font-name":
                changes["font"] = value.rstrip("0123456789")
    if given.get("use-window-font-color") == "true":
        changes |= {"colour": None, "transparent": False}
    return look._replace(**changes)


class _Walker:
    def __init__(self, package: Package, styles: _Styles, omissions: Omissions) -> None:
        self._package, self._styles, self._omissions = package, styles, omissions
        self._formula = cache(self._read_formula)
        self._over_drawing = 0
        self.notes: list[Block] = []

    def blocks(self, parent: Any, around: Look) -> Iterator[Block]:
        for element in parent:
            tag, given = tag_of(element), attributes_of(element)
            if tag in ("p", "h"):
                yield from self._paragraph(element, given, around)
            elif tag in _ASIDE:
                self._omissions.aside += element.itertext()
            elif tag not in _NOT_TEXT:
                family = "graphic" if element.tag.startswith(_DRAWING) else tag
                look = self._styles.look(family, given.get("style-name", ""), around)
                if tag == "table-row":
                    yield from table_row([list(self.blocks([cell], look)) for cell in element])
                    continue
                self._note_drawing(element, tag, given)
                hidden = look.hidden or given.get("display") == "none" or given.get("is-hidden") == "true"
                yield from self.blocks(element, look._replace(hidden=hidden))

    def _note_drawing(self, element: Any, tag: str, given: dict[str, str]) -> None:
        if tag == "frame" and child(element, "image") is not None:
            sides = [points_in(given.get(side, "0")) for side in ("width", "height")]
            self._omissions.note_picture(abs(sides[0] * sides[1]))
        if tag == "object-ole":
            self._omissions.unread[OBJECTS] += 1
        if given.get("anchor-type", "as-char") != "as-char":
            own = sum(1 for _ in islice(element.iter("{*}p", "{*}h"), _UNDER_DRAWING))
            is_apart = self._styles.is_wrapped(given.get("style-name", ""))
            self._over_drawing = max(self._over_drawing, own if is_apart else _UNDER_DRAWING)

    def _paragraph(self, element: Any, given: dict[str, str], around: Look) -> Iterator[Block]:
        """Its frames come after it, so as not to break a sentence."""
        style = given.get("style-name", "")
        levels = [level_of_style(_shown_name(name)) for name in self._styles.names("paragraph", style)]
        level = next(filter(None, reversed(levels)), 0)
        if tag_of(element) == "h":
            level = min(max(int(number_in(given.get("outline-level"), 1)), 1), 6)
        after: list[Block] = []
        runs = list(self._runs(element, self._styles.look("paragraph", style, around), after))
        yield from paragraph(runs, level, self._omissions, self._over_drawing > 0)
        yield from after
        self._over_drawing -= 1

    def _runs(self, parent: Any, look: Look, after: list[Block]) -> Iterator[Run]:
        yield _run(parent.text, look)
        for element in parent:
            tag, given = tag_of(element), attributes_of(element)
            if tag in _MARKS:
                yield Run(_MARKS[tag], look)
            elif tag == "note":
                self.notes += self.blocks(element, self._styles.page._replace(hidden=look.hidden))
            elif formula := self._formula(attributes_of(child(element, "object")).get("href", "")):
                yield Run(formula, look)
            elif tag == "annotation" or element.tag.startswith(_DRAWING):
                after += self.blocks([element], self._styles.page._replace(hidden=look.hidden))
            elif tag not in _NOT_TEXT:
                inner = self._styles.look("text", given.get("style-name", ""), look)
                hidden = inner.hidden or given.get("is-hidden") == "true"
                yield from self._runs(element, inner._replace(hidden=hidden), after)
            yield _run(element.tail, look)

    def _read_formula(self, folder: str) -> str:
        """As it was typed, or else the signs of its MathML. Another kind of object has none."""
        root = self._package.tree(f"{folder.removeprefix('./').rstrip('/')}/content.xml")
        if tag_of(root) != "math":
            return ""
        typed = next(root.iter("{*}annotation"), root)
        return " ".join(" ".join(typed.itertext()).split())[:10_000]


def _run(text: str | None, look: Look) -> Run:
    return Run(re.sub(r"[ \t\r\n]+", " ", text or ""), look)
