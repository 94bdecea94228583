"""The stages that bring together documents with a key in common (locality-sensitive hashing)."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Hashes, Ints, distinct, ranges, run_bounds
from indexer.analysis.hashing import shingles
from indexer.analysis.key_table import KeyTable
from indexer.deduplication.options import Policy, Sizes
from indexer.deduplication.stages.signatures import BINS, SKETCH, mixed
from indexer.deduplication.work.corpus import Corpus
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.shuffle import Rows, Shuffle, as_rows
from indexer.pipeline.batching import batched

MEMBER = np.dtype([("key", "<u8"), ("rank", "<u4"), ("number", "<u4")])
PAIR = np.dtype([("number", "<u4"), ("target", "<u4"), ("target_rank", "<u4")])
RANK = np.dtype("<u4")
"""A document's place in the order of keeping, from 1. It is 0 for one that is settled without a verdict."""

ASKED = 8
"""Runs of a text that are looked for in longer texts."""

_ROWS = 3  # with a Jaccard index J, two texts meet with a chance of 1 - (1 - J^3)^42: 0.996 at 0.5
_STORY_ROWS = 2  # and with these bands too, of 1 - (1 - J^2)^63 at least: 0.92 at 0.2
_HEADS, _CROWD_HEADS = 8, 2
_RUN, _WINDOW = 8, 8  # a text of 15 syllables has one such run chosen, as has any text that holds it
_HOLDERS = 16
_ASKS = np.uint32(1 << 31)  # in a rank: the member looks for the run, and does not offer it


