"""Rows regrouped through files. Each task of one stage writes a run, which has a piece for each partition."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints
from indexer.deduplication.work.folder import Place

Rows = NDArray[np.void]
_OFFSET = np.dtype("<i8")


@dataclass(frozen=True)
class Shuffle:
    """A run is the offsets of its pieces, and then their rows."""

    stage: Place
    name: str
    dtype: np.dtype[Any]
    runs: int
    partitions: int

    def partition_of(self, keys: Hashes) -> Ints:
        """Each partition is a range of keys, the lowest first."""
        return ((keys >> np.uint64(32)) * np.uint64(self.partitions) >> np.uint64(32)).astype(np.int64)

    def write(self, run: int, batches: Iterable[tuple[Rows, Ints]]) -> None:
        """Rows, with the partition of each. A batch may have none below those of an earlier batch."""
        counts = np.zeros(self.partitions + 1, _OFFSET)
        with self._place(run).writing() as file:
            file.seek(counts.nbytes)
            for rows, partitions in batches:
                narrow = partitions.astype(np.min_scalar_type(self.partitions))  # sorts by radix
                file.write(rows.take(narrow.argsort(kind="stable")).data)
                counts[1:] += np.bincount(partitions, minlength=self.partitions)
            file.seek(0)
            file.write(counts.cumsum().astype(_OFFSET).data)

    def read(self, partition: int, rows_at_once: int) -> Iterator[Rows]:
        """A partition in the order of the runs, in one batch or more. No piece is split."""
        pieces, size = [], 0
        for run in range(self.runs):
            with self._place(run).path.open("rb") as file:
                file.seek(partition * _OFFSET.itemsize)
                start, end = np.frombuffer(file.read(2 * _OFFSET.itemsize), _OFFSET).tolist()
                file.seek((self.partitions + 1) * _OFFSET.itemsize + start * self.dtype.itemsize)
                pieces.append(file.read((end - start) * self.dtype.itemsize))
            if (size := size + end - start) >= rows_at_once:
                yield np.frombuffer(b"".join(pieces), self.dtype)
                pieces, size = [], 0
        yield np.frombuffer(b"".join(pieces), self.dtype)

    def read_whole(self, partition: int) -> Rows:
        [rows] = self.read(partition, 2**63)
        return rows

    def _place(self, run: int) -> Place:
        return (self.stage / run).beside(self.name)


def as_rows(dtype: np.dtype[Any], *columns: NDArray[Any] | int) -> Rows:
    """The columns in the order of the type's fields, broadcast to the shape of the first and flattened."""
    rows = np.empty(np.shape(columns[0]), dtype)
    for name, column in zip(dtype.names or (), columns, strict=True):
        rows[name] = column
    return rows.ravel()
