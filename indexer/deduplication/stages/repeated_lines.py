"""The stages that cut, from the kept records, the lines that many of them hold.

A repeated paragraph is made of repeated lines, so it goes with them.
"""

import heapq
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from indexer.analysis.analyser import syllables_of
from indexer.analysis.arrays import Ints, among
from indexer.analysis.hashing import hash_text
from indexer.deduplication.grouping import Grouped
from indexer.deduplication.options import Sizes
from indexer.deduplication.work.corpus import Part
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.deduplication.work.shuffle import Shuffle, as_rows
from indexer.pipeline.observer import Observer
from indexer.readers import ReadOptions
from indexer.readers.records.conversion import RESERVED, text_paths
from indexer.readers.records.fields import value_at
from indexer.writers.records import fields_of

_HELD = np.dtype([("key", "<u8"), ("number", "<u4")])
_LISTED = 20
_SYLLABLES_PER_LINE = 20  # to size the partitions by
_WORD = re.compile(r"[^\W\d_]")  # a line of figures alone is a cell of a table
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|[\r\n]")


@dataclass
class Cut:
    """What `--cut-repeated` took from the kept records."""

    lines: int = 0
    documents: int = 0
    spared: int = 0
    """Documents that were left whole, as they have no other lines."""
    markup: int = 0
    """Documents that were left whole, as their text is HTML."""
    syllables_by_shard: Counter[int] = field(default_factory=Counter)
    commonest: list[tuple[str, int]] = field(default_factory=list)
    """Lines, each with the number of kept documents that held it."""


