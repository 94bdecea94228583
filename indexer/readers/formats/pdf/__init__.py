"""PDF: the text of each page, without running headers, and with wrapped lines joined."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from indexer import ocr
from indexer.document import Document
from indexer.errors import Unreadable
from indexer.readers import limits
from indexer.readers.encodings.syllables import is_syllable
from indexer.readers.formats.layout.omissions import Omissions
from indexer.readers.formats.layout.outline import OPTIONAL_HYPHEN, tidied
from indexer.readers.formats.layout.symbols import as_drawn
from indexer.readers.formats.pdf.drawing import survey, unpaint
from indexer.readers.formats.pdf.flow import flowed, in_reading_order, title_lines
from indexer.readers.formats.pdf.furniture import running_heads, without_scans
from indexer.readers.formats.pdf.pages import Line, Page, read_page, recognised_line, wide_string
from indexer.readers.source import Content, Source

_LINE_END_HYPHEN = re.compile(r"(?<!\w)(\w*)[\ufffe\x02](?=(\w*))")  # how PDFium marks one
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SOFT_HYPHEN = re.compile(r"(?<=\S)[\uf000\uf0ad]|[\uf000\uf0ad](?=\S)")  # as some fonts map it
_SYMBOL = re.compile("(?<=.)[\uf020-\uf0fe]")  # one that begins a line is a bullet
_COVER_NOTE = 1000  # characters: a PDF that only wraps other files says no more
_PDFIUM = threading.Lock()  # it crashes if two threads use it at once
_XFA = (pdfium_c.FORMTYPE_XFA_FULL, pdfium_c.FORMTYPE_XFA_FOREGROUND)


def read_pdf(source: Source) -> Iterator[Document]:
    source.check_size()
    omissions = Omissions()
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(source.stream)) as pdf:
            pages = _read_pages(pdf, omissions)
            declared_title = wide_string(partial(pdfium_c.FPDF_GetMetaText, pdf, b"Title"))
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted; save a copy without the password") from None
        raise Unreadable("the PDF is corrupt or cut short; copy or export it again") from None

    lines = _lines_of(pages, source, omissions)
    heads = running_heads(lines)
    lines = [line for line in lines if line not in heads] or lines
    title = title_lines(lines, heads, tidied([declared_title])[0])
    text, starts = flowed(in_reading_order(lines, title), len(pages))
    content = Content(text, pages=starts, left_out=omissions.left_out(len(text)))
    yield source.document(content._replace(title=" ".join(line.text for line in title)))


def _read_pages(pdf: pdfium.PdfDocument, omissions: Omissions) -> list[Page]:
    if pdf.get_formtype() == pdfium_c.FORMTYPE_ACRO_FORM:
        pdf.init_forms()
    pages, length = [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page:
            pages.append(read_page(page, number, omissions))
        limits.check_length(length := length + sum(len(line.text) for line in pages[-1].lines))
    if pdf.get_formtype() in _XFA:
        omissions.unread["XFA form"] += 1
    if length < _COVER_NOTE and pdf.count_attachments():
        omissions.unread["attached file(s)"] += pdf.count_attachments()
    return pages


def _lines_of(pages: list[Page], source: Source, omissions: Omissions) -> list[Line]:
    """The lines of the text layer, and those that OCR finds where there is none that can be read."""
    lines, scans = without_scans(pages, omissions)
    fault, whole = "the PDF has no text, and is probably scanned", "".join(line.text for line in lines)
    if is_garbled := len(_UNMAPPED.findall(_SOFT_HYPHEN.sub("", whole))) > len(whole) / 5:
        fault, lines, scans = "the PDF's fonts do not say which letters they draw", [], [*range(len(pages))]

    def picture_of(number: int) -> Any:
        with _PDFIUM, closing(pdfium.PdfDocument(source.stream)) as pdf, closing(pdf[number]) as page:
            unpaint([] if is_garbled else survey(page).texts)  # on a scan they are stamps, or read already
            return page.render(ocr.PIXELS / max(*page.get_size(), 1), grayscale=True).to_pil().copy()

    found, fix = {}, "OCR finds no text there, so give the original or a clearer scan"
    within = source.allowance
    deadline = ocr.Deadline.of_upload(within.began) if within and within.is_upload else ocr.Deadline.of_file()
    try:
        found = ocr.recognise(scans, picture_of, source.options.language, deadline) if scans else {}
    except ocr.CannotRecognise as error:
        fix = str(error)
    omissions.recognised_pages = len(found)
    if unread := [number for number in scans if number not in found]:
        what = f"of {len(pages):,} pages, from page {unread[0] + 1}, which are pictures ({fix})"
        omissions.unread[what] = len(unread)
    lines = [line for line in lines if not (line.page in found and pages[line.page].is_recognised)]
    lines += (recognised_line(line, number) for number in found for line in found[number])
    if not (lines := _spelled(sorted(lines, key=lambda line: line.page), omissions)):
        raise Unreadable(f"{fault}; {fix}")
    return lines


def _spelled(lines: list[Line], omissions: Omissions) -> list[Line]:
    """The lines with what their fonts got wrong put right, or else left out."""
    texts = [_LINE_END_HYPHEN.sub(_unhyphenated, line.text) for line in lines]
    texts = [_SOFT_HYPHEN.sub(OPTIONAL_HYPHEN, text) for text in texts]
    texts = [_SYMBOL.sub(lambda sign: as_drawn(sign[0], "symbol"), text) for text in texts]
    if (lost := sum(len(_UNMAPPED.findall(text, 1)) for text in texts)) > max(sum(map(len, texts)) / 50, 5):
        omissions.unread["character(s) that their font does not name"] += lost
    texts = tidied(_UNMAPPED.sub("", text) for text in texts)
    return [line._replace(text=text) for line, text in zip(lines, texts, strict=False) if text]


def _unhyphenated(halves: re.Match[str]) -> str:
    """A word broken over two lines is made whole; `COVID-19` and `ki-lô` keep their hyphens."""
    left, right = halves.groups()
    if left.isascii() and is_syllable(f"{left}ư") and left.islower():  # TCVN3's ư is the soft hyphen
        return f"{left}{OPTIONAL_HYPHEN} "
    broken = left.isalpha() and right.islower() and not (is_syllable(left) and is_syllable(right))
    return left if broken else f"{left}-"
