"""DOCX: paragraphs, tables, text boxes and notes, as they stand with tracked changes accepted."""

import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from indexer.document import Document
from indexer.readers.failures import Unreadable
from indexer.readers.formats import office
from indexer.readers.formats.outline import Block, joined
from indexer.readers.source import Source

# python-docx's own `text` skips insertions, content controls and text boxes, so the XML is walked here.
_PARAGRAPH, _ROW, _TEXT, _BOX = map(qn, ("w:p", "w:tr", "w:t", "w:txbxContent"))
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_SKIPPED = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK}
_OUTLINE_LEVEL = f"{qn('w:pPr')}/{qn('w:outlineLvl')}"
_STYLE = f"{qn('w:pPr')}/{qn('w:pStyle')}"


def read_word(source: Source) -> Iterator[Document]:
    office.opened(source)
    try:
        document = docx.Document(source.stream)
        levels = {style.style_id: _style_level(style) for style in document.styles}
        notes = [
            parse_xml(relation.target_part.blob)
            for relation in document.part.rels.values()
            if relation.reltype.endswith(("/footnotes", "/endnotes"))
        ]
        blocks = [block for part in (document.element, *notes) for block in _blocks(part, levels)]
    except Exception:  # the library lets through whatever its zip and XML parsers raise
        raise Unreadable("the Word file is corrupt; open it and save it again as .docx") from None
    yield source.document(*joined(blocks))


def _blocks(parent: Any, levels: dict[str, int]) -> Iterator[Block]:
    for element in parent:
        if element.tag == _PARAGRAPH:
            boxes: list[Any] = []
            level = _paragraph_level(element, levels)
            yield from (Block(line, level) for line in "".join(_pieces(element, boxes)).split("\n"))
            for box in boxes:
                yield from _blocks(box, levels)
        elif element.tag == _ROW:
            cells = [list(_blocks(cell, levels)) for cell in element]
            if all(len(cell) <= 1 for cell in cells):
                yield Block("\t".join(block.text for cell in cells for block in cell))
            else:
                yield from (block for cell in cells for block in cell)
        elif element.tag not in _SKIPPED:
            yield from _blocks(element, levels)


def _pieces(parent: Any, boxes: list[Any]) -> Iterator[str]:
    """A paragraph's text. Its text boxes are put aside, so as not to break a sentence."""
    for element in parent:
        if element.tag == _TEXT:
            yield element.text or ""
        elif element.tag in _MARKS:
            yield _MARKS[element.tag]
        elif element.tag == _BOX:
            boxes.append(element)
        elif element.tag not in _SKIPPED:
            yield from _pieces(element, boxes)


def _paragraph_level(paragraph: Any, levels: dict[str, int]) -> int:
    if (level := _outline_level(paragraph)) is not None:
        return level
    style = paragraph.find(_STYLE)
    return 0 if style is None else levels.get(style.get(qn("w:val")), 0)


def _style_level(style: Any) -> int:
    for _ in range(10):  # styles may be based on each other in a ring
        if style is None:
            break
        if named := re.fullmatch(r"title|heading ([1-9])", style.name or "", re.IGNORECASE):
            return min(int(named[1] or 1), 6)
        if (level := _outline_level(style.element)) is not None:
            return level
        style = getattr(style, "base_style", None)
    return 0


def _outline_level(element: Any) -> int | None:
    if (outline := element.find(_OUTLINE_LEVEL)) is None:
        return None
    level = int(outline.get(qn("w:val"))) + 1
    return min(level, 6) if level <= 9 else 0
