"""What became of every document, in a SQLite file, which sorts and groups it in bounded memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from indexer.deduplication.stages.candidates import Copy
from indexer.deduplication.work.corpus import Part
from indexer.deduplication.work.folder import Place
from indexer.results import Verdict

_SCHEMA = """
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, shard INTEGER, name TEXT, origin TEXT, syllables INTEGER,
    twin_key BLOB, weight REAL, tie TEXT, last_tie TEXT
);
CREATE TABLE held (number INTEGER PRIMARY KEY, item TEXT, verdict TEXT, similarity REAL, items TEXT);
CREATE TABLE demoted (number INTEGER PRIMARY KEY);
CREATE TABLE ranked (rank INTEGER PRIMARY KEY, number INTEGER, twin_key BLOB);
CREATE TABLE twins (number INTEGER PRIMARY KEY, first INTEGER);
CREATE TABLE copies (number INTEGER PRIMARY KEY, keeper INTEGER, verdict TEXT, similarity REAL, cause TEXT);
"""
_TWINS = """
INSERT INTO twins SELECT ranked.number, firsts.number FROM ranked JOIN (
    SELECT twin_key, number, min(rank) FROM ranked GROUP BY twin_key HAVING count(*) > 1
) firsts USING (twin_key) WHERE ranked.number != firsts.number
"""
_TWINS_FOLLOW = """
INSERT INTO copies SELECT twins.number, coalesce(keeper, first), coalesce(verdict, 'exact'),
    coalesce(similarity, 1), coalesce(cause, 'copy')
FROM twins LEFT JOIN copies ON copies.number = first
"""
# A keeper is the number of a document, or the id of an item in the index; the column holds either.
_DROPS = """
CREATE TABLE drops AS
SELECT copies.number, rank, +keeper AS keeper, kept.name AS keep, kept.origin AS keep_origin,
    verdict, similarity, cause, '[]' AS items
FROM ranked JOIN copies USING (number) JOIN documents kept ON kept.number = keeper
UNION ALL SELECT number, number, +item, item, '', verdict, similarity,
    CASE WHEN verdict IN ('exact', 'near') THEN 'indexed' ELSE 'leak' END, items FROM held;
