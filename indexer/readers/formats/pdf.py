"""PDF: the text of each page, without running headers, and with wrapped lines joined."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from indexer.document import Document
from indexer.readers import limits
from indexer.readers.encodings.syllables import is_syllable
from indexer.readers.failures import Unreadable
from indexer.readers.formats import office
from indexer.readers.formats.layout.outline import tidied
from indexer.readers.source import Source

log = logging.getLogger(__name__)

_MARGIN = 0.12  # of the page's height, at the top and at the bottom
_PAGE_NUMBER = re.compile(r"[-– ]*(?:\d{1,4}|[ivx]{1,6})[-– ]*")
_LINE_END_HYPHEN = re.compile(r"(?<!\w)(\w*)[\ufffe\x02](?=(\w*))")  # how PDFium marks one
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SENTENCE_END = re.compile(r"[.!?:;…][\"'”’»)]*$")


class _Line(NamedTuple):
    text: str
    page: int
    width: float
    height: float
    in_margin: bool


def read_pdf(source: Source) -> Iterator[Document]:
    office.check_file_size(source)
    try:
        with closing(pdfium.PdfDocument(source.stream)) as pdf:
            page_count = len(pdf)
            lines, scanned = _read_pages(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted; save a copy without the password") from None
        raise Unreadable("the PDF is corrupt or cut short; copy or export it again") from None

    whole = "".join(line.text for line in lines)
    if len(_UNMAPPED.findall(whole)) > len(whole) / 5:
        raise Unreadable("the PDF's fonts do not say which letters they draw; run OCR on it first")
    texts = tidied(_UNMAPPED.sub("", _LINE_END_HYPHEN.sub(_unhyphenated, line.text)) for line in lines)
    lines = _without_running_heads(
        [line._replace(text=text) for line, text in zip(lines, texts, strict=False) if text]
    )
    if not lines:
        raise Unreadable("the PDF has no text, and is probably scanned; run OCR on it first")
    if scanned:
        log.warning(
            "%s: %d of %d pages are pictures with no text, from page %d; if they are scans, run OCR first",
            *(source.name, len(scanned), page_count, scanned[0] + 1),
        )
    text, pages = _flowed(lines, page_count)
    yield source.document(text, pages=pages)


def _read_pages(pdf: Any) -> tuple[list[_Line], list[int]]:
    """Every line, and the pages that hold a picture and at most a stamp or a page number."""
    lines: list[_Line] = []
    scanned, length = [], 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as characters:
            limits.check_length(length := length + characters.count_chars())
            found = list(_lines(characters, number, page.get_bbox()))
            pictures = page.get_objects([pdfium_c.FPDF_PAGEOBJ_IMAGE])
            if len(found) <= 1 and all(line.in_margin for line in found) and any(True for _ in pictures):
                scanned.append(number)
            else:
                lines += found
    return lines, scanned


def _lines(characters: Any, page: int, page_box: tuple[float, ...]) -> Iterator[_Line]:
    text = characters.get_text_range()
    # PDFium counts in UTF-16, where a character beyond U+FFFF takes two places.
    end = 0
    for line in text.splitlines(keepends=True):
        start, end = end, end + _places(line)
        if not line.strip():
            continue
        first = start + _places(line) - _places(line.lstrip())
        left, bottom, _, top = _box(characters, first)
        right = _box(characters, start + _places(line.rstrip()) - 1)[2]
        up = ((bottom + top) / 2 - page_box[1]) / max(page_box[3] - page_box[1], 1)
        yield _Line(line.strip(), page, right - left, top - bottom, not _MARGIN < up < 1 - _MARGIN)


def _places(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _box(characters: Any, place: int) -> Any:
    index = pdfium_c.FPDFText_GetCharIndexFromTextIndex(characters, place)
    return characters.get_charbox(min(max(index, 0), characters.count_chars() - 1), loose=True)


def _unhyphenated(halves: re.Match[str]) -> str:
    """A word broken over two lines is made whole; `COVID-19` and `ki-lô` keep their hyphens."""
    left, right = halves.groups()
    broken = left.isalpha() and right.islower() and not (is_syllable(left) and is_syllable(right))
    return left if broken else f"{left}-"


def _without_running_heads(lines: list[_Line]) -> list[_Line]:
    """A running head is a line in the margin that recurs, but for a number that counts the pages."""

    def forms(line: _Line) -> set[str]:
        numbers = re.finditer(r"\d{1,4}", line.text)
        return {line.text} | {
            f"{line.text[: n.start()]}<{int(n[0]) - line.page}>{line.text[n.end() :]}" for n in numbers
        }

    seen = {(form, line.page) for line in lines if line.in_margin for form in forms(line)}
    pages_with = Counter(form for form, _ in seen)
    enough = 2 if len({line.page for line in lines}) <= 4 else 3

    def is_running(line: _Line) -> bool:
        return bool(_PAGE_NUMBER.fullmatch(line.text)) or any(pages_with[f] >= enough for f in forms(line))

    return [line for line in lines if not (line.in_margin and is_running(line))] or lines


def _flowed(lines: list[_Line], page_count: int) -> tuple[str, tuple[int, ...]]:
    """The text, with a line for each paragraph, and the offset of each page."""
    parts, starts, length = [], list[int](), 0
    for position, line in enumerate(lines):
        starts += [length] * (line.page + 1 - len(starts))
        parts.append(line.text)
        if position + 1 < len(lines):
            column = max(near.width for near in lines[max(position - 1, 0) : position + 2])
            parts[-1] += _joint(line, lines[position + 1], column)
        length += len(parts[-1])
    return "".join(parts), (*starts, *[length] * (page_count - len(starts)))


def _joint(line: _Line, following: _Line, column_width: float) -> str:
    if re.search(r"\w[/-]$", line.text):
        return ""
    if following.text[0].islower() and not re.match(r"\w[).] ", following.text):
        return " "
    same_type = abs(line.height - following.height) < 0.1 * line.height
    full = line.width > 0.8 * column_width
    return " " if full and same_type and not _SENTENCE_END.search(line.text) else "\n"
