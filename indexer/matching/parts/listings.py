"""A thesis's table of contents, and its lists of figures, tables and abbreviations."""

import re
from collections.abc import Iterable

import regex

from indexer.matching.parts.headings import PAGE_NUMBER, opens_contents, opens_other, opens_terms, opens_work
from indexer.matching.parts.lines import PHRASE, Line, Lines
from indexer.matching.parts.sections import Kind, Sign
from indexer.matching.parts.statements import CERTAIN, without_statements

# In syllables.
_ENTRY = 45
_FEW_WORDS = 4

_FEW_ENTRIES = 5

_CAPTION = re.compile(r"\b(?:chuong|phan|hinh|bang|bieu do|so do|anh|chapter|figure|table|глава) [\divx]")
_ENTRY_START = re.compile(rf"\W*(?:\d+\.|[ivx]+\.|{_CAPTION.pattern})")
_SECTION = re.compile(r"\d+\.\d")
_COLUMNS = re.compile(r"\b(?:viet tat|y nghia|giai thich|dien giai|nguyen nghia|meaning)\b")
_ENDS_IN_PAGE = re.compile(r"[ .](?:\d{1,3}|[ivx]{1,4})$")
# Where a PDF's reader joined entries that have no dots, a page's number stands before the next entry's.
_PAGE_BETWEEN = re.compile(rf"[a-z)] \d{{1,3}}(?= \d+\.\d| {_CAPTION.pattern})")

# These are matched against the text as it is.
_SHORT_FORM = regex.compile(r"[\W\d]*\S*\p{Lu}\S*\p{Lu}")
_SPELT_OUT = re.compile(r"[\W\d]{0,8}\S{2,20}(?: ?[:=]| [–-]|\t)")
_DEFINED = regex.compile(r"(?:\d+\t)?\p{L}[^\t\n]{0,30}\t")


def _pages(line: Line) -> int:
    """How many entries in it have a page's number."""
    joined = len(_PAGE_BETWEEN.findall(line.plain))
    ends_in_page = (joined or "\t" in line.text) and _ENDS_IN_PAGE.search(line.plain)
    return len(PAGE_NUMBER.findall(line.plain)) or joined + bool(ends_in_page)


def _entry_sign(line: Line) -> Sign:
    if line.size <= _ENTRY * _pages(line):
        return Sign.SURE
    if line.size > _ENTRY or (line.is_prose and line.is_sentence):
        return Sign.NONE
    fits = _ENTRY_START.match(line.plain) or _ENDS_IN_PAGE.search(line.plain) or line.text.isupper()
    return Sign.LIKELY if fits else Sign.NONE


def _ends_contents(line: Line) -> bool:
    return line.is_prose and line.size > PHRASE and not (_pages(line) or _ENTRY_START.match(line.plain))


def _whole_contents(lines: Lines, run: range) -> Iterable[range]:
    """The headings after its last entry belong to the text that follows."""
    paged = [n for n in run if _pages(lines[n]) or _ENDS_IN_PAGE.search(lines[n].plain)]
    entries = sum(max(_pages(lines[n]), 1) for n in paged)
    if entries >= 2 and 4 * entries >= len(run):
        stop = paged[-1] + 1
    else:
        stop = max((n for n in run[-3:] if opens_work(lines[n])), default=run.stop)
        if stop - run.start < _FEW_ENTRIES:
            return []
    listed = range(run.start, stop)

    def own_words(line: Line) -> float:
        """An entry whose heading follows hides nothing, since that counts."""
        if line.size > _FEW_WORDS and lines.recurs(line, listed):
            return CERTAIN
        return bool(_CAPTION.match(line.plain) or _SECTION.match(line.plain))

    return without_statements(lines, listed, own_words)


def _is_defined(line: Line) -> bool:
    """Whether it is a row of a table, with a term in one cell and its meaning in the next."""
    return line.size <= _ENTRY and bool(_DEFINED.match(line.text))


def _term_sign(line: Line) -> Sign:
    if _is_defined(line):
        return Sign.SURE
    if line.is_sentence:
        is_entry = line.size <= _ENTRY and _SHORT_FORM.match(line.text) and not line.text.isupper()
        return Sign.LIKELY if is_entry else Sign.NONE
    if _SHORT_FORM.match(line.text) or 3 * line.capitals >= line.size:
        return Sign.SURE
    return Sign.NONE if line.is_prose else Sign.LIKELY


def _ends_terms(line: Line) -> bool:
    is_text = line.size > PHRASE and _term_sign(line) is Sign.NONE
    return is_text or (opens_other(line) and not opens_terms(line))


def _whole_terms(lines: Lines, run: range) -> Iterable[range]:
    """Prose has a short form here and there, and a list one in every row."""
    if 2 * sum(_is_defined(lines[n]) for n in run) > len(run):
        return [run]
    rows = [lines[n].text for n in run[1:] or run]
    short_forms = sum(bool(_SHORT_FORM.match(word)) for row in rows for word in row.split())
    is_listed = 3 * sum(bool(_SHORT_FORM.match(row)) for row in rows) >= max(len(rows), 4)
    has_columns = any(_COLUMNS.search(lines[n].plain) for n in run[1:4])
    if (20 if is_listed or has_columns else 7) * short_forms < lines.size(run):
        return []
    return without_statements(lines, run, _signs_of_term)


def _signs_of_term(line: Line) -> float:
    if not _SHORT_FORM.match(line.text):
        return 0
    return CERTAIN if _SPELT_OUT.match(line.text) else 2


CONTENTS = Kind(
    opens_contents, _entry_sign, _ends_contents, _whole_contents, gap=_ENTRY, likely=3000, longest=10_000
)
TERMS = Kind(opens_terms, _term_sign, _ends_terms, _whole_terms, gap=20, likely=200, longest=3000)
