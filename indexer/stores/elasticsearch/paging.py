"""Searches that are whole or fail, and a walk over all the hits of one."""

import re
from collections.abc import Callable, Iterator, Sequence

from indexer.stores.elasticsearch.client import MSEARCH, Client, Json, encode
from indexer.stores.elasticsearch.failures import RefusedError

_HEADER = b'{"allow_partial_search_results":false}\n'
# Without `status`, the filter would drop an answer that has no hits and shift the rest.
_OUTCOME = ("status", "error", "timed_out", "_shards")
_RESULTS = ("hits.total", "hits.hits.fields", "hits.hits._source", "hits.hits._score", "aggregations")
_FILTER = ",".join(f"responses.{part}" for part in (*_OUTCOME, *_RESULTS))
_FIRST_PAGE = 32
_LARGEST_PAGE = 1000
_PAGE_OF_KEYS = 10_000
_PAGE_CHARACTERS = 4_000_000
_WINDOW = re.compile(r"size must be less than or equal to: \[(\d+)\]")


def search_all(client: Client, index: str, bodies: Sequence[Json]) -> list[Json]:
    lines = [b"%b%b\n" % (_HEADER, encode(body)) for body in bodies]
    return client.answers(MSEARCH, f"/{index}/_msearch?filter_path={_FILTER}", lines)


def hits_of(answer: Json) -> list[Json]:
    hits: list[Json] = answer.get("hits", {}).get("hits", [])
    return hits


def within_window(search: Callable[[Json], Json], body: Json) -> Json:
    """Searches, and lowers the body's `size` to an index's `max_result_window` if the server refuses it.

    The limit is taken from the refusal, since a mere reader may not see an index's settings.
    """
    while True:
        try:
            return search(body)
        except RefusedError as error:
            if not (window := _WINDOW.search(str(error))) or int(window[1]) >= body["size"]:
                raise
            body["size"] = int(window[1])


def walk(
    search: Callable[[Sequence[Json]], list[Json]], query: Json, order: str, fields: Sequence[str]
) -> Iterator[Json]:
    """Each hit's fields, by the unique keyword `order`.

    Unlike a scroll, this holds nothing on the server: a page can be asked for twice, and the walk outlives
    a restart or an alias swap.
    """
    body: Json = {
        "query": query,
        "sort": [order],
        "_source": [order, *fields],
        "size": _FIRST_PAGE,
        "track_total_hits": False,
    }
    while True:
        sources = [hit["_source"] for hit in _page(search, body)]
        yield from sources
        if len(sources) < body["size"]:
            return
        body |= {"search_after": [sources[-1][order]], "size": _next_page_size(sources)}


def walk_keys(search: Callable[[Sequence[Json]], list[Json]], query: Json, order: str) -> Iterator[list[str]]:
    """As `walk`, but only the values of `order`, a large page at a time."""
    body: Json = {"query": query, "sort": [order], "size": _PAGE_OF_KEYS, "track_total_hits": False}
    body |= {"stored_fields": "_none_", "docvalue_fields": [order]}
    while True:
        yield (keys := [hit["fields"][order][0] for hit in _page(search, body)])
        if len(keys) < body["size"]:
            return
        body["search_after"] = keys[-1:]


def _page(search: Callable[[Sequence[Json]], list[Json]], body: Json) -> list[Json]:
    return hits_of(within_window(lambda body: search([body])[0], body))


def _next_page_size(sources: list[Json]) -> int:
    """Many short articles, or a few theses."""
    characters = sum(len(value or "") for source in sources for value in source.values())
    return max(1, min(_LARGEST_PAGE, 4 * len(sources), _PAGE_CHARACTERS * len(sources) // characters))
