"""The cover, question and pledge that nearly everyone has.

A whole class may also copy one essay, so being common is not enough: the text must read as front matter too.
"""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, among, ranges
from indexer.analysis.hashing import shingles
from indexer.analysis.results import Analysis
from indexer.results import Span
from indexer.reviewing.paragraphs import PARAGRAPH, plain

NEARLY_EVERYONE = 0.7

_SHINGLE = 3
_COMMON = 0.6  # of a paragraph's syllables: the rest is a name, or a date
_COVER_LINES = 25
# In syllables.
_LINE = 25  # the longest line of a cover
_JOINED_LINES = 60  # a PDF's reader may join a few of them
_QUESTION = 250
_UNLABELLED = 100  # of text that only its place and its being common mark as front matter

# These are matched without accents, in lower case.
_COVER_LINE = re.compile(
    r"\W*(bo giao duc|truong|dai hoc|hoc vien|khoa|bo mon|(bai )?tieu luan|bai (tap|thu hoach)|mon|hoc phan"
    r"|giang vien|gvhd|sinh vien|ho (va )?ten|mssv|ma (so|sinh vien|sv)|lop"
    r"|university|faculty|department|course|lecturer|instructor|student|name|class)\b"
)
_LABEL = r"de (bai|tai|thi)|cau hoi|yeu cau|question|task|assignment"
_TASK = re.compile(
    rf"[\W\d]*({_LABEL}|de(?= so| \d))( so)?( \d+)?\s*[:.(]"
    r"|\W*cau \d+.*\?\W*$"
    r"|.{0,80}\b(anh ?[/(] ?chi\)? hay|hay (phan tich|trinh bay|binh luan|viet)"
    r"|(xin|toi|em) cam (doan|ket)|i (hereby )?(declare|certify))\b",
    re.DOTALL,
)
_TASK_HEADING = re.compile(rf"[\W\d]*({_LABEL}|(loi )?cam (doan|ket|on)|declaration|acknowledge?ments?)\W*")
_BODY_HEADING = re.compile(
    r"\W*((phan|chuong) )?(([\divx]+|[a-c])\W+)?(phan |loi )?"
    r"(bai lam|noi dung|tra loi|answers?|(mo|noi) dau|mo bai|dat van de|dan nhap|gioi thieu( chung)?"
    r"|l[yi] do chon de tai|tom tat|introduction|abstract)\W*"
)


class _Paragraph(NamedTuple):
    span: Span
    first: int
    end: int
    is_line: bool
    """Whether it is short and no sentence, as a cover's lines and headings are."""
    is_cover_line: bool
    is_task: bool
    """Whether it is labelled as the question, the pledge or the thanks."""
    opens_body: bool

    @property
    def size(self) -> int:
        return self.end - self.first


class _Shared(NamedTuple):
    """Shingles, by who holds them."""

    by_class: Hashes
    by_covers: Hashes
    by_two: Hashes


def front_matter_of(submissions: Sequence[Sequence[Analysis]]) -> list[list[list[Span]]]:
    """The spans to set aside, for each file of each submission."""
    paragraphs = [[list(_paragraphs(file)) for file in files] for files in submissions]
    covers = sum(any(map(_has_cover, files)) for files in paragraphs)
    everyone = max(math.ceil(NEARLY_EVERYONE * len(submissions)), 2)
    # Where only part of the class uses the cover, it is still no one's copying.
    with_cover = max(math.ceil(NEARLY_EVERYONE * covers), 2) if covers else everyone
    held, holders = _holders(submissions)
    shared = _Shared(*(held[holders >= least] for least in (everyone, with_cover, 2)))
    # Among two or three, a paragraph that all have is as likely copied as given.
    allowance = _UNLABELLED if len(submissions) > 3 else 0
    return [
        [
            _front_matter(own, file.body.syllables.folded, shared, allowance)
            for file, own in zip(files, owned, strict=True)
        ]
        for files, owned in zip(submissions, paragraphs, strict=True)
    ]


