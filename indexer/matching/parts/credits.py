"""Bylines, source lines and captions: what a reprint changes without changing its story."""

import re
from collections.abc import Iterator

import regex

from indexer.matching.parts.options import option_labels
from indexer.results import Span

_NAME = r"\p{Lu}[\p{L}\p{M}]*+(?:\.(?=\p{L})[\p{L}\p{M}]++)*+"
_NAMES = rf"{_NAME}(?:[ \t/,&()–-]{{1,3}}{_NAME}){{0,7}}+"
_CREDITING = (
    r"(?i:theo|nguồn|ảnh|bài|tin|và|tác giả|phóng viên|tổng hợp|thực hiện|dịch|t/h"
    r"|by|source|photo|автор|источник|фото)"
)
_SHORTENED = r"\b(?:\p{Lu}|T[Pp]|TX|TT|P?GS|TS|ThS|BS|M[rs]|Mrs|Dr|St)\."  # its dot ends no sentence
# Names alone, after the last sentence. One that ends a sentence or list, or is an answer, is a fact.
# So is one plain word, which may be a record's label.
_BYLINE = regex.compile(
    rf"(?<=[.!…][\"”’)/.]*)(?<!{_SHORTENED})\s[\s(*–-]*+(?!\p{{Lu}}[\p{{Ll}}\p{{M}}]*+[\s.]*+\Z)"
    rf"(?:(?:{_CREDITING}(?!\p{{L}})|{_NAME}(?! ?:))[\s/&:().*–-]*+){{1,12}}+\Z"
)
_OUTLET = regex.compile(r"\s*\(?\p{Lu}{2,8}+(?:\.\p{L}{2,3})?\)?\s?[-–]\s")  # (NLĐO) - at the very start
_DAY, _TIME = r"\d\d?[/.-]\d\d?[/.-]\d{4}", r"\d\d?:\d\d(?::\d\d)?"
# When a page was published: a short first line with a day and a time.
_STAMP = re.compile(
    rf"\s*[^\n\d]{{0,20}}(?:\d\W{{1,3}})?(?:{_DAY}\W{{1,4}}{_TIME}|{_TIME}\D{{1,12}}{_DAY}).{{0,12}}\n"
)
_ARTICLE = 500  # characters: above a shorter text, the day may be its point
_PICTURE = regex.compile(rf"(?:Ảnh|Nguồn|Photo|Фото)(?: minh (?:họa|hoạ)(?: ?: ?{_NAMES})?| ?: ?{_NAMES})")
_PICTURE_WORDS = ("Ảnh", "Nguồn", "Photo", "Фото")
_SENTENCE_BEFORE = re.compile(r"(?<=[.!?\n])[^.!?\n]{1,160}[.\s(]*\Z")
_TAIL = 120  # characters


def credit_spans(text: str) -> list[Span]:
    """Who wrote or photographed it, for which outlet, and when."""
    stamp = _STAMP.match(text) if len(text) >= _ARTICLE else None
    found = stamp, _OUTLET.match(text), _byline(text), *_picture_credits(text)
    return [one.span() for one in found if one]


def caption_spans(text: str) -> list[Span]:
    """The short sentence before each picture's credit."""
    starts = [credit.start() for credit in _picture_credits(text)]
    found = (_SENTENCE_BEFORE.search(text, max(start - 2 * _TAIL, 0), start) for start in starts)
    return [one.span() for one in found if one]


def _byline(text: str) -> regex.Match[str] | None:
    """A question's last options, where they are names, only look like one."""
    byline = _BYLINE.search(text, max(len(text) - _TAIL, 0))
    return None if byline and any(start >= byline.start() for start, _ in option_labels(text)) else byline


def _picture_credits(text: str) -> Iterator[regex.Match[str]]:
    """`find` is several times quicker than a regular expression."""
    for word in _PICTURE_WORDS:
        start = -1
        while (start := text.find(word, start + 1)) >= 0:
            if credit := _PICTURE.match(text, start):
                yield credit
