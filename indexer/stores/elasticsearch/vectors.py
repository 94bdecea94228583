"""Sentence vectors in the server's k-NN field.

They lie in an index of their own, `news.vectors`, an entry for each sentence: OpenSearch cannot turn k-NN on
in an existing index, and a document is fetched no slower for them. Once its vectors can be searched, a
document is marked with that index's random token. Any release that replaces it leaves it unmarked.
"""

import hashlib
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from indexer.errors import InputError, StoreError
from indexer.metadata import Filter, date_keys_of, terms_of
from indexer.stores.elasticsearch import records
from indexer.stores.elasticsearch.client import BULK, Client, Json
from indexer.stores.elasticsearch.failures import MissingIndexError, RefusedError
from indexer.stores.elasticsearch.generations import Generation, shipped
from indexer.stores.elasticsearch.paging import hits_of, search_all, walk
from indexer.stores.elasticsearch.queries import conditions_of
from indexer.stores.protocol import Encoded, Neighbour, Stored, Vectors

_OWNER = "trunglap_vectors"
_CANDIDATES = 100  # how widely the graph is searched


class Documents(NamedTuple):
    """The calls of the store that holds the documents."""

    live: Callable[[], Generation]
    search: Callable[[Sequence[Json]], list[Json]]
    fetch: Callable[[Iterable[str], Sequence[str]], list[Json]]
    update: Callable[[Sequence[tuple[Stored, Json]]], None]
    alone: Callable[[], AbstractContextManager[None]]


class _Described(NamedTuple):
    token: str
    model: str
    is_opensearch: bool


