"""The stage that turns verdicts into drops. In order of rank, a document goes only for one that stays.

So nothing chains. Where a document is the copy of one that goes, it is sent back to be verified against
the one that stays in that one's place.
"""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from functools import partial

from indexer.deduplication.stages.bucket import Buckets
from indexer.deduplication.stages.candidates import Case, Copy
from indexer.deduplication.stages.footers import Footers
from indexer.deduplication.stages.verify import verify
from indexer.deduplication.work.runner import Runner
from indexer.pipeline.observer import Observer

_ROUNDS = 4  # the first settles nearly all; what is open after the last stays
_KEPT, _OPEN = 0, 1
_DROPPED_FOR = 2  # plus the number of the document that stays


class Resolver:
    """The open cases wait in the database, which sorts them on disk."""

    def __init__(self, buckets: Buckets, footers: Footers, database: sqlite3.Connection) -> None:
        self._buckets, self._footers, self._database = buckets, footers, database

    def drops(self, cases: Iterable[Case], runner: Runner, observer: Observer) -> Iterator[tuple[int, Copy]]:
        """The number of each document that goes, and for which."""
        buckets, database = self._buckets, self._database
        for table in ("open", "judged"):
            database.execute(f"CREATE TABLE {table} (rank INTEGER, target INTEGER, pickled BLOB)")
        self._add("open", cases)
        with (buckets.place / "fates").column(len(buckets.corpus), "I") as fates:
            for round in range(1, _ROUNDS + 1):
                [[count]] = database.execute("SELECT count(*) FROM open")
                if not count:
                    break
                observer.begin("Comparing", count)
                task = partial(verify, buckets, self._footers)
                for judged in runner.each(task, buckets.place / f"verify-{round}", self._batches()):
                    self._add("judged", judged)
                    observer.advance(len(judged))
                database.execute("DELETE FROM open")
                for case in self._cases("judged", "rank"):
                    if copy := next((one for one in case.copies if fates[one.target] == _KEPT), None):
                        fates[case.number] = _DROPPED_FOR + copy.target
                        yield case.number, copy
                    elif round < _ROUNDS and _reopen(case, fates):
                        fates[case.number] = _OPEN
                        self._add("open", [case])
                    else:
                        fates[case.number] = _KEPT
                database.execute("DELETE FROM judged")
        for table in ("open", "judged"):
            database.execute(f"DROP TABLE {table}")

    def _batches(self) -> Iterator[list[Case]]:
        """Those with one target lie together, so that it is analysed once."""
        sizes, syllables = self._buckets.sizes, 0
        batch: list[Case] = []
        for case in self._cases("open", "target, rank"):
            batch.append(case)
            if (syllables := syllables + case.syllables) >= sizes.case_syllables or len(batch) >= sizes.cases:
                yield batch
                batch, syllables = [], 0
        if batch:
            yield batch

    def _add(self, table: str, cases: Iterable[Case]) -> None:
        rows = ((case.rank, next(iter(case.untried), 0), pickle.dumps(case)) for case in cases)
        self._database.executemany(f"INSERT INTO {table} VALUES (?, ?, ?)", rows)

    def _cases(self, table: str, order: str) -> Iterator[Case]:
        rows = self._database.execute(f"SELECT pickled FROM {table} ORDER BY {order}")
        return (pickle.loads(pickled) for (pickled,) in rows)


def _reopen(case: Case, fates: memoryview) -> bool:
    """Gives it the targets that are worth trying now. Returns whether its fate may still change."""
    known = [*(copy.target for copy in case.copies), *case.untried, *case.tried]
    staying = (fates[one] - _DROPPED_FOR if fates[one] >= _DROPPED_FOR else one for one in known)
    untried = [target for target in dict.fromkeys(staying) if target not in case.tried]
    case.untried = sorted(untried, key=lambda target: fates[target] != _KEPT)
    case.decisive = sum(fates[target] == _KEPT for target in untried)
    return bool(untried) or any(fates[copy.target] == _OPEN for copy in case.copies)
