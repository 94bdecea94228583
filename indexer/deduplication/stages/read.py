"""The first stage: shards to parts."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress, count
from typing import Any, NamedTuple

from indexer.deduplication.options import Sizes
from indexer.deduplication.work.corpus import Part, Record, write_part
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner, collected_warnings, repeat_warnings
from indexer.document import Rejected
from indexer.errors import InputError
from indexer.readers import ReadOptions, Shard, Sourced, read_shard

_MOST_OF_INPUT = 0.3  # of its bytes: while one worker read more, the others would have nothing to do

Stamp = tuple[int, int, int]
Reader = Callable[[Shard, ReadOptions], Iterator[Sourced]]


class InMemory(NamedTuple):
    """Records that a program holds. They are read as a pipe is: once, and by this process."""

    shard: Shard
    read: Reader
    table: Any = None
    """The same as an Arrow table, if they came as a table and are to be written as Parquet."""


@dataclass(frozen=True)
class Unit:
    """What one task reads: a large file, some small ones, or a stream."""

    place: Place
    records: Callable[[], Iterable[Record | Rejected]]
    shards: tuple[Shard, ...] = ()
    stamps: tuple[Stamp, ...] = ()
    """One for each shard, where they are files. A stream can be read only once, and only by this process."""

    @property
    def bytes(self) -> int:
        return sum(stamp[0] for stamp in self.stamps)

    def check_unchanged(self) -> None:
        for shard, stamp in zip(self.shards, self.stamps, strict=False):
            if stamp_of(shard) != stamp:
                raise InputError(
                    f"{shard.name} changed during the run. Run the same command again. "
                    "With --scheduler, check that every worker has this very file under that path."
                )


def stamp_of(shard: Shard) -> Stamp | None:
    """What changes whenever a file does, even if its time of modification is set back."""
    status = shard.path.stat() if shard.path else None
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if status else None


def units_of(
    shards: Sequence[Shard],
    options: ReadOptions,
    folder: Place,
    sizes: Sizes,
    *settings: object,
    read: Reader = read_shard,
) -> list[Unit]:
    """Each has a place of its own, so that one changed shard costs only its own reading."""
    units: list[Unit] = []
    files: dict[Shard, Stamp] = {}

    def add(shards: tuple[Shard, ...], stamps: tuple[Stamp, ...] = ()) -> None:
        place = folder.keyed("read", shards, stamps or uuid.uuid4(), options, sizes, settings, folder)
        if (retry := place / "retry").exists():
            place.delete()
        units.append(Unit(place, partial(_records, read, shards, options, retry), shards, stamps))

    def add_files() -> None:
        if files:
            add(tuple(files), tuple(files.values()))
            files.clear()

    for shard in shards:
        if (stamp := stamp_of(shard)) is None:
            add_files()
            add((shard,))
            continue
        if (
            len(files) == sizes.unit_files
            or sum(one[0] for one in (*files.values(), stamp)) > sizes.unit_bytes
        ):
            add_files()
        files[shard] = stamp
    add_files()
    return units


def parts_of(units: Sequence[Unit], runner: Runner, sizes: Sizes) -> Iterator[Part]:
    """Each part, in order.

    A stream or a very large file is read here, a part at a time, so that workers can go on with each part.
    """
    for unit in units:
        if (unit.place / "parts").exists() and (warned := unit.place / "warnings").exists():
            repeat_warnings(warned.load())
    most = _MOST_OF_INPUT * sum(unit.bytes for unit in units)
    is_sent = [bool(unit.stamps) and unit.bytes <= most for unit in units]
    sent = ((unit.place / "parts", unit) for unit in compress(units, is_sent))
    results = runner.placed(partial(_read, sizes, runner.is_remote), sent)
    shards = 0
    for unit, was_sent in zip(units, is_sent, strict=True):
        for part in next(results) if was_sent else _read_here(unit, sizes):
            yield replace(part, first_shard=shards)
        shards += len(unit.shards)


def _read(sizes: Sizes, is_remote: bool, _: Place, unit: Unit) -> list[Part]:
    if is_remote:
        unit.check_unchanged()
    return list(_written(unit, sizes))


def _read_here(unit: Unit, sizes: Sizes) -> Iterator[Part]:
    if (listed := unit.place / "parts").exists():
        yield from listed.load()
        return
    parts = []
    for part in _written(unit, sizes):
        parts.append(part)
        yield part
    listed.save(parts)


def _written(unit: Unit, sizes: Sizes) -> Iterator[Part]:
    """The reader's warnings are saved too: a rerun that reads nothing must still tell of a damaged file."""
    items = iter(unit.records())
    warnings: list[str] = []
    for number in count():
        with collected_warnings(warnings):
            if (first := next(items, None)) is None:
                break
            part = write_part(unit.place / number, chain([first], items), sizes)
        yield part
    if warnings:
        (unit.place / "warnings").save(warnings)


def _records(
    read: Reader, shards: Sequence[Shard], options: ReadOptions, retry: Place
) -> Iterator[Record | Rejected]:
    """A shard that fails as a whole is read again on the next run: an extra may be installed by then."""
    for number, shard in enumerate(shards):
        for found in read(shard, options):
            if isinstance(found.outcome, Rejected):
                if found.outcome.origin == shard.name:
                    retry.save(None)
                yield found.outcome
            else:
                yield Record(found.outcome, found.original or b"", number, found.row or 0)
