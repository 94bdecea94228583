"""Sentence vectors in the SQLite file, searched exactly."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from indexer.metadata import Filter
from indexer.stores.embedded.reader import Reader
from indexer.stores.embedded.records import Records, SentenceRows
from indexer.stores.embedded.writer import Writer
from indexer.stores.protocol import Encoded, Neighbour, Stored, Vectors, nearest_rows

_BLOCK = 30_000  # sentences that are searched at once, so that memory does not follow the index


class EmbeddedVectors:
    """There is no graph to build, mend or fall behind; the price is a time that grows with the index."""

    def __init__(self, reader: Reader, writer: Writer) -> None:
        self._reader, self._writer = reader, writer

    def model(self) -> str | None:
        return self._reader.read(Records.vector_model)

    def begin(self, model: str, dimensions: int) -> None:
        if self.model() != model:
            with self._writer.transaction() as records:
                records.begin_vectors(model)

    def count_lacking(self) -> int:
        return self._reader.read(Records.count_without_vectors)

    def lacking(self) -> Iterator[Stored]:
        row = 0
        while page := self._reader.read(partial(Records.without_vectors_after, row=row)):
            yield from page.values()
            row = max(page)

    def put(self, batch: Sequence[Encoded]) -> None:
        with self._writer.transaction() as records:
            records.put_vectors(batch)

    def nearest(self, vectors: Vectors, side: bool, limit: int, filter: Filter) -> list[list[Neighbour]]:
        best: list[list[Neighbour]] = [[] for _ in vectors]
        row, read = 0, partial(Records.sentences_after, side=side, filter=filter, enough=_BLOCK)
        while len(vectors) and (block := self._reader.read(partial(read, row=row))).ids:
            for own, found in zip(best, _nearest_in(block, vectors, limit), strict=True):
                own[:] = sorted([*own, *found], key=lambda one: -one.cosine)[:limit]
            row = block.last_row
        return best


def _nearest_in(block: SentenceRows, vectors: Vectors, limit: int) -> Iterator[list[Neighbour]]:
    starts = np.frombuffer(block.starts, "<u4")
    stored = np.frombuffer(block.vectors, np.int8).reshape(len(starts), -1)
    for found in nearest_rows(vectors, stored, limit):
        yield [Neighbour(block.ids[n], int(starts[n]), cosine) for n, cosine in found]
