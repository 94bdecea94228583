"""One index in one store: a method for each command."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar
from unicodedata import normalize

from indexer import readers
from indexer.analysis.version import analyser_version
from indexer.api.sources import Source, Sources, documents_in, one_document
from indexer.document import Document, Rejected
from indexer.errors import InputError
from indexer.indexing.ingest import Indexed, ingest, reindex, without_clashes
from indexer.indexing.status import Status, status_of
from indexer.matching.matcher import Matcher
from indexer.matching.options import Evidence, Scoring
from indexer.pipeline.observer import Observer, readable
from indexer.pipeline.parallel import check_workers
from indexer.readers.options import ReadOptions
from indexer.results import Answer
from indexer.search.options import Search
from indexer.search.searcher import Searcher, admit_all, answer_all
from indexer.stores import open_store
from indexer.stores.location import DEFAULT_INDEX, DEFAULT_STORE, Connection, Location
from indexer.stores.protocol import Store
from indexer.sync.options import SyncOptions
from indexer.sync.results import SyncChange, Synced
from indexer.topics.clustering import Clustering, cluster_index
from indexer.translation.encoder import encoder_for
from indexer.translation.library import VectorKeeper, add_vectors

if TYPE_CHECKING:
    from indexer.deduplication.groups import Group
    from indexer.harvesting.harvest import Harvested
    from indexer.sync.following import Follower

_BARE_ADDRESS = re.compile(r"[^/\\]+:\d{2,5}(/.*)?")
_SURROGATE = re.compile("[\ud800-\udfff]")  # a byte of an argument that is not text; no stored id has one
Options = TypeVar("Options")
OnChange = Callable[[SyncChange], object]


class Index:
    """`store` is a folder, or a cluster's URL. Threads may share one Index.

    `workers` is how many processes long work uses; None means one for each core.
    """

    def __init__(
        self,
        store: str | os.PathLike[str] = DEFAULT_STORE,
        name: str = DEFAULT_INDEX,
        *,
        connection: Connection | None = None,
        workers: int | None = None,
    ) -> None:
        if not (isinstance(store, str | os.PathLike) and isinstance(address := os.fspath(store), str)):
            raise InputError(f"Give `store` a folder or a cluster's URL, not {type(store).__name__}.")
        self._location = Location(address, name, _given(connection, Connection))
        if not self._location.is_cluster:
            _check_folder(self._location.store)
        check_workers(workers)
        self._workers = workers
        self._store = open_store(self._location)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def add(self, documents: Sources, *, public: bool = False, observer: Observer | None = None) -> Indexed:
        """Add or replace by id, making the index if need be. Unchanged documents are skipped.

        `public` marks them as published, so that a student's copy of a review may name them.
        """
        items = map(_published, documents_in(documents)) if public else documents_in(documents)
        with self._writing() as store:
            return ingest(store, items, self._workers, _observer_of(observer))

    def add_vectors(
        self, model: str | os.PathLike[str] | None = None, *, observer: Observer | None = None
    ) -> int:
        """Encode the documents that have no vectors, for `Evidence(translated=True)`. Returns how many.

        From then on, new documents get theirs. `model` is a folder, as `Evidence.translation_model` is.
        """
        self._store.analyser()  # an unknown index fails before any download
        encoder = encoder_for(model, self._workers)
        with self._writing() as store:
            return add_vectors(store, encoder, _observer_of(observer))

    def add_from_index(
        self,
        source: str,
        *,
        query: Mapping[str, Any] | None = None,
        options: ReadOptions | None = None,
        public: bool = False,
        observer: Observer | None = None,
    ) -> Indexed:
        """Add the documents of another index on the same cluster, which is only read."""
        if not self._location.is_cluster:
            raise InputError("--from-index reads an index on a cluster. Give --store that cluster's URL.")
        from indexer.stores.elasticsearch import read_source

        if not (isinstance(source, str) and isinstance(query or {}, Mapping)):
            raise InputError("Give `source` an index's name, and `query` a dict such as {'match_all': {}}.")
        hits = read_source(self._location, source, dict(query) if query else None)
        records = ((f"{hit['_index']}/{hit['_id']}", hit["_id"], hit["_source"]) for hit in hits)
        documents = without_clashes(readers.from_records(records, _given(options, ReadOptions)))
        return self.add(documents, public=public, observer=observer)

    def harvest(
        self,
        url: str,
        *,
        recheck: bool = False,
        options: ReadOptions | None = None,
        observer: Observer | None = None,
    ) -> "Harvested":
        """Add what is new in an OAI-PMH repository, and remove what it has deleted."""
        from indexer.harvesting.harvest import Harvest

        reading, observer = _given(options, ReadOptions), _observer_of(observer)
        with self._writing() as store:
            return Harvest(str(url), store, self.add, reading, observer, recheck).run()

    def sync(
        self,
        source: str,
        options: SyncOptions | None = None,
        *,
        evidence: Evidence | None = None,
        observer: Observer | None = None,
        on_change: OnChange | None = None,
    ) -> Synced:
        """Bring the index in step with another on the same cluster, and give each document a story id."""
        return self._follower(source, options, evidence, observer, on_change).once()

    def watch(
        self,
        source: str,
        seconds: float,
        options: SyncOptions | None = None,
        *,
        evidence: Evidence | None = None,
        observer: Observer | None = None,
        on_change: OnChange | None = None,
    ) -> Iterator[Synced]:
        """`sync` round after round, lazily, with that pause between. A failed round is logged and retried."""
        return self._follower(source, options, evidence, observer, on_change).watch(seconds)

    def query(
        self,
        document: Source,
        *,
        search: Search | None = None,
        scoring: Scoring | None = None,
        evidence: Evidence | None = None,
    ) -> Answer:
        """One document's copies, then related documents."""
        [answer] = self.query_many(
            [one_document(document)], search=search, scoring=scoring, evidence=evidence, observer=_Strict()
        )
        return answer

    def query_many(
        self,
        documents: Sources,
        *,
        search: Search | None = None,
        scoring: Scoring | None = None,
        evidence: Evidence | None = None,
        observer: Observer | None = None,
        live: bool = False,
    ) -> Iterator[Answer]:
        """An answer for each, lazily and in order. When `live`, none is read until the last is answered."""
        observer = _observer_of(observer, _Logged)
        items = readable(documents_in(documents), observer)
        searcher = self._searcher(self._store, search, _matcher(scoring, evidence))
        observer.begin("Checking")
        return answer_all(searcher, items, self._workers, observer, live)

    def admit(
        self,
        document: Source,
        *,
        search: Search | None = None,
        scoring: Scoring | None = None,
        evidence: Evidence | None = None,
    ) -> Answer:
        """Answer as `query` does, and store the document unless it is an `exact` or `near` copy."""
        [answer] = self.admit_many(
            [one_document(document)], search=search, scoring=scoring, evidence=evidence, observer=_Strict()
        )
        return answer

    def admit_many(
        self,
        documents: Sources,
        *,
        search: Search | None = None,
        scoring: Scoring | None = None,
        evidence: Evidence | None = None,
        observer: Observer | None = None,
    ) -> Iterator[Answer]:
        """`admit` for each in turn, lazily: nothing is stored until its answer is asked for."""
        observer = _observer_of(observer, _Logged)
        items = readable(documents_in(documents), observer)
        with self._writing() as store:
            store.create(analyser_version())
            searcher = self._searcher(store, search, _matcher(scoring, evidence))
            keeper = VectorKeeper(store, self._workers)
            observer.begin("Admitting")
            for answer in admit_all(searcher, items, observer):
                keeper.catch_up(Observer())
                yield answer

    def get(self, id: str) -> Document | None:
        found = self._store.get(_stored_ids(self._store, [id]).values())
        return next((stored.document for stored in found.values()), None)

    def cluster(self, k: int | None = None, *, seed: int = 0, observer: Observer | None = None) -> Clustering:
        """Fit k-means, and store the centroids and every document's cluster id."""
        with self._writing() as store:
            return cluster_index(store, k, seed, self._workers, _observer_of(observer))

    def groups(
        self,
        *,
        keep: str = "longest",
        evidence: Evidence | None = None,
        observer: Observer | None = None,
        min_coverage: float | None = None,
        date_field: str | None = None,
        timezone: str | None = None,
    ) -> "list[Group]":
        """The groups of duplicates, the largest first."""
        from indexer.deduplication.groups import groups_in  # a query need not wait for all its stages

        matcher, observer = _matcher(None, evidence), _observer_of(observer)
        return groups_in(
            self._store, keep, matcher, self._workers, observer, min_coverage, date_field, timezone
        )

    def status(self) -> Status:
        return status_of(self._store, self._location.index)

    def delete(self, ids: Iterable[str]) -> set[str]:
        """Returns the ids that were there."""
        with self._writing() as store:
            listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str | bytes) else [ids]
            stored_as = _stored_ids(store, listed)
            deleted = store.delete(set(stored_as.values()))
            store.refresh()
        return {id for id, stored in stored_as.items() if stored in deleted}

    def export(self) -> Iterator[Document]:
        """Every document. `add` takes them as they are, so this also moves an index between stores."""
        self._store.analyser()  # an unknown index fails now, not at the first document
        return (stored.document for stored in self._store.scan())

    def reindex(self, *, observer: Observer | None = None) -> int:
        """Analyse every stored text again, all or nothing. Returns how many there are."""
        with self._writing() as store:
            return reindex(store, self._workers, _observer_of(observer))

    def drop(self) -> None:
        with self._writing() as store:
            store.drop()

    @contextmanager
    def _writing(self) -> Iterator[Store]:
        with self._store.writing():
            yield self._store

    def _follower(
        self,
        source: str,
        options: SyncOptions | None,
        evidence: Evidence | None,
        observer: Observer | None,
        on_change: OnChange | None,
    ) -> "Follower":
        observer = _observer_of(observer, _Logged)
        if not self._location.is_cluster:
            raise InputError("`sync` follows an index on a server. Give --store that server's URL.")
        if not isinstance(source, str) or not isinstance(options, SyncOptions | None):
            raise InputError("Give the name of the index to follow, and then a SyncOptions.")
        from indexer.sync.following import Follower

        job = source, options or SyncOptions(), Matcher(evidence=evidence), self._workers, observer
        return Follower(self._location, *job, on_change or (lambda _: None))

    def _searcher(self, store: Store, search: Search | None, matcher: Matcher) -> Searcher:
        searcher = Searcher(self._location, matcher, _given(search, Search), store, threads=self._workers)
        searcher.check()
        return searcher


