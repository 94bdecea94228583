"""Read an index that is not ours, and change nothing in it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from urllib.parse import quote

from indexer.errors import InputError, StoreError
from indexer.stores.elasticsearch.client import Client, Json, encode, is_partial
from indexer.stores.elasticsearch.failures import MissingIndexError, RefusedError, shard_missing
from indexer.stores.elasticsearch.paging import hits_of, within_window
from indexer.stores.location import Location

_PAGE = 250
_KEEP_ALIVE = "10m"


def read_source(location: Location, source_index: str, query: Json | None = None) -> Iterator[Json]:
    """Each hit that matches, with its `_index`, `_id` and `_source`, as it was when the reading began."""
    with closing(Client(location)) as client:
        for hit in _scroll(client, source_index, query or {"match_all": {}}):
            if "_source" not in hit:
                raise InputError(
                    f"The index '{hit['_index']}' has _source turned off, so the server has not kept its "
                    "texts. Index them from where they came from."
                )
            yield hit


def _scroll(client: Client, source_index: str, query: Json) -> Iterator[Json]:
    """Every hit of a search, or an error."""
    if not source_index.strip():
        raise InputError("--from-index is empty. Give it the name of an index.")
    page = _first_page(client, source_index, query)
    unread = page["hits"]["total"]["value"]
    try:
        while True:
            if is_partial(page):
                raise shard_missing(client.endpoint)
            yield from hits_of(page)
            unread -= len(hits_of(page))
            if not unread:
                return
            # A scroll moves on even when its answer is lost, so a retry can skip a page.
            if not hits_of(page):
                raise StoreError(
                    f"The connection broke while reading '{source_index}', and {unread} documents were "
                    "missed. Run this again: finished work is skipped."
                )
            onward = {"scroll": _KEEP_ALIVE, "scroll_id": page["_scroll_id"]}
            page = client.request("POST", "/_search/scroll", onward)
    finally:
        with suppress(StoreError):
            client.request_once("DELETE", "/_search/scroll", encode({"scroll_id": page.get("_scroll_id")}))


def _first_page(client: Client, index: str, query: Json) -> Json:
    """A scroll is the one way to page that needs no unique field and that every server has."""
    options = f"scroll={_KEEP_ALIVE}&allow_partial_search_results=false&allow_no_indices=false"
    path = f"/{quote(index, safe='')}/_search?{options}"
    body = {"size": _PAGE, "sort": ["_doc"], "query": query, "track_total_hits": True}
    try:
        return within_window(partial(client.request, "POST", path), body)
    except MissingIndexError:
        raise InputError(
            f"There is no index '{index}' in {client.endpoint.address}. Check --from-index."
        ) from None
    except RefusedError as error:
        if error.status == 400:
            raise InputError(f"{error} Check --from-index and its filter query.") from None
        raise
