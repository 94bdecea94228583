"""What became of every document, in a SQLite file, which sorts and groups it in bounded memory."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, Literal, NamedTuple

from indexer.dates import ZONES_DIFFER
from indexer.deduplication.stages.candidates import Case, Copy, grounds_of
from indexer.deduplication.work.corpus import Part
from indexer.deduplication.work.folder import Place
from indexer.results import Verdict

_SCHEMA = """
CREATE TABLE documents (
    number INTEGER PRIMARY KEY, shard INTEGER, name TEXT, origin TEXT, syllables INTEGER, twin_key BLOB,
    opening INTEGER, closing INTEGER, title INTEGER, weight REAL, lacks_zone INTEGER, brevity INTEGER,
    tie TEXT, last_tie TEXT
);
CREATE TABLE held (
    number INTEGER PRIMARY KEY, keeper TEXT, item_origin TEXT, verdict TEXT, similarity REAL, cause TEXT,
    confidence REAL, grounds TEXT
);
CREATE TABLE leaks (number INTEGER, file INTEGER, item TEXT);
CREATE TABLE demoted (number INTEGER PRIMARY KEY);
CREATE TABLE ranked (rank INTEGER PRIMARY KEY, number INTEGER, twin_key BLOB);
CREATE TABLE twins (number INTEGER PRIMARY KEY, first INTEGER);
CREATE TABLE copies (
    number INTEGER PRIMARY KEY, keeper INTEGER, verdict TEXT, similarity REAL, cause TEXT, confidence REAL,
    grounds TEXT, surplus INTEGER, stray_lead INTEGER, stray_tail INTEGER
);
"""
_TWINS = """
INSERT INTO twins SELECT ranked.number, firsts.number FROM ranked JOIN (
    SELECT twin_key, number, min(rank) FROM ranked GROUP BY twin_key HAVING count(*) > 1
) firsts USING (twin_key) WHERE ranked.number != firsts.number
"""
_TWINS_FOLLOW = f"""
INSERT INTO copies SELECT twins.number, coalesce(keeper, first), coalesce(verdict, 'exact'),
    coalesce(similarity, 1), coalesce(cause, 'copy'), coalesce(confidence, 1),
    coalesce(grounds, '{grounds_of("same_text")}'), 0, 0, 0
FROM twins LEFT JOIN copies ON copies.number = first
"""
_PROMPT = 5  # syllables: fewer may be the author's name
# Stray sentences are a site's own where they wrap the text, or where that end is the end of other stories.
_SITES = """
CREATE TEMP TABLE {end}s AS SELECT {end} FROM documents LEFT JOIN copies USING (number) WHERE {end} IN (
    SELECT {end} FROM copies JOIN documents ON documents.number = keeper WHERE {strays}
) AND number NOT IN (SELECT number FROM twins)
GROUP BY 1 HAVING count(DISTINCT coalesce(keeper, number)) >= 3;
"""
_HEIRS = f"""
{_SITES.format(end="opening", strays="stray_lead")}
{_SITES.format(end="closing", strays="stray_tail")}
CREATE TEMP TABLE heirs AS SELECT keeper, number AS heir FROM (
    SELECT *, row_number() OVER (PARTITION BY keeper ORDER BY surplus, syllables, tie, last_tie) AS place
    FROM (
        SELECT keeper, copies.number, own.syllables, own.tie, own.last_tie, kept.syllables AS most, surplus
            - stray_lead * (min(stray_lead, stray_tail) >= {_PROMPT} OR kept.opening IN openings)
            - stray_tail * (min(stray_lead, stray_tail) >= {_PROMPT} OR kept.closing IN closings) AS surplus
        FROM copies JOIN documents own USING (number) JOIN documents kept ON kept.number = keeper
        WHERE verdict = 'near'
    ) WHERE surplus <= 0 AND most - syllables >= CASE WHEN surplus THEN 1 ELSE {_PROMPT} END
    AND keeper NOT IN (SELECT keeper FROM copies WHERE cause != 'copy')
) WHERE place = 1;
CREATE TEMP TABLE reopened AS SELECT number, heir FROM copies JOIN heirs USING (keeper) WHERE number != heir
UNION ALL SELECT keeper, heir FROM heirs;
DELETE FROM copies WHERE keeper IN (SELECT keeper FROM heirs);
"""
# A keeper is the number of a document, or a text that stands for an item; the column holds either.
_DROPS = """
CREATE TABLE drops AS
SELECT copies.number, rank, +keeper AS keeper, kept.name AS keep, kept.origin AS keep_origin,
    verdict, similarity, cause, confidence, grounds
