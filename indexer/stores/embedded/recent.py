"""BM25 in memory, over the few documents that were written since the search index's last commit."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from indexer.metadata import Filter, Metadata
from indexer.stores.embedded.records import Change
from indexer.stores.embedded.search_index import Scored, SearchIndex
from indexer.stores.protocol import TOKEN_FIELDS, Clause, Probe

_K1, _B = 1.2, 0.75  # as in tantivy
_REMEMBERED_FILTERS = 16


@dataclass
class _Field:
    postings: "defaultdict[str, array[int]]" = field(default_factory=lambda: defaultdict(lambda: array("I")))
    """For each term, pairs of a slot and how often its document has the term."""
    lengths: list[int] = field(default_factory=list)


class Recent:
    """What a commit lacks. A commit takes far longer than a write, so single writes wait here for one.

    Each version of a document has a slot. Terms weigh what they do in the commit, so the scores compare.
    """

    def __init__(self, committed: SearchIndex) -> None:
        self._committed = committed
        self.last_change = committed.last_change
        self.superseded: set[int] = set()
        """The commit's rows that were replaced or deleted since."""
        self._fields = {name: _Field() for name in TOKEN_FIELDS}
        self._slots: list[tuple[int, Metadata]] = []
        self._slot_of: dict[int, int] = {}  # of each row's present version
        self._kept: dict[Filter, dict[int, bool]] = {}

    def __len__(self) -> int:
        return len(self._slots)

    def apply(self, changes: Iterable[Change], last_change: int) -> None:
        for row, terms, metadata in changes:
            self._slot_of.pop(row, None)
            if self._committed.holds(row):
                self.superseded.add(row)
            if terms is not None:
                slot = self._slot_of[row] = len(self._slots)
                self._slots.append((row, metadata))
                for column, text in zip(self._fields.values(), terms, strict=True):
                    column.lengths.append(len(words := text.split()))
                    for term, repeats in Counter(words).items():
                        column.postings[term].extend((slot, repeats))
        self.last_change = last_change

    def frequencies(self, field: str, terms: Sequence[str]) -> list[int]:
        postings = self._fields[field].postings
        return [len(postings.get(term, ())) // 2 for term in terms]

    def search(self, probe: Probe) -> list[Scored]:
        """Every term of the probe is searched for."""
        found = [postings for clause in probe.clauses if (postings := self._postings(clause))]
        if not found:
            return []
        slots, scores = map(np.concatenate, zip(*found, strict=True))
        totals = np.bincount(slots, scores)
        holders = np.flatnonzero(totals)
        hits: list[Scored] = []
        for slot in holders[np.argsort(-totals[holders], kind="stable")].tolist():
            row = self._slots[slot][0]
            if self._slot_of.get(row) == slot and (not probe.filter or self._keeps(probe.filter, slot)):
                hits.append((float(totals[slot]), row))
                if len(hits) == probe.limit:
                    break
        return hits

    def _postings(self, clause: Clause) -> tuple[NDArray[np.uint32], NDArray[np.float64]] | None:
        """For each term in each document, the slot and the score."""
        column = self._fields[clause.field]
        if not (terms := [term for term in clause.terms if term in column.postings]):
            return None
        pairs = np.frombuffer(b"".join(column.postings[term] for term in terms), np.uint32)
        slots, repeats, lengths = pairs[::2], pairs[1::2], np.array(column.lengths)
        holders = self.frequencies(clause.field, terms)
        if documents := self._committed.documents:
            weights = _idf(self._committed.frequencies(clause.field, terms), documents)
        else:
            weights = _idf(holders, len(self))
        damping = _K1 * (1 - _B + _B * len(lengths) / lengths.sum() * lengths[slots])
        return slots, np.repeat(weights, holders) * clause.boost * (_K1 + 1) * repeats / (repeats + damping)

    def _keeps(self, filter: Filter, slot: int) -> bool:
        if len(self._kept) > _REMEMBERED_FILTERS:
            self._kept.clear()
        kept = self._kept.setdefault(filter, {})
        if slot not in kept:
            kept[slot] = filter.keeps(self._slots[slot][1])
        return kept[slot]


def _idf(frequencies: list[int], documents: int) -> list[float]:
    """Deleted documents still count as holders, until a merge."""
    return [math.log1p((max(documents - held, 0) + 0.5) / (max(held, 1) + 0.5)) for held in frequencies]
