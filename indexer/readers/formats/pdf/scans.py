"""Pages that are pictures of text. A watermark or a stamp on them is not their text."""

import re
from collections import Counter

from indexer.readers.formats.layout.omissions import PAGE_AREA, Omissions
from indexer.readers.formats.pdf.pages import Line, Page

_STAMP = 300  # characters: a digital signature or a library's notice is no longer
_NOTICE = 700  # characters: up to here, what is printed over a picture may yet be a long stamp
_SCAN, _MOSTLY = 0.85, 0.5  # of the page that pictures cover


def without_scans(pages: list[Page], omissions: Omissions) -> list[Line]:
    """The lines of the pages that have text of their own. There are none if the whole file is a scan."""
    pages_with = Counter(form for page in pages for form in {_form(line) for line in page.lines})
    own = [_own_length(page, pages_with) for page in pages]
    in_use = [number for number, page in enumerate(pages) if page.lines or page.pictured]
    is_slides = len(in_use) > 1 and all(own[number] >= 20 for number in in_use)
    if sum(own) < _STAMP and not is_slides and all(pages[number].pictured >= _MOSTLY for number in in_use):
        return []
    lines, scanned = [], []
    for number, page in enumerate(pages):
        is_bare = page.pictured >= _MOSTLY or all(line.in_margin for line in page.lines)
        if not own[number] and is_bare and (page.pictured or page.is_drawn):
            scanned.append(number)
            continue
        lines += page.lines
        if (
            own[number] < _STAMP and page.pictured >= _SCAN and number and not is_slides
        ):  # the first is a cover
            scanned.append(number)
        elif own[number] < (_NOTICE if page.pictured >= _SCAN and not page.is_recognised else _STAMP):
            omissions.picture_area += page.pictured * PAGE_AREA
    if scanned:
        what = f"of {len(pages):,} pages, from page {scanned[0] + 1}, which are pictures"
        omissions.unread[f"{what} (if they are scans, run OCR first)"] += len(scanned)
    return lines


def _own_length(page: Page, pages_with: Counter[str]) -> int:
    """Of the text that no other page has. A watermark that is tiled over the page counts once."""
    own = {line.text for line in page.lines if pages_with[_form(line)] == 1 and not _is_folio(line)}
    return sum(len(" ".join(dict.fromkeys(text.split()))) for text in own)


def _form(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _is_folio(line: Line) -> bool:
    return line.in_margin and len(line.text) < 20