FROM ranked JOIN copies USING (number) JOIN documents kept ON kept.number = keeper
UNION ALL SELECT number, number, coalesce(nullif(item_origin, ''), keeper), keeper, item_origin,
    verdict, similarity, cause, confidence, grounds FROM held;
CREATE UNIQUE INDEX drops_by_number ON drops (number);
CREATE TABLE sizes AS SELECT +keeper AS keeper, keep, count(*) AS size, min(rank) AS first,
    min(cause = 'leak') AS is_leak FROM drops GROUP BY 1;
CREATE INDEX sizes_by_keeper ON sizes (keeper);
DROP TABLE ranked; DROP TABLE twins; DROP TABLE copies; DROP TABLE held;
"""
_ROWS = """
SELECT drops.keeper, drops.keep, keep_origin, number, name, origin, verdict, similarity, cause, confidence,
    grounds
FROM drops JOIN documents USING (number)
"""
_RETITLED = """
CREATE TEMP TABLE retitled AS SELECT keeper, number FROM (
    SELECT keeper, min(number) AS number, count(*) OVER (PARTITION BY keeper) AS titles
    FROM (SELECT keeper, number FROM {drops} WHERE cause != 'leak' UNION SELECT keeper, keeper FROM copies)
    JOIN documents USING (number) WHERE title GROUP BY keeper, title
) WHERE titles >= {least} ORDER BY keeper, number;
CREATE TEMP TABLE notices (keeper PRIMARY KEY);
"""
_SPARE_TITLED = """
DELETE FROM {drops} WHERE keeper IN notices AND cause != 'leak'
AND number NOT IN (SELECT number FROM leaks) AND (
    SELECT own.title AND own.title IS NOT kept.title FROM documents own
    LEFT JOIN documents kept ON typeof(keeper) = 'integer' AND kept.number = keeper
    WHERE own.number = {drops}.number
);
DROP TABLE retitled; DROP TABLE notices;
"""
_ACROSS_ZONES = f"""
SELECT keep, own.name FROM drops JOIN documents own USING (number) JOIN documents kept ON kept.number = keeper
WHERE typeof(keeper) = 'integer' AND cause != 'contained' AND own.lacks_zone != kept.lacks_zone
AND abs(own.weight - kept.weight) <= {ZONES_DIFFER.total_seconds()} LIMIT 1
"""
_BY_SIZE = "ORDER BY size DESC, sizes.keep, typeof(sizes.keeper), first"


class Held(NamedTuple):
    """A document that goes for an item of the index, or of a test set."""

    number: int
    item: str
    item_origin: str
    """Empty for an item of the index."""
    verdict: Verdict
    similarity: float
    cause: str
    confidence: float
    grounds: str
    leaks: Sequence[tuple[int, str]] = ()
    """Every item that it leaks, after the number of its test set."""

    def leaking(self, leaks: Sequence[tuple[int, str]]) -> "Held":
        reason, differences, _ = json.loads(self.grounds)
        return self._replace(
            leaks=leaks, grounds=json.dumps([reason, differences, [name for _, name in leaks]])
        )


class Drop(NamedTuple):
    keeper: int | str
    """A document's number, or a text that stands for an item."""
    keep: str
    keep_origin: str
    number: int
    name: str
    origin: str
    verdict: Verdict
    similarity: float
    cause: str
    confidence: float
    grounds: str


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
            self.database.executemany(f"INSERT INTO documents VALUES ({', '.join('?' * 14)})", rows)
        for one in held:
            self.database.execute("INSERT INTO held VALUES (?, ?, ?, ?, ?, ?, ?, ?)", one[:-1])
            leaks = ((one.number, *leak) for leak in one.leaks)
            self.database.executemany("INSERT INTO leaks VALUES (?, ?, ?)", leaks)

    def rank(self, place: Place, size: int, by_length: bool) -> None:
        """Writes each document's rank. One that is held or has no words has none, nor has a later twin."""
        order = "-syllables" if by_length else "CASE WHEN number IN demoted THEN 1e9 - syllables ELSE 0 END"
        self.database.executescript(
            f"""
            DELETE FROM ranked; DELETE FROM twins; DELETE FROM copies;
            INSERT INTO ranked (number, twin_key) SELECT number, twin_key FROM documents
            WHERE syllables AND number NOT IN (SELECT number FROM held)
            ORDER BY {order}, weight, brevity, tie, last_tie, number;
            {_TWINS}
            """
        )
        query = "SELECT number, rank FROM ranked WHERE number NOT IN (SELECT number FROM twins)"
        self._write_column(place, size, "I", query)

    def record(self, copies: Iterable[tuple[int, Copy]]) -> None:
        for number, copy in copies:
            self.database.execute(f"INSERT INTO copies VALUES ({', '.join('?' * 10)})", (number, *copy))

    def reopen_padded(self) -> Iterator[Case]:
        """Undoes each group whose keeper is longest only by text that does not count.

        Its members, the keeper too, come back as cases against the copy that is to stay in its place.
        """
        self.database.executescript(_HEIRS)
        query = "SELECT number, syllables, heir FROM reopened JOIN documents USING (number) ORDER BY number"
        return (Case(number, number, size, [heir], 1) for number, size, heir in self.database.execute(query))

    def spare_notices(
        self, drops: Literal["held", "copies"], least: int, is_notice: Callable[[Iterator[int]], bool]
    ) -> None:
        """Takes back the drops under other titles, in each group whose body is a notice.

        `is_notice` is asked of each group with so many titles, and is given a document for each title.
        """
        self.database.executescript(_RETITLED.format(drops=drops, least=least))
        for keeper, rows in groupby(self.database.execute("SELECT * FROM retitled"), itemgetter(0)):
            if is_notice(number for _, number in rows):
                self.database.execute("INSERT INTO notices VALUES (?)", (keeper,))
        self.database.executescript(_SPARE_TITLED.format(drops=drops))

    def across_zones(self) -> list[tuple[str, str]]:
        """A kept and a dropped document whose order turns on a time zone that one lacks, if there is such."""
        return self._all(_ACROSS_ZONES)

    def demote_contained(self) -> None:
        """From now on they rank last, the longest first, and so after the texts that hold them."""
        self.database.execute(_TWINS_FOLLOW)
        self.database.execute("INSERT INTO demoted SELECT number FROM copies WHERE cause = 'contained'")

    def finish(self, kept: Place, size: int) -> None:
        """Writes a byte for each document: whether it stays."""
        self.database.executescript(f"{_TWINS_FOLLOW}; {_DROPS}")
        query = "SELECT number, 1 FROM documents WHERE number NOT IN (SELECT number FROM drops)"
        self._write_column(kept, size, "B", query)

    def groups(self) -> Iterator[Iterator[Drop]]:
        """The largest first. Each is streamed, and must be read before the next."""
        rows = self.database.execute(f"{_ROWS} JOIN sizes USING (keeper) {_BY_SIZE}, rank")
        return (drops for _, drops in groupby(map(Drop._make, rows), lambda drop: drop.keeper))

    def largest(self, count: int) -> list[tuple[str, int]]:
        """The largest groups of copies. Leaks are told by their test set."""
        return self._all(f"SELECT keep, size FROM sizes WHERE NOT is_leak {_BY_SIZE} LIMIT {count}")

    def group_sizes(self) -> dict[int, int]:
        """How many groups have each number of duplicates."""
        return dict(self._all("SELECT size, count(*) FROM sizes GROUP BY 1 ORDER BY 1"))

    def least_confident(self, count: int) -> list[Drop]:
        order = "confidence, similarity, rank, number"
        return list(map(Drop._make, self._all(f"{_ROWS} ORDER BY {order} LIMIT {count}")))

    def keepers(self, first: int, last: int) -> dict[int, str]:
        """The id that each goes for, of the documents from one number to another."""
        query = f"SELECT number, keep FROM drops WHERE number BETWEEN {first} AND {last}"
        return dict(self._all(query))

    def leaks(self, file: int) -> tuple[int, dict[str, int]]:
        """How many records leak a test set, and how many leak each of its items, the most first."""
        [(records,)] = self._all(f"SELECT count(DISTINCT number) FROM leaks WHERE file = {file}")
        items = f"SELECT item, count(*) FROM leaks WHERE file = {file} GROUP BY 1 ORDER BY 2 DESC, 1"
        return records, dict(self._all(items))

    def leaking(self) -> int:
        return int(self._all("SELECT count(DISTINCT number) FROM leaks")[0][0])

    def wordless(self) -> int:
        return int(self._all("SELECT count(*) FROM documents WHERE NOT syllables")[0][0])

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

    def _write_column(self, place: Place, size: int, format: Literal["B", "I"], query: str) -> None:
        with place.column(size, format) as column:
            for number, value in self.database.execute(query):
                column[number] = value
