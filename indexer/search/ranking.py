"""From what was found for a query to its Answer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from indexer.matching.answers import summed_up
from indexer.matching.matcher import Matcher
from indexer.metadata import date_of, date_value
from indexer.results import VERDICTS, Answer, Match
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
    answer = summed_up(query.text, _dated(query, listed, search.date_field), findings.judged().boilerplate)
    cluster = query.clusters[0] if query.clusters else None
    return replace(answer, truncated=truncated, cluster=cluster, same_file=findings.same_file)


def _dated(query: Query, matches: Sequence[Match], field: str | None) -> tuple[Match, ...]:
    """A query with no date is taken for a draft, which is dated now. One that cannot be read is unknown."""
    dates = [date_of(match.document.metadata, field) for match in matches]
    metadata = query.document.metadata
    own = datetime.now(UTC) if date_value(metadata, field) is None else date_of(metadata, field)
    return tuple(
        replace(match, earlier=date < own) if date and own else match
        for match, date in zip(matches, dates, strict=True)
    )
