"""A checked text with its sources ranked, cut into runs that each have one colour."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Mask
from indexer.results import Answer, Discount, Match, Span


class Source(NamedTuple):
    rank: int
    match: Match
    copied: float
    reworded: float
    is_new: bool
    """Whether it accounts for much text that no source above it does."""


class Claim(NamedTuple):
    """A span that a source's passage accounts for. The page's script reads these too."""

    source: int
    passage: int
    start: int
    end: int
    reworded: bool


class Run(NamedTuple):
    start: int
    text: str
    syllables: int
    claim: Claim | None
    discount: Discount | None
    is_heading: bool


_NEW_TEXT = 20  # syllables


class WholeText:
    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        [self._syllables] = syllables_of([answer.document.text])
        self._counted = ~self._syllables.within([discount.span for discount in answer.discounts])

    def __len__(self) -> int:
        return len(self._syllables)

    @cached_property
    def assessed(self) -> int:
        """How many syllables lie outside what is ignored and the reference list."""
        return int(np.count_nonzero(~self._discounted_as("ignored", "references")))

    @cached_property
    def quoted(self) -> int:
        """How many of those are quoted."""
        return self.assessed - int(
            np.count_nonzero(~self._discounted_as("ignored", "references", "quotation"))
        )

    @cached_property
    def unit(self) -> float:
        """The share that one syllable stands for, such that all passages give the answer's own figures."""
        spans = [passage.query for match in self.answer.matches for passage in match.passages]
        return (self.answer.copied + self.answer.reworded) / max(self._count(spans), 1)

    @cached_property
    def sources(self) -> list[Source]:
        """The largest share first. Those with no passage keep the answer's order."""
        measured = []
        for match in self.answer.matches:
            claims = list(_claims(0, match))
            copied = self._count([(one.start, one.end) for one in claims if not one.reworded])
            measured.append((self._count([(one.start, one.end) for one in claims]), copied, match))
        measured.sort(key=lambda one: (-one[0], -one[1]))
        sources, unclaimed = [], self._counted.copy()
        for rank, (shared, copied, match) in enumerate(measured, 1):
            own = unclaimed & self._syllables.within([passage.query for passage in match.passages])
            unclaimed &= ~own
            is_new = bool(np.count_nonzero(own) >= _NEW_TEXT)
            sources.append(Source(rank, match, copied * self.unit, (shared - copied) * self.unit, is_new))
        return sources

    @cached_property
    def claims(self) -> list[Claim]:
        """Where they overlap, the earlier one gives the colour: verbatim ones first, then by rank."""
        claims = [claim for source in self.sources for claim in _claims(source.rank, source.match)]
        return sorted(claims, key=lambda claim: claim.reworded)

    def runs(self) -> Iterator[Run]:
        text, discounts = self.answer.document.text, self.answer.discounts
        layers = (
            [(claim.start, claim.end) for claim in self.claims],
            [discount.span for discount in discounts],
            [(heading.start, heading.end) for heading in self.answer.document.headings],
        )
        edges = sorted({0, len(text), *(edge for spans in layers for span in spans for edge in span)})
        syllables = np.diff(self._syllables.starts.searchsorted(edges)).tolist()
        for (start, end), count, claim, discount, heading in zip(
            pairwise(edges), syllables, *(_first_over(edges, spans) for spans in layers), strict=True
        ):
            yield Run(
                start,
                text[start:end],
                count,
                self.claims[claim] if claim >= 0 > discount else None,
                discounts[discount] if discount >= 0 else None,
                heading >= 0,
            )

    def _discounted_as(self, *whys: str) -> Mask:
        return self._syllables.within([one.span for one in self.answer.discounts if one.why in whys])

    def _count(self, spans: list[Span]) -> int:
        return int(np.count_nonzero(self._syllables.within(spans) & self._counted))


def _claims(rank: int, match: Match) -> Iterator[Claim]:
    for number, passage in enumerate(match.passages, 1):
        for part in (passage, *passage.verbatim):
            yield Claim(rank, number, *part.query, part.kind == "reworded")


def _first_over(edges: Sequence[int], spans: Sequence[Span]) -> list[int]:
    """For each stretch between two edges, the place in `spans` of the first that covers it, or -1."""
    owners = np.full(len(edges) - 1, -1)
    for place, (first, end) in reversed(list(enumerate(np.searchsorted(edges, spans).tolist()))):
        owners[first:end] = place
    listed: list[int] = owners.tolist()
    return listed
