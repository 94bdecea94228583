"""Read an index that is not ours, and change nothing in it."""

from collections.abc import Iterator
from contextlib import closing, suppress
from urllib.parse import quote

from indexer.errors import InputError, StoreError
from indexer.stores.elasticsearch.client import Client, Json, encode, is_partial
from indexer.stores.elasticsearch.failures import MissingIndexError, RefusedError, shard_missing
from indexer.stores.elasticsearch.paging import hits_of
from indexer.stores.location import Location

_PAGE = 250
_KEEP_ALIVE = "10m"


def read_source(
    location: Location, source_index: str, query: Json | None = None
) -> Iterator[tuple[str, Json]]:
    """The `_id` and `_source` of each document that matches, as they were when the reading began."""
    if not source_index.strip():
        raise InputError("--from-index is empty. Give it the name of an index.")
    with closing(Client(location)) as client:
        page = _first_page(client, source_index, query or {"match_all": {}})
        unread = page["hits"]["total"]["value"]
        try:
            while True:
                if is_partial(page):
                    raise shard_missing(client.endpoint)
                for hit in hits_of(page):
                    yield hit["_id"], hit.get("_source", {})
                unread -= len(hits_of(page))
                if not unread:
                    return
                # A scroll moves on even when its answer is lost, so a retry can skip a page.
                if not hits_of(page):
                    raise StoreError(
                        f"The connection broke while reading '{source_index}', and {unread} documents were "
                        "missed. Run this again: finished work is skipped."
                    )
                scroll = {"scroll": _KEEP_ALIVE, "scroll_id": page["_scroll_id"]}
                page = client.request("POST", "/_search/scroll", scroll)
        finally:
            with suppress(StoreError):
                client.request_once(
                    "DELETE", "/_search/scroll", encode({"scroll_id": page.get("_scroll_id")})
                )


def _first_page(client: Client, index: str, query: Json) -> Json:
    """A scroll is the one way to page that needs no unique field and that every server has."""
    options = f"scroll={_KEEP_ALIVE}&allow_partial_search_results=false&allow_no_indices=false"
    body = {"query": query, "size": _PAGE, "sort": ["_doc"], "track_total_hits": True}
    try:
        return client.request("POST", f"/{quote(index, safe='')}/_search?{options}", body)
    except MissingIndexError:
        raise InputError(
            f"There is no index '{index}' in {client.endpoint.address}. Check --from-index."
        ) from None
    except RefusedError as error:
        if error.status == 400:
            raise InputError(f"{error} Check --from-index and its filter query.") from None
        raise
