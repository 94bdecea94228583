"""The records of a run, set aside in parts, so that an input is read once and no text is held in memory.

A document's number is its place in the input. A block is a run of parts, the share of one task.
"""

import pickle
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, run_bounds
from indexer.deduplication.options import Sizes
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.shuffle import Rows
from indexer.document import Document, Rejected

ENTRY = np.dtype([("start", "<i8"), ("middle", "<i8"), ("end", "<i8"), ("shard", "<i4"), ("row", "<i8")])
"""Where a record's document, and then its original, lie in the part's file; and where it came from."""

# A tuple of its values is pickled several times faster than a Document.
_FIELDS = [field.name for field in fields(Document)]
_values_of = attrgetter(*_FIELDS)


class Record(NamedTuple):
    document: Document
    original: bytes = b""
    shard: int = 0
    """Among the shards that were read together."""
    row: int = 0


@dataclass(frozen=True)
class Part:
    place: Place
    size: int
    first_shard: int = 0
    """The number, among all the shards, of the first that was read with it."""

    def shards(self) -> Ints:
        """The number of each document's shard."""
        return self.table("entries", ENTRY)["shard"].astype(np.int64) + self.first_shard

    def table(self, name: str, dtype: np.dtype[Any]) -> Rows:
        """A row for each document. Only those that are asked for are read."""
        return np.memmap(self.place.beside(name).path, dtype, "r") if self.size else np.empty(0, dtype)

    def documents(self, rows: Ints | slice = slice(None)) -> Iterator[Document]:
        pieces = self._pieces(rows, "start", "middle")
        return (Document(**dict(zip(_FIELDS, pickle.loads(piece), strict=True))) for piece in pieces)

    def originals(self, rows: Ints) -> Iterator[bytes]:
        return self._pieces(rows, "middle", "end")

    def rejections(self) -> list[tuple[int, Rejected]]:
        """Each with the number of this part's documents that came before it."""
        rejections: list[tuple[int, Rejected]] = self.place.beside("rejected").load()
        return rejections

    def _pieces(self, rows: Ints | slice, first: str, last: str) -> Iterator[bytes]:
        entries = self.table("entries", ENTRY)[rows]
        with self.place.beside("records").path.open("rb") as file:
            for start, end in zip(entries[first].tolist(), entries[last].tolist(), strict=True):
                file.seek(start)
                yield file.read(end - start)


def write_part(place: Place, items: Iterable[Record | Rejected], sizes: Sizes) -> Part:
    """Takes as many items as fill a part."""
    entries: list[tuple[int, ...]] = []
    rejections, end, characters = [], 0, 0
    with place.beside("records").writing() as file:
        for item in items:
            if isinstance(item, Rejected):
                rejections.append((len(entries), item))
            else:
                start = end
                middle = start + file.write(pickle.dumps(_values_of(item.document), pickle.HIGHEST_PROTOCOL))
                end = middle + file.write(item.original)
                entries.append((start, middle, end, item.shard, item.row))
                characters += len(item.document.text)
            if len(entries) + len(rejections) >= sizes.part_records or characters >= sizes.part_characters:
                break
    with place.beside("entries").writing() as file:
        file.write(np.array(entries, ENTRY).data)
    place.beside("rejected").save(rejections)
    return Part(place, len(entries))


class Corpus:
    """Only its place travels with a task: the list of parts is long, and each worker loads it once."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self.parts: list[Part]
        self.parts, self._block_parts, self.syllables = place.load()
        self.firsts: Ints = np.cumsum([0, *(part.size for part in self.parts)])
        """The number of each part's first document, and then the size of the corpus."""
        self._block_firsts = self.firsts[self._block_parts]

    @classmethod
    def saved(cls, place: Place, parts: Sequence[Part], syllables: Sequence[int], sizes: Sizes) -> "Corpus":
        bounds, documents, length = [0], 0, 0
        for end, (part, its_length) in enumerate(zip(parts, syllables, strict=True), 1):
            documents, length = documents + part.size, length + its_length
            if documents >= sizes.block_documents or length >= sizes.block_syllables or end == len(parts):
                bounds.append(end)
                documents = length = 0
        place.save((parts, bounds, sum(syllables)))
        return cls(place)

    def __reduce__(self) -> tuple[Any, ...]:
        return _opened, (self._place,)

    def __len__(self) -> int:
        return int(self.firsts[-1])

    @property
    def blocks(self) -> range:
        return range(len(self._block_parts) - 1)

    def parts_with(self, shards: range) -> range:
        """The parts that were read along with any of these shards."""
        first_shard = attrgetter("first_shard")
        last = bisect_right(self.parts, shards.start, key=first_shard) - 1
        start = bisect_left(self.parts, self.parts[last].first_shard, key=first_shard) if last >= 0 else 0
        return range(start, bisect_left(self.parts, shards.stop, key=first_shard))

    def numbers_in(self, block: int) -> Ints:
        return np.arange(int(self._block_firsts[block]), int(self._block_firsts[block + 1]))

    def block_of(self, numbers: Ints) -> Ints:
        blocks: Ints = self._block_firsts.searchsorted(numbers, "right") - 1
        return blocks

    def documents(self, numbers: Ints) -> Iterator[Document]:
        """It is quickest with the numbers in order."""
        return (document for part, rows in self.by_part(numbers) for document in part.documents(rows))

    def rows(self, name: str, dtype: np.dtype[Any], numbers: Ints) -> Rows:
        """These documents' rows of a table that every part has."""
        distinct, places = np.unique(numbers, return_inverse=True)
        pieces = [part.table(name, dtype).take(rows).tobytes() for part, rows in self.by_part(distinct)]
        return np.frombuffer(b"".join(pieces), dtype).take(places)

    def by_part(self, numbers: Ints) -> Iterator[tuple[Part, Ints]]:
        owners = self.firsts.searchsorted(numbers, "right") - 1
        for start, end in pairwise(run_bounds(owners).tolist()):
            yield self.parts[owners[start]], numbers[start:end] - self.firsts[owners[start]]


@lru_cache(maxsize=2)
def _opened(place: Place) -> Corpus:
    return Corpus(place)
