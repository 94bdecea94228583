"""Which words of a shared passage the student took openly: in quotation marks, or with a citation.

A citation can be copied along with its text. So where the source has one there too, the student's counts only
if the passage is no more than what one citation covers, as when two theses quote one article of a law.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import Document
from indexer.matching.parts.references import citation_spans, quotation_spans
from indexer.results import Passage, Span
from indexer.reviewing.essays import Essay

_REACH = 1200  # characters on either side of a citation, or about 250 syllables
_BESIDE = 30  # characters: a citation this near a source's passage belongs to it
_UNCOVERED = 12  # syllables

# A citation after the full stop belongs to the sentence before it.
_SENTENCE_END = re.compile(
    r"""[.!?…]["”’»)]*(?:[ ]?\[\d[^\]\n]{0,26}\]\.?|[ ]?\([^()\n]{4,120}\)\.?(?=\s*\n|\s*\Z))*"""
    r"""(?=\s+[^\sa-zà-ỹ\d]|\s*\n|\s*\Z)|\n(?![^\S\n]*[a-zà-ỹ])"""
)
_PARAGRAPH_END = re.compile(r"\n(?![^\S\n]*[a-zà-ỹ])")
_INTRODUCED = re.compile(r""":\s*.*(?:\n\s*(?:[-–+•*]|\w{1,2}[.)]\s|[a-zà-ỹ]).*)*""")


class _Citation(NamedTuple):
    mark: str
    sentence: Span
    """With the quotation that it has a part of, and the text or list that it introduces by a colon."""
    paragraph: Span
    """The same, and all of its paragraph if it ends that."""


class Citations:
    """An essay's citations, each with the text that it covers."""

    def __init__(self, essay: Essay) -> None:
        self._essay, self._citations = essay, list(_citations_in(essay))

    def quoted(self, passage: Passage, source: Document) -> Mask:
        """The essay's syllables in this passage that it quotes, unless the marks were copied too."""
        essay = self._essay
        inside = essay.syllables.within([passage.query]) & essay.work
        if essay.only_quotes(passage.query, passage.kind):
            return inside
        is_minor = 2 * np.count_nonzero(inside & essay.quoted) < np.count_nonzero(inside)
        is_copied = is_minor and quotation_spans(Document(source.text[slice(*passage.match)]))
        return np.zeros_like(inside) if is_copied else inside & essay.quoted

    def cited(self, passage: Passage, source: Document, quoted: Mask) -> Mask:
        """The essay's syllables in this passage that a citation covers. `quoted` is what they quote."""
        within, (start, end) = self._essay.syllables.within, passage.query
        inside = within([passage.query])
        near = [one for one in self._citations if one.paragraph[0] < end and start < one.paragraph[1]]
        theirs = source.text[max(passage.match[0] - _BESIDE, 0) : passage.match[1] + _BESIDE]
        if not (near and citation_spans(Document(theirs))):
            return inside & within([one.paragraph for one in near])
        for one in near:
            covered = within([one.sentence if one.mark in theirs else one.paragraph])
            if np.count_nonzero(inside & ~covered) < _UNCOVERED:
                return inside & covered
        return inside & quoted & within([one.sentence for one in near])


def _citations_in(essay: Essay) -> Iterator[_Citation]:
    text = essay.document.text
    sentences = [0, *(one.end() for one in _SENTENCE_END.finditer(text)), len(text)]
    paragraphs = [0, *(one.end() for one in _PARAGRAPH_END.finditer(text)), len(text)]
    for mark in essay.text.parts.spans("citation"):
        if not essay.work.take(essay.syllables.starts.searchsorted(mark[0]), mode="clip"):
            continue
        start, end = _around(sentences, mark)
        if not any(map(str.isalpha, text[start : mark[0]] + text[mark[1] : end])):  # on a line of its own
            start = _around(sentences, (len(text[:start].rstrip()) - 1, end))[0]
        if (colon := text.find(":", mark[1], end)) >= 0 and (introduced := _INTRODUCED.match(text, colon)):
            end = max(end, introduced.end())
        touched = [one for one in essay.quotations if one[0] < end and start < one[1]]
        start, end = max(start, mark[0] - _REACH), min(end, mark[1] + _REACH)
        sentence = min([start, *(one[0] for one in touched)]), max([end, *(one[1] for one in touched)])
        first, last = _around(paragraphs, (start, mark[1]))
        is_last = not any(map(str.isalpha, text[mark[1] : last]))
        opening = min(max(first, mark[0] - _REACH), sentence[0]) if is_last else sentence[0]
        yield _Citation(text[slice(*mark)], sentence, (opening, sentence[1]))


def _around(bounds: list[int], span: Span) -> Span:
    return bounds[max(bisect_right(bounds, span[0]) - 1, 0)], bounds[bisect_left(bounds, span[1])]