@dataclass(frozen=True)
class Buckets:
    """Where the members and pairs of one grouping lie."""

    corpus: Corpus
    place: Place
    policy: Policy
    sizes: Sizes

    @property
    def ranks(self) -> Place:
        return self.place / "ranks"

    @property
    def bands(self) -> Shuffle:
        keys = BINS // _ROWS + (BINS // _STORY_ROWS if self.policy.min_coverage else 0)
        return self._members("bands", keys * len(self.corpus))

    @property
    def runs(self) -> Shuffle:
        return self._members("runs", 2 * self.corpus.syllables // _WINDOW)

    @property
    def margins(self) -> Shuffle:
        return self._members("margins", len(self.corpus.blocks) * self.sizes.partition_rows)

    def pairs(self, members: Shuffle) -> Shuffle:
        """A partition for each block."""
        stage = self.place / f"pairs-of-{members.name}"
        return Shuffle(stage, "pairs", PAIR, members.partitions, len(self.corpus.blocks))

    def ranks_in(self, block: int) -> NDArray[np.uint32]:
        numbers = self.corpus.numbers_in(block)
        return np.fromfile(self.ranks.path, RANK, len(numbers), offset=numbers[:1].sum() * RANK.itemsize)

    def _members(self, name: str, rows: int) -> Shuffle:
        partitions = max(-(-rows // self.sizes.partition_rows), 1)
        return Shuffle(self.place / "members", name, MEMBER, len(self.corpus.blocks), partitions)


def scatter(buckets: Buckets, _: Place, block: int) -> int:
    """Writes the keys of a block's documents. Returns how many documents it has."""
    every_rank = buckets.ranks_in(block)
    numbers, ranks = buckets.corpus.numbers_in(block)[every_rank > 0], every_rank[every_rank > 0]
    sketches = buckets.corpus.rows("sketches", SKETCH, numbers)

    def write(shuffle: Shuffle, members: Rows) -> None:
        members = members[members["key"] != 0]
        shuffle.write(block, [(members, shuffle.partition_of(members["key"]))])

    write(buckets.bands, as_rows(MEMBER, _band_keys(sketches, buckets.policy), ranks, numbers))
    margins = np.sort(sketches["margins"]).T
    margins[1:][margins[1:] == margins[:-1]] = 0
    # A footer is learnt from a bucket's first members, which must be a fair sample and not the longest.
    write(buckets.margins, as_rows(MEMBER, margins, ranks * np.uint32(0x9E3779B1), numbers))
    if buckets.policy.drop_contained:
        write(buckets.runs, np.frombuffer(b"".join(_run_members(buckets.corpus, numbers, ranks)), MEMBER))
    return len(every_rank)


def _band_keys(sketches: Rows, policy: Policy) -> Hashes:
    """A row of keys for each band, with 0 for none."""
    bins = sketches["signature"].T
    keys = [mixed(sketches["wording"])]
    if policy.exact_only:
        return np.array(keys)
    # Among a million bulletins of one form, only their figures bring a bulletin and its copy together.
    figures = np.zeros(len(sketches), np.uint64)
    for word in sketches["figures"].T:
        figures = mixed(figures ^ word)
    keys += [np.where(figures != 0, mixed(figures + bins[place]), 0) for place in range(2)]
    for rows in (_ROWS, _STORY_ROWS) if policy.min_coverage else (_ROWS,):
        for first in range(0, BINS, rows):
            band = np.full(len(sketches), len(keys), np.uint64)
            for row in bins[first : first + rows]:
                band = band << np.uint64(16) | row
            keys.append(mixed(band))
    return np.array(keys)


def _run_members(corpus: Corpus, numbers: Ints, ranks: NDArray[np.uint32]) -> Iterator[bytes]:
    batches = batched(corpus.documents(numbers))
    texts = (text for batch in batches for text in syllables_of([document.text for document in batch]))
    for text, number, rank in zip(texts, numbers, ranks, strict=True):
        yield run_members(text.folded, rank, number)


def run_members(text: Hashes, rank: int, number: int) -> bytes:
    """A text offers its winnowed runs, and asks who else has a few of them, taken from all along it."""
    least, window = shingles(text, _RUN), 1
    if len(least) < _WINDOW:
        return b""
    while window < _WINDOW:  # the least in a window is the lesser of those in its halves
        least, window = np.minimum(least[:-window], least[window:]), 2 * window
    asked = least[np.arange(1, 2 * ASKED, 2) * len(least) // (2 * ASKED)]
    members = as_rows(MEMBER, mixed(np.concatenate((asked, distinct(least)))), rank, number)
    members["rank"][:ASKED] |= _ASKS
    return members.tobytes()


def pair_up(buckets: Buckets, members: Shuffle, _: Place, partition: int) -> None:
    """Pairs each member with the heads of its bucket that rank before it.

    So each of a million copies of an article meets a few documents, not all.
    """
    is_contained = members.name == "runs"
    heads = heads_of(members, partition, _HOLDERS if is_contained else _HEADS, 2, buckets.sizes)
    keys = np.ascontiguousarray(heads["key"])
    shared = KeyTable.of(distinct(keys))

    def pairs(batch: Rows) -> tuple[Rows, Ints]:
        batch = batch[batch["rank"] >= _ASKS] if is_contained else batch
        batch = batch[shared.holds(batch["key"])]
        firsts, ends = keys.searchsorted(batch["key"]), keys.searchsorted(batch["key"], "right")
        counts = np.where(
            is_contained | (batch["rank"] <= heads["rank"][ends - 1]), ends - firsts, _CROWD_HEADS
        )
        ours, theirs = batch.repeat(counts), heads.take(ranges(firsts, counts))
        found = as_rows(PAIR, ours["number"], theirs["number"], theirs["rank"])
        found = found[theirs["rank"] < ours["rank"] & ~_ASKS]
        return found, buckets.corpus.block_of(found["number"])

    buckets.pairs(members).write(partition, map(pairs, members.read(partition, buckets.sizes.batch_rows)))


def heads_of(members: Shuffle, partition: int, count: int, least_size: int, sizes: Sizes) -> Rows:
    """The first members of each bucket that has that size or more, by key and then by rank."""
    batches = partial(members.read, partition, sizes.batch_rows)
    keys = np.empty(0, np.uint64)
    for batch in batches():
        keys = np.sort(np.concatenate((keys, batch["key"])))
        # No more than `least_size` of each are kept.
        keys = np.concatenate((keys[:least_size], keys[least_size:][keys[least_size:] != keys[:-least_size]]))
    large = KeyTable.of(keys[places_in_runs(keys) == least_size - 1])
    heads = np.empty(0, MEMBER)
    for batch in batches():
        heads = np.concatenate((heads, batch[large.holds(batch["key"])]))
        heads = heads.take(np.lexsort((heads["rank"], heads["key"])))
        heads = heads[places_in_runs(heads["key"]) < count]
    return heads


def places_in_runs(values: Hashes) -> Ints:
    """How many equal values come straight before each."""
    bounds = run_bounds(values)
    return np.arange(len(values)) - bounds[:-1].repeat(np.diff(bounds))
