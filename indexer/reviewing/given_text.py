"""The question and the instructions that a class was given.

A whole class may also copy one essay, so being widely held is not enough: the text must be labelled as the
question, or stand before the work begins.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from indexer.matching.compared_text import ComparedText
from indexer.matching.held import Holders
from indexer.matching.parts import FRONT_MATTER
from indexer.matching.parts.headings import opens_work
from indexer.matching.parts.lines import Line, paragraphs_of
from indexer.results import Discount

NEARLY_EVERYONE = 0.7

_SHINGLE = 3
_FILLED_IN = 0.4  # of a paragraph's syllables may be a name, or a date
# In syllables.
_QUESTIONS = 250
_UNLABELLED = 100  # of text that only its place and its holders mark as given


class _Paragraph(NamedTuple):
    line: Line
    holders: int
    is_question: bool


def given_text(essays: Sequence[ComparedText]) -> Iterator[list[Discount]]:
    """For each essay, the paragraphs that it was given."""
    holders = Holders((essay.syllables.folded for essay in essays), _SHINGLE)
    everyone = max(math.ceil(NEARLY_EVERYONE * len(essays)), 2)
    for essay in essays:
        paragraphs = list(_paragraphs(essay, holders))
        given = [*_questions(paragraphs, everyone, len(essay)), *_opening(paragraphs, everyone, essay)]
        yield [Discount(one.line.span, "boilerplate", one.holders) for one in given]


def _paragraphs(essay: ComparedText, holders: Holders) -> Iterator[_Paragraph]:
    """Those outside its front matter."""
    counts, questions = holders.of(essay.syllables.folded), set(essay.parts.spans("question"))
    front_matter = essay.parts.mask(*FRONT_MATTER)
    for first, line in paragraphs_of(essay.analysis.document.text, essay.syllables):
        if not front_matter[first : first + line.size].all():
            held_by = np.sort(counts[first : first + line.size])[int(_FILLED_IN * line.size)]
            yield _Paragraph(line, int(held_by), line.span in questions)


def _questions(paragraphs: Sequence[_Paragraph], everyone: int, length: int) -> list[_Paragraph]:
    """A class may have a choice of questions, but only a little text is taken for one on its label alone."""
    questions = [one for one in paragraphs if one.is_question]
    chosen = [one for one in questions if 2 <= one.holders < everyone and one.line.size <= _UNLABELLED]
    is_little = sum(one.line.size for one in chosen) <= min(_QUESTIONS, length / 2)
    return [one for one in questions if one.holders >= everyone] + chosen * is_little


def _opening(paragraphs: Sequence[_Paragraph], everyone: int, essay: ComparedText) -> list[_Paragraph]:
    """What nearly everyone has before the work begins."""

    def is_before_work(one: _Paragraph) -> bool:
        return not opens_work(one.line) and (
            one.holders >= everyone or one.is_question or not one.line.is_prose
        )

    opening = list(takewhile(is_before_work, paragraphs))
    common = [one for one in opening if one.holders >= everyone and not one.is_question]
    # Between two, a paragraph that both have is as likely copied as given.
    is_closed = any(opens_work(one.line) for one in paragraphs[len(opening) : len(opening) + 1])
    if is_closed and everyone > 2 and essay.parts.spans("cover"):
        return common
    if everyone <= 2 or any(one.is_question for one in opening):
        common = list(takewhile(lambda one: not one.line.is_prose, common))
    return common if sum(one.line.size for one in common) <= min(_UNLABELLED, len(essay) / 4) else []
