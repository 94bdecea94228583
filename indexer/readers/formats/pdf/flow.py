"""Lines to a title and paragraphs, in the order in which a person reads them."""

import re
from collections import Counter
from functools import partial
from itertools import groupby
from statistics import median_high

from indexer.readers.formats.pdf.pages import Line

_SENTENCE_END = re.compile(r"[.!?:;…][\"'”’»)]*$")
_LOOK_BACK = 200  # lines: more than a page has
_ROW = 150  # points: a table's row is no higher, and a column of text is
_LARGER = 1.15  # than the body's type
_TITLE = range(10, 301)  # letters


def body_size(lines: list[Line]) -> float:
    lengths = Counter[float]()
    for line in lines:
        lengths[line.size] += len(line.text)
    return max(lengths, key=lambda size: (size > 0, lengths[size]))


def in_reading_order(lines: list[Line], title: list[Line]) -> list[Line]:
    """The order of drawing, but that a layout program draws the title block, captions and notes last."""
    size, ordered = body_size(lines), list[Line]()
    blocks = [list(block) for _, block in groupby(_title_first(lines, title, size), partial(_is_in, size))]
    for block, following in zip(blocks, [*blocks[1:], []], strict=True):
        place = len(ordered)
        if ordered and following and not _is_in(size, block[0]) and _goes_on(ordered[-1], following[0]):
            place = _last_break(ordered, block[-1].page)
        ordered[place:place] = block
    return ordered


def _is_in(size: float, line: Line) -> bool:
    return abs(line.size - size) < 0.07 * size


def _title_first(lines: list[Line], title: list[Line], size: float) -> list[Line]:
    """With the title go the lines, drawn after the body has begun, that stand above its beginning."""
    start = next((n for n, line in enumerate(lines) if _is_in(size, line)), len(lines))
    if not title or (late := lines.index(title[0])) <= start or title[0].baseline <= lines[start].baseline:
        return lines
    above = {
        line: None
        for n, line in enumerate(lines[start:], start)
        if line.page == title[0].page
        and line.baseline > lines[start].baseline + size
        and (n >= late or not _is_in(size, line))
    }
    return [*lines[:start], *above, *(line for line in lines[start:] if line not in above)]


def _goes_on(line: Line, following: Line) -> bool:
    return not _SENTENCE_END.search(line.text) and following.text[0].islower()


def _last_break(lines: list[Line], page: int) -> int:
    """The place after the last line on that page to end a sentence, or else the end."""
    for place in range(len(lines), max(len(lines) - _LOOK_BACK, 0), -1):
        if lines[place - 1].page != page:
            break
        if _SENTENCE_END.search(lines[place - 1].text):
            return place
    return len(lines)


def flowed(lines: list[Line], page_count: int) -> tuple[str, tuple[int, ...]]:
    """The text, with a line for each paragraph, and the offset of each page."""
    parts, starts, length = [], list[int](), 0
    usual = median_high(line.width for line in lines for _ in line.text[::20])  # a cover has no full line
    for previous, line, following in zip([lines[0], *lines], lines, [*lines[1:], None], strict=False):
        starts += [length] * (line.page + 1 - len(starts))
        parts.append(line.text + (_joint(previous, line, following, usual) if following else ""))
        length += len(parts[-1])
    return "".join(parts), (*starts, *[length] * (page_count - len(starts)))


def _joint(previous: Line, line: Line, following: Line, usual_width: float) -> str:
    if re.search(r"\w[/-]$", line.text) or re.match(r"[.,;](?: |$)", following.text):  # after a note's mark
        return ""
    if following.text[0].islower() and not re.match(r"\w[).] |.*\t", following.text):
        return " "
    if following.left > (right := line.left + line.width) and -1 < following.baseline - line.baseline < _ROW:
        return "\t"
    edges = (one.left + one.width for one in {previous, following} - {line} if not one.text.endswith("."))
    is_justified = any(abs(edge - right) < 1 for edge in edges)
    least = 0 if is_justified or line.text[0].islower() else usual_width  # a column may be narrow
    full = line.width > 0.8 * max(previous.width, following.width, least) and _is_in(line.size, following)
    runs_on = is_justified and following.left < line.left + 1 and re.search(r"\w\.$", line.text)
    is_open = "\t" not in line.text + following.text and (runs_on or not _SENTENCE_END.search(line.text))
    return " " if full and is_open else "\n"


def title_lines(lines: list[Line], heads: set[Line], declared: str) -> list[Line]:
    """The lines that say what the file declares, or else the longest block in about the largest type."""
    banners = {_letters([head]) for head in heads}
    first_page = (line for line in lines if line.page == lines[0].page)
    blocks = [list(block) for _, block in groupby(first_page, lambda line: line.size)]
    blocks = [block for block in blocks if len(_letters(block)) in _TITLE and _letters(block) not in banners]
    wanted = "".join(filter(str.isalpha, declared.casefold()))
    if named := next((block for block in blocks if _letters(block) == wanted), None):
        return named
    least = max(_LARGER * body_size(lines), 0.9 * max((block[0].size for block in blocks), default=0))
    largest = (block for block in blocks if block[0].size >= least)
    return max(largest, key=lambda block: len(_letters(block)), default=[])


def _letters(lines: list[Line]) -> str:
    return "".join(letter for line in lines for letter in line.text.casefold() if letter.isalpha())
