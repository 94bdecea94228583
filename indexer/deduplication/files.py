"""Cleaning files of duplicates, with no index to manage."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from indexer.deduplication.groups import Duplicate, Group, Grouper, by_size
from indexer.deduplication.spool import Spool
from indexer.document import Document, Rejected
from indexer.matching.matcher import Matcher
from indexer.pipeline.observer import Observer
from indexer.search.searcher import Searcher, answer_all

_Record = tuple[Document, bytes]
Kept = Callable[[], Iterator[_Record]]
"""Reads the kept records, each with its original, in input order. It can be called again."""


@dataclass
class Deduplicated:
    """Every record that was read is kept, or a duplicate in one of the groups, or rejected."""

    kept: int
    groups: list[Group]
    rejected: list[Rejected] = field(default_factory=list)

    def dropped(self, verdict: str | None = None) -> int:
        return sum(verdict in (None, one.verdict) for group in self.groups for one in group.duplicates)


@dataclass
class Deduplication:
    keep: str
    matcher: Matcher
    against: Searcher | None
    workers: int | None
    observer: Observer

    def run(
        self,
        records: Iterable[tuple[Document | Rejected, bytes | None]],
        write: Callable[[Kept, list[Group]], None],
    ) -> Deduplicated:
        grouper = Grouper(self.keep, self.matcher, self.observer)
        held: dict[str, Group] = {}
        readable = self._readable(records)
        if self.against:
            readable = self._not_in_index(self.against, readable, held)
        self.observer.begin("Reading")
        with closing(Spool()) as spool:
            documents, originals = _parted(readable)
            for document, number in grouper.add(documents, self.workers):
                original = originals.popleft()
                if number is not None:
                    spool.append(document, original)
            groups, dropped = grouper.group(lambda numbers: [spool[number][0] for number in numbers])
            groups = by_size([*groups, *held.values()])
            write(lambda: (spool[number] for number in range(len(spool)) if number not in dropped), groups)
            return Deduplicated(len(spool) - len(dropped), groups, self.observer.rejections)

    def _readable(self, records: Iterable[tuple[Document | Rejected, bytes | None]]) -> Iterator[_Record]:
        for item, original in records:
            if isinstance(item, Rejected):
                self.observer.reject(item)
            else:
                yield item, original or b""

    def _not_in_index(
        self, searcher: Searcher, records: Iterable[_Record], held: dict[str, Group]
    ) -> Iterator[_Record]:
        """This comes first: a record that the index holds must not be the one that others are dropped for."""
        documents, originals = _parted(records)
        for answer in answer_all(searcher, documents, self.workers, Observer()):
            original = originals.popleft()
            if not answer.is_duplicate:
                yield answer.document, original
                continue
            match = answer.matches[0]
            group = held.setdefault(match.id, Group(match.id, in_index=True))
            group.duplicates.append(Duplicate(answer.query, match.verdict, match.similarity))
            self.observer.advance(1)


def _parted(records: Iterable[_Record]) -> tuple[Iterator[Document], deque[bytes]]:
    """The documents, and a queue that gets each one's original as the document is drawn."""
    originals: deque[bytes] = deque()

    def documents() -> Iterator[Document]:
        for document, original in records:
            originals.append(original)
            yield document

    return documents(), originals
