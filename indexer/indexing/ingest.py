"""Adding documents to an index, and analysing an index again."""

import hashlib
import json
import sqlite3
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.analysis.version import analyser_version, require_current
from indexer.document import Document, Rejected, content_hash, empty, id_of, notes_of
from indexer.errors import StoreError, TrunglapError
from indexer.indexing.entries import Prepared, Preparer
from indexer.pipeline.batching import batched
from indexer.pipeline.lulls import consume
from indexer.pipeline.observer import Observer
from indexer.pipeline.parallel import OrderedJobs, Processes
from indexer.stores.protocol import TOKEN_FIELDS, Entry, Store
from indexer.topics.centroids import Centroids
from indexer.translation.library import VectorKeeper

_CHECKED_AT_ONCE = 1000
_CHECKED_CHARACTERS = 2_000_000
_SPARE = 2  # cores: one reads and writes, and one makes the search index
_AHEAD = 8  # batches: enough to analyse while the next documents are read and checked

_Jobs = OrderedJobs[Sequence[Document], list[Prepared | None]]


@dataclass
class Indexed:
    """What came of adding documents."""

    indexed: int = 0
    """How many the store acknowledged."""
    unchanged: int = 0
    replaced: int = 0
    """How many of those indexed took the place of another version with their id."""
    rejected: list[Rejected] = field(default_factory=list)
    encoded: int = 0
    """How many were given vectors, in an index that has them."""


def ingest(
    store: Store, items: Iterable[Document | Rejected], workers: int | None, observer: Observer
) -> Indexed:
    """Add or replace by id. Whenever the input is quiet, all that has come so far can be found."""
    store.create(analyser_version())
    require_current(store.analyser())
    keeper = VectorKeeper(store, workers)
    observer.begin("Indexing")
    try:
        with store.writing(), _preparing(store, workers) as jobs:
            run = _Ingest(store, jobs, observer)
            consume(items, run.take, in_lull=run.flush)
            run.flush()
    except (TrunglapError, KeyboardInterrupt) as error:
        if not isinstance(error, StoreError):
            with suppress(TrunglapError):
                store.refresh()  # what was stored before the stop can be searched
        raise
    run.outcome.encoded = keeper.catch_up(observer)
    return run.outcome


@contextmanager
def _preparing(store: Store, workers: int | None) -> Iterator[_Jobs]:
    with Processes(prepare := Preparer(Centroids.load(store)), workers, _SPARE) as processes:
        yield OrderedJobs(prepare, processes, ahead=_AHEAD)


def stored_hash(document: Document, hash: str) -> str:
    """What the store knows a version by, given its `content_hash`. Other notes make another version."""
    if not (notes := notes_of(document)):
        return hash
    return f"{hash}+{hashlib.sha256(json.dumps(notes).encode()).hexdigest()[:16]}"


class _Version(NamedTuple):
    id: str
    hash: str
    previous: str | None
    """The hash of the version before it. A repeat is still analysed, to be rejected if it is empty."""


class _Ingest:
    """Documents wait to be checked against the store, then to fill a batch, and then for their analysis."""

    def __init__(self, store: Store, jobs: _Jobs, observer: Observer) -> None:
        self._store, self._jobs, self._observer = store, jobs, observer
        self.outcome = Indexed(rejected=observer.rejections)
        self._unchecked: list[Document] = []
        self._unchecked_characters = 0
        self._changed: list[Document] = []
        self._under_way: deque[_Version] = deque()  # to the store, in order
        self._is_refreshed = False

    def take(self, item: Document | Rejected) -> None:
        if isinstance(item, Rejected):
            self._observer.reject(item)
            return
        self._unchecked.append(item)
        self._unchecked_characters += len(item.text)
        if len(self._unchecked) >= _CHECKED_AT_ONCE or self._unchecked_characters >= _CHECKED_CHARACTERS:
            self._check()
            *full, self._changed = [*batched(self._changed)] or [[]]
            for batch in full:
                self._write(self._jobs.submit(batch))

    def flush(self) -> None:
        """Store all that has come, and let searches find it."""
        self._check()
        for batch in batched(self._changed):
            self._write(self._jobs.submit(batch))
        self._changed = []
        self._write(self._jobs.drain())
        if not self._is_refreshed:
            self._store.refresh()
            self._is_refreshed = True

    def _check(self) -> None:
        batch, self._unchecked, self._unchecked_characters = self._unchecked, [], 0
        hashes = [content_hash(document) for document in batch]
        ids = list(map(id_of, batch, hashes))
        stored = self._store.content_hashes(set(ids))
        # What the store says of an id is out of date once another version of it is on its way.
        coming = {version.id: version.hash for version in self._under_way}
        for document, id, hash in zip(batch, ids, map(stored_hash, batch, hashes), strict=True):
            if id not in coming and stored.get(id) == hash:
                self.outcome.unchanged += 1
                self._observer.advance(1)
            else:
                self._under_way.append(_Version(id, hash, coming.get(id) or stored.get(id)))
                coming[id] = hash
                self._changed.append(document)

    def _write(self, results: Iterable[tuple[Sequence[Document], list[Prepared | None]]]) -> None:
        for documents, prepared in results:
            entries, replacing = [], []
            for document, fields in zip(documents, prepared, strict=True):
                id, hash, previous = self._under_way.popleft()
                if not fields:
                    self._observer.reject(empty(document))
                elif hash == previous:
                    self.outcome.unchanged += 1
                else:
                    entries.append(Entry(id, document, hash, *fields))
                    replacing += [id] if previous else []
            refused = dict(self._store.put(entries)) if entries else {}
            self._is_refreshed = False
            for rejected in refused.values():
                self._observer.reject(rejected)
            self.outcome.indexed += sum(entry.id not in refused for entry in entries)
            self.outcome.replaced += sum(id not in refused for id in replacing)
            self._observer.advance(len(documents))


def reindex(store: Store, workers: int | None, observer: Observer) -> int:
    """Analyse every stored text again. Returns how many there are."""
    observer.begin("Reindexing", store.count())
    no_terms = (
        dict.fromkeys(TOKEN_FIELDS, ""),
        None,
    )  # a text in which this analyser finds no word is still kept

    def entries(jobs: _Jobs) -> Generator[list[Entry], None, None]:
        documents = batched(stored.document for stored in store.scan())
        for batch, prepared in jobs.over(documents):
            yield [
                Entry(
                    str(document.id),
                    document,
                    stored_hash(document, content_hash(document)),
                    *(fields or no_terms),
                )
                for document, fields in zip(batch, prepared, strict=True)
            ]
            observer.advance(len(batch))

    with _preparing(store, workers) as jobs, closing(batches := entries(jobs)):
        store.rebuild(batches, analyser_version())
    return store.count()


def without_clashes(items: Iterable[Document | Rejected]) -> Iterator[Document | Rejected]:
    """Rejects a document whose id came before from another index. Each origin is `INDEX/_id`."""
    # An unnamed database spills to a temporary file, so memory does not follow the corpus.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE sources (id TEXT PRIMARY KEY, source TEXT) WITHOUT ROWID")
        for item in items:
            if isinstance(item, Document) and item.id:
                source = item.origin.partition("/")[0]
                seen.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", (item.id, source))
                [(first,)] = seen.execute("SELECT source FROM sources WHERE id = ?", (item.id,))
                if first != source:
                    item = Rejected(
                        item.origin,
                        f"the index '{first}' has a document with its id too; to keep both, give --id-field "
                        "a field that is unique in all of them",
                    )
            yield item
