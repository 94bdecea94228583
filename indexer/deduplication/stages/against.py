"""The stage that finds the records which an index holds, or whose passages it does."""

import pickle
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from indexer.analysis.hashing import hash_text
from indexer.deduplication.ledger import Held
from indexer.deduplication.stages.leaks import leaks_in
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
    """Verdicts besides `exact` and `near`."""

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
        return sum(map(hash_text, stored)), sorted(self.drop_on), self.searcher.matcher.evidence

    def held(
        self, corpus: Corpus, place: Place, step: int, runner: Runner, observer: Observer
    ) -> Iterator[Held]:
        location = self.searcher.location
        if not location.is_cluster:  # a worker has a current folder of its own
            location = replace(location, store=str(Path(location.store).absolute()))
        task = partial(_search, corpus, pickle.dumps(replace(self.searcher, location=location)), self.drop_on)
        ranges = [range(first, min(first + step, len(corpus))) for first in range(0, len(corpus), step)]
        observer.begin("Searching", len(corpus))
        for numbers, held in zip(ranges, runner.each(task, place, ranges), strict=True):
            yield from held
            observer.advance(len(numbers))


def _search(corpus: Corpus, pickled: bytes, drop_on: frozenset[str], _: Place, numbers: range) -> list[Held]:
    """The searcher comes pickled, so that the task opens the store, and closes it."""
    searcher: Searcher = pickle.loads(pickled)
    held = []
    with closing(searcher.store):
        documents = corpus.documents(np.array(numbers))
        for number, matches in zip(numbers, _matches(searcher, documents, drop_on), strict=True):
            if matches:
                items = [match.id for match in matches] if drop_on.difference(SAFE_TO_DROP) else []
                held.append(Held(number, matches[0].id, matches[0].verdict, matches[0].similarity, items))
    return held


def _matches(
    searcher: Searcher, documents: Iterator[Document], drop_on: frozenset[str]
) -> Iterator[list[Match]]:
    """What each document goes for, the best first."""
    if drop_on.issubset(SAFE_TO_DROP):
        return ([copy] if copy else [] for _, copy in droppable_copies(searcher, documents, 1, Observer()))
    answers, verdicts = answer_all(searcher, documents, 1, Observer()), drop_on.union(SAFE_TO_DROP)
    return (leaks_in(answer, verdicts) for answer in answers)
