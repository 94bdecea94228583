"""Comparing two documents, with no index."""

from indexer.api.sources import Source, one_document
from indexer.matching.comparison import answer_with_one_match
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence, Scoring
from indexer.results import Answer, Match


def compare(
    a: Source, b: Source, *, scoring: Scoring | None = None, evidence: Evidence | None = None
) -> Match:
    """`b`, set against the query `a`."""
    return answer_for_pair(a, b, scoring, evidence).matches[0]


def answer_for_pair(a: Source, b: Source, scoring: Scoring | None, evidence: Evidence | None) -> Answer:
    """`compare`, as the Answer that a report is made from."""
    return answer_with_one_match(one_document(a), one_document(b), Matcher(scoring, evidence))
