"""What is printed on a page but is not its text: numbers, running heads, and the stamps on a scan."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from indexer.readers.formats.layout.omissions import PAGE_AREA, Omissions
from indexer.readers.formats.pdf.pages import Line, Page

_PAGE_NUMBER = re.compile(r"[-– ]*(?:\d{1,4}|[ivx]{1,6})[-– ]*")
_LONGEST_HEAD = 300  # characters

_STAMP = 300  # characters: a digital signature or a library's notice is no longer
_NOTICE = 700  # characters: up to here, what is printed over a picture may yet be a long stamp
_SCAN, _MOSTLY = 0.85, 0.5  # of the page that pictures cover


def running_heads(lines: list[Line]) -> set[Line]:
    """A running head recurs, but for a number that counts the pages, and stands apart from the body."""
    forms = {line: _forms(line) for line in lines if line.in_margin and len(line.text) <= _LONGEST_HEAD}
    pages_with = Counter(form for form, _ in {(form, line.page) for line in forms for form in forms[line]})
    enough = 2 if len({line.page for line in lines}) <= 4 else 3
    commonest = {line: max(sorted(forms[line]), key=pages_with.__getitem__) for line in forms}
    recurring = {
        line for line in forms if pages_with[commonest[line]] >= enough or _PAGE_NUMBER.fullmatch(line.text)
    }
    # A true head may chance to lie a line away from the body on some pages, but not on nearly all.
    in_body = Counter(commonest[line] for line in _set_with_body(lines, recurring))
    return {line for line in recurring if in_body[commonest[line]] < 0.75 * pages_with[commonest[line]]}


def _forms(line: Line) -> set[str]:
    numbers = re.finditer(r"\d{1,4}", line.text)
    return {line.text} | {
        f"{line.text[: n.start()]}<{int(n[0]) - line.page}>{line.text[n.end() :]}" for n in numbers
    }


def _set_with_body(lines: list[Line], recurring: set[Line]) -> set[Line]:
    """Those that go on from a line of the body, in its type and spacing, as a quiz's last answer does."""
    steps = [
        above.baseline - below.baseline if above.page == below.page else 0 for above, below in pairwise(lines)
    ]
    usual = median([step for step in steps if step > 0] or [0])
    apart = set(recurring)
    for order, gaps in (lines, steps), (lines[::-1], steps[::-1]):
        for neighbour, line, gap, earlier in zip(order, order[1:], gaps, [0, *gaps], strict=False):
            is_spaced = 0 < gap < 3 * line.size and min(abs(gap - usual), abs(gap - earlier)) < 0.05 * gap
            is_alike = line.size == neighbour.size and abs(line.left - neighbour.left) < 4 * line.size
            if is_spaced and is_alike and neighbour not in apart:
                apart.discard(line)
    return recurring - apart


def without_scans(pages: list[Page], omissions: Omissions) -> tuple[list[Line], list[int]]:
    """The lines of the pages that have text of their own, and the numbers of those that are pictures."""
    pages_with = Counter(form for page in pages for form in {_form(line) for line in page.lines})
    own = [_own_length(page, pages_with) for page in pages]
    in_use = [number for number, page in enumerate(pages) if page.lines or page.pictured]
    is_slides = len(in_use) > 1 and all(own[number] >= 20 for number in in_use)
    if sum(own) < _STAMP and not is_slides and all(pages[number].pictured >= _MOSTLY for number in in_use):
        return [], [number for number, page in enumerate(pages) if page.pictured or page.is_drawn]
    lines, scanned = [], []
    for number, page in enumerate(pages):
        is_bare = page.pictured >= _MOSTLY or all(line.in_margin for line in page.lines)
        if not own[number] and is_bare and (page.pictured or page.is_drawn):
            scanned.append(number)
            continue
        lines += page.lines
        if own[number] < _STAMP and page.pictured >= _SCAN and number and not is_slides:  # 0 is a cover
            scanned.append(number)
        elif own[number] < (_NOTICE if page.pictured >= _SCAN and not page.is_recognised else _STAMP):
            omissions.picture_area += page.pictured * PAGE_AREA
    return lines, scanned


def _own_length(page: Page, pages_with: Counter[str]) -> int:
    """Of the text that no other page has. A watermark that is tiled over the page counts once."""
    own = {line.text for line in page.lines if pages_with[_form(line)] == 1 and not _is_folio(line)}
    return sum(len(" ".join(dict.fromkeys(text.split()))) for text in own)


def _form(line: Line) -> str:
    return re.sub(r"\d+", "0", line.text)


def _is_folio(line: Line) -> bool:
    return line.in_margin and len(line.text) < 20
