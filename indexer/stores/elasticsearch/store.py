"""The Store protocol on a cluster."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

from indexer.document import Rejected
from indexer.errors import StoreError, UnknownIndexError
from indexer.stores.elasticsearch import records
from indexer.stores.elasticsearch.client import BULK, MGET, Client, Json, encode
from indexer.stores.elasticsearch.failures import (
    FULL_DISK,
    WRITES_BLOCKED,
    MissingIndexError,
    PassingError,
    RefusedError,
    quoted,
    shard_missing,
)
from indexer.stores.elasticsearch.generations import Generation, Generations
from indexer.stores.elasticsearch.lease import Lease
from indexer.stores.elasticsearch.paging import hits_of, search_all, walk, walk_keys
from indexer.stores.elasticsearch.queries import search_body
from indexer.stores.elasticsearch.rebuild import replacement
from indexer.stores.elasticsearch.states import States, state_id, write_new
from indexer.stores.elasticsearch.vectors import ClusterVectors, Documents
from indexer.stores.location import Location
from indexer.stores.protocol import Entry, Hit, Probe, Stored, StoreInfo, require_filterable

T = TypeVar("T")

_IS_DOCUMENT = {"exists": {"field": "key"}}
_IS_STATE = {"exists": {"field": "state_key"}}
_BULK_OPTIONS = "require_alias=true&timeout=10s&filter_path=items.*.status,items.*.error"
_WITH_VERSIONS = ",items.*._id,items.*._seq_no,items.*._primary_term"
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
        self._states = States(lambda ids: self._fetch(ids, ("state",)), self._write)
        self._checked: Generation | None = None
        self._admissions = threading.Lock()
        self._admitter: int | None = None  # the thread that is in `admitting`
        self._leases: dict[str, Lease] = {}
        calls = Documents(self._live, self._search, self._fetch, self._mark, self.admitting)
        self.vectors = ClusterVectors(self._client, self._name, calls)

    def create(self, analyser: str) -> None:
        try:
            self._checked = self._generations.live()
        except UnknownIndexError:
            self._checked = self._generations.create_first(analyser)

    def analyser(self) -> str:
        return self._live().analyser

    def format(self) -> int:
        return self._on_live(lambda live: live.format)

    def info(self) -> StoreInfo:
        live = self._generations.live()
        return StoreInfo(
            server=_server_name(self._client),
            documents=self.count(),
            format=live.format,
            analyser=live.analyser,
            problems=tuple(_problems_of(live, self._generations.unfinished())),
        )

    def count(self) -> int:
        [answer] = self._search([{"query": _IS_DOCUMENT, "size": 0, "track_total_hits": True}])
        return int(answer["hits"]["total"]["value"])

    def writing(self) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def admitting(self) -> Iterator[None]:
        with self._admissions, self._leased("admit", queue=True):
            self._admitter = threading.get_ident()
            try:
                yield
            finally:
                self._admitter = None

    def lease(self, name: str) -> AbstractContextManager[None]:
        return self._leased(name, queue=False)

    def put(self, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        options = "&refresh=true" if self._admitter == threading.get_ident() else ""
        self._confirm_leases()
        marks = self._marks_of([entry.id for entry in entries])
        refused = self._on_live(lambda live: self._put(live, entries, marks, options))
        stored, unchanged = {entry.id: entry.content_hash for entry in entries}, dict(refused)
        self.vectors.discard(
            mark for id, mark in marks.items() if id not in unchanged and stored[id] != mark.content_hash
        )
        return refused

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        found = self._fetch(map(records.key_of, ids), records.STORED_FIELDS)
        return {each["_source"]["id"]: records.stored_of(each["_source"]) for each in found}

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        found = self._fetch(map(records.key_of, ids), None)
        return {each["_source"]["id"]: records.entry_of(each["_source"]) for each in found}

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        found = self._fetch(map(records.key_of, ids), ("id", "content_hash"))
        return {each["_source"]["id"]: each["_source"]["content_hash"] for each in found}

    def delete(self, ids: Collection[str]) -> set[str]:
        # Asked first, because a delete that has to be sent twice answers "not found".
        present = self.vectors.marks_of(ids)
        self._write([records.delete_action(id) for id in present])
        self.vectors.discard(present.values())
        return set(present)

    def scan(self, skip_clusters: Collection[str] = ()) -> Iterator[Stored]:
        query = {"bool": {"filter": _IS_DOCUMENT, "must_not": {"terms": {"cluster": list(skip_clusters)}}}}
        return map(records.stored_of, walk(self._search, query, "key", records.STORED_FIELDS))

    def ids(self) -> Iterator[str]:
        for keys in walk_keys(self._search, _IS_DOCUMENT, "key"):
            yield from self._ids_of(keys).values()

    def find(self, probes: Sequence[Probe]) -> list[list[Hit]]:
        format = self.format()
        if any(probe.filter for probe in probes):
            require_filterable(format)
        bodies = [search_body(probe, format) for probe in probes]
        answers = iter(self._search([body for body in bodies if body]))
        found = [[hit["fields"] for hit in hits_of(next(answers))] if body else [] for body in bodies]
        fields_of = {fields["key"][0]: fields for hits in found for fields in hits}
        hit_of = {
            key: records.hit_of(id, fields_of[key], format) for key, id in self._ids_of(fields_of).items()
        }
        return [[hit_of[key] for fields in hits if (key := fields["key"][0]) in hit_of] for hits in found]

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        changes = [(stored, {"cluster": label}) for stored, label in labels]
        self._on_live(lambda live: self._update(live, changes))

    def count_clusters(self) -> dict[str, int]:
        by_label = {"labels": {"terms": {"field": "cluster", "size": _MOST_BUCKETS}}}
        labels = self._search([{"size": 0, "aggs": by_label}])[0]["aggregations"]["labels"]
        if labels["sum_other_doc_count"]:
            raise StoreError(f"The server counts at most {_MOST_BUCKETS:,} clusters. Fit with a smaller --k.")
        return {bucket["key"]: bucket["doc_count"] for bucket in labels["buckets"]}

    def read_state(self, key: str) -> Any:
        return self.read_states([key]).get(key)

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        return self._states.read(keys)

    def state_revision(self, key: str) -> str | None:
        # An index that was dropped and made again has its old name, and counts its writes from the start.
        identity = self._on_live(lambda live: live.settings.get("index.uuid"))
        for each in self._fetch([state_id(key)], ()):
            return f"{identity}:{each['_index']}:{each['_primary_term']}:{each['_seq_no']}"
        return None

    def write_state(self, key: str, value: Any) -> None:
        self.write_states({key: value})

    def write_states(self, values: Mapping[str, Any]) -> None:
        self._states.write(values)

    def refresh(self) -> None:
        self._on_live(self._refresh)

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        self._checked = self._generations.live()
        with replacement(self._client, self._generations, analyser) as new:
            self.refresh()
            for keys in walk_keys(self._search, _IS_STATE, "state_key"):
                write_new(self.read_states(keys), partial(self._client.answers, BULK, _bulk_path(new)))
            for entries in batches:
                for id, rejected in self._put(new, entries, self._marks_of([one.id for one in entries])):
                    raise StoreError(f"The index is unchanged, as {id!r} was refused: {rejected.cause}")
            self._refresh(new)
        self._checked = None

    def drop(self) -> None:
        live = self._generations.live()
        self.vectors.drop()
        for generation in (*self._generations.unfinished(), live):
            with suppress(MissingIndexError):
                self._client.request("DELETE", f"/{generation.index}")
        self._checked = None

    def close(self) -> None:
        self._client.close()

    def _live(self) -> Generation:
        live = self._checked = self._generations.live()
        return live

    def _on_live(self, operation: Callable[[Generation], T]) -> T:
        """Run on the checked generation, and follow a rebuild that has replaced it with a like one."""

        def attempt() -> T:
            checked = self._checked = self._checked or self._generations.live()
            checked.require_kept(records.STORED_FIELDS)
            try:
                return operation(checked)
            except MissingIndexError as error:
                self._checked = self._generations.successor_of(checked)
                raise _SwapUnderWayError(str(error)) from None

        return self._client.retrying(attempt, on=_SwapUnderWayError)

    def _search(self, bodies: Sequence[Json]) -> list[Json]:
        return self._on_live(lambda _: search_all(self._client, self._name, bodies))

    def _fetch(self, keys: Iterable[str], fields: Sequence[str] | None) -> list[Json]:
        """With None for `fields` it fetches them all, which spares the server from parsing them."""
        source = f"_source_includes={','.join(fields)}" if fields else f"_source={fields is None}".lower()
        path = f"/{self._name}/_mget?{source}"
        items = [encode(key) for key in dict.fromkeys(keys)]
        answers = self._on_live(lambda _: self._client.answers(MGET, path, items))
        return [answer for answer in answers if answer["found"]]

    def _ids_of(self, keys: Collection[str]) -> dict[str, str]:
        """A hashed key's id is looked up, and is left out if its document was deleted meanwhile."""
        found = self._fetch(filter(records.is_hashed, keys), ("id",))
        plain = {key: key for key in keys if not records.is_hashed(key)}
        return plain | {each["_id"]: each["_source"]["id"] for each in found}

    @contextmanager
    def _leased(self, name: str, *, queue: bool) -> Iterator[None]:
        lease = Lease(name, self._write_lease, lambda id: next(iter(self._fetch([id], ("state",))), None))
        with lease.held(queue=queue) as was_abandoned:
            if was_abandoned:
                self.refresh()  # its holder may have died between a write and the refresh
            self._leases[name] = lease
            try:
                yield
            finally:
                del self._leases[name]

    def _write_lease(self, action: bytes) -> Json | None:
        try:
            return self._on_live(
                lambda live: self._client.answers(BULK, _bulk_path(live) + _WITH_VERSIONS, [action])[0]
            )
        except RefusedError as error:
            if error.kinds & _CHANGED_MEANWHILE:
                return None
            raise

    def _confirm_leases(self) -> None:
        for lease in list(self._leases.values()):
            lease.confirm()

    def _write(self, actions: Sequence[bytes]) -> None:
        self._confirm_leases()
        self._on_live(lambda live: self._client.answers(BULK, _bulk_path(live), actions))

    def _marks_of(self, ids: Collection[str]) -> dict[str, records.Mark]:
        return self.vectors.marks_of(ids) if self._on_live(lambda live: live.has_vectors) else {}

    def _mark(self, changes: Sequence[tuple[Stored, Json]]) -> None:
        self._on_live(lambda live: self._update(live, changes, "&refresh=true"))

    def _put(
        self,
        generation: Generation,
        entries: Sequence[Entry],
        marks: Mapping[str, records.Mark],
        options: str = "",
    ) -> list[tuple[str, Rejected]]:
        # Only an id's last version is sent, so that a retry cannot put an earlier one on top of it.
        latest = {entry.id: entry for entry in entries}
        actions, causes = {}, {}
        for id, entry in latest.items():
            try:
                actions[id] = records.entry_action(entry, generation.format, marks.get(id))
            except UnicodeEncodeError:
                causes[id] = "it holds half of a surrogate pair, which is not Unicode text"
        outcomes = self._client.batch(BULK, _bulk_path(generation) + options, list(actions.values()))
        for id, outcome in zip(actions, outcomes, strict=True):
            if isinstance(outcome, RefusedError):
                if outcome.status not in _DOCUMENT_AT_FAULT or "index_closed_exception" in outcome.kinds:
                    raise outcome
                causes[id] = str(outcome)
        return [(id, Rejected(latest[id].document.origin or id, cause)) for id, cause in causes.items()]

    def _update(self, live: Generation, changes: Sequence[tuple[Stored, Json]], options: str = "") -> None:
        """Set some fields of documents, passing over any that have changed since they were read."""
        live.require_kept()  # an update writes the document again from its `_source`
        fields_of = {(records.key_of(stored.id), stored.revision): fields for stored, fields in changes}
        actions = [
            records.update_action(current, fields)
            for current in self._fetch((key for key, _ in fields_of), ("content_hash",))
            if (fields := fields_of.get((current["_id"], current["_source"]["content_hash"])))
        ]
        for outcome in self._client.batch(BULK, _bulk_path(live) + options, actions):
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


def _server_name(client: Client) -> str:
    """With its product and version where the server tells them, which takes the `monitor` privilege."""
    address = client.endpoint.address
    with suppress(StoreError, KeyError):
        version = client.request_once("GET", "/")["version"]
        product = "OpenSearch" if version.get("distribution") == "opensearch" else "Elasticsearch"
        return f"{product} {quoted(client.endpoint, version['number'])} at {address}"
    return address


def _problems_of(live: Generation, unfinished: Sequence[Generation]) -> Iterator[str]:
    """What `status` says is wrong, from what a mere reader may see."""
    if live.has_block("read_only_allow_delete"):
        yield FULL_DISK
    if live.has_block("read_only"):
        yield f"'{live.index}' is read-only. Ask the cluster's operator to unset index.blocks.read_only."
    if live.has_block("write"):
        yield WRITES_BLOCKED
    for generation in unfinished:
        yield (
            f"'{generation.index}' belongs to a reindex that has not finished. "
            "If none is running, run `trunglap reindex` again, which removes it."
        )
