"""The last stage: the kept records, into one file or into one for each shard."""

import filecmp
import gzip
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints
from indexer.deduplication import ledger
from indexer.deduplication.grouping import Grouped
from indexer.deduplication.stages.read import Stamp, Unit, stamp_of
from indexer.deduplication.stages.repeated_lines import Cutter
from indexer.deduplication.work.corpus import ENTRY
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.drafts import remove_drafts
from indexer.errors import InputError, Unreadable
from indexer.readers import ReadOptions, Shard
from indexer.readers.compression import unpacked
from indexer.readers.detection import COLLECTIONS, is_record, kind_of
from indexer.readers.limits import TEXT_BYTES
from indexer.readers.records.delimited import table_of
from indexer.readers.source import Source
from indexer.writers.output_files import Packed, write_whole
from indexer.writers.parquet import Row, arrow_chunks, can_open, parquet_chunks
from indexer.writers.records import fields_of, format_of, kept_chunks, suits, with_changes
from indexer.writers.tables import OpenTable, table_chunks


class Target(NamedTuple):
    path: Path
    spare: Path | None
    """The name for a shard that can only be written as JSON Lines, unless it is taken."""


class Kept(NamedTuple):
    shard: int
    row: int
    original: bytes
    changes: dict[str, Any]


@dataclass(frozen=True)
class KeptRecords:
    grouped: Grouped
    cutter: Cutter | None
    options: ReadOptions
    mark: str | None
    """The field that names what a record would be dropped for. With it, every record is written."""

    def within(self, shards: range, dropped_too: bool = False) -> Iterator[Kept]:
        """Those of these shards, in order."""
        corpus = self.grouped.corpus
        for number in corpus.parts_with(shards):
            part, first = corpus.parts[number], int(corpus.firsts[number])
            is_whole = dropped_too or self.mark
            rows = np.arange(part.size) if is_whole else self.grouped.kept_rows(first, part.size)
            owners = part.shards()[rows]
            wanted = (owners >= shards.start) & (owners < shards.stop)
            rows, changes = rows[wanted], self.cutter.changes(part) if self.cutter and part.size else {}
            lines = part.table("entries", ENTRY)["row"][rows].tolist()
            edits = (changes.get(row, {}) for row in rows.tolist())
            kept = map(Kept, owners[wanted].tolist(), lines, part.originals(rows), edits)
            yield from self._marked(kept, first + rows, self.mark) if self.mark else kept

    def chunks(
        self, units: Sequence[Unit], output: Path, table: Any, guarded: Counter[str]
    ) -> Iterable[bytes]:
        """All of them, as one file. `table` is the input, where that is an Arrow table in memory."""
        shards = [shard for unit in units for shard in unit.shards]
        every, kind = partial(self.within, range(len(shards))), format_of(output)
        if kind == "parquet" and table is not None:
            return arrow_chunks(table, map(_row, every()), self.mark)
        if kind and (kind != "table" or self._are_one_table(shards, output)):
            for unit in units:
                unit.check_unchanged()
            return self.copied(kind, dict(enumerate(shards)), output)
        return kept_chunks(lambda: (_line(shards[one.shard], one) for one in every()), output, guarded)

    def copied(self, kind: str, shards: dict[int, Shard], output: Path) -> Iterable[bytes]:
        """The rows of Parquet, table or WARC files, taken from the files themselves."""
        paths = [Path(shard.location) for shard in shards.values()]
        rows = (map(_row, self.within(range(number, number + 1))) for number in shards)
        if kind == "parquet":
            return parquet_chunks(paths, enumerate(rows), self.mark)
        if kind == "table":
            tables = (partial(_open_table, shard, self.options) for shard in shards.values())
            return table_chunks(zip(tables, rows, strict=True), self.mark, bool(self.mark or self.cutter))
        records = chain.from_iterable(map(_warc_records, paths, rows))
        # The tools of web archives need each record compressed by itself.
        packed = (gzip.compress(one, 6, mtime=0) for one in records)
        return Packed(packed) if output.suffix.lower() == ".gz" else records

    def _are_one_table(self, shards: Sequence[Shard], output: Path) -> bool:
        """Whether all are tables of one layout, which is one that the output's name allows."""
        layouts = set()
        for shard in shards:
            if kind_of_shard(shard, self.options) != "table":
                return False
            with _open_table(shard, self.options) as (table, _):
                layouts.add((table.separator, table.encoding, *table.columns))
        return len(layouts) == 1 and suits(table.separator, output)

    def _marked(self, records: Iterable[Kept], numbers: Ints, field: str) -> Iterator[Kept]:
        with ledger.opened(self.grouped.ledger.path) as book:
            keepers = book.keepers(int(numbers[0]), int(numbers[-1])) if len(numbers) else {}
        for number, one in zip(numbers.tolist(), records, strict=True):
            if field in fields_of(one.original):
                raise InputError(f"The records have a field '{field}' already. Give --mark another name.")
            yield one._replace(changes=one.changes | {field: keepers.get(number)})


