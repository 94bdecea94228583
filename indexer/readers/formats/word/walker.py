"""The XML of a Word body or its notes, walked in reading order."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from indexer.readers.formats.layout.looks import Look, Visibility, number_in, points_in
from indexer.readers.formats.layout.omissions import OBJECTS, Omissions
from indexer.readers.formats.layout.outline import OPTIONAL_HYPHEN, Block
from indexer.readers.formats.layout.package import attributes_of, child, tag_of, value_of
from indexer.readers.formats.layout.paragraphs import Run, paragraph, table_row
from indexer.readers.formats.layout.symbols import drawn_by, grouped, symbol
from indexer.readers.formats.word.styles import Styles

_MARKS = {
    "tab": "\t",
    "ptab": "\t",
    "br": "\n",
    "cr": "\n",
    "noBreakHyphen": "-",
    "softHyphen": OPTIONAL_HYPHEN,
}
_NOT_TEXT = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "tblGrid", "trPr", "tcPr", "rt"}
_UNREAD = {"OLEObject": OBJECTS, "subDoc": "linked document(s)"}
_WRAPS = {"wrapSquare", "wrapTight", "wrapThrough", "wrapTopAndBottom"}
_EMU = 12700  # in a point
_UNDER_DRAWING = 30  # paragraphs that a floating shape, as on a cover, may lie behind
_BEFORE_NOTE, _MOST_NOTES = 60, 50  # characters by which a note's place is found again; notes in a paragraph

_BEFORE = {"den": "/", "sup": "^", "sub": "_", "lim": "_"}
_GROUPED = {*_BEFORE, "num", "deg"}


class Walker:
    def __init__(
        self,
        styles: Styles,
        omissions: Omissions,
        embedded: Callable[[str], list[Block]],
        notes: Mapping[tuple[str, str], str],
    ) -> None:
        """`notes` has each note's text, by the tag and the id that call it up."""
        self._styles, self._omissions, self._embedded, self._notes = styles, omissions, embedded, notes
        self._called: list[str] = []
        """The notes that were called up since the last run."""
        self._fields: list[bool] = []
        """For each open field, whether its instruction is still being read: Word shows only its result."""
        self._instruction: list[str] = []
        self._over_drawing = 0
        self._in_shaded_table = False
        self._drop_cap: list[Run] = []
        """Word gives it a paragraph of its own, before the rest of its word."""

    def blocks(self, root: Any) -> list[Block]:
        return list(self._blocks(root, self._styles.page))

    def _blocks(self, parent: Any, around: Look) -> Iterator[Block]:
        for element in _shown(parent):
            match tag_of(element):
                case "p":
                    yield from self._paragraph(element, child(element, "pPr"), around)
                case "tbl":
                    yield from self._table(element, around)
                case "tr" if child(element, "trPr", "del") is None:
                    row = self._styles.shaded(around, child(element, "tblPrEx", "shd"))
                    yield from table_row([list(self._blocks([cell], row)) for cell in _shown(element)])
                case "tr":
                    pass
                case "tc":
                    yield from self._blocks(
                        element, self._styles.shaded(around, child(element, "tcPr", "shd"))
                    )
                case "altChunk":
                    yield from self._embedded(attributes_of(element).get("id", ""))
                case "oMath" | "oMathPara" | "r":  # outside any paragraph, as some converters leave them
                    yield from self._paragraph([element], None, around)
                case _:
                    yield from self._blocks(element, around)

    def _table(self, table: Any, around: Look) -> Iterator[Block]:
        outer = self._in_shaded_table
        self._in_shaded_table = outer or self._styles.has_shading(value_of(table, "tblPr", "tblStyle"))
        yield from self._blocks(table, self._styles.shaded(around, child(table, "tblPr", "shd")))
        self._in_shaded_table = outer

    def _paragraph(self, content: Any, properties: Any, around: Look) -> Iterator[Block]:
        """Its text boxes and diagrams come after it, so as not to break a sentence."""
        look, level = self._styles.of_paragraph(properties, around)
        after: list[Block] = []
        self._fields.clear()  # a result may outlast its paragraph, but an instruction does not
        self._instruction.clear()
        runs, self._drop_cap, before, notes = self._drop_cap, [], "", []
        for run in self._runs(content, look, after):
            while self._called:
                notes.append((before.rpartition("\n")[2], self._called.pop()))
            runs.append(run)
            before = (before + run.text)[-_BEFORE_NOTE:]
        is_initial = attributes_of(child(properties, "framePr")).get("dropCap", "none") != "none"
        if is_initial and next(content.itersiblings("{*}p"), None) is not None:
            runs, self._drop_cap = [], runs
        lines = paragraph(runs, level, self._omissions, self._over_drawing > 0 or self._in_shaded_table)
        yield from (line._replace(notes=tuple(notes[:_MOST_NOTES])) for line in lines) if notes else lines
        yield from after
        self._over_drawing -= 1

    def _runs(self, parent: Any, look: Look, after: list[Block]) -> Iterator[Run]:
        for element in _shown(parent):
            tag = tag_of(element)
            if tag == "r":
                yield from self._runs(element, self._styles.of_run(child(element, "rPr"), look), after)
            elif tag == "fldChar":
                yield Run(self._field(element), look._replace(font=""))
            elif tag == "instrText":
                self._instruction.append(element.text or "")
            elif self._fields and self._fields[-1]:
                continue
            elif tag == "t":
                yield Run((element.text or "").replace("\n", " "), look)
            elif tag.endswith("noteReference"):
                self._called.append(self._notes.get((tag, attributes_of(element).get("id", "")), ""))
                yield Run("", look)
            elif tag in _MARKS:
                yield Run(_MARKS[tag], look)
            elif tag == "fldSimple" and (drawn := drawn_by(attributes_of(element).get("instr", ""))):
                yield Run(drawn, look._replace(font=""))
            elif tag == "sym":
                yield Run(_symbol(element), look._replace(font=""))
            elif tag in ("oMath", "oMathPara"):
                yield Run(_linear(element, lambda run: self._math_run(run, look)), look._replace(font=""))
            elif tag in ("drawing", "pict", "object"):
                after += self._drawing(element, self._styles.page._replace(hidden=look.hidden))
            else:
                self._note_unread(tag)
                yield from self._runs(element, look, after)

    def _math_run(self, run: Any, look: Look) -> str:
        for properties in run.iterchildren("{*}rPr"):  # one is the equation's, and one Word's
            look = self._styles.of_run(properties, look)
        text = "".join(piece.text for piece in self._runs(run, look, []))
        if look.visibility is Visibility.SEEN:
            return text
        self._omissions.note_hidden(text, look.visibility)
        return ""

    def _field(self, mark: Any) -> str:
        """Follows a field's marks. A drop-down list keeps its chosen entry in the first."""
        match attributes_of(mark).get("fldCharType"):
            case "begin":
                self._fields.append(True)
            case "separate" if self._fields:
                self._fields[-1] = len(self._fields) > 1 and self._fields[-2]
            case "end" if self._fields:
                self._fields.pop()
        if (choices := child(mark, "ffData", "ddList")) is None:
            if any(self._fields[-1:]):
                return ""
            instruction, self._instruction = "".join(self._instruction), []
            return drawn_by(instruction)
        entries = [value_of(entry) for entry in choices.iterchildren("{*}listEntry")]
        return "".join(entries[int(number_in(value_of(choices, "result"))) :][:1])

    def _drawing(self, parent: Any, look: Look, area: float = 0) -> Iterator[Block]:
        for element in _shown(parent):
            tag = tag_of(element)
            area = _area(element, tag) or area
            if tag == "txbxContent":
                self._over_drawing = max(self._over_drawing, min(len(element), _UNDER_DRAWING))
                yield from self._blocks(element, look)
                continue
            if tag == "relIds":
                yield from self._embedded(attributes_of(element).get("dm", ""))
            elif tag == "textpath":
                yield Block(element.get("string", ""))
            elif tag in ("blip", "imagedata", "chart") and not look.hidden:
                self._omissions.note_picture(area)
            elif _may_lie_behind_text(element, tag):
                self._over_drawing = _UNDER_DRAWING
            self._note_unread(tag)
            inner = look._replace(fill=None) if _is_filled(element, tag) else look
            yield from self._drawing(element, inner, area)

    def _note_unread(self, tag: str) -> None:
        if tag in _UNREAD:
            self._omissions.unread[_UNREAD[tag]] += 1


