"""Probes as search bodies, in forms that every supported server has."""

from indexer.metadata import Filter
from indexer.stores.elasticsearch.client import Json
from indexer.stores.protocol import Clause, Probe

_TERMS_PER_LIKE = 5000
"""`more_like_this` silently stops reading a text after this many."""


def search_body(probe: Probe, format: int) -> Json | None:
    """None for a probe that can find nothing: a query with no clauses would match everything."""
    queries = [query for clause in probe.clauses if (query := _query_of(clause))]
    if not queries:
        return None
    query = queries[0] if len(queries) == 1 else {"bool": {"should": queries}}
    return {
        "query": {"bool": {"must": query, **conditions_of(probe.filter)}} if probe.filter else query,
        "size": probe.limit,
        "track_total_hits": False,
        # The column store spares the server from unpacking each hit's text.
        "stored_fields": "_none_",
        "docvalue_fields": ["key", "cluster", "profile"] if format > 1 else ["key", "cluster"],
    }


def conditions_of(filter: Filter) -> Json:
    """As the parts of a `bool` query."""
    required: list[Json] = [{"terms": {"metadata": group}} for group in filter.required]
    if filter.dates:
        required.append({"range": {"dates": {"gte": filter.dates[0], "lte": filter.dates[1]}}})
    excluded = [{"terms": {"metadata": filter.excluded}}] if filter.excluded else []
    return {"filter": required, "must_not": excluded}


def _query_of(clause: Clause) -> Json | None:
    distinct = dict.fromkeys(clause.terms)
    if not distinct or clause.keep == 0:
        return None
    # On OpenSearch, a default search analyser from someone's template overrides the field's own.
    options = {"analyzer": "whitespace", "boost": clause.boost, "minimum_should_match": 1}
    if clause.keep is None or len(distinct) <= clause.keep:
        return {"match": {clause.field: {"query": " ".join(distinct), **options}}}
    starts = range(0, len(clause.terms), _TERMS_PER_LIKE)
    return {
        "more_like_this": {
            "fields": [clause.field],
            "like": [" ".join(clause.terms[start : start + _TERMS_PER_LIKE]) for start in starts],
            "max_query_terms": clause.keep,
            "min_term_freq": 1,
            "min_doc_freq": 1,
            **options,
        }
    }
