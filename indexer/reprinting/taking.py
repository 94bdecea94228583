"""Whether one article is a reprint of another, an excerpt, or neither."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import Ints, Mask, ranges, true_runs
from indexer.analysis.results import Syllables
from indexer.document import Document
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.passages import passages_in
from indexer.matching.alignment.seeds import Strand
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.held import unrelated_titles
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence
from indexer.matching.parts import spans_of
from indexer.matching.parts.credits import caption_spans, credit_spans
from indexer.matching.parts.references import quotation_spans
from indexer.reprinting.furniture import NOTICE, Furniture
from indexer.results import Passage, Span

Kind = Literal["reprint", "excerpt"]

_REPRINTS = ((0.7, 0.7), (0.9, 0.53))  # shares of the copy and of the original: edited, or cut short
_BULK = 0.65  # of either text, outside quotation marks, makes an excerpt however it was edited
_PART, _PARAGRAPHS = 0.2, 100  # so does this share of either, word for word, with so many syllables narrated
_WORD_FOR_WORD = 30  # syllables in a row
_LEAST, _PHRASE = 40, 7  # syllables: that two must share, and that are too few to show as a passage
_REFILLED = 5  # replaced numbers: with fewer, a template may be a reprint that was corrected
_DIGITS = re.compile(r"[1-9]\d*")
_STATEMENT = re.compile(r'“[^“”]{200,}+”|:\s+"[^"]{200,}+"')  # in full, it is longer than any quotation
_SENTENCE = re.compile(r"(?:[^.!?\n]|\.(?=\S))+")
_REPORTING = re.compile(
    r"^\W*(?:theo|according to) |\b(?:cho (?:biết|hay|rằng)|nói|nhấn mạnh|khẳng định|nêu rõ|tuyên bố"
    r"|thông báo|đề nghị|yêu cầu|khuyến cáo|bày tỏ|chia sẻ|said|says|told|заявила?|сообщила?)\b"
)


class Taken(NamedTuple):
    """What a copy has of an original."""

    kind: Kind
    share: float
    """Of the original's story."""
    copy_share: float
    syllables: int
    passages: tuple[Passage, ...]
    """The copy is their `query`."""
    same: tuple[list[Span], list[Span]]
    """What is word for word in those passages: in the copy, and in the original."""

    @property
    def ends(self) -> tuple[int, int]:
        """Where the last passage ends: in the copy, and in the original."""
        return max(one.query[1] for one in self.passages), max(one.match[1] for one in self.passages)


class Story:
    """An article, with what all its comparisons share."""

    def __init__(self, document: Document, syllables: Syllables, furniture: Furniture) -> None:
        self.document, self.syllables = document, syllables
        self.strand, self.furniture = Strand(syllables.folded), furniture.of(syllables.folded)

    @cached_property
    def body(self) -> Mask:
        """Its syllables but for furniture, credits and captions. In a gallery the captions are the story."""
        text = self.document.text
        own = ~(self.furniture | self.syllables.within(credit_spans(text)))
        prose = own & ~self.syllables.within(caption_spans(text))
        return prose if 2 * prose.sum() > own.sum() else own

    @cached_property
    def quoted(self) -> Mask:
        statements = (one.span() for one in _STATEMENT.finditer(self.document.text))
        return self.syllables.within([*quotation_spans(self.document), *statements])

    @cached_property
    def reported(self) -> Mask:
        """The sentences that tell what someone said."""
        sentences = _SENTENCE.finditer(self.document.text)
        return self.syllables.within([one.span() for one in sentences if _REPORTING.search(one[0].lower())])

    @cached_property
    def compared(self) -> ComparedText:
        [analysis] = analyse([self.document])
        return Matcher().prepare(analysis)

    @cached_property
    def may_be_notice(self) -> bool:
        """Whether it is short, under a title that tells of something else."""
        if not self.document.title or np.count_nonzero(self.body) > NOTICE:
            return False
        return unrelated_titles(self.strand.hashes, [syllables_of([self.document.title])[0].folded]) > 0


def taken_by(copy: Story, original: Story) -> Taken | None:
    sizes = len(copy.strand), len(original.strand)
    alignment = align(copy.strand, original.strand).without(copy.furniture, original.furniture)
    if len(alignment) < _LEAST:
        return None
    alignment = passages_in(alignment, sizes, max(sizes), Evidence.min_passage)
    ours, theirs = alignment.covered(*sizes)
    ours, theirs = ours & copy.body, theirs & original.body
    if min(ours.sum(), theirs.sum()) < _LEAST or (copy.may_be_notice and original.may_be_notice):
        return None
    passages = tuple(
        Passage(_span(copy, first, last), _span(original, their_first, their_last))
        for first, last, their_first, their_last in alignment.stretches
        if last - first >= _PHRASE
    )
    shares = float(ours.sum() / copy.body.sum()), float(theirs.sum() / original.body.sum())
    kind = _kind(copy, original, alignment, ours, shares)
    if not (kind and passages) or _is_form(copy, original, passages):
        return None
    marks = (
        spans_of(copy.syllables, _at(alignment.query, sizes[0])),
        spans_of(original.syllables, _at(alignment.match, sizes[1])),
    )
    return Taken(kind, shares[1], shares[0], int(ours.sum()), passages, marks)


def _kind(
    copy: Story, original: Story, alignment: Alignment, shared: Mask, shares: tuple[float, float]
) -> Kind | None:
    """What two articles quote is neither's own, so what they share must reach beyond that."""
    quoted = copy.quoted | _at(alignment.query[original.quoted[alignment.match]], len(shared))
    unquoted = shared & ~quoted
    is_whole = any(shares[0] >= of_copy and shares[1] >= of_original for of_copy, of_original in _REPRINTS)
    if is_whole and unquoted.sum() >= _REPRINTS[0][0] * (copy.body & ~quoted).sum():
        return "reprint"
    weight = max(shares) / shared.sum()  # of one syllable, in the shorter story
    if weight * unquoted.sum() >= _BULK and (unquoted & ~copy.reported).sum() >= _LEAST:
        return "excerpt"
    starts, ends = true_runs(_at(alignment.firm, len(shared)))
    long = ends - starts >= _WORD_FOR_WORD
    lifted = unquoted & _at(ranges(starts[long], (ends - starts)[long]), len(shared))
    return (
        "excerpt"
        if weight * lifted.sum() >= _PART and (lifted & ~copy.reported).sum() >= _PARAGRAPHS
        else None
    )


def _is_form(copy: Story, original: Story, passages: tuple[Passage, ...]) -> bool:
    """Whether they are one bulletin, filled in on two days. Most pairs are spared the full analysis."""
    ours = _figures(copy, [one.query for one in passages])
    theirs = _figures(original, [one.match for one in passages])
    if ours <= theirs or theirs <= ours:
        return False
    judged = Matcher().judge(copy.compared, original.compared)
    if judged.verdict != "template":
        return False
    return sum(change.kind == "number" for change in judged.find_changes()) >= _REFILLED


def _figures(story: Story, spans: list[Span]) -> set[str]:
    """The groups of digits there, as outlets differ in how they write a day or a thousand."""
    return {figure for span in spans for figure in _DIGITS.findall(story.document.text, *span)}


def _at(places: Ints, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[places] = True
    return mask


def _span(story: Story, first: int, last: int) -> Span:
    return int(story.syllables.starts[first]), int(story.syllables.ends[last])
