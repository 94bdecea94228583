"""Test sets in a run: their items in the work folder, and the records that go for them."""

import hashlib
import heapq
import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from indexer.deduplication.ledger import Held
from indexer.deduplication.stages.candidates import grounds_of
from indexer.deduplication.stages.items import Tables, tables_of
from indexer.deduplication.stages.leaks import LeakTest, Suspect, without_frames
from indexer.deduplication.work.corpus import Corpus, Part
from indexer.deduplication.work.folder import Place
from indexer.document import Document, Rejected, name_of
from indexer.errors import InputError
from indexer.matching.options import Evidence

_MOST_CHARACTERS = 200_000_000  # the tables take some 20 bytes for each, while they are made


class HeldOut(NamedTuple):
    """One test set, as it was given."""

    name: str
    documents: Iterable[Document | Rejected]
    is_index: bool = False


class Item(NamedTuple):
    file: int
    name: str
    origin: str
    text: str


@dataclass(frozen=True)
class Items:
    """The items of all the test sets of a run. Only this handle travels with a task."""

    place: Place
    min_passage: int
    files: tuple[tuple[str, int], ...]
    """The name of each test set, and how many items it has."""

    @classmethod
    def saved(cls, test_sets: Sequence[HeldOut], folder: Place, evidence: Evidence) -> "Items":
        items, documents = _read(test_sets)
        digest = hashlib.sha256()
        for item in items:
            digest.update(f"{item[:-1]}{len(item.text)}:{item.text}".encode("utf-16-le", "surrogatepass"))
        place = folder.keyed("items", digest.hexdigest(), evidence)
        folder.keep_only("items", [place])
        if not (place / "listed").exists():
            tables_of(documents, evidence).save(place)
            (place / "listed").save(items)
        counts = Counter(item.file for item in items)
        files = tuple((one.name, counts[number]) for number, one in enumerate(test_sets))
        made = cls(place, evidence.min_passage, files)
        made._warn_of_wordless(items)
        return made

    def test(self) -> LeakTest:
        return LeakTest(Tables.at(self.place), self.min_passage)

    def beside(self, part: Part) -> Place:
        """The place of the task that tests a part for these very items."""
        return part.place.beside(self.place.path.name)

    def listed(self) -> list[Item]:
        items: list[Item] = (self.place / "listed").load()
        return items

    def held(self, corpus: Corpus, copies: Iterable[Held]) -> Iterator[Held]:
        """The records that leak, and the index's `copies`, in order. One that is both goes as a copy."""
        number = attrgetter("number")
        for _, (first, *both) in groupby(heapq.merge(copies, self._leaking(corpus), key=number), number):
            yield first.leaking(both[0].leaks) if both else first

    def _leaking(self, corpus: Corpus) -> Iterator[Held]:
        def suspects() -> Iterator[Suspect]:
            for part, first in zip(corpus.parts, corpus.firsts.tolist(), strict=False):
                found: list[Suspect] = self.beside(part).beside("leaks").load()
                yield from (one._replace(number=first + one.number) for one in found)

        alike: dict[int, list[Item]] = defaultdict(list)
        for first, item in zip(Tables.at(self.place).items["same_as"].tolist(), self.listed(), strict=True):
            alike[first].append(item)
        for number, _, leaks in without_frames(suspects, self.min_passage):
            best, *_ = leaks = sorted(leaks, key=lambda leak: (not leak.is_exact, -leak.share, leak.item))
            _, name, origin, _ = alike[best.item][0]
            held = Held(
                number,
                name,
                origin,
                "exact" if best.is_exact else "partial",
                best.share,
                "leak",
                1,
                grounds_of(""),
            )
            yield held.leaking([(item.file, item.name) for leak in leaks for item in alike[leak.item]])

    def _warn_of_wordless(self, items: Sequence[Item]) -> None:
        table = Tables.at(self.place).items
        wordless = np.flatnonzero(table["start"] == table["end"])
        if items and len(wordless) == len(items):
            raise InputError("No test item has a word or number. Name their text with --test-field.")
        if len(wordless):
            logging.getLogger(__name__).warning(
                "Test items with no word or number, such as %s, are not looked for: %d",
                *(items[wordless[0]].name, len(wordless)),
            )


def _read(test_sets: Sequence[HeldOut]) -> tuple[list[Item], list[Document]]:
    """An item is known by its id, or by its origin where others have that id too."""
    items, documents, characters = [], [], 0
    for file, (name, found, is_index) in enumerate(test_sets):
        for one in found:
            if isinstance(one, Rejected):  # to go on would be to leave its leaks in
                raise InputError(f"A test item cannot be read. {one}.")
            if (characters := characters + len(one.text)) > _MOST_CHARACTERS:
                raise InputError(
                    f"The test items have over {_MOST_CHARACTERS:,} characters. Split them between runs."
                )
            items.append(Item(file, name_of(one), "" if is_index else one.origin, one.text))
            documents.append(one)
        if not is_index and not (items and items[-1].file == file):
            raise InputError(f"The test set {name} holds no items. Check the file.")
    named = Counter(item.name for item in items)
    unique = [one._replace(name=one.origin) if named[one.name] > 1 and one.origin else one for one in items]
    return unique, documents
