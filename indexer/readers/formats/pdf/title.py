"""A PDF's title, from its first page."""

from itertools import groupby

from indexer.readers.formats.pdf.flow import body_size
from indexer.readers.formats.pdf.pages import Line

_LARGER = 1.15  # than the body's type
_SHORTEST, _LONGEST = 10, 300  # characters


def title_lines(lines: list[Line], heads: set[Line], declared: str) -> list[Line]:
    """The lines that say what the file declares, or else the longest block in about the largest type."""
    banners = {_letters([head]) for head in heads}
    first_page = (line for line in lines if line.page == lines[0].page)
    blocks = [list(block) for _, block in groupby(first_page, lambda line: line.size)]
    blocks = [
        block
        for block in blocks
        if _SHORTEST <= len(_letters(block)) <= _LONGEST and _letters(block) not in banners
    ]
    wanted = "".join(filter(str.isalpha, declared.casefold()))
    if named := next((block for block in blocks if _letters(block) == wanted), None):
        return named
    least = max(_LARGER * body_size(lines), 0.9 * max((block[0].size for block in blocks), default=0))
    return max(
        (block for block in blocks if block[0].size >= least), key=lambda b: len(_letters(b)), default=[]
    )


def _letters(lines: list[Line]) -> str:
    return "".join(letter for line in lines for letter in line.text.casefold() if letter.isalpha())
