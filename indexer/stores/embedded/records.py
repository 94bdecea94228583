"""The SQLite file, which holds all of an embedded index's data."""

import json
import os
import sqlite3
import sys
import time
import uuid
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from indexer.document import details_of, from_details
from indexer.drafts import drafted
from indexer.metadata import Filter, Metadata
from indexer.stores.protocol import FORMAT, TOKEN_FIELDS, Encoded, Entry, Hit, Stored

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdError = zstd.ZstdError
APPLICATION_ID = int.from_bytes(b"TrLp")

# Each write is numbered, so that the search index can catch up from the last number it saw.
# Texts and profiles have tables to themselves, so that a new cluster id rewrites neither.
_PROFILES = "CREATE TABLE IF NOT EXISTS profiles (row INTEGER PRIMARY KEY, profile BLOB NOT NULL)"
_SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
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
    title TEXT NOT NULL, details TEXT NOT NULL, text BLOB NOT NULL, tokens BLOB NOT NULL
);
{_PROFILES};
CREATE TABLE deletions (row INTEGER PRIMARY KEY, change INTEGER NOT NULL);
CREATE INDEX deletions_by_change ON deletions (change);
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
COMMIT;
"""
# Made when first needed. Triggers remove a document's vectors, even for a version that knows nothing of them.
_VECTORS = (
    "CREATE TABLE IF NOT EXISTS encoded (row INTEGER PRIMARY KEY)",
    "CREATE TABLE IF NOT EXISTS vectors "
    "(row INTEGER, side INTEGER, starts BLOB NOT NULL, vectors BLOB NOT NULL, PRIMARY KEY (row, side))",
    *(
        f"CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN "
        "DELETE FROM encoded WHERE row = old.row; DELETE FROM vectors WHERE row = old.row; END"
        for trigger in (
            "deleted AFTER DELETE ON documents",
            "replaced AFTER UPDATE OF content_hash ON documents WHEN new.content_hash != old.content_hash",
        )
    ),
    "DELETE FROM encoded",
    "DELETE FROM vectors",
)
_VECTOR_MODEL = "vectors"  # its key in the state
_STORED = "cluster, content_hash, id, text, title, details"
_SELECT_STORED = f"SELECT {_STORED} FROM documents JOIN contents USING (row)"
_KEYS_AT_ONCE = 500
_PAGE = 100
# At level 1, packing takes a fifteenth of all indexing.
_PACKING: dict[int, int] = {
    zstd.CompressionParameter.compression_level: -1,
    zstd.CompressionParameter.checksum_flag: 1,
}
_CACHE_KB = 24_000  # each hit reads two pages, and the default holds 128


class About(NamedTuple):
    """What the file says of itself."""

    identity: str
    """Random, and new after a rebuild."""
    last_change: int
    analyser: str
    format: int


class Change(NamedTuple):
    """A row that was written or deleted."""

    row: int
    terms: list[str] | None
    """In the order of `TOKEN_FIELDS`, or None if it was deleted."""
    metadata: Metadata


class SentenceRows(NamedTuple):
    """The sentences of a run of documents, packed one after another."""

    last_row: int
    ids: list[str]
    """The document of each."""
    starts: bytearray
    vectors: bytearray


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
    with drafted(path, path.with_suffix(".draft")) as draft:
        draft.touch()  # as the umask allows; SQLite would never let the group write
        with closing(sqlite3.connect(draft, isolation_level=None)) as connection:
            connection.executescript(_SCHEMA)
            connection.execute("INSERT INTO about VALUES (?, ?, 0)", (uuid.uuid4().hex, analyser))
            connection.execute("PRAGMA journal_mode = WAL")


def _profiles_in(format: int) -> tuple[str, str]:
    """The SQL for a document's profile, and for the tables that it takes."""
    return ("NULL", "documents") if format == 1 else ("profile", "documents JOIN profiles USING (row)")


def _metadata_in(details: str) -> Metadata:
    return from_details("", "", "", details).metadata