def write_shards(
    records: KeptRecords,
    units: Sequence[Unit],
    targets: Sequence[Target],
    runner: Runner,
) -> list[Path]:
    """Returns the outputs. One that an earlier run finished is not written again, unless it changed."""
    stage = records.grouped.place.keyed(
        "write", targets, records.cutter and records.cutter.holders, records.mark
    )
    tasks, first = [], 0
    for number, unit in enumerate(units):
        if (done := stage / number).exists() and any(_stamp(path) != stamp for path, stamp in done.load()):
            done.path.unlink()
        tasks.append((unit, first, targets[first : first + len(unit.shards)]))
        first += len(unit.shards)
    results = runner.each(partial(_write_unit, records), stage, tasks)
    written = dict(file for files in results for file in files)
    remove_drafts(written)
    for path, stamp in written.items():
        _check_arrived(path, stamp)
    return list(written)


def _write_unit(
    records: KeptRecords, _: Place, task: tuple[Unit, int, Sequence[Target]]
) -> list[tuple[Path, Stamp | None]]:
    unit, first, targets = task
    unit.check_unchanged()  # some formats are written from the input itself, by row
    written = []
    for number, (shard, (target, spare)) in enumerate(zip(unit.shards, targets, strict=True), first):
        own, kind = _OfShard(records, shard, number), kind_of_shard(shard, records.options)
        chunks = own.in_own_format(kind, target)
        if chunks is None and shard.path and any(own.kept(dropped_too=True)):
            _delete_if_copy(target, shard.path)  # an earlier run may have kept it whole
        if chunks is None and (kind in (*COLLECTIONS, "stream") or any(own.kept())):
            if not spare:
                raise InputError(
                    f"{shard.name} would be written to {target}.jsonl, which is an input or another output. "
                    "Rename that one."
                )
            target, chunks = spare, own.rewritten(".jsonl")
        if chunks is not None:
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole([(target, chunks)], tidy=False)
            written.append((target, _stamp(target)))
    return written


@dataclass(frozen=True)
class _OfShard:
    records: KeptRecords
    shard: Shard
    number: int

    def kept(self, dropped_too: bool = False) -> Iterator[Kept]:
        return self.records.within(range(self.number, self.number + 1), dropped_too)

    def rewritten(self, suffix: str) -> Iterator[bytes]:
        return kept_chunks(lambda: (_line(self.shard, one) for one in self.kept()), Path(f"_{suffix}"))

    def in_own_format(self, kind: str, target: Path) -> Iterable[bytes] | None:
        """None where that cannot be written, or where the file is one document and does not stay."""
        if kind in ("json_lines", "json"):
            return self.rewritten(".json" if kind == "json" else ".jsonl")
        is_changed = kind not in ("parquet", "table") and any(one.changes for one in self.kept())
        if kind in ("parquet", "table", "warc") and not is_changed:
            return self.records.copied(kind, {self.number: self.shard}, target)
        is_document = kind not in (*COLLECTIONS, "stream", "unreadable")
        is_whole = is_document and not is_changed and any(self.kept())
        return Packed(_copied(Path(self.shard.location))) if is_whole else None


def _delete_if_copy(output: Path, source: Path) -> None:
    """Any other file of that name is the user's."""
    if output.is_file() and filecmp.cmp(output, source, shallow=False):
        output.unlink()


def kind_of_shard(shard: Shard, options: ReadOptions) -> str:
    """As the reader took it, but that a `.json` file of JSON Lines is told from one that holds an array."""
    if not shard.path:
        return "unreadable" if shard.fault else "stream"
    with suppress(Unreadable, OSError), _content(shard.path) as content:
        kind = kind_of(Source(shard.name, content, options))
        content.seek(0)
        if kind == "json" and is_record(content.readline(TEXT_BYTES).decode("utf-8-sig", "replace"), options):
            return "json_lines"
        if kind == "table":
            content.seek(0)
            table_of(Source(shard.name, content, options))  # which raises if it has no header
        return kind if kind != "parquet" or can_open(shard.path) else "unreadable"
    return "unreadable"


@contextmanager
def _content(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        yield unpacked(file)


@contextmanager
def _open_table(shard: Shard, options: ReadOptions) -> Iterator[OpenTable]:
    with _content(Path(shard.location)) as parsed, _content(Path(shard.location)) as copied:
        yield OpenTable(table_of(Source(shard.name, parsed, options)), copied)


def _warc_records(path: Path, rows: Iterator[Row]) -> Iterator[bytes]:
    """These records and the `warcinfo` records before them, byte for byte."""
    from warcio.archiveiterator import WARCIterator

    with _content(path) as listed, _content(path) as copied:
        records, number = WARCIterator(listed), 0
        for wanted, _ in rows:
            while number < wanted:
                record, number = next(records), number + 1
                if number == wanted or record.rec_type == "warcinfo":
                    copied.seek(records.get_record_offset())
                    yield copied.read(records.get_record_length()) + b"\r\n\r\n"


def _copied(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 1 << 20), b"")


def _line(shard: Shard, kept: Kept) -> tuple[str, bytes]:
    return shard.name, with_changes(kept.original, kept.changes)


def _row(kept: Kept) -> Row:
    return Row(kept.row, kept.changes)


def _stamp(path: Path) -> Stamp | None:
    return stamp_of(Shard("", str(path)))


def _check_arrived(path: Path, written: Stamp | None) -> None:
    """A worker that lacks the folder writes to a disk of its own. Only sizes are compared: clocks differ."""
    found = _stamp(path)
    if written and (not found or found[0] != written[0]):
        raise InputError(
            f"{path} was written, but is not here as it was. "
            "With --scheduler, give -o a folder that every worker has under that path."
        )
