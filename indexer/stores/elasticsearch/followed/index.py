"""The requests that `sync` makes to the user's own index."""

import time
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from indexer.errors import InputError, StoreError
from indexer.stores.elasticsearch.client import BULK, BatchApi, Client, Json, encode, is_partial
from indexer.stores.elasticsearch.failures import (
    WRITES_BLOCKED,
    MissingIndexError,
    RefusedError,
    shard_missing,
)
from indexer.stores.elasticsearch.followed.schema import Schema, how_to_map
from indexer.stores.elasticsearch.source import scroll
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
        """Fails if an index has come, gone or been made anew behind the name since it was checked."""
        if self.schema().uuids != checked.uuids:
            raise StoreError(f"The indices behind '{self.name}' changed during the sync. Run it again.")

    def count(self) -> int:
        return int(self._search({"size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def newest_stamp(self, field: str, is_date: bool) -> tuple[float, int] | None:
        """The latest value that is not in the future, and how many of its units make a second."""
        latest = {"latest": {"max": {"field": field}}}
        largest = self._search({"size": 0, "aggs": latest})["aggregations"]["latest"]["value"]
        if largest is None:
            return None
        per_second = 1000 if is_date else _units_per_second(largest)
        if largest > (now := int(time.time() * per_second)):
            past = _range(field, is_date, lte=now)
            largest = self._search({"size": 0, "aggs": latest}, past)["aggregations"]["latest"]["value"]
        return None if largest is None else (largest, per_second)

    def listing(self, fields: Sequence[str] = ()) -> Iterator[Version]:
        """Every document, or an error."""
        return self._listing({"query": self._query, "sort": ["_doc"], "_source": list(fields) or False})

    def listing_since(
        self, field: str, is_date: bool, since: float | None, or_lacking: Sequence[str]
    ) -> Iterator[Version]:
        """The documents stamped from then on, the oldest first, and those that lack one of some fields."""
        recent = {"match_all": {}} if since is None else _range(field, is_date, gte=int(since))
        lacking = [{"bool": {"must_not": {"exists": {"field": name}}}} for name in or_lacking]
        query = {"bool": {"filter": self._query, "should": [recent, *lacking], "minimum_should_match": 1}}
        order = {"order": "asc", "missing": "_first", "unmapped_type": "date" if is_date else "long"}
        return self._listing({"query": query, "sort": [{field: order}], "_source": False})

    def fetch(self, addresses: Sequence[Address]) -> list[Version]:
        """Those that exist, as they are now: no refresh is waited for."""
        answers = self._client.answers(_MGET, "/_mget", [encode(address.target()) for address in addresses])
        return [
            Version(address, _number_of(answer), answer.get("_source", {}))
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
            if error.status != 403:
                raise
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
        return list(map(_outcome_of, self._client.batch(BULK, _BULK_PATH, actions)))

    def _listing(self, body: Json) -> Iterator[Version]:
        body |= {"size": _LISTING_PAGE, "seq_no_primary_term": True}
        for hit in scroll(self._client, self.name, body, f"&{_SEARCH}"):
            yield Version(_address_of(hit), _number_of(hit), hit.get("_source", {}))

    def _search(self, body: Json, *filters: Json) -> Json:
        path = f"{self._path}/_search?allow_partial_search_results=false&{_SEARCH}"
        try:
            answer = self._client.request(
                "POST", path, body | {"query": {"bool": {"filter": [self._query, *filters]}}}
            )
        except RefusedError as error:
            if error.status == 400 and "index_closed_exception" not in error.kinds:
                raise InputError(f"{error} Check --from-index and --filter.") from None
            raise
        if is_partial(answer):
            raise shard_missing(self._client.endpoint)
        return answer


def _outcome_of(answer: Json | RefusedError) -> int | str | None:
    if not isinstance(answer, RefusedError):
        return _number_of(answer)
    if answer.kinds & {"version_conflict_engine_exception", "document_missing_exception"}:
        return None
    if answer.status == 400 and "index_closed_exception" not in answer.kinds:
        return str(answer)
    if str(answer) == WRITES_BLOCKED:  # whose advice is for trunglap's own index
        cause = "Your index blocks writes. Lift its `index.blocks.write`, or leave out --write-field."
        raise RefusedError(cause, answer.status, answer.kinds)
    raise answer


def _address_of(hit: Json) -> Address:
    return Address(hit["_index"], hit["_id"], hit.get("_routing"))


def _number_of(answer: Json) -> int:
    return int(answer["_primary_term"] << _SEQUENCE_BITS | answer["_seq_no"])


def _range(field: str, is_date: bool, **bounds: int) -> Json:
    return {"range": {field: bounds | ({"format": "epoch_millis"} if is_date else {})}}


def _units_per_second(stamp: float) -> int:
    """Unix time comes in seconds and in thousandths of them, down to nanoseconds. A counter is in seconds."""
    units = 1
    while stamp / units > 1e11:
        units *= 1000
    return units
