"""Answering queries: candidates from the store, verdicts and order from here."""

from collections.abc import Callable, Container, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, TypeVar

from indexer.analysis.analyser import analyse
from indexer.analysis.results import Analysis
from indexer.analysis.version import require_current
from indexer.document import Document, content_hash, empty, id_of, name_of
from indexer.errors import InputError, UnknownIndexError
from indexer.indexing.entries import Preparer
from indexer.indexing.ingest import stored_hash
from indexer.matching.alignment.prefilter import Prefilter, outline_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer
from indexer.pipeline.parallel import in_order
from indexer.results import Answer, Match
from indexer.search.candidates import Candidates
from indexer.search.filters import Filters
from indexer.search.findings import Findings
from indexer.search.options import Search, filters_of
from indexer.search.query import Query
from indexer.search.related import RelatedRanker
from indexer.search.retrieval import retrieve, scan, scanned
from indexer.search.reworded_sources import Met, with_reworded
from indexer.search.sifting import Sifting
from indexer.search.translated_sources import TranslatedSources
from indexer.stores import open_store
from indexer.stores.location import Location
from indexer.stores.protocol import Entry, Store, require_filterable
from indexer.topics.centroids import Centroids
from indexer.translation.encoder import encoder_for
from indexer.translation.library import without_vectors

Result = TypeVar("Result")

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
    in_excerpts: bool = False
    own_work: Container[Document] = ()
    threads: int | None = None
    """For the sentence encoder. None means one for each core."""

    def __getstate__(self) -> dict[str, Any]:
        bound = ("store", "_candidates", "_ranker")
        return {name: value for name, value in vars(self).items() if name not in bound}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, store=open_store(state["location"]))

    @cached_property
    def centroids(self) -> Centroids | None:
        return Centroids.load(self.store)

    def check(self) -> None:
        """Fail before any query is read, if none could be answered."""
        require_current(self.store.analyser())
        if self.centroids is None and self.search.mode == "clusters":
            raise InputError("The index has no clusters yet. Run `trunglap cluster`, or leave out --mode.")
        if self.filters and self.search.mode == "bm25":
            require_filterable(self.store.format())
        if self.matcher.evidence.translated:
            without_vectors(self.store)
            encoder_for(self.matcher.evidence.translation_model)

    def processes(self, workers: int | None) -> int | None:
        """The encoder has threads of its own, and every process would load it."""
        return 1 if self.matcher.evidence.translated else workers

    def __call__(self, documents: Sequence[Document]) -> list[Answer | None]:
        """None for an empty document."""
        return _for_readable(self.answer, documents)

    def answer(self, analyses: Sequence[Analysis]) -> list[Answer]:
        return self.answer_prepared([self.matcher.prepare(analysis) for analysis in analyses])

    def answer_prepared(self, texts: Sequence[ComparedText]) -> list[Answer]:
        search = self.search
        queries = list(map(self._query, texts))
        batch = self._find([Sifting(query, self.matcher, search) for query in queries], search.top)
        if self.matcher.evidence.reworded and batch:
            met = None if search.mode == "bm25" else self._scanned(queries)
            batch = with_reworded(batch, self.store, self._candidates, self.matcher, search, met)
        if self.matcher.evidence.translated and batch:
            encoder = encoder_for(self.matcher.evidence.translation_model, self.threads)
            sources = TranslatedSources(self.store, self._candidates, self.matcher, search, encoder)
            batch = list(map(sources.added_to, batch))
        copies = [findings.ranked_copies(self.matcher)[: search.max_copies] for findings in batch]
        related = self._related(batch, [search.top - len(own) for own in copies])
        ids = {id for one in texts if (id := one.analysis.document.id)}
        stored = self.store.content_hashes(ids) if ids else {}
        answers = (
            one.answer(own + more, search) for one, own, more in zip(batch, copies, related, strict=True)
        )
        return [replace(answer, id_in_index=answer.document.id in stored) for answer in answers]

    def droppable(self, analyses: Sequence[Analysis]) -> list[Match | None]:
        """For each, an `exact` or `near` copy, or None. What cannot be one is not aligned."""
        search = replace(self.search, max_copies=1)
        queries = map(self._query, map(self.matcher.prepare, analyses))
        batch = self._find(
            [Sifting(query, self.matcher, search, only_droppable=True) for query in queries], 0
        )
        return [next(iter(findings.ranked_copies(self.matcher)), None) for findings in batch]

    @cached_property
    def filters(self) -> Filters:
        return filters_of(self.search)

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self.store, self.matcher, self.centroids)

    @cached_property
    def _ranker(self) -> RelatedRanker:
        return RelatedRanker(self.matcher, self._candidates)

    def _query(self, text: ComparedText) -> Query:
        analysis = text.analysis
        return Query(
            text,
            Prefilter(outline_of(analysis.body.syllables), self.matcher.evidence.min_passage),
            self.filters.for_query(analysis.document),
            self.centroids.nearest(analysis)[: self.search.probe] if self.centroids else [],
            None if self.search.include_self else analysis.document.id,
            self.in_excerpts,
            self.own_work,
        )

    def _find(self, batch: Sequence[Sifting], top: int) -> list[Findings]:
        queries = [one.query for one in batch]
        self._candidates.know([query.text.analysis for query in queries])
        # More than are listed: BM25 orders them only roughly, and some lie in other clusters.
        related = top and (top + 3) * (2 if self.centroids else 1)
        if self.search.mode == "bm25" or not batch:
            return retrieve(self.store, self._candidates, batch, related, self.rounds)
        return scan(self._scanned(queries), self._candidates, batch, self._ranker, related)

    def _scanned(self, queries: Sequence[Query]) -> Met:
        near_only, skipped = self.search.mode == "clusters", []
        if self.centroids and near_only:
            far = set(range(self.centroids.k)).difference(*(query.clusters for query in queries))
            skipped = [self.centroids.label(cluster) for cluster in far]
        return scanned(self.store.scan(skipped), self._candidates, queries, near_only)

    def _related(self, batch: Sequence[Findings], rooms: Sequence[int]) -> list[list[Match]]:
        """For each query, the closest documents that are no copies, as many as there is room for."""
        ranker = self._ranker
        pools = [
            (one.query, one.fillers() if room > 0 else []) for one, room in zip(batch, rooms, strict=True)
        ]
        ranker.load(pools)
        matches = (
            map(ranker.match, ranker.closest(*pool, room)) for pool, room in zip(pools, rooms, strict=True)
        )
        return [[match for match in own if match.similarity >= self.search.min_similarity] for own in matches]


