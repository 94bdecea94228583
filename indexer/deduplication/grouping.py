"""The stages in their order: read, sketch, bucket, verify, resolve."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Ints
from indexer.dates import ask_for_zone
from indexer.deduplication import ledger
from indexer.deduplication.options import Policy, Sizes
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.bucket import Buckets, pair_up, scatter
from indexer.deduplication.stages.candidates import choose
from indexer.deduplication.stages.footers import Footers, learn
from indexer.deduplication.stages.held_out import Items
from indexer.deduplication.stages.read import Unit, parts_of
from indexer.deduplication.stages.resolve import Resolver
from indexer.deduplication.stages.sketch import sketch
from indexer.deduplication.work.corpus import Corpus, Part
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.document import name_of
from indexer.errors import InputError
from indexer.matching.held import unrelated_titles
from indexer.pipeline.observer import Observer

_MOST_DOCUMENTS = 2**31 - 2
_NOTICE_TITLES = 3  # that tell of other things, over one body: two may be an editor's whims
_TITLES_READ = 32


@dataclass(frozen=True)
class Grouped:
    """A corpus in which every document's fate is known."""

    corpus: Corpus
    place: Place
    rejected: int
    items: Items | None = None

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
class _Notices:
    """Bodies that stand under unrelated titles, as a paywall's does. Their records are no copies."""

    corpus: Corpus
    found: dict[str, str] = field(default_factory=dict)
    """A record that has each, by the body's hash."""

    def is_notice(self, holders: Iterator[int]) -> bool:
        documents = list(self.corpus.documents(np.fromiter(islice(holders, _TITLES_READ), np.int64)))
        body, *titles = syllables_of([documents[0].text, *(document.title for document in documents)])
        unrelated = unrelated_titles(body.folded, [title.folded for title in titles])
        if is_notice := unrelated >= max(_NOTICE_TITLES, len(titles) / 2):
            self.found.setdefault(body.hash, documents[0].origin or name_of(documents[0]))
        return is_notice


def _warn_of_notices(found: dict[str, str]) -> None:
    if found:
        logging.getLogger(__name__).warning(
            "Records with unrelated titles have one notice for a body, as %s has. They are kept, "
            "but their real text is probably missing. Notices like that: %d",
            *(next(iter(found.values())), len(found)),
        )


@dataclass
class Grouping:
    folder: Place
    policy: Policy
    sizes: Sizes
    runner: Runner
    observer: Observer

    def run(
        self, units: Sequence[Unit], against: Against | None = None, items: Items | None = None
    ) -> Grouped:
        """Only what the folder does not hold yet is done."""
        self.folder.keep_only("read", [unit.place for unit in units])
        parts, syllables, rejected = self._sketched(units, items)
        state = against.state() if against and self.folder.durable else None
        searched = self.folder.keyed("against", parts, state)
        place = self.folder.keyed("group", parts, state, self.policy, items and items.place)
        self.folder.keep_only("against", [searched])
        self.folder.keep_only("group", [place])
        corpus = Corpus.saved(place / "corpus", parts, syllables, self.sizes)
        if len(corpus) > _MOST_DOCUMENTS:
            raise InputError(f"One run takes at most {_MOST_DOCUMENTS:,} records. Clean them in several.")
        grouped = Grouped(corpus, place, rejected, items)
        if not grouped.ledger.exists():
            # This comes first: a record that the index holds must not be the one that others are dropped for.
            held: Iterable[ledger.Held] = (
                against.held(corpus, searched, self.sizes.searches, self.runner, self.observer)
                if against
                else ()
            )
            if items:
                held = items.held(corpus, held)
            with grouped.ledger.drafted() as path, ledger.opened(path) as book:
                book.enter(zip(corpus.parts, corpus.firsts.tolist(), strict=False), held)
                notices = _Notices(corpus)
                book.spare_notices("held", _NOTICE_TITLES, notices.is_notice)
                if self.policy.drop_contained and self.policy.keep.name != "longest":
                    self._resolve(corpus, place / "by-length", book, by_length=True)
                    book.demote_contained()
                self._resolve(corpus, place, book, by_length=False)
                book.spare_notices("copies", _NOTICE_TITLES, notices.is_notice)
                book.finish(grouped.kept, len(corpus))
                for pair in book.across_zones():
                    raise ask_for_zone(*pair)
                (place / "notices").save(notices.found)
        _warn_of_notices((place / "notices").load())
        return grouped

    def _sketched(self, units: Sequence[Unit], items: Items | None) -> tuple[list[Part], list[int], int]:
        """Every part, how many syllables each has, and how many records were rejected."""
        parts: list[Part] = []
        syllables: list[int] = []

        def tasks() -> Iterator[tuple[Place, Part]]:
            for part in parts_of(units, self.runner, self.sizes):
                parts.append(part)
                yield (items.beside(part) if items else part.place.beside("sketched")), part

        doubts: dict[str, str] = {}
        is_ranked, rejections, task = False, 0, partial(sketch, self.policy.keep, items)
        for number, sketched in enumerate(self.runner.placed(task, tasks())):
            syllables.append(sketched.syllables)
            doubts, is_ranked = sketched.doubts | doubts, is_ranked or sketched.is_ranked
            rejections += len(sketched.rejections)
            for rejected in sketched.rejections:
                self.observer.reject(rejected)
            self.observer.advance(parts[number].size)
        if any(syllables) and not is_ranked:
            raise self.policy.keep.no_value()
        for doubt in doubts.values():
            logging.getLogger(__name__).warning("%s", doubt)
        return parts, syllables, rejections

    def _resolve(self, corpus: Corpus, place: Place, book: ledger.Ledger, by_length: bool) -> None:
        buckets, each = Buckets(corpus, place, self.policy, self.sizes), self.runner.each
        self.observer.begin("Pairing", len(corpus))
        book.rank(buckets.ranks, len(corpus), by_length)
        if not len(corpus):
            return
        for count in each(partial(scatter, buckets), buckets.bands.stage, corpus.blocks):
            self.observer.advance(count)
        for members in (buckets.bands, buckets.runs) if self.policy.drop_contained else (buckets.bands,):
            stage = buckets.pairs(members).stage
            list(each(partial(pair_up, buckets, members), stage, range(members.partitions)))
        footers = Footers(place / "footers")
        learnt = each(partial(learn, buckets), footers.place, range(buckets.margins.partitions))
        footers.save(chain.from_iterable(learnt))
        cases = chain.from_iterable(each(partial(choose, buckets), place / "cases", corpus.blocks))
        book.record(Resolver(buckets, footers, book.database).drops(cases, self.runner, self.observer))
        if self.policy.keep.name == "longest":
            again = Resolver(replace(buckets, place=place / "padded"), footers, book.database)
            book.record(again.drops(book.reopen_padded(), self.runner, self.observer))
