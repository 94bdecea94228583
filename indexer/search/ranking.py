"""From what was found for a query to its Answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import name_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.boilerplate import discounts_of
from indexer.metadata import date_of
from indexer.results import VERDICTS, Answer, Match, Span
from indexer.search.findings import Findings
from indexer.search.options import Search
from indexer.search.query import Query


def ranked_copies(findings: Findings, matcher: Matcher) -> list[Match]:
    matches = (
        replace(matcher.match(one.id, findings.query.text, one.text, judgement), cluster=one.cluster)
        for one, judgement in findings.judged().copies.values()
        if one.text
    )
    return ranked(matches, matcher)


def ranked(matches: Iterable[Match], matcher: Matcher) -> list[Match]:
    """By verdict, and then by score."""
    return sorted(matches, key=lambda one: (VERDICTS.index(one.verdict), -matcher.ranked(one.score), one.id))


def answer_of(findings: Findings, listed: Sequence[Match], search: Search, truncated: bool) -> Answer:
    query = findings.query
    verbatim, reworded = (_covered(query.text, listed, kind) for kind in ("verbatim", "reworded"))
    discounts = discounts_of(query.text, findings.judged().boilerplate, verbatim | reworded)
    return Answer(
        name_of(query.document),
        _dated(query, listed, search.date_field),
        _share(verbatim),
        query.document,
        truncated=truncated,
        cluster=query.clusters[0] if query.clusters else None,
        discounted=_share(_within(query.text, [discount.span for discount in discounts])),
        discounts=discounts,
        reworded=_share(reworded & ~verbatim),
        same_file=findings.same_file,
    )


def _covered(query: ComparedText, matches: Sequence[Match], kind: str) -> Mask:
    return _within(query, [one.query for match in matches for one in match.passages if one.kind == kind])


def _within(query: ComparedText, spans: list[Span]) -> Mask:
    return query.syllables.within(spans) if spans else np.zeros(len(query), bool)


def _share(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) / len(mask)


def _dated(query: Query, matches: Sequence[Match], field: str | None) -> tuple[Match, ...]:
    """A query with no date is taken for a draft, which is dated now."""
    dates = [date_of(match.document.metadata, field) for match in matches]
    own = date_of(query.document.metadata, field) or datetime.now(UTC)
    return tuple(
        replace(match, earlier=date < own) if date else match
        for match, date in zip(matches, dates, strict=True)
    )