def answer_all(
    searcher: Searcher,
    documents: Iterable[Document],
    workers: int | None,
    observer: Observer,
    live: bool = False,
) -> Generator[Answer, None, None]:
    """In input order. When `live`, each is answered before the next is read."""
    batches = batched(documents, 1) if live else batched(documents, *_BATCH[searcher.search.mode])
    with closing(in_order(searcher, batches, 1 if live else searcher.processes(workers))) as results:
        for batch, answers in results:
            if not any(answer and answer.matches for answer in answers) and not searcher.store.count():
                raise UnknownIndexError(
                    "The index holds no documents, so there is nothing to check against. "
                    "Add some with `trunglap index`."
                )
            for document, answer in zip(batch, answers, strict=True):
                yield answer or _unanswerable(document, observer)
            observer.advance(len(batch))


def answer_texts(
    searcher: Searcher, texts: Sequence[ComparedText], own_work: Container[Document], workers: int | None
) -> Generator[Answer, None, None]:
    """In order, for a job that has prepared its own texts, and may leave more of them out.

    It needs passages only: a long source's scores and coverage are those of the excerpts that were read.
    """
    searcher = replace(searcher, in_excerpts=True, own_work=own_work)
    remaining = iter(texts)
    documents = batched((text.analysis.document for text in texts), *_BATCH[searcher.search.mode])
    batches = (list(islice(remaining, len(batch))) for batch in documents)
    with closing(in_order(searcher.answer_prepared, batches, searcher.processes(workers))) as results:
        for _, answers in results:
            yield from answers


def droppable_copies(
    searcher: Searcher, documents: Iterable[Document], workers: int | None, observer: Observer
) -> Generator[tuple[Document, Match | None], None, None]:
    """Each document with an `exact` or `near` copy of it, or None, in input order. An empty one has none."""
    job, batches = (
        partial(_for_readable, searcher.droppable),
        batched(documents, *_BATCH[searcher.search.mode]),
    )
    with closing(in_order(job, batches, workers)) as results:
        for batch, copies in results:
            yield from zip(batch, copies, strict=True)
            observer.advance(len(batch))


def admit_all(
    searcher: Searcher, documents: Iterable[Document], observer: Observer
) -> Generator[Answer, None, None]:
    """One at a time, so that each sees all that were admitted before it."""
    for document in documents:
        [analysis] = analyse([document], with_terms=True)
        if analysis.is_empty:
            yield replace(_unanswerable(document, observer), admitted=False)
            continue
        with searcher.store.admitting():
            [answer] = searcher.answer([analysis])
            # A new version of a stored document replaces it, even where the index also has a reprint.
            admitted = not answer.is_duplicate or answer.id_in_index or answer.same_file is not None
            entries = [_entry(searcher, analysis, answer)] if admitted else []
            if entries and (answer.id_in_index or answer.same_file):
                # The very version that is stored is nothing new.
                admitted = (
                    entries[0].content_hash not in searcher.store.content_hashes([entries[0].id]).values()
                )
            refused = searcher.store.put(entries) if admitted else []
        if admitted:
            searcher.filters.note_admitted(document)
        for _, rejected in refused:
            observer.reject(rejected)
        yield replace(answer, admitted=admitted and not refused)
        observer.advance(1)


def _entry(searcher: Searcher, analysis: Analysis, answer: Answer) -> Entry:
    document, hash = analysis.document, content_hash(analysis.document)
    id = answer.same_file if answer.same_file and not answer.id_in_index else id_of(document, hash)
    return Entry(id, document, stored_hash(document, hash), *Preparer(searcher.centroids).prepare(analysis))


def _for_readable(
    job: Callable[[Sequence[Analysis]], Sequence[Result]], documents: Sequence[Document]
) -> list[Result | None]:
    analyses = analyse(documents, with_terms=True)
    results = iter(job([analysis for analysis in analyses if not analysis.is_empty]))
    return [None if analysis.is_empty else next(results) for analysis in analyses]


def _unanswerable(document: Document, observer: Observer) -> Answer:
    observer.reject(empty(document))
    return Answer(name_of(document), (), 0.0, document)