@dataclass(frozen=True)
class Cutter:
    grouped: Grouped
    options: ReadOptions
    holders: int
    sizes: Sizes

    @property
    def place(self) -> Place:
        return self.grouped.place.keyed("cut", self.holders)

    def run(self, runner: Runner, observer: Observer) -> Cut:
        corpus, lines, total = self.grouped.corpus, self._lines, Cut()
        observer.begin("Counting lines", len(corpus))
        for count in runner.each(self._scatter, lines.stage, corpus.blocks):
            observer.advance(count)
        tops = runner.each(self._count, self._repeated.stage, range(lines.partitions))
        for count, key, number in heapq.nlargest(_LISTED, (one for top in tops for one in top)):
            [(part, row)] = corpus.by_part(np.array([number]))
            [original] = part.originals(row)
            line = next(line for line in self._lines_in(fields_of(original)) if _key(line) == key)
            total.commonest.append((line.strip(), count))
        observer.begin("Cutting", len(corpus))
        for block, cut in enumerate(runner.each(self._cut, self.place / "cuts", corpus.blocks)):
            total.lines += cut.lines
            total.documents += cut.documents
            total.spared += cut.spared
            total.markup += cut.markup
            total.syllables_by_shard += cut.syllables_by_shard
            observer.advance(len(corpus.numbers_in(block)))
        return total

    def changes(self, part: Part) -> dict[int, dict[str, Any]]:
        """For each row that was cut, its fields that changed."""
        changes: dict[int, dict[str, Any]] = self._changes_of(part).load()
        return changes

    def _changes_of(self, part: Part) -> Place:
        return self.place / "changes" / f"{part.place.path.parent.name}.{part.place.path.name}"

    @property
    def _lines(self) -> Shuffle:
        corpus = self.grouped.corpus
        partitions = corpus.syllables // _SYLLABLES_PER_LINE // self.sizes.partition_rows + 1
        return Shuffle(self.place / "lines", "held", _HELD, len(corpus.blocks), partitions)

    @property
    def _repeated(self) -> Shuffle:
        lines = self._lines
        return Shuffle(self.place / "repeated", "held", _HELD, lines.partitions, lines.runs)

    def _scatter(self, _: Place, block: int) -> int:
        pieces = [np.empty(0, _HELD)]
        for part, first, rows in self._kept_in(block):
            keys = [{*map(_key, self._lines_in(fields_of(one)))} - {0} for one in part.originals(rows)]
            flat = np.array([key for own in keys for key in own], np.uint64)
            pieces.append(as_rows(_HELD, flat, (first + rows).repeat(list(map(len, keys)))))
        held = np.concatenate(pieces)
        self._lines.write(block, [(held, self._lines.partition_of(held["key"]))])
        return len(self.grouped.corpus.numbers_in(block))

    def _count(self, _: Place, partition: int) -> list[tuple[int, int, int]]:
        """Sends each repeated line back to its holders. Returns the commonest: count, key and a holder."""
        batches = partial(self._lines.read, partition, self.sizes.batch_rows)
        firsts, counts = np.empty(0, _HELD), np.empty(0, np.int64)
        for batch in batches():
            both, weights = np.concatenate((firsts, batch)), np.concatenate((counts, np.ones(len(batch))))
            _keys, places, kinds = np.unique(both["key"], return_index=True, return_inverse=True)
            firsts, counts = both[places], np.bincount(kinds, weights).astype(np.int64)
        firsts, counts = firsts[counts >= self.holders], counts[counts >= self.holders]
        repeated = (batch[among(batch["key"], firsts["key"].copy())] for batch in batches())
        self._repeated.write(
            partition, ((rows, self.grouped.corpus.block_of(rows["number"])) for rows in repeated)
        )
        listed = zip(counts.tolist(), firsts["key"].tolist(), firsts["number"].tolist(), strict=True)
        return heapq.nlargest(_LISTED, listed)

    def _cut(self, _: Place, block: int) -> Cut:
        held, cut = self._repeated.read_whole(block), Cut()
        repeated = set(np.unique(held["key"]).tolist())
        for part, _first, rows in self._kept_in(block):
            changes, gone = {}, []
            for row, original in zip(rows.tolist(), part.originals(rows), strict=True):
                fields = fields_of(original)
                lines = [line for line in self._lines_in(fields) if _WORD.search(line)]
                cut_lines = [line for line in lines if _key(line) in repeated]
                cut.markup += not text_paths(fields, self.options)
                cut.spared += 0 < len(cut_lines) == len(lines)
                if 0 < len(cut_lines) < len(lines):
                    changes[row] = self._without(fields, repeated)
                    cut.lines += len(cut_lines)
                    gone.append("\n".join(cut_lines))
            for shard, text in zip(part.shards()[list(changes)].tolist(), syllables_of(gone), strict=True):
                cut.syllables_by_shard[shard] += len(text)
            cut.documents += len(changes)
            self._changes_of(part).save(changes)
        return cut

    def _kept_in(self, block: int) -> Iterator[tuple[Part, int, Ints]]:
        """Each part with the number of its first document, and its kept rows."""
        corpus = self.grouped.corpus
        numbers = corpus.numbers_in(block)
        first = int(numbers[:1].sum())
        for part, _ in corpus.by_part(numbers):
            yield part, first, self.grouped.kept_rows(first, part.size)
            first += part.size

    def _lines_in(self, fields: Mapping[str, Any]) -> list[str]:
        texts: list[str] = []
        for path in text_paths(fields, self.options):
            _mapped(value_at(fields, path), texts.append)
        return [line for text in texts for line in _LINE.findall(text)]

    def _without(self, fields: dict[str, Any], repeated: set[int]) -> dict[str, Any]:
        """The top-level fields that change when these lines are cut."""
        changed = json.loads(json.dumps(fields))
        for path in text_paths(fields, self.options):
            _replace(changed, path, _mapped(value_at(fields, path), partial(_cut_text, repeated)))
        if isinstance(changed.get(RESERVED), dict):  # its offsets were into the whole text
            changed[RESERVED] = {
                name: value
                for name, value in changed[RESERVED].items()
                if name not in ("headings", "pages", "quotations")
            }
        return {name: value for name, value in changed.items() if value != fields[name]}


def _key(line: str) -> int:
    """Equal for lines that differ only in spacing or in how accents are encoded. 0 for one with no word."""
    return hash_text(" ".join(unicodedata.normalize("NFC", line).split())) if _WORD.search(line) else 0


def _cut_text(repeated: set[int], text: str) -> str:
    """A paragraph that goes takes the blank lines after it along, and the text ends as it did."""
    kept: list[str] = []
    was_cut = False
    for line in _LINE.findall(text):
        if _key(line) in repeated:
            was_cut = True
        elif not (was_cut and line.isspace() and (not kept or kept[-1].isspace())):
            kept.append(line)
            was_cut = False
    left = "".join(kept)
    return left.rstrip("\r\n") + text[len(text.rstrip("\r\n")) :] if was_cut else left


def _mapped(value: Any, change: Callable[[str], Any]) -> Any:
    """A text field holds a string, or a list of them."""
    if isinstance(value, list):
        return [_mapped(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _replace(fields: Any, path: str, new: Any) -> None:
    """Sets the value that `value_at` finds."""
    names = range(len(fields)) if isinstance(fields, list) else fields
    keys = {str(name): name for name in names}
    with suppress(KeyError):
        fields[value_at(keys, path) if "." not in path else keys[path]] = new
        return
    first, _, rest = path.partition(".")
    _replace(value_at(fields, first), rest, new)