CREATE TABLE sizes AS SELECT +keeper AS keeper, keep, count(*) AS size, min(rank) AS first
FROM drops GROUP BY 1;
CREATE INDEX sizes_by_keeper ON sizes (keeper);
DROP TABLE ranked; DROP TABLE twins; DROP TABLE copies; DROP TABLE held;
"""
_ROWS = """
SELECT drops.keeper, drops.keep, keep_origin, number, name, origin, verdict, similarity, cause, items
FROM drops JOIN documents USING (number)
"""
_BY_SIZE = "ORDER BY size DESC, sizes.keep, typeof(sizes.keeper), first"
_AT_ONCE = 50_000


class Held(NamedTuple):
    """A document that goes for an item of the index."""

    number: int
    item: str
    verdict: Verdict
    similarity: float
    items: list[str]
    """Every item that it leaks."""


class Drop(NamedTuple):
    keeper: int | str
    """A document's number, or an item's id."""
    keep: str
    keep_origin: str
    number: int
    name: str
    origin: str
    verdict: Verdict
    similarity: float
    cause: str
    items: tuple[str, ...]


@contextmanager
def opened(path: Path) -> Iterator["Ledger"]:
    """One process uses it, and a half-written one is never used, so it needs no lock and no journal."""
    with closing(sqlite3.connect(f"{path.as_uri()}?nolock=1", uri=True)) as database:
        database.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -8000"
        )
        yield Ledger(database)
        database.commit()


class Ledger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def enter(self, parts: Iterable[tuple[Part, int]], held: Iterable[Held]) -> None:
        """Each part comes with the number of its first document."""
        self.database.executescript(_SCHEMA)
        for part, first in parts:
            shards = part.shards().tolist()
            labels = part.place.beside("labels").load()
            rows = ((first + row, shards[row], *rest) for row, *rest in labels)
            self.database.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        listed = ((*one[:-1], json.dumps(one.items)) for one in held)
        self.database.executemany("INSERT INTO held VALUES (?, ?, ?, ?, ?)", listed)

    def rank(self, place: Place, size: int, by_length: bool) -> None:
        """Writes each document's rank. What the index holds has none, nor has the later of two twins."""
        order = "-syllables" if by_length else "CASE WHEN number IN demoted THEN 1e9 - syllables ELSE 0 END"
        self.database.executescript(
            f"""
            DELETE FROM ranked; DELETE FROM twins; DELETE FROM copies;
            INSERT INTO ranked (number, twin_key) SELECT number, twin_key FROM documents WHERE number NOT IN (
                SELECT number FROM held
            ) ORDER BY {order}, weight, tie, last_tie, number;
            {_TWINS}
            """
        )
        query = "SELECT number, rank FROM ranked WHERE number NOT IN (SELECT number FROM twins)"
        self._write_column(place, size, "<u4", query)

    def record(self, copies: Iterable[tuple[int, Copy]]) -> None:
        for number, copy in copies:
            self.database.execute("INSERT INTO copies VALUES (?, ?, ?, ?, ?)", (number, *copy))
        self.database.execute(_TWINS_FOLLOW)

    def demote_contained(self) -> None:
        """From now on they rank last, the longest first, and so after the texts that hold them."""
        self.database.execute("INSERT INTO demoted SELECT number FROM copies WHERE cause = 'contained'")

    def finish(self, kept: Place, size: int) -> None:
        """Writes a byte for each document: whether it stays."""
        self.database.executescript(_DROPS)
        query = "SELECT number, 1 FROM documents WHERE number NOT IN (SELECT number FROM drops)"
        self._write_column(kept, size, "u1", query)

    def groups(self) -> Iterator[Iterator[Drop]]:
        """The largest first. Each is streamed, and must be read before the next."""
        rows = self.database.execute(f"{_ROWS} JOIN sizes USING (keeper) {_BY_SIZE}, rank")
        return (drops for _, drops in groupby(map(_drop, rows), lambda drop: drop.keeper))

    def largest(self, count: int) -> list[tuple[str, int]]:
        return self._all(f"SELECT keep, size FROM sizes {_BY_SIZE} LIMIT {count}")

    def group_sizes(self) -> dict[int, int]:
        """How many groups have each number of duplicates."""
        return dict(self._all("SELECT size, count(*) FROM sizes GROUP BY 1 ORDER BY 1"))

    def least_similar(self, count: int) -> list[Drop]:
        return list(map(_drop, self._all(f"{_ROWS} ORDER BY similarity, rank, number LIMIT {count}")))

    def kept(self) -> int:
        return int(self._all("SELECT (SELECT count(*) FROM documents) - (SELECT count(*) FROM drops)")[0][0])

    def verdicts(self) -> dict[str, int]:
        return dict(self._all("SELECT verdict, count(*) FROM drops GROUP BY 1"))

    def shared_ids(self) -> tuple[int, str]:
        """How many ids are given to different texts, and one of them."""
        [(count, name)] = self._all(
            "SELECT count(*), coalesce(min(name), '') FROM "
            "(SELECT name FROM documents GROUP BY 1 HAVING min(twin_key) != max(twin_key))"
        )
        return count, name

    def read_by_shard(self) -> list[tuple[int, int, int]]:
        """Each shard with its documents and syllables."""
        return self._all("SELECT shard, count(*), sum(syllables) FROM documents GROUP BY 1")

    def dropped_by_shard(self) -> list[tuple[int, str, int, int]]:
        """Each shard and reason with its documents and syllables. A copy's reason is its verdict."""
        return self._all(
            "SELECT shard, CASE cause WHEN 'copy' THEN verdict ELSE cause END, count(*), sum(syllables) "
            "FROM drops JOIN documents USING (number) GROUP BY 1, 2"
        )

    def _all(self, query: str) -> list[Any]:
        return self.database.execute(query).fetchall()

    def _write_column(self, place: Place, size: int, dtype: str, query: str) -> None:
        rows = self.database.execute(query)
        with place.column(size, dtype) as column:
            while some := list(islice(rows, _AT_ONCE)):
                numbers, values = np.array(some).T
                column[numbers] = values


def _drop(row: tuple[Any, ...]) -> Drop:
    return Drop._make((*row[:-1], () if row[-1] == "[]" else tuple(json.loads(row[-1]))))