def _holders(submissions: Sequence[Sequence[Analysis]]) -> tuple[Hashes, Ints]:
    """Every shingle, in order, and how many submissions hold it."""
    each = [
        np.unique(np.concatenate([shingles(file.body.syllables.folded, _SHINGLE) for file in files]))
        for files in submissions
    ]
    return np.unique(np.concatenate(each), return_counts=True)


def _paragraphs(file: Analysis) -> Iterator[_Paragraph]:
    found = list(PARAGRAPH.finditer(file.document.text))
    bounds = file.body.syllables.starts.searchsorted([one.span() for one in found]).tolist()
    before = ""
    for one, (first, end) in zip(found, bounds, strict=True):
        if size := end - first:
            words = plain(one[0]) if size <= _QUESTION else ""
            is_sentence = size > _JOINED_LINES or bool(re.search(r"\w[.!?]\W*$", words))
            is_short = size <= _LINE and (not is_sentence or ":" in words)
            is_cover_line = (is_short or not is_sentence) and bool(_COVER_LINE.match(words))
            is_task = bool(_TASK.match(words) or (words and _TASK_HEADING.fullmatch(before)))
            opens_body = bool(_BODY_HEADING.fullmatch(words))
            yield _Paragraph(
                one.span(), first, end, is_short or is_cover_line, is_cover_line, is_task, opens_body
            )
            before = words


def _has_cover(paragraphs: Sequence[_Paragraph]) -> bool:
    return sum(one.is_cover_line for one in takewhile(lambda one: one.is_line, paragraphs)) >= 2


def _front_matter(
    paragraphs: Sequence[_Paragraph], folded: Hashes, shared: _Shared, allowance: int
) -> list[Span]:
    has_cover = _has_cover(paragraphs)
    everyones = _common(paragraphs, folded, shared.by_class)
    common = _common(paragraphs, folded, shared.by_covers) if has_cover else everyones
    common = common | _chosen_questions(_common(paragraphs, folded, shared.by_two) - common, len(folded))
    tasks = {one for one in common if one.is_task}

    opening = list(takewhile(lambda one: one.is_line or one in tasks or one in everyones, paragraphs))
    # What stands between a cover and "Bài làm" was given; what follows that, or the question, was written.
    body = next((one.first for one in opening if one.opens_body), 0) if has_cover else 0
    prose = [one for one in opening if one.first >= body and not (one.is_line or one in tasks)]
    if prose and (body or tasks or sum(one.size for one in prose) > min(allowance, len(folded) / 4)):
        opening = opening[: opening.index(prose[0])]
    labelled = _up_to_last(
        opening, {one for one in opening[:_COVER_LINES] if one.is_cover_line or one.opens_body} | tasks
    )
    if sum(one.size for one in opening[len(labelled) :] if one.is_line) > _UNLABELLED:
        opening = labelled  # the short lines after it are a list or a poem
    cover = _up_to_last(opening, common.union(labelled))
    if not common.intersection(cover):
        cover = []
    spans = [(cover[0].span[0], cover[-1].span[1])] if cover else []
    return spans + sorted(one.span for one in tasks.difference(cover))


def _chosen_questions(shared: set[_Paragraph], length: int) -> set[_Paragraph]:
    """A class may have a choice of questions. Only a little text is taken for one on its label alone."""
    questions = {one for one in shared if one.is_task and one.size <= _UNLABELLED}
    return questions if sum(one.size for one in questions) <= min(_QUESTION, length / 2) else set()


def _common(paragraphs: Sequence[_Paragraph], folded: Hashes, held: Hashes) -> set[_Paragraph]:
    firsts = np.flatnonzero(among(shingles(folded, _SHINGLE), held))
    covered = np.zeros(len(folded), bool)
    covered[ranges(firsts, np.full(len(firsts), _SHINGLE))] = True
    return {one for one in paragraphs if np.count_nonzero(covered[one.first : one.end]) >= _COMMON * one.size}


def _up_to_last(paragraphs: list[_Paragraph], wanted: set[_Paragraph]) -> list[_Paragraph]:
    return paragraphs[: max((count for count, one in enumerate(paragraphs, 1) if one in wanted), default=0)]