def searcher_of(index: Index, search: Search, matcher: Matcher) -> Searcher:
    """The search behind `index.query`, for jobs that take an Index and run their own batches."""
    return index._searcher(index._store, search, matcher)  # noqa: SLF001


def load_encoder(model: str | os.PathLike[str] | None) -> None:
    """Get the sentence encoder ready, so that a command fails before its other work if it cannot."""
    encoder_for(model)


def workers_of(index: Index) -> int | None:
    """How many processes its jobs may use."""
    return index._workers  # noqa: SLF001


def _published(item: Document | Rejected) -> Document | Rejected:
    """A record that says that it is not public stays so."""
    return replace(item, metadata={"public": True, **item.metadata}) if isinstance(item, Document) else item


class _Logged(Observer):
    """For calls whose result has no room for rejections, so that none passes unseen."""

    def reject(self, rejected: Rejected) -> None:
        logging.getLogger(__name__).warning("Rejected %s", rejected)


class _Strict(Observer):
    """For calls about one document, which have no rest to go on with."""

    def reject(self, rejected: Rejected) -> None:
        raise InputError(f"{rejected}. Give another text.")


def _matcher(scoring: Scoring | None, evidence: Evidence | None) -> Matcher:
    return Matcher(_given(scoring, Scoring), _given(evidence, Evidence))


