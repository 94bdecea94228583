"""The last stage: the kept records, into one file or into one for each shard."""

import filecmp
import gzip
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from indexer.deduplication.grouping import Grouped
from indexer.deduplication.stages.read import Stamp, Unit, stamp_of
from indexer.deduplication.stages.repeated_lines import Cutter
from indexer.deduplication.work.corpus import ENTRY
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.drafts import remove_drafts
from indexer.errors import InputError
from indexer.readers import ReadOptions, Shard
from indexer.readers.compression import unpacked
from indexer.readers.detection import COLLECTIONS, is_record, kind_of, suffix_of
from indexer.readers.failures import Unreadable
from indexer.readers.limits import TEXT_BYTES
from indexer.readers.source import Source
from indexer.writers.output_files import Packed, write_whole
from indexer.writers.parquet import Row, can_open, parquet_chunks
from indexer.writers.records import columns_of, is_parquet, kept_chunks, with_changes
from indexer.writers.warc import warc_records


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

    def within(self, shards: range, dropped_too: bool = False) -> Iterator[Kept]:
        """Those of these shards, in order."""
        corpus = self.grouped.corpus
        for number in corpus.parts_with(shards):
            part, first = corpus.parts[number], int(corpus.firsts[number])
            rows = np.arange(part.size) if dropped_too else self.grouped.kept_rows(first, part.size)
            owners = part.shards()[rows]
            wanted = (owners >= shards.start) & (owners < shards.stop)
            rows, changes = rows[wanted], self.cutter.changes(part) if self.cutter and part.size else {}
            lines = part.table("entries", ENTRY)["row"][rows].tolist()
            edits = (changes.get(row, {}) for row in rows.tolist())
            yield from map(Kept, owners[wanted].tolist(), lines, part.originals(rows), edits)

    def chunks(self, units: Sequence[Unit], output: Path) -> Iterator[bytes]:
        """All of them, as one file."""
        shards = [shard for unit in units for shard in unit.shards]
        every = partial(self.within, range(len(shards)))
        if not is_parquet(output):
            return kept_chunks(lambda: (_line(shards[one.shard], one) for one in every()), output)
        for unit in units:
            unit.check_unchanged()
        paths = [Path(shard.location) for shard in shards]
        sources = ((paths[shard], map(_row, rows)) for shard, rows in groupby(every(), lambda one: one.shard))
        return parquet_chunks(paths[0], sources)


def write_shards(
    records: KeptRecords,
    units: Sequence[Unit],
    targets: Sequence[Target],
    options: ReadOptions,
    runner: Runner,
) -> list[Path]:
    """Returns the outputs. One that an earlier run finished is not written again, unless it changed."""
    stage = records.grouped.place.keyed("write", targets, records.cutter and records.cutter.holders)
    tasks, first = [], 0
    for number, unit in enumerate(units):
        if (done := stage / number).exists() and any(_stamp(path) != stamp for path, stamp in done.load()):
            done.path.unlink()
        tasks.append((unit, first, targets[first : first + len(unit.shards)]))
        first += len(unit.shards)
    results = runner.each(partial(_write_unit, records, options), stage, tasks)
    written = dict(file for files in results for file in files)
    remove_drafts(written)
    for path, stamp in written.items():
        _check_arrived(path, stamp)
    return list(written)


def _write_unit(
    records: KeptRecords, options: ReadOptions, _: Place, task: tuple[Unit, int, Sequence[Target]]
) -> list[tuple[Path, Stamp | None]]:
    unit, first, targets = task
    unit.check_unchanged()  # some formats are written from the input itself, by row
    written = []
    for number, (shard, (target, spare)) in enumerate(zip(unit.shards, targets, strict=True), first):
        own, kind = _OfShard(records, shard, number), kind_of_shard(shard, options)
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

    def rewritten(self, suffix: str, columns: Sequence[str] = ()) -> Iterator[bytes]:
        return kept_chunks(
            lambda: (_line(self.shard, one) for one in self.kept()), Path(f"_{suffix}"), columns
        )

    def in_own_format(self, kind: str, target: Path) -> Iterable[bytes] | None:
        """None where that cannot be written, or where the file is one document and does not stay."""
        path = Path(self.shard.location)
        if kind in ("json_lines", "json"):
            return self.rewritten(".json" if kind == "json" else ".jsonl")
        if kind == "parquet":
            return parquet_chunks(path, iter([(path, map(_row, self.kept()))]))
        is_cut = any(one.changes for one in self.kept())
        if kind == "table":
            if not is_cut and (starts := self._first_lines()) is not None:
                return _table_lines(path, starts, {one.row for one in self.kept()})
            columns = columns_of(one.original for one in self.kept(dropped_too=True))
            return self.rewritten(".tsv" if suffix_of(target.name) in (".tsv", ".tab") else ".csv", columns)
        if kind == "warc" and not is_cut:
            chunks = _warc(path, (one.row for one in self.kept()))
            # The tools of web archives need each record compressed by itself.
            packed = (gzip.compress(one, 6, mtime=0) for one in chunks)
            return Packed(packed) if target.suffix.lower() == ".gz" else chunks
        is_document = kind not in (*COLLECTIONS, "stream", "unreadable")
        return Packed(_copied(path)) if is_document and not is_cut and any(self.kept()) else None

    def _first_lines(self) -> set[int] | None:
        """Where each row of a table begins. None where its lines cannot be told apart in its bytes."""
        with _content(Path(self.shard.location)) as content:
            if b"\0" in content.read(1024):  # UTF-16
                return None
        corpus, name = self.records.grouped.corpus, self.shard.name
        starts = {one.row for one in self.kept(dropped_too=True)}
        for part in corpus.parts_with(range(self.number, self.number + 1)):
            for _, rejected in corpus.parts[part].rejections():
                file, _colon, line = rejected.origin.rpartition(":")
                if rejected.origin == name:  # it was not read to its end
                    return None
                if file == name:
                    starts.add(int(line))
        return starts


def _table_lines(path: Path, starts: set[int], kept: set[int]) -> Iterator[bytes]:
    """The header and the kept rows, byte for byte."""
    with _content(path) as content:
        stays = True
        for number, line in enumerate(io.TextIOWrapper(content, "latin-1", newline=""), 1):
            if stays := number in kept if number in starts else stays:
                yield line.encode("latin-1")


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
        return kind if kind != "parquet" or can_open(shard.path) else "unreadable"
    return "unreadable"


@contextmanager
def _content(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        yield unpacked(file)


def _warc(path: Path, rows: Iterator[int]) -> Iterator[bytes]:
    with _content(path) as listed, _content(path) as copied:
        yield from warc_records(listed, copied, rows)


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
