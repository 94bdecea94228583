"""The figures and samples of `--report`, gathered from the ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.deduplication.grouping import Grouped
from indexer.deduplication.ledger import Drop, Ledger
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.repeated_lines import Cut
from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.metadata import leaves
from indexer.readers import Shard
from indexer.report.cleaning import (
    SAMPLES,
    Amount,
    Disagreement,
    Leaks,
    Sample,
    ShardFigures,
    render_cleaning,
)

_FIELDS = 1000  # that are followed: records may have keys of their own


def leaks_of(grouped: Grouped, book: Ledger) -> list[Leaks]:
    files = grouped.items.files if grouped.items else ()
    return [Leaks(name, items, *book.leaks(number)) for number, (name, items) in enumerate(files)]


@dataclass(frozen=True)
class Reporting:
    grouped: Grouped
    book: Ledger
    matcher: Matcher
    against: Against | None

    def chunks(self, shards: Sequence[Shard], cut: Cut, language: str) -> Iterator[bytes]:
        figures = [ShardFigures(shard.name) for shard in shards]
        for shard, documents, syllables in self.book.read_by_shard():
            figures[shard].read = Amount(documents, syllables)
        for shard, reason, documents, syllables in self.book.dropped_by_shard():
            figures[shard].removed[reason] = Amount(documents, syllables)
        for shard, syllables in cut.syllables_by_shard.items():
            figures[shard].removed["cut"] = Amount(0, syllables)
        samples = list(filter(None, map(self._sample, self.book.least_confident(SAMPLES))))
        page = render_cleaning(
            figures,
            self.book.group_sizes(),
            samples,
            cut.commonest,
            self.grouped.rejected,
            language,
            leaks=leaks_of(self.grouped, self.book),
            disagreements=self._disagreements(),
        )
        return (chunk.encode(errors="replace") for chunk in page)

    def _disagreements(self) -> list[Disagreement]:
        """For each field, the groups whose records differ in it: only one of their labels stays."""
        found: dict[str, Disagreement] = {}
        for drops in self.book.groups():
            first = next(drops)
            if isinstance(first.keeper, str):
                continue
            numbers = np.fromiter((drop.number for drop in chain([first], drops)), np.int64)
            documents = self.grouped.corpus.documents(np.r_[first.keeper, np.sort(numbers)])
            kept = _values(next(documents))
            values: dict[str, tuple[str, str]] = {}
            for own in map(_values, documents):
                differing = (name for name in own.keys() & kept.keys() if own[name] != kept[name])
                values = {name: (kept[name], own[name]) for name in differing} | values
            for name, (ours, theirs) in sorted(values.items()):
                if name in found or len(found) < _FIELDS:
                    known = found.get(name, Disagreement(name, 0, first.keep, ours, theirs))
                    found[name] = known._replace(groups=known.groups + 1)
        return sorted(found.values(), key=lambda one: (one.groups, one.field))

    @cached_property
    def _items(self) -> dict[str, Document]:
        items = self.grouped.items.listed() if self.grouped.items else ()
        return {one.origin: Document(one.text, one.name, origin=one.origin) for one in items if one.origin}

    def _sample(self, drop: Drop) -> Sample | None:
        """None where its item has left the index since."""
        dropped, kept = self._document(drop.number), self._document(drop.keeper)
        if not dropped or not kept:
            return None
        ours, theirs = map(self.matcher.prepare, analyse([dropped, kept]))
        match = self.matcher.match(drop.keep, ours, theirs, self.matcher.judge(ours, theirs))
        match = replace(match, verdict=drop.verdict, similarity=drop.similarity, confidence=drop.confidence)
        return Sample(drop.name, dropped, match, drop.verdict if drop.cause == "copy" else drop.cause)

    def _document(self, key: int | str) -> Document | None:
        if isinstance(key, int):
            return next(self.grouped.corpus.documents(np.array([key])))
        if key in self._items:
            return self._items[key]
        stored = self.against.searcher.store.get([key]).get(key) if self.against else None
        return stored.document if stored else None


def _values(document: Document) -> dict[str, str]:
    """Its other fields, by dotted path. A label may be 1 in one shard and "1" in the next."""
    values = defaultdict(list)
    for path, value in leaves(document.metadata):
        values[path].append(str(value))
    return {path: ", ".join(sorted(some)) for path, some in values.items() if any(some)}
