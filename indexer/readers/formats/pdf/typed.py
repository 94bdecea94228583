"""What was typed on a page after it was made: the values of its fields, text boxes and notes."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2.raw as pdfium_c

from indexer.readers.formats.layout.looks import Visibility
from indexer.readers.formats.layout.omissions import Omissions

_NOT_SHOWN = pdfium_c.FPDF_ANNOT_FLAG_HIDDEN | pdfium_c.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium_c.FPDF_FORMFIELD_CHECKBOX, pdfium_c.FPDF_FORMFIELD_RADIOBUTTON)


def typed_on(page: Any, omissions: Omissions) -> Iterator[tuple[str, float, float]]:
    """Each text, with the left and top of its box."""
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
