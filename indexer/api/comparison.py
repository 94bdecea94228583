"""Comparing two documents, with no index."""

from indexer.api.sources import Source, one_document
from indexer.matching.comparison import compare_documents
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence, Scoring
from indexer.results import Match


def compare(
    a: Source, b: Source, *, scoring: Scoring | None = None, evidence: Evidence | None = None
) -> Match:
    """`b`, set against the query `a`."""
    return compare_documents(one_document(a), one_document(b), Matcher(scoring, evidence))
