"""The requests that `sync` makes to the user's own index."""

import time
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from math import inf
from typing import NamedTuple
from urllib.parse import quote

from indexer.errors import InputError, StoreError
from indexer.stores.elasticsearch.client import BULK, BatchApi, Client, Json, encode, is_partial
from indexer.stores.elasticsearch.failures import (
    FULL_DISK,
    MissingIndexError,
    RefusedError,
    shard_missing,
)
from indexer.stores.elasticsearch.followed.schema import Schema, Stamp, how_to_map
from indexer.stores.elasticsearch.paging import hits_of, within_window
from indexer.stores.location import Location

# A closed index that a pattern matches must fail the read, not drop out of it.
_EVERY_INDEX = "expand_wildcards=open,closed"
# One copy of each shard answers every search, so that a document once seen does not vanish on a slower one.
_SEARCH = f"{_EVERY_INDEX}&preference=trunglap"
_MGET = BatchApi(
    "application/json", lambda docs: b'{"docs":[%b]}' % b",".join(docs), lambda body: body.get("docs", [])
)
# Without `_shards`, where a replica that is away would look like a part of the answer that is missing.
_BULK_PATH = "/_bulk?filter_path=items.*.status,items.*.error,items.*._seq_no,items.*._primary_term"
_LISTING_PAGE = 5000
_SEQUENCE_BITS = 48


class Address(NamedTuple):
    """Where a document lies."""

    index_name: str
    id: str
    routing: str | None

    def __str__(self) -> str:
        return f"{self.index_name}/{self.id}"

    def target(self) -> Json:
        routing = {} if self.routing is None else {"routing": self.routing}
        return {"_index": self.index_name, "_id": self.id} | routing


class Version(NamedTuple):
    """A document at one moment."""

    address: Address
    number: int
    """Grows with each write to the document: its primary term, above its sequence number."""
    fields: Json
    """Those that were asked for."""
    stamp: float = -inf