class Records:
    """A connection to the file, for one thread at a time. Its SQL needs no more than SQLite 3.24."""

    def __init__(self, path: Path) -> None:
        self._path, self._log, self._opened_as = path, Path(f"{path}-wal"), path.stat()
        self.read_only = not (os.access(path.parent, os.W_OK) and os.access(path, os.W_OK))
        # Without leave to make its log beside it, SQLite can only read a file that it is told is at rest.
        self._at_rest = self.read_only and not self._log.exists()
        address = f"{path.absolute().as_uri()}?{'immutable=1' if self._at_rest else 'mode=rw'}"
        self._db = sqlite3.connect(
            address, timeout=30, uri=True, isolation_level=None, check_same_thread=False
        )
        self._db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
        self._compressor = zstd.ZstdCompressor(options=_PACKING)

    def is_stale(self) -> bool:
        """Whether the index was dropped, or was taken to be at rest and has been written to since."""
        try:
            then, now = self._opened_as, self._path.stat()
        except FileNotFoundError:
            return True
        if not self._at_rest:
            return now.st_ino != then.st_ino
        written = (now.st_ino, now.st_mtime_ns, now.st_size) != (then.st_ino, then.st_mtime_ns, then.st_size)
        return written or self._log.exists()

    def was_written_within(self, seconds: float) -> bool:
        try:
            return time.time() < self._log.stat().st_mtime + seconds
        except FileNotFoundError:
            return False

    def pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

    def about(self) -> About:
        [columns] = self._db.execute("SELECT identity, last_change, analyser FROM about")
        return About._make((*columns, self.pragma("user_version")))

    def count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM documents").fetchone()[0])

    def count_clusters(self) -> dict[str, int]:
        return dict(
            self._db.execute("SELECT cluster, count(*) FROM documents WHERE cluster NOTNULL GROUP BY 1")
        )

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads in the block see the file as it was at one moment."""
        self._db.execute("BEGIN")
        with self._db:
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def begin_anew(self, analyser: str) -> None:
        """Become a file of today's format, whose every row is about to be written again."""
        self._db.execute(_PROFILES)
        self._db.execute("CREATE INDEX IF NOT EXISTS deletions_by_change ON deletions (change)")
        self._db.execute("DELETE FROM deletions")
        self._db.execute(f"PRAGMA user_version = {FORMAT}")
        self._db.execute("UPDATE about SET identity = ?, analyser = ?", (uuid.uuid4().hex, analyser))

    def put(self, entries: Sequence[Entry]) -> list[Change]:
        change, format = self._next_change(), self.pragma("user_version")
        self._db.executemany(
            "INSERT INTO documents (id, content_hash, cluster, change) VALUES (?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE "
            "SET content_hash = excluded.content_hash, cluster = excluded.cluster, change = excluded.change",
            [(entry.id, entry.content_hash, entry.cluster, change) for entry in entries],
        )
        row_of = self._rows([entry.id for entry in entries])
        contents, changes = [], []
        for entry in entries:
            row, document, details = row_of[entry.id], entry.document, details_of(entry.document)
            terms = [entry.tokens.get(field, "") for field in TOKEN_FIELDS]
            large = (document.text, "\n".join(terms))
            contents.append(
                (row, document.title, details, *(large if format == 1 else map(self._packed, large)))
            )
            changes.append(Change(row, terms, _metadata_in(details) if document.metadata else {}))
        self._db.executemany("REPLACE INTO contents VALUES (?, ?, ?, ?, ?)", contents)
        if format > 1:
            profiles = [(row_of[entry.id], entry.profile) for entry in entries]
            self._db.executemany("REPLACE INTO profiles VALUES (?, ?)", profiles)
        return changes

    def delete(self, ids: Collection[str]) -> set[str]:
        if not (row_of := self._rows(ids)):
            return set()
        change, rows = self._next_change(), [(row,) for row in row_of.values()]
        for table in ("documents", "contents", *(["profiles"] if self.pragma("user_version") > 1 else [])):
            self._db.executemany(f"DELETE FROM {table} WHERE row = ?", rows)
        self._db.executemany("INSERT INTO deletions VALUES (?, ?)", [(row, change) for (row,) in rows])
        return set(row_of)

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        found = map(self._stored, self._each(_SELECT_STORED + " WHERE id IN ({})", ids))
        return {stored.id: stored for stored in found}

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        profile, tables = _profiles_in(self.pragma("user_version"))
        statement = f"SELECT {_STORED}, tokens, {profile} FROM {tables} JOIN contents USING (row)"
        found = {}
        for *columns, tokens, profile in self._each(statement + " WHERE id IN ({})", ids):
            one, terms = self._stored(columns), zip(TOKEN_FIELDS, self._terms(tokens), strict=True)
            found[one.id] = Entry(
                one.id, one.document, one.revision, dict(terms), one.cluster, profile or b""
            )
        return found

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        return dict(self._each("SELECT id, content_hash FROM documents WHERE id IN ({})", ids))

    def hits(self, rows: Collection[int], format: int) -> dict[int, Hit]:
        profile, tables = _profiles_in(format)
        found = self._each(f"SELECT row, id, cluster, {profile} FROM {tables} WHERE row IN ({{}})", rows)
        return {row: Hit(id, cluster, profile) for row, id, cluster, profile in found}

    def deleted(self, rows: Collection[int]) -> set[int]:
        return {row for (row,) in self._each("SELECT row FROM deletions WHERE row IN ({})", rows)}

    def page_after(self, row: int, skip_clusters: Collection[str]) -> tuple[int, list[Stored]]:
        """The next few documents, and the last row among them. That is `row` itself at the end."""
        listing = f"SELECT row, cluster FROM documents WHERE row > ? ORDER BY row LIMIT {_PAGE}"
        page = self._db.execute(listing, (row,)).fetchall()
        rows = [row for row, cluster in page if cluster not in skip_clusters]
        found = self._each(_SELECT_STORED + " WHERE row IN ({}) ORDER BY row", rows)
        return page[-1][0] if page else row, list(map(self._stored, found))

    def ids_after(self, id: str | None) -> list[str]:
        listing = f"SELECT id FROM documents WHERE id {'>=' if id is None else '>'} ? ORDER BY id LIMIT 10000"
        return [found for (found,) in self._db.execute(listing, (id or "",))]

    def count_changes_after(self, change: int, most: int) -> int:
        """How many rows were written or deleted since, counting no further than `most`."""
        changed = (f"SELECT 1 FROM {table} WHERE change > :change" for table in ("documents", "deletions"))
        counting = f"SELECT count(*) FROM ({' UNION ALL '.join(changed)} LIMIT :most)"
        return int(self._db.execute(counting, {"change": change, "most": most}).fetchone()[0])

    def changes_after(self, change: int) -> Iterator[Change]:
        for (row,) in self._db.execute("SELECT row FROM deletions WHERE change > ?", (change,)):
            yield Change(row, None, {})
        written = "SELECT row, tokens, details FROM documents JOIN contents USING (row) WHERE change > ?"
        for row, tokens, details in self._db.execute(written, (change,)):
            yield Change(row, self._terms(tokens), _metadata_in(details))

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        self._db.executemany(
            "UPDATE documents SET cluster = ? WHERE id = ? AND content_hash = ?",
            [(label, stored.id, stored.revision) for stored, label in labels],
        )

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        found = self._each("SELECT key, value FROM state WHERE key IN ({})", keys)
        return {key: json.loads(value) for key, value in found}

    def state_revision(self, key: str) -> str | None:
        found = self._db.execute("SELECT identity, state.rowid FROM about, state WHERE key = ?", (key,))
        return next((f"{identity}:{number}" for identity, number in found.fetchall()), None)

    def write_states(self, values: Mapping[str, Any]) -> None:
        """A value's rowid is its revision. The clock keeps one from coming again after a deletion."""
        [(last,)] = self._db.execute("SELECT max(ifnull(max(rowid), 0), ?) FROM state", (time.time_ns(),))
        for rowid, (key, value) in enumerate(values.items(), last + 1):
            if value is None:
                self._db.execute("DELETE FROM state WHERE key = ?", (key,))
            else:
                replacing = "REPLACE INTO state (rowid, key, value) VALUES (?, ?, ?)"
                self._db.execute(replacing, (rowid, key, json.dumps(value)))

    def vector_model(self) -> str | None:
        return self.read_states([_VECTOR_MODEL]).get(_VECTOR_MODEL)

    def begin_vectors(self, model: str) -> None:
        for statement in _VECTORS:
            self._db.execute(statement)
        self.write_states({_VECTOR_MODEL: model})

    def count_without_vectors(self) -> int:
        counting = "SELECT (SELECT count(*) FROM documents) - (SELECT count(*) FROM encoded)"
        return int(self._db.execute(counting).fetchone()[0])

    def without_vectors_after(self, row: int) -> dict[int, Stored]:
        """The next few such documents, by row."""
        listing = (
            f"SELECT row, {_STORED} FROM documents JOIN contents USING (row) "
            f"WHERE row > ? AND row NOT IN encoded ORDER BY row LIMIT {_PAGE}"
        )
        return {row: self._stored(columns) for row, *columns in self._db.execute(listing, (row,)).fetchall()}

    def put_vectors(self, batch: Sequence[Encoded]) -> None:
        finding = "SELECT row FROM documents WHERE id = ? AND content_hash = ?"
        for stored, vectors, starts, sides in batch:
            for (row,) in self._db.execute(finding, (stored.id, stored.revision)).fetchall():
                self._db.execute("REPLACE INTO encoded VALUES (?)", (row,))
                for side in set(sides):
                    own = np.equal(sides, side)
                    packed = np.array(starts, "<u4")[own].tobytes(), vectors[own].tobytes()
                    self._db.execute("REPLACE INTO vectors VALUES (?, ?, ?, ?)", (row, side, *packed))

    def sentences_after(self, row: int, side: bool, filter: Filter, enough: int) -> SentenceRows:
        """Those of the next documents that the filter keeps, until there are `enough`."""
        details = "(SELECT details FROM contents WHERE contents.row = vectors.row)" if filter else "NULL"
        listing = (
            f"SELECT row, id, {details}, starts, vectors FROM vectors JOIN documents USING (row) "
            "WHERE row > ? AND side = ? ORDER BY row"
        )
        found = SentenceRows(row, [], bytearray(), bytearray())
        with closing(self._db.execute(listing, (row, side))) as rows:
            for last, id, details, starts, vectors in rows:
                if not filter or filter.keeps(_metadata_in(details)):
                    found.ids.extend([id] * (len(starts) // 4))
                    found.starts.extend(starts)
                    found.vectors.extend(vectors)
                if len(found.ids) >= enough:
                    return found._replace(last_row=last)
        return found._replace(last_row=2**63 - 1)

    def limit_log(self) -> None:
        self._db.executescript("PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 64000000")

    def close(self) -> None:
        self._db.close()

    def _next_change(self) -> int:
        self._db.execute("UPDATE about SET last_change = last_change + 1")
        return self.about().last_change

    def _rows(self, ids: Collection[str]) -> dict[str, int]:
        return dict(self._each("SELECT id, row FROM documents WHERE id IN ({})", ids))

    def _each(self, statement: str, keys: Collection[Any]) -> Iterator[Any]:
        listed = list(keys)
        for start in range(0, len(listed), _KEYS_AT_ONCE):
            page = listed[start : start + _KEYS_AT_ONCE]
            yield from self._db.execute(statement.format(",".join("?" * len(page))), page).fetchall()

    def _stored(self, columns: Any) -> Stored:
        cluster, content_hash, id, text, title, details = columns
        return Stored(id, from_details(id, self._unpacked(text), title, details), cluster, content_hash)

    def _terms(self, tokens: str | bytes) -> list[str]:
        return self._unpacked(tokens).split("\n")

    def _packed(self, text: str) -> bytes:
        return self._compressor.compress(text.encode(), zstd.ZstdCompressor.FLUSH_FRAME)

    def _unpacked(self, value: str | bytes) -> str:
        """Format 1 keeps texts and terms as they are."""
        return value if isinstance(value, str) else zstd.decompress(value).decode()
