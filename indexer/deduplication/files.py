"""Cleaning files, or records in memory, of duplicates, with no index to manage."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from indexer.deduplication import ledger
from indexer.deduplication.grouping import Grouped, Grouping
from indexer.deduplication.groups import Group, duplicate_entry, group_entry, listed_groups, streamed_groups
from indexer.deduplication.options import Policy, Sizes
from indexer.deduplication.outputs import Outputs
from indexer.deduplication.reporting import Reporting, leaks_of
from indexer.deduplication.stages.against import Against
from indexer.deduplication.stages.held_out import HeldOut, Items
from indexer.deduplication.stages.read import InMemory, units_of
from indexer.deduplication.stages.repeated_lines import Cut, Cutter
from indexer.deduplication.stages.write import KeptRecords, write_shards
from indexer.deduplication.work.folder import work_folder
from indexer.deduplication.work.runner import Runner, runner_for
from indexer.document import Rejected
from indexer.errors import InputError
from indexer.matching.matcher import Matcher
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, read_shard, shards_of
from indexer.report.cleaning import Leaks
from indexer.writers.output_files import write_whole
from indexer.writers.records import format_of, group_chunks

_LARGEST = 5


@dataclass
class Deduplicated:
    """Every record that was read is kept, or a duplicate in one of the groups, or rejected."""

    kept: int
    groups: list[Group]
    rejected: list[Rejected] = field(default_factory=list)
    verdicts: Mapping[str, int] | None = field(default=None, compare=False, kw_only=True)
    """How many were dropped with each verdict, where `groups` was not filled."""
    largest: Sequence[tuple[str, int]] = field(default=(), compare=False, kw_only=True)
    """The document that each of the five largest groups keeps, and how many were dropped for it."""
    cut_lines: int = field(default=0, kw_only=True)
    repeated_lines: Sequence[tuple[str, int]] = field(default=(), compare=False, kw_only=True)
    """With `cut_repeated`, the 20 commonest lines, each with the number of kept documents that held it."""
    mask: list[bool] = field(default_factory=list, compare=False, repr=False, kw_only=True)
    """For each record in the order of the input, whether it stays. It is filled when `groups` is."""
    leaks: Sequence[Leaks] = field(default=(), compare=False, kw_only=True)
    """What leaked of each test set."""
    leaking: int = field(default=0, kw_only=True)
    """How many records were dropped that leak any."""
    guarded_cells: int = field(default=0, kw_only=True)
    """How many cells of a CSV output were given an apostrophe, lest a spreadsheet run them."""

    def dropped(self, verdict: str | None = None) -> int:
        counts = self.verdicts or Counter(one.verdict for group in self.groups for one in group.duplicates)
        return sum(count for name, count in counts.items() if verdict in (None, name))


@dataclass(frozen=True, kw_only=True)
class Deduplication:
    policy: Policy
    options: ReadOptions
    against: Against | None
    test_sets: Sequence[HeldOut]
    cut_repeated: int | None
    sizes: Sizes
    work_dir: Path | None
    scheduler: str | None
    workers: int | None
    observer: Observer

    def __post_init__(self) -> None:
        if self.cut_repeated is not None and not (
            isinstance(self.cut_repeated, int) and self.cut_repeated > 1
        ):
            raise InputError("--cut-repeated counts the documents that hold a line. Give 2 or more.")

    def run(self, inputs: Sequence[str] | InMemory, outputs: Outputs, list_groups: bool) -> Deduplicated:
        names, memory = ([], inputs) if isinstance(inputs, InMemory) else (inputs, None)
        outputs.check(names, self.work_dir)
        if self.against and not self.against.searcher.store.count():
            logging.getLogger(__name__).warning("The index of --against is empty; check --store and --index")
        shards = [memory.shard] if memory else shards_of(names)
        read, table = (memory.read, memory.table) if memory else (read_shard, None)
        if table is None or not outputs.kept or format_of(outputs.kept) != "parquet":
            outputs.check_copied(shards, self.options, bool(self.cut_repeated))
        targets, observer, guarded = outputs.targets(names, shards), self.observer, Counter[str]()
        with work_folder(self.work_dir) as folder, runner_for(self.workers, self.scheduler, folder) as runner:
            units = units_of(shards, self.options, folder, self.sizes, self.policy.keep, read=read)
            items = Items.saved(self.test_sets, folder, self.policy.evidence) if self.test_sets else None
            observer.begin("Reading")
            grouping = Grouping(folder, self.policy, self.sizes, runner, observer)
            grouped = grouping.run(units, self.against, items)
            cutter, cut = self._cut(grouped, runner)
            records = KeptRecords(grouped, cutter, self.options, outputs.mark)
            if outputs.kept and targets is not None:
                observer.begin("Writing")
                outputs.kept.mkdir(parents=True, exist_ok=True)
                written = write_shards(records, units, targets, runner)
                outputs.warn_of_strays(outputs.kept, written, self.work_dir)
            with ledger.opened(grouped.ledger.path) as book:
                _warn_of_shared_ids(*book.shared_ids())
                _warn_of_wordless(book.wordless())
                files: list[tuple[Path, Iterable[bytes]]] = []
                if outputs.groups:
                    files.append((outputs.groups, group_chunks(_entries(book), outputs.groups)))
                if outputs.kept and targets is None:
                    files.append((outputs.kept, records.chunks(units, outputs.kept, table, guarded)))
                if outputs.report:
                    reporting = Reporting(grouped, book, Matcher(evidence=self.policy.evidence), self.against)
                    files.append((outputs.report, reporting.chunks(shards, cut, outputs.report_language)))
                write_whole(files)
                return Deduplicated(
                    book.kept(),
                    listed_groups(book) if list_groups else [],
                    observer.rejections,
                    verdicts=None if list_groups else book.verdicts(),
                    largest=book.largest(_LARGEST),
                    cut_lines=cut.lines,
                    repeated_lines=cut.commonest,
                    mask=_mask(grouped) if list_groups else [],
                    leaks=leaks_of(grouped, book),
                    leaking=book.leaking(),
                    guarded_cells=guarded.total(),
                )

    def _cut(self, grouped: Grouped, runner: Runner) -> tuple[Cutter | None, Cut]:
        if not self.cut_repeated:
            return None, Cut()
        cutter = Cutter(grouped, self.options, self.cut_repeated, self.sizes)
        _warn_of_uncut(cut := cutter.run(runner, self.observer))
        return cutter, cut


def _entries(book: ledger.Ledger) -> Iterator[dict[str, Any]]:
    return (group_entry(group, map(duplicate_entry, copies)) for group, copies in streamed_groups(book))


def _mask(grouped: Grouped) -> list[bool]:
    """A rejected record has its place in it too, and does not stay."""
    corpus = grouped.corpus
    parts = zip(corpus.parts, corpus.firsts.tolist(), strict=False)
    rejected = np.array([first + row for part, first in parts for row, _ in part.rejections()], np.int64)
    mask: list[bool] = np.insert(np.fromfile(grouped.kept.path, bool, len(corpus)), rejected, False).tolist()
    return mask


def _warn_of_wordless(count: int) -> None:
    if count:
        logging.getLogger(__name__).warning("Records with no word or number, which are all kept: %d", count)


def _warn_of_shared_ids(count: int, example: str) -> None:
    """Whoever deleted the duplicates by id would lose other records too."""
    if count:
        logging.getLogger(__name__).warning(
            "Records have the same id but different text, such as %r; tell them apart by their origin. "
            "Ids like that: %d",
            *(example, count),
        )


def _warn_of_uncut(cut: Cut) -> None:
    log = logging.getLogger(__name__)
    if cut.spared:
        log.warning("Kept records that were left whole, as all their lines are repeated: %d", cut.spared)
    if cut.markup:
        log.warning(
            "Kept records that were left whole, as cutting lines would break their HTML or chat: %d",
            cut.markup,
        )
