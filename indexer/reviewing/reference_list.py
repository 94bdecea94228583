"""Which of the text under a reference list's heading is that list: an essay may go on after it."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from indexer.results import Span
from indexer.reviewing.paragraphs import PARAGRAPH, plain

# In words.
_ENTRY = 50  # the most for each sign of a citation: a PDF's reader may join entries
_TITLE = 25  # the longest that is an entry with no sign at all, if it is no sentence
_PROSE = 80  # fewer between two entries are headings, or the rest of an entry

# These are matched without accents, in lower case.
_YEAR = r"(?:19|20)\d\d"
_CITATION = re.compile(
    rf"\({_YEAR}[a-z]?[),]|, {_YEAR}\b|\d/{_YEAR}/|\[\d+\]|https?:|www\."
    r"|\b(?:nxb|nha xuat ban|tap chi|giao trinh|doi:|(?:tr|pp?|vol)\. ?\d)"
)
_OTHER_PART = re.compile(r"^\W*(phu luc|appendix|(chuong|chapter) [\divx]+)\b|\b(noi|mo) dau\W*$")
_SHORT_ENTRY = re.compile(rf"^(?:\d+[.)/]|[-–+*•])|\b{_YEAR}\b")


def entries_in(text: str, span: Span, file_end: int) -> Iterator[Span]:
    """The span without its runs of prose, and with the entries under a lower heading ("I. Sách") after it."""
    start, end = span
    after = takewhile(lambda found: _goes_on(found[0]), PARAGRAPH.finditer(text, end, file_end))
    end = max((found.end() for found in after if _CITATION.search(plain(found[0]))), default=end)
    for is_prose, run in groupby(PARAGRAPH.finditer(text, start, end), lambda found: _is_prose(found[0])):
        paragraphs = list(run)
        if is_prose and sum(len(found[0].split()) for found in paragraphs) >= _PROSE:
            if start < paragraphs[0].start():
                yield start, paragraphs[0].start()
            start = paragraphs[-1].end()
    if start < end:
        yield start, end


def _goes_on(paragraph: str) -> bool:
    return not (_is_prose(paragraph) or _OTHER_PART.search(plain(paragraph)))


def _is_prose(paragraph: str) -> bool:
    words, size = plain(paragraph), len(paragraph.split())
    if size <= _TITLE and not words.rstrip().endswith((".", "!", "?")):
        return False
    signs = len(_CITATION.findall(words)) or bool(_SHORT_ENTRY.search(words))
    return size > _ENTRY * signs
