"""The Store protocol on a cluster."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from indexer.document import Rejected
from indexer.errors import StoreError, UnknownIndexError
from indexer.stores.elasticsearch import records
from indexer.stores.elasticsearch.client import BULK, MGET, Client, Json, encode
from indexer.stores.elasticsearch.failures import MissingIndexError, PassingError, RefusedError, shard_missing
from indexer.stores.elasticsearch.generations import Generation, Generations
from indexer.stores.elasticsearch.health import problems_of, server_name
from indexer.stores.elasticsearch.paging import hits_of, search_all, walk
from indexer.stores.elasticsearch.queries import search_body
from indexer.stores.elasticsearch.rebuild import replacement
from indexer.stores.location import Location
from indexer.stores.protocol import Entry, Probe, Stored, StoreInfo

T = TypeVar("T")

_IS_DOCUMENT = {"exists": {"field": "key"}}
_IS_STATE = {"exists": {"field": "state_key"}}
_BULK_OPTIONS = "require_alias=true&timeout=10s&filter_path=items.*.status,items.*.error"
_MOST_BUCKETS = 65_000
_DOCUMENT_AT_FAULT = (400, 413)
_CHANGED_MEANWHILE = {"version_conflict_engine_exception", "document_missing_exception"}


class _SwapUnderWayError(PassingError):
    """The name is still there, but a request reached the generation that it has left."""


class ElasticsearchStore:
    """One named index on a cluster. Its first request checks that the index is ours."""

    def __init__(self, location: Location) -> None:
        self._name = location.index
        self._client = Client(location)
        self._generations = Generations(self._client, location)
        self._checked: Generation | None = None

    def create(self, analyser: str) -> None:
        try:
            self._checked = self._generations.live()
        except UnknownIndexError:
            self._checked = self._generations.create_first(analyser)

    def analyser(self) -> str:
        self._checked = self._generations.live()
        return self._checked.analyser

    def info(self) -> StoreInfo:
        live = self._generations.live()
        count = {"query": _IS_DOCUMENT, "size": 0, "track_total_hits": True}
        return StoreInfo(
            server=server_name(self._client),
            documents=self._search([count])[0]["hits"]["total"]["value"],
            format=live.format,
            analyser=live.analyser,
            problems=tuple(problems_of(live, self._generations.unfinished())),
        )

    def put(self, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        return self._on_live(lambda live: self._put(live, entries))

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        found = self._fetch(map(records.key_of, ids), records.STORED_FIELDS)
        return {each["_source"]["id"]: records.stored_of(each["_source"]) for each in found}

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        found = self._fetch(map(records.key_of, ids), ("id", "content_hash"))
        return {each["_source"]["id"]: each["_source"]["content_hash"] for each in found}

    def delete(self, ids: Collection[str]) -> set[str]:
        # Asked first, because a delete that has to be sent twice answers "not found".
        present = set(self.content_hashes(ids))
        self._write([records.delete_action(id) for id in present])
        return present

    def scan(self, skip_clusters: Collection[str] = ()) -> Iterator[Stored]:
        query = {"bool": {"filter": _IS_DOCUMENT, "must_not": {"terms": {"cluster": list(skip_clusters)}}}}
        return map(records.stored_of, walk(self._search, query, "key", records.STORED_FIELDS))

    def search(self, probes: Sequence[Probe]) -> list[list[str]]:
        bodies = [search_body(probe) for probe in probes]
        answers = iter(self._search([body for body in bodies if body]))
        keys = [
            [hit["fields"]["key"][0] for hit in hits_of(next(answers))] if body else [] for body in bodies
        ]
        hashed = {key for hits in keys for key in hits if records.is_hashed(key)}
        id_of = {each["_id"]: each["_source"]["id"] for each in self._fetch(hashed, ("id",))}
        deleted = hashed - id_of.keys()
        return [[id_of.get(key, key) for key in hits if key not in deleted] for hits in keys]

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        self._on_live(lambda live: self._set_clusters(live, labels))

    def count_clusters(self) -> dict[str, int]:
        by_label = {"labels": {"terms": {"field": "cluster", "size": _MOST_BUCKETS}}}
        labels = self._search([{"size": 0, "aggs": by_label}])[0]["aggregations"]["labels"]
        if labels["sum_other_doc_count"]:
            raise StoreError(f"The server counts at most {_MOST_BUCKETS:,} clusters. Fit with a smaller --k.")
        return {bucket["key"]: bucket["doc_count"] for bucket in labels["buckets"]}

    def read_state(self, key: str) -> Any:
        found = self._fetch([records.state_id(key)], ("state",))
        return records.state_of(found[0]["_source"]) if found else None

    def write_state(self, key: str, value: Any) -> None:
        self._write([records.state_action(key, value)])

    def refresh(self) -> None:
        self._on_live(self._refresh)

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        self._checked = self._generations.live()
        with replacement(self._client, self._generations, analyser) as new:
            self.refresh()
            for source in walk(self._search, _IS_STATE, "state_key", ("state",)):
                action = records.state_action(source["state_key"], records.state_of(source))
                self._client.answers(BULK, _bulk_path(new), [action])
            for entries in batches:
                for id, rejected in self._put(new, entries):
                    raise StoreError(f"The index is unchanged, as {id!r} was refused: {rejected.cause}")
            self._refresh(new)
        self._checked = None

    def drop(self) -> None:
        live = self._generations.live()
        for generation in (*self._generations.unfinished(), live):
            with suppress(MissingIndexError):
                self._client.request("DELETE", f"/{generation.index}")
        self._checked = None

    def close(self) -> None:
        self._client.close()

    def _on_live(self, operation: Callable[[Generation], T]) -> T:
        """Run on the checked generation, and follow a rebuild that has replaced it with a like one."""

        def attempt() -> T:
            checked = self._checked = self._checked or self._generations.live()
            try:
                return operation(checked)
            except MissingIndexError as error:
                self._checked = self._generations.successor_of(checked)
                raise _SwapUnderWayError(str(error)) from None

        return self._client.retrying(attempt, on=_SwapUnderWayError)

    def _search(self, bodies: Sequence[Json]) -> list[Json]:
        return self._on_live(lambda _: search_all(self._client, self._name, bodies))

    def _fetch(self, keys: Iterable[str], fields: Sequence[str]) -> list[Json]:
        path = f"/{self._name}/_mget?_source_includes={','.join(fields)}"
        items = [encode(key) for key in dict.fromkeys(keys)]
        answers = self._on_live(lambda _: self._client.answers(MGET, path, items))
        return [answer for answer in answers if answer["found"]]

    def _write(self, actions: Sequence[bytes]) -> None:
        self._on_live(lambda live: self._client.answers(BULK, _bulk_path(live), actions))

    def _put(self, generation: Generation, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        # Only an id's last version is sent, so that a retry cannot put an earlier one on top of it.
        latest = {entry.id: entry for entry in entries}
        actions, causes = {}, {}
        for id, entry in latest.items():
            try:
                actions[id] = records.entry_action(entry)
            except UnicodeEncodeError:
                causes[id] = "it holds half of a surrogate pair, which is not Unicode text"
        outcomes = self._client.batch(BULK, _bulk_path(generation), list(actions.values()))
        for id, outcome in zip(actions, outcomes, strict=True):
            if isinstance(outcome, RefusedError):
                if outcome.status not in _DOCUMENT_AT_FAULT or "index_closed_exception" in outcome.kinds:
                    raise outcome
                causes[id] = str(outcome)
        return [(id, Rejected(latest[id].document.origin or id, cause)) for id, cause in causes.items()]

    def _set_clusters(self, live: Generation, labels: Sequence[tuple[Stored, str]]) -> None:
        label_of = {(records.key_of(stored.id), stored.revision): label for stored, label in labels}
        actions = [
            records.label_action(current, label)
            for current in self._fetch((key for key, _ in label_of), ("content_hash",))
            if (label := label_of.get((current["_id"], current["_source"]["content_hash"]))) is not None
        ]
        for outcome in self._client.batch(BULK, _bulk_path(live), actions):
            if isinstance(outcome, RefusedError) and not outcome.kinds & _CHANGED_MEANWHILE:
                raise outcome

    def _refresh(self, generation: Generation) -> None:
        def attempt() -> Json:
            answer = self._client.request_once("POST", f"/{generation.index}/_refresh")
            if answer["_shards"]["failed"]:
                raise shard_missing(self._client.endpoint)
            return answer

        self._client.retrying(attempt)


def _bulk_path(generation: Generation) -> str:
    return f"/{generation.write_alias}/_bulk?{_BULK_OPTIONS}"
