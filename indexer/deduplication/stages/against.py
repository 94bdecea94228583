"""The stage that finds the records of which an index holds a copy."""

import pickle
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from indexer.analysis.hashing import hash_text
from indexer.deduplication.ledger import Held
from indexer.deduplication.stages.candidates import grounds_of
from indexer.deduplication.work.corpus import Corpus
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.runner import Runner
from indexer.document import Document, content_hash
from indexer.errors import InputError
from indexer.pipeline.observer import Observer
from indexer.results import SAFE_TO_DROP, VERDICTS, Match
from indexer.search.searcher import Searcher, answer_all, droppable_copies

_DROPPABLE = VERDICTS[:-1]


@dataclass(frozen=True)
class Against:
    searcher: Searcher
    drop_on: frozenset[str]
    """Verdicts besides those of a copy. With `partial` the index is a test set, which takes no search."""
    droppable: Collection[str]
    """The verdicts of a copy."""

    def __post_init__(self) -> None:
        for verdict in sorted(self.drop_on.difference(_DROPPABLE)):
            raise InputError(
                f"Nothing is dropped on {verdict!r}. Give --drop-on any of: {', '.join(_DROPPABLE)}."
            )

    def state(self) -> object:
        """What changes whenever the answers may. It reads the whole index."""
        stored = (
            f"{content_hash(one.document)}{one.document.file_hash}{one.id}"
            for one in self.searcher.store.scan()
        )
        return (
            sum(map(hash_text, stored)),
            sorted(self.drop_on),
            self.droppable,
            self.searcher.matcher.evidence,
        )

    def held(
        self, corpus: Corpus, place: Place, step: int, runner: Runner, observer: Observer
    ) -> Iterator[Held]:
        location = self.searcher.location
        if not location.is_cluster:  # a worker has a current folder of its own
            location = replace(location, store=str(Path(location.store).absolute()))
        verdicts = self.drop_on.union(self.droppable) - {"partial"}
        task = partial(_search, corpus, pickle.dumps(replace(self.searcher, location=location)), verdicts)
        ranges = [range(first, min(first + step, len(corpus))) for first in range(0, len(corpus), step)]
        observer.begin("Searching", len(corpus))
        for numbers, held in zip(ranges, runner.each(task, place, ranges), strict=True):
            yield from held
            observer.advance(len(numbers))


def _search(corpus: Corpus, pickled: bytes, verdicts: frozenset[str], _: Place, numbers: range) -> list[Held]:
    """The searcher comes pickled, so that the task opens the store, and closes it."""
    searcher: Searcher = pickle.loads(pickled)
    with closing(searcher.store):
        matches = _matches(searcher, corpus.documents(np.array(numbers)), verdicts)
        return [_held(number, match) for number, match in zip(numbers, matches, strict=True) if match]


def _matches(
    searcher: Searcher, documents: Iterator[Document], verdicts: frozenset[str]
) -> Iterator[Match | None]:
    """What each document goes for."""
    if verdicts == frozenset(SAFE_TO_DROP):
        return (copy for _, copy in droppable_copies(searcher, documents, 1, Observer()))
    answers = answer_all(searcher, documents, 1, Observer())
    wanted = ([one for one in answer.matches if one.verdict in verdicts] for answer in answers)
    return (min(some, key=lambda one: VERDICTS.index(one.verdict), default=None) for some in wanted)


def _held(number: int, match: Match) -> Held:
    is_copy = match.verdict in SAFE_TO_DROP
    cause, leaks = ("indexed", []) if is_copy else ("leak", [match.id])
    grounds = grounds_of(match.reason, match.edits, leaks)
    return Held(number, match.id, "", match.verdict, match.similarity, cause, match.confidence, grounds)
