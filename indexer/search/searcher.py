"""Answering queries: candidates from the store, verdicts and order from here."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from indexer.analysis.analyser import analyse
from indexer.analysis.results import Analysis
from indexer.document import Document, content_hash, empty, id_of, name_of
from indexer.errors import InputError
from indexer.indexing.entries import Preparer
from indexer.matching.matcher import Matcher
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer
from indexer.pipeline.parallel import in_order
from indexer.pipeline.versions import require_current
from indexer.results import Answer
from indexer.search.candidates import CandidateFilter
from indexer.search.options import Search
from indexer.search.ranking import Ranking
from indexer.search.retrieval import retrieve
from indexer.stores import open_store
from indexer.stores.location import Location
from indexer.stores.protocol import Entry, Store
from indexer.topics.centroids import Centroids

_ROUNDS = 12  # of searching deeper; the cap on copies takes four
_BATCH = {"bm25": (32, 120_000), "clusters": (256, 1_000_000), "scan": (256, 1_000_000)}


@dataclass
class Searcher:
    """Answers batches of queries. In a worker it opens the index for itself."""

    location: Location
    matcher: Matcher
    search: Search
    store: Store = field(repr=False)
    rounds: int = _ROUNDS

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "store"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, store=open_store(state["location"]))

    @cached_property
    def centroids(self) -> Centroids | None:
        return Centroids.load(self.store)

    def check(self) -> None:
        """Fail before any query is read, if none could be answered."""
        require_current(self.store)
        if self.centroids is None and self.search.mode == "clusters":
            raise InputError("The index has no clusters yet. Run `trunglap cluster`, or leave out --mode.")

    def __call__(self, documents: Sequence[Document]) -> list[Answer | None]:
        """None for an empty document."""
        analyses = analyse(documents, with_terms=True)
        answers = iter(self.answer([analysis for analysis in analyses if not analysis.is_empty]))
        return [None if analysis.is_empty else next(answers) for analysis in analyses]

    def answer(self, queries: Sequence[Analysis]) -> list[Answer]:
        rankings = [Ranking(query, self.matcher, self.search, self.centroids) for query in queries]
        candidates = CandidateFilter(self.matcher, self.centroids)
        if rankings and self.search.mode == "bm25":
            # More than are listed: BM25 orders them only roughly, and some lie in other clusters.
            related = self.search.top and (self.search.top + 3) * (2 if self.centroids else 1)
            retrieve(self.store, candidates, rankings, related, self.rounds)
        elif rankings:
            self._scan(candidates, rankings)
        ids = [query.document.id for query in queries]
        stored = self.store.content_hashes(set(filter(None, ids)))
        return [ranking.answer(id in stored) for ranking, id in zip(rankings, ids, strict=True)]

    def _scan(self, candidates: CandidateFilter, rankings: list[Ranking]) -> None:
        everything, skipped = self.search.mode == "scan", []
        if self.centroids and not everything:
            far = set(range(self.centroids.k)).difference(*(ranking.clusters for ranking in rankings))
            skipped = [self.centroids.label(cluster) for cluster in far]
        for batch in batched(self.store.scan(skipped)):
            clusters = map(candidates.cluster_of, batch)
            askers = [[(one, True) for one in rankings if everything or one.is_near(at)] for at in clusters]
            candidates.examine(batch, askers)


def answer_all(
    searcher: Searcher,
    documents: Iterable[Document],
    workers: int | None,
    observer: Observer,
    live: bool = False,
) -> Generator[Answer, None, None]:
    """In input order. When `live`, each is answered before the next is read."""
    batches = batched(documents, 1) if live else batched(documents, *_BATCH[searcher.search.mode])
    with closing(in_order(searcher, batches, 1 if live else workers)) as results:
        for batch, answers in results:
            for document, answer in zip(batch, answers, strict=True):
                yield answer or _unanswerable(document, observer)
            observer.advance(len(batch))


def admit_all(
    searcher: Searcher, documents: Iterable[Document], observer: Observer
) -> Generator[Answer, None, None]:
    """One at a time, so that each sees all that were admitted before it."""
    store = searcher.store
    for document in documents:
        [analysis] = analyse([document], with_terms=True)
        if analysis.is_empty:
            yield replace(_unanswerable(document, observer), admitted=False)
            continue
        [answer] = searcher.answer([analysis])
        # A new version of a stored document replaces it, even where the index also has a reprint.
        admitted = not answer.is_duplicate or answer.id_in_index
        if admitted:
            prepared = Preparer(searcher.centroids).prepare(analysis)
            hash = content_hash(document)
            entry = Entry(id_of(document, hash), document, hash, *prepared)
            for _, rejected in store.put([entry]):
                observer.reject(rejected)
                admitted = False
            store.refresh()
        yield replace(answer, admitted=admitted)
        observer.advance(1)


def _unanswerable(document: Document, observer: Observer) -> Answer:
    observer.reject(empty(document))
    return Answer(name_of(document), (), 0.0, document)
