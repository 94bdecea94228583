"""One page's lines: what is drawn and can be seen, and what was typed into its fields."""

import ctypes
import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium_c

from indexer import ocr
from indexer.readers import limits
from indexer.readers.formats.layout.looks import Visibility
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.pdf.drawing import lift_stamps, survey, visibilities
from indexer.readers.formats.pdf.placing import respace, seat_initials, seat_marks

_MARGIN = 0.12  # of the page's height, at the top and at the bottom
_PRINTERS_MARKS = 150  # characters: a file name and a date, beyond where the page is trimmed
_LINE_ENDS = frozenset("\r\n\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029")
_NOT_SHOWN = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)


class Line(NamedTuple):
    text: str
    page: int
    left: float
    baseline: float
    """Points up from the foot of the page."""
    width: float
    size: float
    in_margin: bool


class Page(NamedTuple):
    lines: list[Line]
    pictured: float
    """The share of it that pictures cover."""
    is_drawn: bool
    """Whether it has so many shapes that they may be letters."""
    is_recognised: bool


def read_page(page: Any, number: int, omissions: Omissions) -> Page:
    with closing(page.get_textpage()) as characters:
        limits.check_length(characters.count_chars())
        letters, drawing = _letters(characters), survey(page)
        if seen := visibilities(page, characters, letters, drawing):
            letters = omissions.shown(list(zip(letters, seen, strict=True)))
        omissions.aside += dict.fromkeys(lift_stamps(characters, letters, drawing).split())
        seat_marks(characters, letters)
        seat_initials(characters, letters)
        lines = list(_lines(characters, letters, number, page.get_bbox()))
    lines = _on_the_page(lines, page.get_bbox(), omissions)
    for text, left, top in _typed_on(page, omissions):
        # After the last line that is above or beside it, which is its label.
        place = max((n + 1 for n, line in enumerate(lines) if line.baseline > top - 15), default=0)
        lines[place:place] = [Line(part, number, left, top - 10, 0, 0, False) for part in text.splitlines()]
    lines = [line for line in lines if line.text.strip()]
    return Page(lines, drawing.pictured, drawing.is_intricate, drawing.is_recognised)


def recognised_line(line: ocr.Line, page: int) -> Line:
    """As if on A4, and in one size of type: what OCR measures varies too much to tell headings by."""
    text, left, right, bottom, _ = line
    in_margin = not _MARGIN < bottom < 1 - _MARGIN
    return Line(text, page, 595 * left, 842 * (1 - bottom), 595 * (right - left), 12, in_margin)


def _on_the_page(lines: list[Line], page_box: tuple[float, ...], omissions: Omissions) -> list[Line]:
    left, bottom, right, top = page_box
    inside = {
        line
        for line in lines
        if bottom - line.size <= line.baseline <= top and left - abs(line.width) <= line.left <= right
    }
    if len(outside := " ".join(line.text for line in lines if line not in inside)) > _PRINTERS_MARKS:
        omissions.note_hidden(outside, Visibility.HIDDEN)
    return [line for line in lines if line in inside]


def _letters(characters: Any) -> list[str]:
    """What stands at each of PDFium's places. Its text has fewer or more where a font is odd."""
    count = characters.count_chars()
    if len(text := characters.get_text_range()) == count and not re.search("[\U00010000-\U0010ffff]", text):
        return list(text)
    return [chr(min(pdfium_c.FPDFText_GetUnicode(characters, place), 0x10FFFF)) for place in range(count)]


def _lines(characters: Any, letters: list[str], page: int, page_box: tuple[float, ...]) -> Iterator[Line]:
    ends = [place for place, letter in enumerate(letters) if letter in _LINE_ENDS]
    for start, end in zip([0, *ends], [*ends, len(letters)], strict=True):
        if not (inked := [place for place in range(start, end) if letters[place].strip()]):
            continue
        respace(characters, letters, inked)
        text = "".join(letters[inked[0] : inked[-1] + 1])
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
        left, right = characters.get_charbox(inked[0], True)[0], characters.get_charbox(inked[-1], True)[2]
        # The first letter may be a drop capital, and any one a superscript.
        size, baseline = max(_type_at(characters, inked[len(inked) * n // 3]) for n in (1, 2))
        up = (baseline - page_box[1]) / max(page_box[3] - page_box[1], 1)
        yield Line(text, page, left, baseline, right - left, size, not _MARGIN < up < 1 - _MARGIN)


def _type_at(characters: Any, place: int) -> tuple[float, float]:
    """A letter's size and baseline."""
    matrix, x, y = pdfium_c.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    pdfium_c.FPDFText_GetMatrix(characters, place, matrix)
    pdfium_c.FPDFText_GetCharOrigin(characters, place, x, y)
    size = pdfium_c.FPDFText_GetFontSize(characters, place) * math.hypot(matrix.c, matrix.d)
    return round(abs(size), 1), y.value


def _typed_on(page: Any, omissions: Omissions) -> Iterator[tuple[str, float, float]]:
    """What was typed on the page after it was made, each with the left and top of its box."""
    for number in range(pdfium_c.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium_c.FPDFPage_GetAnnot(page, number)
        try:
            text, box = _text_of(annotation, page.formenv, omissions), pdfium_c.FS_RECTF()
            pdfium_c.FPDFAnnot_GetRect(annotation, box)
            is_shown = not pdfium_c.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        finally:
            pdfium_c.FPDFPage_CloseAnnot(annotation)
        if text and is_shown:
            yield text, box.left, max(box.top, box.bottom)
        elif text:
            omissions.note_hidden(text, Visibility.HIDDEN)


def _text_of(annotation: Any, form: Any, omissions: Omissions) -> str:
    def entry(key: bytes) -> str:
        return wide_string(partial(pdfium_c.FPDFAnnot_GetStringValue, annotation, key))

    match pdfium_c.FPDFAnnot_GetSubtype(annotation):
        case pdfium_c.FPDF_ANNOT_FREETEXT | pdfium_c.FPDF_ANNOT_TEXT:
            return entry(b"Contents")
        case pdfium_c.FPDF_ANNOT_WIDGET if not form:
            return entry(b"V")
        case pdfium_c.FPDF_ANNOT_WIDGET if pdfium_c.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED:
            name = wide_string(partial(pdfium_c.FPDFAnnot_GetFormFieldName, form, annotation))
            return "" if entry(b"AS") in ("", "Off") else f"☑ {name}: {entry(b'AS')}"
        case pdfium_c.FPDF_ANNOT_WIDGET:
            return wide_string(partial(pdfium_c.FPDFAnnot_GetFormFieldValue, form, annotation))
        case pdfium_c.FPDF_ANNOT_INK:
            omissions.unread["note(s) in handwriting"] += 1
        case kind if kind not in (pdfium_c.FPDF_ANNOT_LINK, pdfium_c.FPDF_ANNOT_POPUP):
            omissions.aside.append(entry(b"Contents"))
    return ""


def wide_string(fill: Callable[[Any, int], int]) -> str:
    """PDFium is asked once for the size, and once for the text."""
    buffer = ctypes.create_string_buffer(size := fill(None, 0))
    fill(ctypes.cast(buffer, ctypes.POINTER(pdfium_c.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
