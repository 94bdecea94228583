"""Adding documents to an index, and analysing an index again."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from indexer.analysis.version import analyser_version
from indexer.document import Document, Rejected, content_hash, empty, id_of
from indexer.errors import StoreError, TrunglapError
from indexer.indexing.entries import Preparer
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer, readable
from indexer.pipeline.parallel import in_order
from indexer.pipeline.versions import require_current
from indexer.stores.protocol import TOKEN_FIELDS, Entry, Store
from indexer.topics.centroids import Centroids


@dataclass
class Indexed:
    """What came of adding documents."""

    indexed: int = 0
    """How many the store acknowledged."""
    unchanged: int = 0
    replaced: int = 0
    """How many of those indexed took the place of another version with their id."""
    rejected: list[Rejected] = field(default_factory=list)


def ingest(
    store: Store, items: Iterable[Document | Rejected], workers: int | None, observer: Observer
) -> Indexed:
    store.create(analyser_version())
    require_current(store)
    observer.begin("Indexing")
    try:
        outcome = _Ingest(store, observer).run(items, workers)
    except (TrunglapError, KeyboardInterrupt) as error:
        if not isinstance(error, StoreError):
            with suppress(TrunglapError):
                store.refresh()  # what was stored before the stop can be searched
        raise
    store.refresh()
    return outcome


class _Version(NamedTuple):
    id: str
    hash: str
    previous: str | None
    """The hash of the version before it. A repeat is still analysed, to be rejected if it is empty."""


class _Ingest:
    def __init__(self, store: Store, observer: Observer) -> None:
        self._store, self._observer = store, observer
        self._outcome = Indexed(rejected=observer.rejections)
        self._under_way: deque[_Version] = deque()  # to the store, in order

    def run(self, items: Iterable[Document | Rejected], workers: int | None) -> Indexed:
        preparer = Preparer(Centroids.load(self._store))
        with closing(in_order(preparer, batched(self._changed(items)), workers)) as results:
            for documents, prepared in results:
                entries, replacing = [], []
                for document, fields in zip(documents, prepared, strict=True):
                    id, hash, previous = self._under_way.popleft()
                    if not fields:
                        self._observer.reject(empty(document))
                    elif hash == previous:
                        self._outcome.unchanged += 1
                    else:
                        entries.append(Entry(id, document, hash, *fields))
                        replacing += [id] if previous else []
                self._write(entries, replacing)
                self._observer.advance(len(documents))
        return self._outcome

    def _changed(self, items: Iterable[Document | Rejected]) -> Iterator[Document]:
        for batch in batched(readable(items, self._observer), 1000, 2_000_000):
            hashes = [content_hash(document) for document in batch]
            ids = list(map(id_of, batch, hashes))
            stored = self._store.content_hashes(set(ids))
            # What the store says of an id is out of date once another version of it is on its way.
            coming = {version.id: version.hash for version in self._under_way}
            for document, id, hash in zip(batch, ids, hashes, strict=True):
                if id not in coming and stored.get(id) == hash:
                    self._outcome.unchanged += 1
                    self._observer.advance(1)
                else:
                    self._under_way.append(_Version(id, hash, coming.get(id) or stored.get(id)))
                    coming[id] = hash
                    yield document

    def _write(self, entries: list[Entry], replacing: list[str]) -> None:
        refused = dict(self._store.put(entries)) if entries else {}
        for rejected in refused.values():
            self._observer.reject(rejected)
        self._outcome.indexed += sum(entry.id not in refused for entry in entries)
        self._outcome.replaced += sum(id not in refused for id in replacing)


def reindex(store: Store, workers: int | None, observer: Observer) -> int:
    """Analyse every stored text again. Returns how many there are."""
    observer.begin("Reindexing", store.count())
    no_terms = (
        dict.fromkeys(TOKEN_FIELDS, ""),
        None,
    )  # a text in which this analyser finds no word is still kept

    def entries() -> Generator[list[Entry], None, None]:
        documents = batched(stored.document for stored in store.scan())
        for batch, prepared in in_order(Preparer(Centroids.load(store)), documents, workers):
            yield [
                Entry(str(document.id), document, content_hash(document), *(fields or no_terms))
                for document, fields in zip(batch, prepared, strict=True)
            ]
            observer.advance(len(batch))

    with closing(batches := entries()):
        store.rebuild(batches, analyser_version())
    return store.count()
