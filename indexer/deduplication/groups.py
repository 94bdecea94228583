"""Sorting documents into groups of one to keep and its copies."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.minhash import BANDS, ROWS, signature
from indexer.deduplication.keep_rules import KeepRule, Precedence
from indexer.deduplication.lsh import LshIndex
from indexer.document import Document, empty, name_of
from indexer.errors import InputError
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer
from indexer.pipeline.parallel import in_order
from indexer.results import SAFE_TO_DROP, Verdict
from indexer.stores.protocol import Store

_WINDOW = 64
_REMEMBERED = 400_000  # syllables of analysed text


@dataclass(frozen=True, slots=True)
class Duplicate:
    id: str
    verdict: Verdict
    similarity: float


@dataclass
class Group:
    """Each duplicate is an `exact` or `near` copy of the very document that is kept."""

    keep: str
    duplicates: list[Duplicate] = field(default_factory=list)
    in_index: bool = False
    """Whether `keep` is not an input, but in the index that the inputs were set against."""

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format jsonl` prints."""
        duplicates = [
            {"id": one.id, "verdict": one.verdict, "similarity": round(one.similarity, 4)}
            for one in self.duplicates
        ]
        return {"keep": self.keep, "duplicates": duplicates} | ({"in_index": True} if self.in_index else {})


Fetch = Callable[[Sequence[int]], list[Document | None]]
"""Documents by the number that `Grouper.add` gave them; None for one that is gone."""


class Grouper:
    """Two passes: sketch every document, then align only those whose sketches meet. No text is held."""

    def __init__(self, keep: str, matcher: Matcher, observer: Observer) -> None:
        self._keep_rule, self._matcher, self._observer = KeepRule(keep), matcher, observer
        self.names: list[str] = []
        self._precedence: list[Precedence] = []
        self._body_hashes: list[str] = []
        self._typings: list[int] = []  # equal where all that the measure reads is equal
        self._signatures = bytearray()
        self._sides: OrderedDict[int, ComparedText] = OrderedDict()

    def add(
        self, documents: Iterable[Document], workers: int | None
    ) -> Iterable[tuple[Document, int | None]]:
        """Each document with its number, or None if it is empty."""
        with closing(in_order(_sketch, batched(documents), workers)) as results:
            for batch, sketches in results:
                for document, sketch in zip(batch, sketches, strict=True):
                    if sketch is None:
                        self._observer.reject(empty(document))
                    else:
                        self.names.append(name_of(document))
                        self._precedence.append(self._keep_rule.precedence(document))
                        self._body_hashes.append(sketch[0])
                        self._typings.append(hash((document.text, document.title, *document.headings)))
                        self._signatures += sketch[1]
                    yield document, sketch and len(self.names) - 1
                self._observer.advance(len(batch))

    def group(self, fetch: Fetch) -> tuple[list[Group], set[int]]:
        """The groups, the largest first, and the numbers of the documents that go.

        In order of precedence, a document goes if it is a copy of one already kept. So nothing chains.
        """
        lsh = LshIndex(np.frombuffer(self._signatures, np.uint16).reshape(-1, BANDS * ROWS))
        order = sorted(np.flatnonzero(lsh.has_company).tolist(), key=self._precedence.__getitem__)
        self._observer.begin("Comparing", len(order))
        duplicates: dict[int, list[Duplicate]] = defaultdict(list)
        kept_bodies: dict[str, int] = {}
        judged: dict[tuple[str, int], tuple[int, Duplicate]] = {}
        for start in range(0, len(order), _WINDOW):
            window = order[start : start + _WINDOW]
            keys = {number: (self._body_hashes[number], self._typings[number]) for number in window}
            unknown = [n for n, key in keys.items() if key[0] not in kept_bodies and key not in judged]
            self._prefetch(unknown, lsh, fetch)
            for number, key in keys.items():
                body = key[0]
                if body in kept_bodies:
                    duplicates[kept_bodies[body]].append(Duplicate(self.names[number], "exact", 1.0))
                elif found := judged.get(key) or self._original_of(number, lsh.candidates(number), fetch):
                    judged[key] = found
                    duplicates[found[0]].append(replace(found[1], id=self.names[number]))
                else:
                    kept_bodies[body] = number
                    lsh.keep(number)
            self._observer.advance(len(window))
        dropped = set(order).difference(kept_bodies.values())
        return by_size(Group(self.names[kept], copies) for kept, copies in duplicates.items()), dropped

    def _original_of(self, number: int, candidates: list[int], fetch: Fetch) -> tuple[int, Duplicate] | None:
        for kept in candidates:
            self._load([number, kept], fetch)
            if (ours := self._sides.get(number)) and (theirs := self._sides.get(kept)):
                verdict = self._matcher.judge(ours, theirs).verdict
                # Alignment has a direction, and dropping needs both to agree.
                if verdict in SAFE_TO_DROP and self._matcher.judge(theirs, ours).verdict in SAFE_TO_DROP:
                    similarity = self._matcher.measures(ours, theirs).fuzzy()
                    return kept, Duplicate(self.names[number], verdict, similarity)
        return None

    def _prefetch(self, window: list[int], lsh: LshIndex, fetch: Fetch) -> None:
        """Analysing in batches is several times faster than pair by pair."""
        likely = [(number, *found[:1]) for number in window if (found := lsh.candidates(number))]
        self._load([number for pair in likely for number in pair], fetch)

    def _load(self, numbers: list[int], fetch: Fetch) -> None:
        if missing := [number for number in dict.fromkeys(numbers) if number not in self._sides]:
            found = {
                number: document for number, document in zip(missing, fetch(missing), strict=True) if document
            }
            analyses = (analysis for batch in batched(found.values()) for analysis in analyse(batch))
            self._sides.update(zip(found, map(self._matcher.prepare, analyses), strict=True))
        for number in filter(self._sides.__contains__, numbers):
            self._sides.move_to_end(number)
        if missing:
            held = sum(map(len, self._sides.values()))
            while held > _REMEMBERED and len(self._sides) > len(numbers):
                held -= len(self._sides.popitem(last=False)[1])


def _sketch(documents: Sequence[Document]) -> list[tuple[str, bytes] | None]:
    texts = syllables_of([document.text for document in documents])
    return [(text.hash, signature(text.folded).tobytes()) if text else None for text in texts]


def by_size(groups: Iterable[Group]) -> list[Group]:
    return sorted(groups, key=lambda group: (-len(group.duplicates), group.keep))


def groups_in(
    store: Store, keep: str, matcher: Matcher, workers: int | None, observer: Observer
) -> list[Group]:
    if keep == "first":
        raise InputError("An index does not know which document came first. Use --keep longest or earliest.")
    grouper = Grouper(keep, matcher, observer)
    observer.begin("Reading", store.info().documents)
    for _ in grouper.add((stored.document for stored in store.scan()), workers):
        pass

    def fetch(numbers: Sequence[int]) -> list[Document | None]:
        ids = [grouper.names[number] for number in numbers]
        found = store.get(ids)
        return [found[id].document if id in found else None for id in ids]

    return grouper.group(fetch)[0]
