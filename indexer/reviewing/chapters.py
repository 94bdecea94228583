"""Where each chapter of a thesis begins."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple
from unicodedata import normalize

import regex

from indexer.analysis.arrays import running_count
from indexer.matching.parts.headings import APPENDIX, CHAPTER, CONCLUSION, INTRODUCTION, PART
from indexer.reviewing.essays import Essay
from indexer.reviewing.results import Chapter

_TITLE = 30  # words


def _either_form(words: str) -> str:
    return f"(?:{words}|{normalize('NFD', words)})"


def _numbered(words: str) -> regex.Pattern[str]:
    """In capitals it may stand in mid-line, where a PDF's reader joined it to the page before."""
    name = rf"(?:^[^\w\n]*\K{_either_form(words.title())}|\b{_either_form(words.upper())})"
    return regex.compile(rf"{name}[^\S\n]+(\d\d?|[IVX]+)\b(?!\.\d)", regex.MULTILINE)


_NUMBERED = _numbered(CHAPTER), _numbered(PART)
_UNNUMBERED = regex.compile(
    r"^(?:[A-EIVX]+\. )?"
    + _either_form(f"(?:lời |phần )?(?:{INTRODUCTION}|{CONCLUSION}|{APPENDIX})".upper())
    + r"\b[^\p{Ll}\n]{0,60}$",
    regex.MULTILINE,
)
_FIRST_SECTION = re.compile(r"\s\d+\.1\b.*")


class _Opening(NamedTuple):
    start: int
    title: str
    number: str = ""

    @property
    def in_capitals(self) -> bool:
        return self.title.split()[0].isupper()


def chapters_of(essay: Essay) -> tuple[Chapter, ...]:
    """Those with text that counts: by their numbers, or else by the file's highest headings."""
    text, starts, counted = essay.document.text, essay.syllables.starts, running_count(essay.work)
    numbered = next((found for name in _NUMBERED if len(found := _by_number(essay, name)) > 1), [])
    openings = numbered or list(_by_heading(essay))
    if numbered:
        named = (_Opening(one.start(), one[0].strip()) for one in _UNNUMBERED.finditer(text))
        # Between the first chapter and the last, such a heading is a section of one.
        openings += [one for one in named if not numbered[0].start < one.start <= numbered[-1].start]
    chapters = []
    for one, following in pairwise([*sorted(openings), _Opening(len(text), "")]):
        first, end = counted[starts.searchsorted((one.start, following.start))].tolist()
        if first < end:
            chapters.append(Chapter(one.title, 0.0, (one.start, following.start), (first, end)))
    return tuple(chapters)


def _by_number(essay: Essay, name: regex.Pattern[str]) -> list[_Opening]:
    """An introduction lists the chapters too, so of those with one number the longest is the chapter."""
    text = essay.document.text
    found = [
        _Opening(one.start(), title, one[1])
        for one in name.finditer(text)
        if _counts(essay, one.start()) and (title := _title(text, one))
    ]
    # A running head repeats the number on every page.
    found = [next(same) for _, same in groupby(found, lambda one: (one.number, one.in_capitals))]
    lengths = {one: end.start - one.start for one, end in pairwise([*found, _Opening(len(text), "")])}
    best = {one.number: one for one in sorted(found, key=lambda one: (one.in_capitals, lengths[one]))}
    return sorted(best.values())


def _title(text: str, name: regex.Match[str]) -> str | None:
    """None where the words begin a sentence, as in "Chương 2 đã trình bày"."""
    rest, _, below = text[name.end() : name.end() + 1000].partition("\n")
    if rest.lstrip()[:1].islower():
        return None
    if not any(map(str.isalpha, rest)) and len((below := below.strip().partition("\n")[0]).split()) <= _TITLE:
        rest += f" {below}"
    words = (name[0] + _FIRST_SECTION.sub("", rest)).split()
    return " ".join(words[:_TITLE]) if len(words) <= _TITLE or name[0].isupper() else None


def _by_heading(essay: Essay) -> Iterator[_Opening]:
    headings = [one for one in essay.document.headings if _counts(essay, one.start)]
    levels = Counter(one.level for one in headings)
    highest = min((level for level, count in levels.items() if count > 1), default=None)
    for one in headings:
        if one.level == highest:
            yield _Opening(one.start, " ".join(essay.document.text[one.start : one.end].split()[:_TITLE]))


def _counts(essay: Essay, offset: int) -> bool:
    return bool(essay.work.take(essay.syllables.starts.searchsorted(offset), mode="clip"))
