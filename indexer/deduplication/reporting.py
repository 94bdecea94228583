"""The figures and samples of `--report`, gathered from the ledger."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.deduplication.grouping import Grouped
from indexer.deduplication.ledger import Drop, Ledger
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.repeated_lines import Cut
from indexer.document import Document
from indexer.matching.matcher import Matcher
from indexer.readers import Shard
from indexer.report.cleaning import SAMPLES, Amount, Sample, ShardFigures, render_cleaning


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
        samples = list(filter(None, map(self._sample, self.book.least_similar(SAMPLES))))
        page = render_cleaning(
            figures, self.book.group_sizes(), samples, cut.commonest, self.grouped.rejected, language
        )
        return (chunk.encode(errors="replace") for chunk in page)

    def _sample(self, drop: Drop) -> Sample | None:
        """None where its item has left the index since."""
        dropped, kept = self._document(drop.number), self._document(drop.keeper)
        if not dropped or not kept:
            return None
        ours, theirs = map(self.matcher.prepare, analyse([dropped, kept]))
        match = self.matcher.match(drop.keep, ours, theirs, self.matcher.judge(ours, theirs))
        match = replace(match, verdict=drop.verdict, similarity=drop.similarity)
        return Sample(drop.name, dropped, match, drop.verdict if drop.cause == "copy" else drop.cause)

    def _document(self, key: int | str) -> Document | None:
        if isinstance(key, int):
            return next(self.grouped.corpus.documents(np.array([key])))
        stored = self.against.searcher.store.get([key]).get(key) if self.against else None
        return stored.document if stored else None
