"""The last stage: the kept records, into one file or into one for each shard."""

import gzip
from collections.abc import Callable, Iterable, Iterator, Sequence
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
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions, Shard
from indexer.readers.compression import unpacked
from indexer.readers.detection import COLLECTIONS, is_record, kind_of
from indexer.readers.failures import Unreadable
from indexer.readers.limits import TEXT_BYTES
from indexer.readers.source import Source
from indexer.writers.output_files import Packed, remove_drafts, write_whole
from indexer.writers.parquet import Row, can_open, parquet_chunks
from indexer.writers.records import columns_of, is_parquet, kept_chunks, with_changes
from indexer.writers.warc import warc_records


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
            _check_unchanged(unit)
        paths = [Path(shard.location) for shard in shards]
        sources = ((paths[shard], map(_row, rows)) for shard, rows in groupby(every(), lambda one: one.shard))
        return parquet_chunks(paths[0], sources)


def write_shards(
    records: KeptRecords,
    units: Sequence[Unit],
    targets: Sequence[Path],
    options: ReadOptions,
    runner: Runner,
    observer: Observer,
) -> None:
    """An output that an earlier run finished, and that has not changed since, is not written again."""
    cut = records.cutter.holders if records.cutter else None
    stage, taken = records.grouped.place.keyed("write", targets, cut), set(targets)
    tasks, first = [], 0
    for number, unit in enumerate(units):
        own = list(targets[first : first + len(unit.shards)])
        if (done := stage / number).exists() and any(_stamp(path) != stamp for path, stamp in done.load()):
            done.path.unlink()
        spare = [_as_json_lines(target) not in taken for target in own]
        tasks.append((unit, first, own, spare))
        first += len(unit.shards)
    observer.begin("Writing")
    written = runner.each(partial(_write_unit, records, options), stage, tasks)
    remove_drafts([path for files in written for path, _ in files])


def _write_unit(
    records: KeptRecords, options: ReadOptions, _: Place, task: tuple[Unit, int, list[Path], list[bool]]
) -> list[tuple[Path, Stamp | None]]:
    unit, first, targets, spare = task
    _check_unchanged(unit)
    written = []
    for number, (shard, target, has_spare) in enumerate(zip(unit.shards, targets, spare, strict=True), first):
        kept = partial(records.within, range(number, number + 1))
        kind = kind_of_shard(shard, options)
        is_cut = kind not in ("json_lines", "json", "table", "parquet") and any(one.changes for one in kept())
        chunks = None if is_cut else _in_own_format(shard, kind, target, kept)
        if chunks is None and (kind in (*COLLECTIONS, "stream") or any(kept())):
            if not has_spare:
                raise InputError(f"Two inputs would both be written to {_as_json_lines(target)}. Rename one.")
            target = _as_json_lines(target)
            chunks = _in_own_format(shard, "json_lines", target, kept)
        target.parent.mkdir(parents=True, exist_ok=True)
        if chunks is None:
            target.unlink(missing_ok=True)  # an earlier run may have kept it
        else:
            write_whole([(target, chunks)], tidy=False)
        written.append((target, _stamp(target)))
    return written


def _in_own_format(
    shard: Shard, kind: str, target: Path, kept: Callable[..., Iterator[Kept]]
) -> Iterable[bytes] | None:
    """None where that cannot be written, or where the file is one document and does not stay."""

    def lines() -> Iterator[tuple[str, bytes]]:
        return (_line(shard, one) for one in kept())

    path = Path(shard.location)
    match kind:
        case "json_lines":
            return kept_chunks(lines, Path("kept.jsonl"))
        case "json":
            return kept_chunks(lines, Path("kept.json"))
        case "table":
            columns = columns_of(one.original for one in kept(dropped_too=True))
            return kept_chunks(
                lines, Path("kept.tsv" if {".tsv", ".tab"} & {*target.suffixes} else "kept.csv"), columns
            )
        case "parquet":
            return parquet_chunks(path, iter([(path, map(_row, kept()))]))
        case "warc":
            chunks = _warc(path, (one.row for one in kept()))
            # The tools of web archives need each record compressed by itself.
            return (
                Packed(gzip.compress(one, 6, mtime=0) for one in chunks) if target.suffix == ".gz" else chunks
            )
    return (
        Packed(_copied(path)) if kind not in (*COLLECTIONS, "stream", "unreadable") and any(kept()) else None
    )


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


def _as_json_lines(target: Path) -> Path:
    return target.with_name(f"{target.name}.jsonl")


def _stamp(path: Path) -> Stamp | None:
    return stamp_of(Shard("", str(path)))


def _check_unchanged(unit: Unit) -> None:
    """Some formats are written from the input itself, by row."""
    for shard, stamp in zip(unit.shards, unit.stamps, strict=False):
        if stamp_of(shard) != stamp:
            raise InputError(f"{shard.name} changed during the run. Run the same command again.")