def _shown(parent: Any) -> Iterator[Any]:
    """The children, less deletions, properties and placeholders, and with one of any alternatives."""
    for element in parent:
        tag = tag_of(element)
        if tag == "AlternateContent":
            is_emoji = next(element.iter("{*}symEx"), None) is not None  # only the fallback spells it
            yield from element[-1:] if is_emoji else element[:1]
        elif tag not in _NOT_TEXT and not (tag == "sdt" and _shows_placeholder(element)):
            yield element


def _shows_placeholder(control: Any) -> bool:
    flag = child(control, "sdtPr", "showingPlcHdr")
    return flag is not None and value_of(flag) not in ("0", "false", "off")


def _symbol(element: Any) -> str:
    given = attributes_of(element)
    code = given.get("char", "")
    return symbol(int(code, 16) if re.fullmatch("[0-9a-fA-F]{1,4}", code) else 0, given.get("font", ""))


def _area(element: Any, tag: str) -> float:
    """In square points, from either of Word's two ways to draw."""
    if tag == "extent":
        return abs(number_in(element.get("cx")) * number_in(element.get("cy"))) / _EMU**2
    sides = dict(re.findall(r"(?<![\w-])(width|height):([^;]+)", element.get("style", "")))
    return abs(points_in(sides.get("width", "0")) * points_in(sides.get("height", "0")))


