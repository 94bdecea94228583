"""The stages in their order: read, sketch, bucket, verify, resolve."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np

from indexer.analysis.arrays import Ints
from indexer.deduplication import ledger
from indexer.deduplication.options import Policy, Sizes
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.bucket import Buckets, pair_up, scatter
from indexer.deduplication.stages.candidates import Copy, choose
from indexer.deduplication.stages.footers import Footers, learn
from indexer.deduplication.stages.read import Unit, parts_of
from indexer.deduplication.stages.resolve import Resolver
from indexer.deduplication.stages.sketch import sketch
from indexer.deduplication.work.corpus import Corpus, Part
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.errors import InputError
from indexer.pipeline.observer import Observer

_MOST_DOCUMENTS = 2**31 - 2


@dataclass(frozen=True)
class Grouped:
    """A corpus in which every document's fate is known."""

    corpus: Corpus
    place: Place
    rejected: int

    @property
    def ledger(self) -> Place:
        return self.place / "ledger"

    @property
    def kept(self) -> Place:
        return self.place / "kept"

    def kept_rows(self, first: int, count: int) -> Ints:
        """Which of so many documents, from that number on, stay."""
        return np.flatnonzero(np.fromfile(self.kept.path, bool, count, offset=first))


@dataclass
class Grouping:
    folder: Place
    policy: Policy
    sizes: Sizes
    runner: Runner
    observer: Observer

    def run(self, units: Sequence[Unit], against: Against | None = None) -> Grouped:
        """Only what the folder does not hold yet is done."""
        self.folder.keep_only("read", [unit.place for unit in units])
        parts, syllables, rejected = self._sketched(units)
        state = against.state() if against and self.folder.durable else None
        searched = self.folder.keyed("against", parts, state)
        place = self.folder.keyed("group", parts, state, self.policy)
        self.folder.keep_only("against", [searched])
        self.folder.keep_only("group", [place])
        corpus = Corpus.saved(place / "corpus", parts, syllables, self.sizes)
        if len(corpus) > _MOST_DOCUMENTS:
            raise InputError(f"One run takes at most {_MOST_DOCUMENTS:,} records. Clean them in several.")
        grouped = Grouped(corpus, place, rejected)
        if not grouped.ledger.exists():
            # This comes first: a record that the index holds must not be the one that others are dropped for.
            held = (
                against.held(corpus, searched, self.sizes.searches, self.runner, self.observer)
                if against
                else ()
            )
            with grouped.ledger.drafted() as path, ledger.opened(path) as book:
                book.enter(zip(corpus.parts, corpus.firsts.tolist(), strict=False), held)
                if self.policy.drop_contained and self.policy.keep.name != "longest":
                    book.record(self._copies(corpus, place / "by-length", book, by_length=True))
                    book.demote_contained()
                book.record(self._copies(corpus, place, book, by_length=False))
                book.finish(grouped.kept, len(corpus))
        return grouped

    def _sketched(self, units: Sequence[Unit]) -> tuple[list[Part], list[int], int]:
        """Every part, how many syllables each has, and how many records were rejected."""
        parts: list[Part] = []
        syllables: list[int] = []

        def tasks() -> Iterator[tuple[Place, Part]]:
            for part in parts_of(units, self.runner, self.sizes):
                parts.append(part)
                yield part.place.beside("sketched"), part

        doubts: dict[str, str] = {}
        has_dates, rejections = False, 0
        for number, sketched in enumerate(self.runner.placed(partial(sketch, self.policy.keep), tasks())):
            syllables.append(sketched.syllables)
            doubts, has_dates = sketched.doubts | doubts, has_dates or sketched.has_dates
            rejections += len(sketched.rejections)
            for rejected in sketched.rejections:
                self.observer.reject(rejected)
            self.observer.advance(parts[number].size)
        if any(syllables) and not has_dates:
            raise self.policy.keep.no_date()
        for doubt in doubts.values():
            logging.getLogger(__name__).warning("%s", doubt)
        return parts, syllables, rejections

    def _copies(
        self, corpus: Corpus, place: Place, book: ledger.Ledger, by_length: bool
    ) -> Iterator[tuple[int, Copy]]:
        buckets, each = Buckets(corpus, place, self.policy, self.sizes), self.runner.each
        self.observer.begin("Pairing", len(corpus))
        book.rank(buckets.ranks, len(corpus), by_length)
        if not len(corpus):
            return iter(())
        for count in each(partial(scatter, buckets), buckets.bands.stage, corpus.blocks):
            self.observer.advance(count)
        for members in (buckets.bands, buckets.runs) if self.policy.drop_contained else (buckets.bands,):
            stage = buckets.pairs(members).stage
            list(each(partial(pair_up, buckets, members), stage, range(members.partitions)))
        footers = Footers(place / "footers")
        learnt = each(partial(learn, buckets), footers.place, range(buckets.margins.partitions))
        footers.save(chain.from_iterable(learnt))
        cases = chain.from_iterable(each(partial(choose, buckets), place / "cases", corpus.blocks))
        return Resolver(buckets, footers, book.database).drops(cases, self.runner, self.observer)