def _check_folder(store: str) -> None:
    if not store:
        raise InputError("--store is empty. Give a folder, or a cluster's URL.")
    if "\0" in store:
        raise InputError("--store holds a null character, which no folder's name has. Take it out.")
    if _BARE_ADDRESS.fullmatch(store):
        raise InputError(
            "--store looks like an address. Give a cluster's whole URL, such as http://localhost:9200, "
            "or begin a folder's name with ./"
        )
    # os.path, unlike Path, takes a folder that may not be read for no file, and leaves that to the store.
    for file in filter(os.path.isfile, (Path(store), *Path(store).parents)):
        raise InputError(f"{file} is a file. Give --store a folder, or a cluster's URL.")


def _stored_ids(store: Store, ids: Iterable[Any]) -> dict[str, str]:
    """Each id as it is stored. Where it is absent, its accents may have been typed the other way."""
    listed = list(ids)
    for id in listed:
        if not isinstance(id, str):
            raise InputError(f"Ids are strings. Give {str(id)!r}, not {id!r}.")
    forms = {
        id: (id, normalize("NFC", id), normalize("NFD", id)) for id in listed if not _SURROGATE.search(id)
    }
    present = store.content_hashes({form for own in forms.values() if len(set(own)) > 1 for form in own})
    return {id: next((form for form in own if form in present), id) for id, own in forms.items()}


def _given(options: Options | None, kind: type[Options]) -> Options:
    """The options, or the defaults where none were given."""
    if options and not isinstance(options, kind):
        raise InputError(f"Give {kind.__name__}(...) or None here, not {type(options).__name__}.")
    defaults: Callable[[], Options] = kind
    return options or _defaults(defaults)


@cache
def _defaults(kind: Callable[[], Options]) -> Options:
    """Options are frozen, and checking them takes a fiftieth of a query."""
    return kind()


def _observer_of(observer: Observer | None, default: type[Observer] = Observer) -> Observer:
    """Any object with an Observer's methods will do."""
    if observer and (isinstance(observer, type) or not hasattr(observer, "advance")):
        raise InputError(f"Give `observer` an Observer() or None, not {type(observer).__name__}.")
    return observer or default()