def _may_lie_behind_text(shape: Any, tag: str) -> bool:
    """Whether it floats, and text does not flow round it as it does round a logo."""
    if tag == "anchor":
        return _WRAPS.isdisjoint(map(tag_of, shape))
    wrap = attributes_of(child(shape, "wrap")).get("type", "none")
    return "absolute" in shape.get("style", "") and wrap == "none"


def _is_filled(shape: Any, tag: str) -> bool:
    """Whether it is a shape with a colour of its own."""
    if tag != "wsp":
        return not shape.get("fillcolor", "white").startswith("white")
    own = child(shape, "spPr")
    if (solid := child(own, "solidFill")) is not None:
        return not any(len(colour) == 0 and value_of(colour) in ("lt1", "bg1", "FFFFFF") for colour in solid)
    return child(own, "noFill") is None


def _linear(element: Any, text_of_run: Callable[[Any], str]) -> str:
    """An equation on one line: a fraction is `(a+b)/2`, and a power `x^2`."""
    tag = tag_of(element)
    if tag == "r":
        return text_of_run(element)
    if tag.endswith("Pr") or tag in ("del", "moveFrom"):
        return ""
    parts = [part for part in (_linear(inner, text_of_run) for inner in element) if part]
    match tag:
        case "d":
            opening, between, closing = (
                _sign(element, name, usual)
                for name, usual in (("begChr", "("), ("sepChr", "|"), ("endChr", ")"))
            )
            return opening + between.join(parts) + closing
        case "rad":
            return "".join(parts[:-1]) + "√" + grouped("".join(parts[-1:]))
        case "nary":
            return _sign(element, "chr", "∫") + " ".join(parts)
        case "acc":
            return "".join(parts) + _sign(element, "chr", "\u0302")
        case "f" | "sSup" | "sSub" | "sSubSup":  # set apart, or the 2 and the 1/2 of 2½ would make 21/2
            return f" {''.join(parts)} "
        case "m" | "mr" | "eqArr" | "func" | "oMathPara":
            return " ".join(parts)
    text = "".join(parts).strip() if tag != "ins" else "".join(parts)
    return _BEFORE.get(tag, "") + grouped(text) if text and tag in _GROUPED else text


def _sign(element: Any, name: str, usual: str) -> str:
    given = child(element, f"{tag_of(element)}Pr", name)
    return usual if given is None else value_of(given)
