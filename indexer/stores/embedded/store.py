"""The Store protocol in a folder."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

from indexer.document import Rejected
from indexer.errors import TrunglapError
from indexer.stores.embedded.folder import Folder
from indexer.stores.embedded.reader import Reader
from indexer.stores.embedded.records import Records
from indexer.stores.embedded.vectors import EmbeddedVectors
from indexer.stores.embedded.writer import writer_of
from indexer.stores.protocol import Entry, Hit, Probe, Stored, StoreInfo


class EmbeddedStore:
    """One writing process at a time, and any number of readers."""

    def __init__(self, root: Path, name: str) -> None:
        self._folder = Folder(root, name)
        self._writer = writer_of(self._folder)
        self._reader = Reader(self._folder, self._writer)
        self.vectors = EmbeddedVectors(self._reader, self._writer)
        self._owes_commit = False
        _stores.add(self)

    def create(self, analyser: str) -> None:
        with self._folder.failures():
            self._folder.create(analyser)

    def analyser(self) -> str:
        return self._reader.about().analyser

    def format(self) -> int:
        return self._reader.about().format

    def info(self) -> StoreInfo:
        about, documents = self._reader.about(), self.count()
        return StoreInfo("embedded", documents, about.format, about.analyser, self._reader.problems())

    def count(self) -> int:
        return self._reader.read(Records.count)

    def writing(self) -> AbstractContextManager[None]:
        return self._writer.run()

    def admitting(self) -> AbstractContextManager[None]:
        return self._writer.turn()

    def lease(self, name: str) -> AbstractContextManager[None]:
        self._reader.about()  # no lock file is made for a missing index
        return self._folder.lease(name)

    def put(self, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        self._writer.put(entries)
        self._owes_commit = True
        return []

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        return self._reader.read(lambda records: records.get(ids))

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        return self._reader.read(lambda records: records.entries(ids))

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        return self._reader.read(lambda records: records.content_hashes(ids))

    def delete(self, ids: Collection[str]) -> set[str]:
        with self._writer.transaction() as records:
            deleted = records.delete(ids)
        self._owes_commit = True
        return deleted

    def scan(self, skip_clusters: Collection[str] = ()) -> Iterator[Stored]:
        """Page by page, so that no read stays open while the caller writes."""
        row, skipped = 0, set(skip_clusters)
        while True:
            last, page = self._reader.read(partial(Records.page_after, row=row, skip_clusters=skipped))
            if last == row:
                return
            yield from page
            row = last

    def ids(self) -> Iterator[str]:
        last = None
        while page := self._reader.read(partial(Records.ids_after, id=last)):
            yield from page
            last = page[-1]

    def find(self, probes: Sequence[Probe]) -> list[list[Hit]]:
        return self._reader.find(probes)

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        with self._writer.transaction() as records:
            records.set_clusters(labels)

    def count_clusters(self) -> dict[str, int]:
        return self._reader.read(Records.count_clusters)

    def read_state(self, key: str) -> Any:
        return self.read_states([key]).get(key)

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        return self._reader.read(lambda records: records.read_states(keys))

    def state_revision(self, key: str) -> str | None:
        return self._reader.read(lambda records: records.state_revision(key))

    def write_state(self, key: str, value: Any) -> None:
        self.write_states({key: value})

    def write_states(self, values: Mapping[str, Any]) -> None:
        with self._writer.transaction() as records:
            records.write_states(values)

    def refresh(self) -> None:
        """Readers see a few new documents without a commit, so only a run of large writes needs one."""
        self._reader.about()
        self._writer.commit()

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        self._writer.rebuild(batches, analyser)

    def drop(self) -> None:
        self._reader.close()
        self._writer.drop()

    def close(self) -> None:
        """What still waits for a commit gets one, which spares the next process from reading it in."""
        if self._owes_commit:
            self._owes_commit = False
            with suppress(TrunglapError):
                self._writer.try_to_mend()
        self.close_files()

    def close_files(self) -> None:
        """They are opened again when they are next needed."""
        self._reader.close()
        self._writer.close()


_stores: WeakSet[EmbeddedStore] = WeakSet()


def _close_before_fork() -> None:
    """A child that inherits an open SQLite file believes that it holds locks on it, and may corrupt it."""
    for store in list(_stores):
        store.close_files()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_before_fork)