class ClusterVectors:
    def __init__(self, client: Client, name: str, documents: Documents) -> None:
        self._client, self._name, self._documents = client, name, documents
        self._index = f"{name}.vectors"

    def model(self) -> str | None:
        described = self._describe() if self._documents.live().has_vectors else None
        return described.model if described else None

    def begin(self, model: str, dimensions: int) -> None:
        with self._documents.alone():
            if self.model() != model:
                self.drop()
                self._create(model, dimensions)
                marks = {"properties": shipped("vectors.json")["marks"]}
                self._client.request("PUT", f"/{self._documents.live().index}/_mapping", marks)
                self._documents.live()  # from now on, its writes mind the marks

    def count_lacking(self) -> int:
        [answer] = self._documents.search([{"query": self._unmarked(), "size": 0, "track_total_hits": True}])
        return int(answer["hits"]["total"]["value"])

    def lacking(self) -> Iterator[Stored]:
        return map(
            records.stored_of, walk(self._documents.search, self._unmarked(), "key", records.STORED_FIELDS)
        )

    def put(self, batch: Sequence[Encoded]) -> None:
        token = self._required().token
        self._write([action for one in batch for action in _actions_of(one)])
        self._documents.update(
            [(one.stored, {"encoded": token, "sentences": len(one.starts)}) for one in batch]
        )
        marks = self.marks_of([one.stored.id for one in batch])
        self.discard(
            records.Mark(stored.id, stored.revision, token, len(starts))
            for stored, _, starts, _ in batch
            if stored.id not in marks or marks[stored.id].content_hash != stored.revision
        )

    def nearest(self, vectors: Vectors, side: bool, limit: int, filter: Filter) -> list[list[Neighbour]]:
        conditions = conditions_of(filter)
        among = {"bool": conditions | {"filter": [*conditions["filter"], {"term": {"side": side}}]}}
        is_opensearch = self._required().is_opensearch

        def body(vector: list[int]) -> Json:
            if is_opensearch:
                knn: Json = {"vector": {"vector": vector, "k": _CANDIDATES, "filter": among}}
            else:
                knn = {
                    "field": "vector",
                    "query_vector": vector,
                    "num_candidates": _CANDIDATES,
                    "filter": among,
                }
            fields = {"stored_fields": "_none_", "docvalue_fields": ["key", "start"]}
            return {"query": {"knn": knn}, "size": limit, "track_total_hits": False, **fields}

        found = list(map(hits_of, search_all(self._client, self._index, list(map(body, vectors.tolist())))))
        keys = {hit["fields"]["key"][0] for hits in found for hit in hits}
        id_of = {one["_id"]: one["_source"]["id"] for one in self._documents.fetch(keys, ("id",))}
        return [
            [
                Neighbour(id_of[key], hit["fields"]["start"][0], 2 * hit["_score"] - 1)
                for hit in hits
                if (key := hit["fields"]["key"][0]) in id_of
            ]
            for hits in found
        ]

    def marks_of(self, ids: Collection[str]) -> dict[str, records.Mark]:
        """Of those that exist. One that has no vectors has an empty mark."""
        found = self._documents.fetch(map(records.key_of, ids), records.Mark._fields)
        return {one["_source"]["id"]: records.Mark(**one["_source"]) for one in found}

    def discard(self, marks: Iterable[records.Mark]) -> None:
        """Delete the vectors of versions that are gone."""
        keys = (key for one in marks for key in _keys_of(one.id, one.content_hash, one.sentences))
        with suppress(MissingIndexError):
            self._write(list(map(records.removal_action, keys)))

    def drop(self) -> None:
        if self._describe():
            self._client.request("DELETE", f"/{self._index}")

    def _unmarked(self) -> Json:
        marked = {"term": {"encoded": self._required().token}}
        return {"bool": {"filter": {"exists": {"field": "key"}}, "must_not": marked}}

    def _write(self, actions: Sequence[bytes]) -> None:
        options = "require_alias=true&refresh=true&filter_path=items.*.status,items.*.error"
        self._client.answers(BULK, f"/{self._index}.write/_bulk?{options}", actions)

    def _create(self, model: str, dimensions: int) -> None:
        """Which product this is shows in which field it takes: asking would need a further privilege."""
        layout, live, refusals = shipped("vectors.json"), self._documents.live(), []
        sizes = ("index.number_of_shards", "index.number_of_replicas")
        settings = layout["settings"] | {name: live.settings[name] for name in sizes if name in live.settings}
        mark = {"name": self._name, "model": model, "token": uuid.uuid4().hex}
        for product in layout["products"]:
            field = product["field"] | {product["size"]: dimensions}
            mappings = layout["mappings"] | {"_meta": {_OWNER: mark}}
            mappings["properties"] = mappings["properties"] | {"vector": field}
            body = {"settings": settings | product["settings"], "mappings": mappings}
            try:
                self._client.request(
                    "PUT", f"/{self._index}", body | {"aliases": {f"{self._index}.write": {}}}
                )
                return
            except RefusedError as error:
                if error.kinds & {"resource_already_exists_exception", "invalid_index_name_exception"}:
                    raise InputError(
                        f"An index named '{self._index}' is in the way in {self._client.endpoint.address}, "
                        "and is left alone. Choose another name with --index."
                    ) from None
                if error.status != 400:
                    raise
                refusals.append(str(error))
        raise StoreError(
            "Translated passages need Elasticsearch 8.12, or OpenSearch 2.9 with its k-NN plugin. "
            + " ".join(refusals)
        )

    def _describe(self) -> _Described | None:
        """None where it is missing, or is not ours."""
        try:
            about = self._client.request("GET", f"/{self._index}").get(self._index, {})
        except MissingIndexError:
            return None
        mark = about.get("mappings", {}).get("_meta", {}).get(_OWNER, {})
        if mark.get("name") != self._name:
            return None
        kind = about["mappings"]["properties"]["vector"]["type"]
        return _Described(mark["token"], mark["model"], kind == "knn_vector")

    def _required(self) -> _Described:
        if described := self._describe():
            return described
        raise StoreError(f"The index '{self._index}' has vanished. Run `trunglap index --translated`.")


def _keys_of(id: str, revision: str, count: int) -> list[str]:
    version = hashlib.sha256(f"{revision}:{records.key_of(id)}".encode()).hexdigest()[:32]
    return [f"{version}:{number}" for number in range(count)]


def _actions_of(encoded: Encoded) -> Iterator[bytes]:
    stored, metadata = encoded.stored, encoded.stored.document.metadata
    shared = {
        "key": records.key_of(stored.id),
        "metadata": terms_of(metadata),
        "dates": date_keys_of(metadata),
    }
    keys = _keys_of(stored.id, stored.revision, len(encoded.starts))
    for key, vector, start, side in zip(keys, encoded.vectors.tolist(), *encoded[2:], strict=True):
        yield records.index_action(key, shared | {"start": start, "side": side, "vector": vector})
