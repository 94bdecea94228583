"""The labelled parts of a text. Commands differ in which labels they leave out, never in where one lies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal

import numpy as np

from indexer.analysis.arrays import Mask, true_runs
from indexer.analysis.results import Analysis, Syllables
from indexer.analysis.tokenising import shapes
from indexer.matching.alignment.aligner import align
from indexer.matching.alignment.seeds import Strand
from indexer.matching.parts import headings
from indexer.matching.parts.credits import caption_spans, credit_spans
from indexer.matching.parts.lines import Lines, places_of
from indexer.matching.parts.sections import sections
from indexer.results import Discount, Span, Why

Label = Why | Literal["citation", "credit", "caption", "question"]
FRONT_MATTER: tuple[Why, ...] = ("contents", "pledge", "thanks", "form", "cover")
"""What every command leaves out. Where two overlap, the earlier label stands."""


class Parts:
    """Where each part of one text lies. A label is looked for when it is first asked for."""

    def __init__(self, analysis: Analysis, ignore: Sequence[Strand] = ()) -> None:
        """`ignore` is the texts that anyone may use."""
        self._document, self._syllables, self._ignore = analysis.document, analysis.body.syllables, ignore
        self._spans: dict[Label, list[Span]] = {}

    def spans(self, label: Label) -> list[Span]:
        if label in FRONT_MATTER:
            return self._front_matter.get(label, [])
        if label not in self._spans:
            self._spans[label] = self._find(label)
        return self._spans[label]

    def mask(self, *labels: Label) -> Mask:
        """The syllables that have any of these labels."""
        return self._syllables.within([span for label in labels for span in self.spans(label)])

    def discounts(self, labels: Iterable[Why]) -> list[Discount]:
        """The parts with these labels, in the text's order. A syllable stays with its first label."""
        found: list[Discount] = []
        for label in filter(self.spans, labels):
            taken = self._syllables.within([one.span for one in found])
            found += outside(self._syllables, [Discount(span, label) for span in self.spans(label)], taken)
        return sorted(found, key=lambda one: one.span)

    def _find(self, label: Label) -> list[Span]:
        """Some finders are imported here, so that most runs need not compile their patterns."""
        match label:
            case "ignored":
                return self._ignored()
            case "credit":
                return credit_spans(self._document.text)
            case "caption":
                return caption_spans(self._document.text)
            case "question":
                from indexer.matching.parts.thesis import question_spans

                return list(question_spans(self._document.text, self._syllables))
            case "quotation":
                from indexer.matching.parts.references import quotation_spans

                return _merged(quotation_spans(self._document))
            case "citation":
                from indexer.matching.parts.references import citation_spans

                return citation_spans(self._document)
            case "references" if candidates := self._lines_with(headings.REFERENCE_OPENINGS):
                from indexer.matching.parts.references import REFERENCES

                return [self._lines.span(run) for run in sections(self._lines, REFERENCES, candidates)]
            case _:
                return []

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._document.text, self._syllables)

    @cached_property
    def _front_matter(self) -> Mapping[Label, list[Span]]:
        found: dict[Label, list[Span]] = {}
        if candidates := self._lines_with(headings.OPENINGS):
            from indexer.matching.parts.thesis import front_matter

            for label, run in front_matter(self._lines, candidates):
                found.setdefault(label, []).append(self._lines.span(run))
        return {label: _merged(spans) for label, spans in found.items()}

    def _lines_with(self, phrases: str) -> list[int]:
        """Most texts have no line that begins with one of these, and are not split into lines at all."""
        syllables, text = self._syllables, self._document.text
        opening = [
            place
            for place in places_of(phrases, syllables, shapes.CAPITAL_FIRST)
            if syllables.shapes[place] & shapes.ALL_CAPITALS or _begins_line(text, syllables.starts[place])
        ]
        return self._lines.holding(opening) if opening else []

    def _ignored(self) -> list[Span]:
        if not self._ignore:
            return []
        mask, strand = np.zeros(len(self._syllables), bool), Strand(self._syllables.folded)
        for ignored in self._ignore:
            mask |= align(strand, ignored).covered(len(strand), len(ignored))[0]
        return spans_of(self._syllables, mask)


def spans_of(syllables: Syllables, mask: Mask) -> list[Span]:
    """Where each run of chosen syllables lies in the text."""
    if not np.count_nonzero(mask):
        return []
    firsts, ends = true_runs(mask)
    return list(zip(syllables.starts[firsts].tolist(), syllables.ends[ends - 1].tolist(), strict=True))


def outside(syllables: Syllables, discounts: Sequence[Discount], taken: Mask) -> Iterator[Discount]:
    """What is left of each discount without the `taken` syllables."""
    for discount in discounts:
        first, end = syllables.starts.searchsorted(discount.span).tolist()
        if first < end and not taken[first:end].any():
            yield discount
            continue
        for start, stop in zip(*true_runs(~taken[first:end]), strict=True):
            span = int(syllables.starts[first + start]), int(syllables.ends[first + stop - 1])
            yield Discount(span, discount.why, discount.holders)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _begins_line(text: str, start: int) -> bool:
    """But for a number or a word, such as "V." or "Phần II:"."""
    reach = max(start - 12, 0)
    return not reach or "\n" in text[reach:start]
