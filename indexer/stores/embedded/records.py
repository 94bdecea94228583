"""The SQLite file: format 1 of the embedded store."""

import json
import os
import sqlite3
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from indexer.document import details_of, from_details
from indexer.stores.protocol import FORMAT, TOKEN_FIELDS, Entry, Stored

APPLICATION_ID = int.from_bytes(b"TrLp")

# Each write is numbered, so that the search index can catch up from the last number it saw.
# Texts have a table to themselves, so that a new cluster id does not rewrite them.
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE about (identity TEXT NOT NULL, analyser TEXT NOT NULL, last_change INTEGER NOT NULL);
CREATE TABLE documents (
    row INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE, content_hash TEXT NOT NULL, cluster TEXT, change INTEGER NOT NULL
);
CREATE INDEX documents_by_change ON documents (change);
CREATE TABLE contents (
    row INTEGER PRIMARY KEY,
    title TEXT NOT NULL, details TEXT NOT NULL, text TEXT NOT NULL, tokens TEXT NOT NULL
);
CREATE TABLE deletions (row INTEGER PRIMARY KEY, change INTEGER NOT NULL);
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
_SELECT_STORED = (
    "SELECT row, cluster, content_hash, id, text, title, details FROM documents JOIN contents USING (row)"
)
_PAGE = 500

Change = tuple[int, list[str] | None]
"""A row, and its terms in the order of `TOKEN_FIELDS`, or None if it was deleted."""


def files_of(path: Path) -> list[Path]:
    """The file first, then all else that is ever made beside it."""
    endings = ("", "-wal", "-shm", "-journal")
    return [Path(f"{file}{ending}") for file in (path, path.with_suffix(".draft")) for ending in endings]


def remove_files(path: Path) -> None:
    for file in files_of(path):
        file.unlink(missing_ok=True)


def create_file(path: Path, analyser: str) -> None:
    """The file appears whole or not at all."""
    remove_files(path)
    draft = path.with_suffix(".draft")
    with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
        connection.executescript(_SCHEMA)
        connection.execute("INSERT INTO about VALUES (?, ?, 0)", (uuid.uuid4().hex, analyser))
        connection.execute("PRAGMA journal_mode = WAL")
    draft.replace(path)


class Records:
    def __init__(self, path: Path) -> None:
        self._path, self._inode = path, path.stat().st_ino
        self.read_only = not os.access(path.parent, os.W_OK)
        # Without leave to make its log beside it, SQLite can only read a file that it is told is at rest.
        at_rest = self.read_only and not Path(f"{path}-wal").exists()
        address = f"{path.absolute().as_uri()}?{'immutable=1' if at_rest else 'mode=rw'}"
        self._db = sqlite3.connect(address, 30, uri=True, isolation_level=None, check_same_thread=False)
        self._db.executescript("PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 64000000")

    def is_gone(self) -> bool:
        """Whether the index was dropped, and perhaps made again, since this was opened."""
        try:
            return self._path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def analyser(self) -> str:
        return str(self._db.execute("SELECT analyser FROM about").fetchone()[0])

    def set_analyser(self, analyser: str) -> None:
        self._db.execute("UPDATE about SET analyser = ?", (analyser,))

    def version(self) -> tuple[str, int]:
        """Which file this is, and the number of its last write."""
        identity, last_change = self._db.execute("SELECT identity, last_change FROM about").fetchone()
        return identity, last_change

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM documents").fetchone()[0])

    def count_clusters(self) -> dict[str, int]:
        return dict(
            self._db.execute("SELECT cluster, count(*) FROM documents WHERE cluster NOTNULL GROUP BY 1")
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def put(self, entries: Sequence[Entry]) -> list[Change]:
        change = self._next_change()
        changes: list[Change] = []
        for entry in entries:
            [(row,)] = self._db.execute(
                "INSERT INTO documents (id, content_hash, cluster, change) "
                "VALUES (:id, :hash, :cluster, :change) ON CONFLICT (id) DO UPDATE "
                "SET content_hash = :hash, cluster = :cluster, change = :change RETURNING row",
                {"id": entry.id, "hash": entry.content_hash, "cluster": entry.cluster, "change": change},
            )
            document, terms = entry.document, [entry.tokens.get(field, "") for field in TOKEN_FIELDS]
            content = (row, document.title, details_of(document), document.text, "\n".join(terms))
            self._db.execute("REPLACE INTO contents VALUES (?, ?, ?, ?, ?)", content)
            changes.append((row, terms))
        return changes

    def delete(self, ids: Collection[str]) -> dict[str, int]:
        change = self._next_change()
        rows = dict(self._each("DELETE FROM documents WHERE id IN ({}) RETURNING id, row", ids))
        self._db.executemany("DELETE FROM contents WHERE row = ?", [(row,) for row in rows.values()])
        self._db.executemany("INSERT INTO deletions VALUES (?, ?)", [(row, change) for row in rows.values()])
        return rows

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        found = map(_stored, self._each(_SELECT_STORED + " WHERE id IN ({})", ids))
        return {stored.id: stored for stored in found}

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        return dict(self._each("SELECT id, content_hash FROM documents WHERE id IN ({})", ids))

    def ids_of(self, rows: Collection[int]) -> dict[int, str]:
        return dict(self._each("SELECT row, id FROM documents WHERE row IN ({})", rows))

    def scan(self, skip_clusters: Collection[str]) -> Iterator[Stored]:
        """Page by page, so that no read stays open while the caller writes."""
        last, skipped = 0, set(skip_clusters)
        listing = f"SELECT row, cluster FROM documents WHERE row > ? ORDER BY row LIMIT {_PAGE // 5}"
        while page := self._db.execute(listing, (last,)).fetchall():
            last, rows = page[-1][0], [row for row, cluster in page if cluster not in skipped]
            yield from map(_stored, self._each(_SELECT_STORED + " WHERE row IN ({}) ORDER BY row", rows))

    def changes_after(self, change: int) -> Iterator[Change]:
        for (row,) in self._db.execute("SELECT row FROM deletions WHERE change > ?", (change,)):
            yield row, None
        written = "SELECT row, tokens FROM documents JOIN contents USING (row) WHERE change > ?"
        for row, tokens in self._db.execute(written, (change,)):
            yield row, tokens.split("\n")

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        self._db.executemany(
            "UPDATE documents SET cluster = ? WHERE id = ? AND content_hash = ?",
            [(label, stored.id, stored.revision) for stored, label in labels],
        )

    def read_state(self, key: str) -> Any:
        found = self._db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
        return json.loads(found[0]) if found else None

    def write_state(self, key: str, value: Any) -> None:
        self._db.execute("REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))

    def close(self) -> None:
        self._db.close()

    def _next_change(self) -> int:
        [(change,)] = self._db.execute("UPDATE about SET last_change = last_change + 1 RETURNING last_change")
        return int(change)

    def _each(self, statement: str, keys: Collection[Any]) -> Iterator[Any]:
        listed = list(keys)
        for start in range(0, len(listed), _PAGE):
            page = listed[start : start + _PAGE]
            yield from self._db.execute(statement.format(",".join("?" * len(page))), page).fetchall()


def _stored(columns: Any) -> Stored:
    _, cluster, content_hash, id, *content = columns
    return Stored(id, from_details(id, *content), cluster, content_hash)
