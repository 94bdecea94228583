"""What a reader searches: the last commit, together with what was written since."""

import math
from collections import Counter
from dataclasses import replace
from operator import add

from indexer.stores.embedded.recent import Recent
from indexer.stores.embedded.records import About, Records
from indexer.stores.embedded.search_index import SearchIndex
from indexer.stores.protocol import Clause, Probe

_MOST_RECENT = 1024
"""Writers commit well before this, unless they are in the midst of a long run."""


class View:
    def __init__(self, committed: SearchIndex) -> None:
        self.committed, self._recent = committed, Recent(committed)

    def follow(self, records: Records, about: About) -> bool:
        """Take in what was written since the last call. False if that is too much to hold in memory."""
        if self._recent.last_change == about.last_change:
            return True
        if records.count_changes_after(self.committed.last_change, _MOST_RECENT + 1) > _MOST_RECENT:
            return False
        if len(self._recent) > _MOST_RECENT:  # most are earlier versions of a few documents
            self._recent = Recent(self.committed)
        self._recent.apply(records.changes_after(self._recent.last_change), about.last_change)
        return True

    def search(self, probe: Probe) -> list[int]:
        """The rows of its hits, best first."""
        clauses = [Clause(clause.field, self._telling(clause), clause.boost) for clause in probe.clauses]
        if not any(clause.terms for clause in clauses):
            return []
        superseded = self._recent.superseded
        hits = self.committed.search(replace(probe, clauses=clauses, limit=probe.limit + len(superseded)))
        hits = [hit for hit in hits if hit[1] not in superseded] if superseded else hits
        if self._recent:
            hits += self._recent.search(replace(probe, clauses=clauses))
            hits.sort(key=lambda hit: -hit[0])
        return [row for _, row in hits[: probe.limit]]

    def _telling(self, clause: Clause) -> list[str]:
        """The distinct terms to search for."""
        if clause.keep is None or len(clause.terms) <= clause.keep:
            return list(dict.fromkeys(clause.terms))
        repeats = Counter(clause.terms)
        if len(terms := list(repeats)) <= clause.keep:
            return terms
        holders = self.committed.frequencies(clause.field, terms)
        if self._recent:
            holders = list(map(add, holders, self._recent.frequencies(clause.field, terms)))
        documents = self.committed.documents + len(self._recent) + 1
        weights = {
            term: repeats[term] * math.log1p(documents / held)
            for term, held in zip(terms, holders, strict=True)
            if held
        }
        return sorted(weights, key=weights.__getitem__, reverse=True)[: clause.keep]
