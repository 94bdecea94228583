"""A checked text with its sources ranked, cut into runs that each have one colour."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Ints, running_count
from indexer.report.findings import USES, WORDINGS, Assessment, Claim, marks_within, syllables_used
from indexer.report.templating import title_of
from indexer.results import Answer, Discount, Match, Span

_NEW_TEXT = 20  # syllables


class Source(NamedTuple):
    rank: int
    match: Match
    origin: str
    claims: list[Claim]
    is_new: bool
    """Whether it accounts for much text that no source above it does."""

    @property
    def name(self) -> str:
        return title_of(self.match.document) or self.match.id


class Run(NamedTuple):
    start: int
    text: str
    claim: Claim | None
    discount: Discount | None
    is_heading: bool


class WholeText:
    def __init__(self, answer: Answer, assessment: Assessment | None = None) -> None:
        self.answer, self.assessment = answer, assessment
        [self._syllables] = syllables_of([answer.document.text])

    def __len__(self) -> int:
        return len(self._syllables)

    @cached_property
    def size(self) -> float:
        """How many syllables the shares are of, such that all claims give the answer's own figures."""
        if self.assessment:
            return self.assessment.size or 1
        share = sum(getattr(self.answer, use) for use in WORDINGS)
        return round(_shared(self.claims) / share, 6) or 1 if share else 1

    def share(self, use: str, source: Source | None = None) -> float:
        return syllables_used(source.claims if source else self.claims, use) / self.size

    def chapter_share(self, syllables: Span) -> float:
        return syllables_used(self.claims, "copied", syllables) / max(syllables[1] - syllables[0], 1)

    @cached_property
    def uses(self) -> list[str]:
        """Those that have a share, beside copying."""
        return [use for use in USES[1:] if self.share(use)]

    @cached_property
    def sources(self) -> list[Source]:
        """The largest share first, or as a review has ranked them."""
        found = [(match, list(self._claims(place))) for place, match in enumerate(self.answer.matches)]
        if not self.assessment:
            found.sort(key=lambda one: (-_shared(one[1]), -syllables_used(one[1], "copied")))
        origins = self.assessment.origins if self.assessment else ["library"] * len(found)
        sources, unclaimed = [], np.ones(len(self), bool)
        for rank, ((match, claims), origin) in enumerate(zip(found, origins, strict=True), 1):
            own = 0
            for claim in claims:
                own += int(np.count_nonzero(unclaimed[slice(*claim.syllables)]))
                unclaimed[slice(*claim.syllables)] = False
            ranked = [claim._replace(source=rank) for claim in claims]
            sources.append(Source(rank, match, origin, ranked, own >= _NEW_TEXT))
        return sources

    @cached_property
    def claims(self) -> list[Claim]:
        """Where they overlap, the earlier one gives the colour: by use, then by rank."""
        claims = [claim for source in self.sources for claim in source.claims]
        return sorted(claims, key=lambda claim: USES.index(claim.use))

    def findings(self) -> dict[str, Any]:
        """What decisions.js reads. The browser keeps a reader's decisions under `key`."""
        query, text = self.answer.query, self.answer.document.text
        return {
            "key": hashlib.sha256(f"{query}\n{text}".encode(errors="replace")).hexdigest()[:32],
            "submission": query,
            "size": self.size,
            "sources": [
                {
                    "id": source.match.id,
                    "name": source.name[:200],
                    "origin": source.origin,
                    "passages": [passage.query for passage in source.match.passages],
                }
                for source in self.sources
            ],
            "claims": self.claims,
            "dismissals": [one.to_dict() for one in self.assessment.dismissals] if self.assessment else [],
        }

    def runs(self) -> Iterator[Run]:
        text, discounts = self.answer.document.text, self.answer.discounts
        layers = (
            [claim.span for claim in self.claims],
            [discount.span for discount in discounts],
            [(heading.start, heading.end) for heading in self.answer.document.headings],
        )
        edges = sorted({0, len(text), *(edge for spans in layers for span in spans for edge in span)})
        for (start, end), claim, discount, heading in zip(
            pairwise(edges), *(_first_over(edges, spans) for spans in layers), strict=True
        ):
            # A review marks only what it counts, quotations among it. A query's passages run over discounts.
            is_claimed = claim >= 0 and (self.assessment or discount < 0)
            yield Run(
                start,
                text[start:end],
                self.claims[claim] if is_claimed else None,
                discounts[discount] if discount >= 0 else None,
                heading >= 0,
            )

    def _claims(self, place: int) -> Iterator[Claim]:
        """Those of the match at this place in the answer, which has no rank yet."""
        starts = self._syllables.starts
        for number, passage in enumerate(self.answer.matches[place].passages, 1):
            if self.assessment:
                for mark in marks_within(self.assessment.marks[place], passage.query, starts):
                    yield Claim(0, number, *mark)
                continue
            for part in (passage, *passage.verbatim):
                first, end = self._counted_before[starts.searchsorted(part.query)].tolist()
                use = "copied" if part.kind == "verbatim" else part.kind
                yield Claim(0, number, use, part.query, (first, end))

    @cached_property
    def _counted_before(self) -> Ints:
        return running_count(~self._syllables.within([discount.span for discount in self.answer.discounts]))


def _shared(claims: Sequence[Claim]) -> int:
    return sum(syllables_used(claims, use) for use in WORDINGS)


def _first_over(edges: Sequence[int], spans: Sequence[Span]) -> list[int]:
    """For each stretch between two edges, the place in `spans` of the first that covers it, or -1."""
    owners = np.full(len(edges) - 1, -1)
    for place, (first, end) in reversed(list(enumerate(np.searchsorted(edges, spans).tolist()))):
        owners[first:end] = place
    listed: list[int] = owners.tolist()
    return listed