class FollowedIndex:
    """An index, alias or pattern of the user's, seen through an optional query."""

    def __init__(self, location: Location, name: str, query: Json | None) -> None:
        if not name.strip():
            raise InputError("--from-index is empty. Give it the name of an index.")
        self.name = name
        self._path = f"/{quote(name, safe='')}"
        self._query = query or {"match_all": {}}
        self._client = Client(location)

    def close(self) -> None:
        self._client.close()

    def schema(self) -> Schema:
        try:
            indices = self._client.request("GET", f"{self._path}?flat_settings=true&{_EVERY_INDEX}")
        except MissingIndexError:
            indices = {}
        if not indices:
            address = self._client.endpoint.address
            raise InputError(f"There is no index '{self.name}' in {address}. Check --from-index.")
        return Schema(indices)

    def confirm(self, checked: Schema) -> None:
        """Fails if an index behind the name has come, gone, or been remade or restored since the check."""
        if self.schema().identities != checked.identities:
            raise StoreError(f"The indices behind '{self.name}' changed during the sync. Run it again.")

    def count(self) -> int:
        return int(self._search({"size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def newest_stamp(self, stamp: Stamp) -> tuple[float, int] | None:
        """The latest value that is not in the future, and how many of its units make a second."""
        latest = {"latest": {"max": {"field": stamp.field}}}
        largest = self._search({"size": 0, "aggs": latest})["aggregations"]["latest"]["value"]
        if largest is None:
            return None
        per_second = 1000 if stamp.is_date else _units_per_second(largest)
        if largest > (now := int(time.time() * per_second)):
            past = stamp.within(lte=now)
            largest = self._search({"size": 0, "aggs": latest}, past)["aggregations"]["latest"]["value"]
        return None if largest is None else (largest, per_second)

    def listing(self, fields: Sequence[str] = ()) -> Iterator[Version]:
        """Every document, or an error. One that is edited meanwhile may come twice."""
        return self._listing({"_source": list(fields) or False})

    def listing_since(self, stamp: Stamp, since: float, or_lacking: Sequence[str]) -> Iterator[Version]:
        """The documents stamped from then on, and those that lack one of some fields, with their stamps."""
        recent = stamp.within(gte=int(since)) if since > 0 else {"match_all": {}}  # a counter may be unsigned
        lacking = [{"bool": {"must_not": {"exists": {"field": name}}}} for name in or_lacking]
        body = {"_source": False, "docvalue_fields": [{"field": stamp.field} | stamp.as_number]}
        return self._listing(body, {"bool": {"should": [recent, *lacking], "minimum_should_match": 1}})

    def fetch(self, addresses: Sequence[Address]) -> list[Version]:
        """Those that exist, as they are now: no refresh is waited for."""
        answers = self._client.answers(_MGET, "/_mget", [encode(address.target()) for address in addresses])
        return [
            Version(address, _number_of(address, answer), answer.get("_source", {}))
            for address, answer in zip(addresses, answers, strict=True)
            if answer["found"]
        ]

    def existing(self, indices: Collection[str], ids: Collection[str]) -> set[str]:
        """Those of the ids that are in one of the indices now, where an id alone finds a document."""
        targets = [encode({"_index": index, "_id": id, "_source": False}) for index in indices for id in ids]
        found = set()
        for answer in self._client.batch(_MGET, "/_mget", targets):
            if not isinstance(answer, RefusedError):
                found |= {answer["_id"]} if answer["found"] else set()
            elif "routing_missing_exception" not in answer.kinds:
                raise answer
        return found

    def map_keyword(self, index: str, field: str) -> None:
        """Left to itself, the server would map the first value as text, which cannot be collapsed."""
        try:
            self._client.request(
                "PUT", f"/{quote(index)}/_mapping", {"properties": {field: {"type": "keyword"}}}
            )
        except RefusedError as error:
            if error.status != 403 or "cluster_block_exception" in error.kinds:
                raise _blaming(index, error) from None
            raise InputError(f"'{field}' is not mapped in '{index}'. {how_to_map(index, field)}") from None

    def set_field(self, field: str, values: Sequence[tuple[Address, int, str]]) -> list[int | str | None]:
        """Set one field, in documents that are still these versions. It never makes a document.

        For each: its new version number, None if it has changed or gone, or why the server refused it.
        """
        actions = []
        for address, number, value in values:
            term, sequence = divmod(number, 1 << _SEQUENCE_BITS)
            target = address.target() | {"if_primary_term": term, "if_seq_no": sequence}
            actions.append(b"%b\n%b\n" % (encode({"update": target}), encode({"doc": {field: value}})))
        answers = self._client.batch(BULK, _BULK_PATH, actions)
        return [_outcome_of(address, answer) for (address, _, _), answer in zip(values, answers, strict=True)]

    def _listing(self, body: Json, *filters: Json) -> Iterator[Version]:
        """Pages by sequence number, which an edit only raises, so that none hides a document.

        A scroll would stay open where a role may not clear it, and round after round use up the server's.
        """
        body |= {"size": _LISTING_PAGE, "seq_no_primary_term": True, "track_total_hits": False}
        body["sort"] = [{"_seq_no": {"unmapped_type": "long"}}]  # a new index may have no mapping at all
        while True:
            hits = hits_of(self._search(body, *filters))
            versions = list(map(_version_of, hits))
            if len(hits) < body["size"]:
                yield from versions
                return
            # Each shard counts for itself, so the page may end amid documents with one number.
            last = hits[-1]["_seq_no"]
            if hits[0]["_seq_no"] == last:
                raise InputError(
                    f"'{self.name}' has too many shards for pages of {len(hits):,} documents. "
                    "Raise its index.max_result_window, or narrow --from-index."
                )
            yield from (version for version, hit in zip(versions, hits, strict=True) if hit["_seq_no"] < last)
            body["search_after"] = [last - 1]

    def _search(self, body: Json, *filters: Json) -> Json:
        path = f"{self._path}/_search?allow_partial_search_results=false&{_SEARCH}"
        body["query"] = {"bool": {"filter": [self._query, *filters]}}
        try:
            answer = within_window(partial(self._client.request, "POST", path), body)
        except RefusedError as error:
            if error.status == 400 and "index_closed_exception" not in error.kinds:
                raise InputError(f"{error} Check --from-index and --filter.") from None
            raise
        if is_partial(answer):
            raise shard_missing(self._client.endpoint)
        return answer


def _outcome_of(address: Address, answer: Json | RefusedError) -> int | str | None:
    if not isinstance(answer, RefusedError):
        return _number_of(address, answer)
    if answer.kinds & {"version_conflict_engine_exception", "document_missing_exception"}:
        return None
    if answer.status == 400 and "index_closed_exception" not in answer.kinds:
        return str(answer)
    raise _blaming(address.index_name, answer)


def _blaming(index: str, error: RefusedError) -> RefusedError:
    """Names the index in a block's error, whose own advice is for trunglap's index."""
    if "cluster_block_exception" not in error.kinds or str(error) == FULL_DISK:
        return error
    cause = (
        f"Your index '{index}' blocks writes, so its documents cannot get their story ids. Lift its "
        "index.blocks setting, leave it out of --from-index, or leave out --write-field."
    )
    return RefusedError(cause, error.status, error.kinds)


def _version_of(hit: Json) -> Version:
    address = Address(hit["_index"], hit["_id"], hit.get("_routing"))
    stamps = (float(value) for values in hit.get("fields", {}).values() for value in values)
    return Version(address, _number_of(address, hit), hit.get("_source", {}), min(stamps, default=-inf))


def _number_of(address: Address, answer: Json) -> int:
    if answer.get("_seq_no", -1) < 0:
        raise InputError(
            f"'{address.index_name}' keeps no sequence numbers (index.disable_sequence_numbers), by which a "
            "sync tells an edit. Follow an index that has them, or use `trunglap index --from-index`."
        )
    return int(answer["_primary_term"] << _SEQUENCE_BITS | answer["_seq_no"])


def _units_per_second(stamp: float) -> int:
    """Unix time comes in seconds and in thousandths of them, down to nanoseconds. A counter is in seconds."""
    units = 1
    while stamp / units > 1e11:
        units *= 1000
    return units
