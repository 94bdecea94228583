"""Trunglap's side of a sync: the index that it fills, or for a dry run a scratch index laid over that."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from indexer.document import Document, Rejected, content_hash
from indexer.indexing.ingest import ingest, stored_hash
from indexer.matching.matcher import Matcher
from indexer.pipeline.observer import Observer
from indexer.results import Answer
from indexer.search.options import Search
from indexer.search.searcher import Searcher, answer_all
from indexer.stores.location import Location
from indexer.stores.protocol import Store

_COPIES_LISTED = 50
"""Enough to tell a document's story, and it keeps the work on a story of thousands linear."""


class Mirror:
    """An index that exists."""

    def __init__(self, location: Location, store: Store, matcher: Matcher, workers: int | None) -> None:
        self.matcher = matcher
        self._location, self._store, self._workers = location, store, workers

    def count(self) -> int:
        return self._store.count()

    def ids(self) -> Iterator[str]:
        return self._store.ids()

    def get(self, ids: Collection[str]) -> dict[str, Document]:
        return {id: stored.document for id, stored in self._store.get(ids).items()} if ids else {}

    def put(self, documents: Sequence[Document]) -> tuple[set[str], list[Rejected]]:
        """Store them, searchable at once. Returns the ids that were refused, and the causes."""
        if not documents or not (
            causes := ingest(self._store, documents, self._workers, Observer()).rejected
        ):
            return set(), []
        hashes = self._store.content_hashes([str(document.id) for document in documents])
        return {
            str(one.id) for one in documents if hashes.get(str(one.id)) != stored_hash(one, content_hash(one))
        }, causes

    def delete(self, ids: Collection[str]) -> None:
        self._store.delete(ids)
        self._store.refresh()

    def refresh(self) -> None:
        self._store.refresh()

    def answers(self, documents: Sequence[Document]) -> Iterator[Answer]:
        """Each one's copies, in order."""
        search = Search(top=0, max_copies=_COPIES_LISTED)
        searcher = Searcher(self._location, self.matcher, search, self._store)
        return answer_all(searcher, documents, self._workers, Observer())

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        return self._store.read_states(keys) if keys else {}

    def write_states(self, values: Mapping[str, Any]) -> None:
        if values:
            self._store.write_states(values)


class Rehearsal(Mirror):
    """Writes go to a scratch index, and reads see it over the real one, which does not change."""

    def __init__(self, real: Mirror, location: Location, scratch: Store) -> None:
        super().__init__(location, scratch, real.matcher, 1)
        self._real = real
        self._hidden: set[str] = set()  # the real documents that were replaced or deleted
        self._states: dict[str, Any] = {}

    def count(self) -> int:
        return sum(1 for _ in self.ids())

    def ids(self) -> Iterator[str]:
        yield from (id for id in self._real.ids() if id not in self._hidden)
        yield from super().ids()

    def get(self, ids: Collection[str]) -> dict[str, Document]:
        return self._real.get(set(ids) - self._hidden) | super().get(ids)

    def put(self, documents: Sequence[Document]) -> tuple[set[str], list[Rejected]]:
        refused, causes = super().put(documents)
        self._hidden |= {str(document.id) for document in documents} - refused
        return refused, causes

    def delete(self, ids: Collection[str]) -> None:
        super().delete(ids)
        self._hidden.update(ids)

    def answers(self, documents: Sequence[Document]) -> Iterator[Answer]:
        for real, new in zip(self._real.answers(documents), super().answers(documents), strict=True):
            shown = tuple(match for match in real.matches if match.id not in self._hidden)
            yield replace(new, matches=shown + new.matches, truncated=real.truncated or new.truncated)

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        states = self._real.read_states(keys) | self._states
        return {key: states[key] for key in keys if states.get(key) is not None}

    def write_states(self, values: Mapping[str, Any]) -> None:
        self._states |= values
