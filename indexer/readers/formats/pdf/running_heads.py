"""Page numbers, and the lines that recur in the top or bottom margin."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from indexer.readers.formats.pdf.pages import Line

_PAGE_NUMBER = re.compile(r"[-– ]*(?:\d{1,4}|[ivx]{1,6})[-– ]*")
_LONGEST = 300  # characters


def running_heads(lines: list[Line]) -> set[Line]:
    """A running head recurs, but for a number that counts the pages, and stands apart from the body."""
    forms = {line: _forms(line) for line in lines if line.in_margin and len(line.text) <= _LONGEST}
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
