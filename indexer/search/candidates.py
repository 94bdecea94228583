"""Stored documents as candidates: a profile at once, and an analysed text only when it is asked for."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

import numpy as np

from indexer.analysis.analyser import analyse, syllables_of
from indexer.analysis.arrays import Ints, Mask, true_runs
from indexer.analysis.results import Analysis, Part, Syllables, Words
from indexer.document import Document
from indexer.indexing.profile import Profile
from indexer.matching.alignment.prefilter import outline_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.scoring.word_counts import Occurrences
from indexer.pipeline.batching import batched
from indexer.search.stored_words import stored_words
from indexer.stores.protocol import Hit, Store, Stored
from indexer.topics.centroids import Centroids

_FETCH = 256
_REMEMBERED = 100_000  # syllables of analysed texts, or about 20 MB
_LONG = 3000  # syllables
_BLOCK, _MARGIN = 32, 8  # a place is read with so many blocks of so many syllables on each side
_MOST = 0.5
_NOWHERE = np.zeros(0, np.int64)
_BETWEEN_EXCERPTS = "\n\n"

_Placed = TypeVar("_Placed", Syllables, Words)
_Wording = tuple[str, str, str | None]


class StoredWords(NamedTuple):
    document: Document
    occurrences: Occurrences


@dataclass(eq=False, slots=True)
class Candidate:
    id: str
    cluster: int | None
    profile: Profile
    text: ComparedText | None = None
    """None until `Candidates.load`, and after it if the document has been deleted."""
    words: StoredWords | None = None
    """None until `Candidates.load_words`, and after it if its text is needed."""
    places: Ints = field(default_factory=lambda: _NOWHERE)
    """The syllables around which its text is to be read. With none, all of it is."""

    @property
    def is_long(self) -> bool:
        return len(self.profile.outline) > _LONG


class Candidates:
    """Reads candidates from a store. It remembers its latest analyses, since the same holders keep coming."""

    def __init__(self, store: Store, matcher: Matcher, centroids: Centroids | None) -> None:
        self._store, self._matcher, self._centroids = store, matcher, centroids
        self._remembered: OrderedDict[str, tuple[str, ComparedText]] = OrderedDict()
        self._syllables = 0
        self._known: dict[_Wording, Analysis] = {}

    def know(self, queries: Iterable[Analysis]) -> None:
        """A stored text that is one of these, letter for letter, needs no analysis of its own."""
        self._known = {_wording_of(query.document): query for query in queries}

    def of_hits(self, hits: Iterable[Hit]) -> dict[str, Candidate]:
        """By id. Where no profile is stored, as in format 1, the outline is made from the text."""
        distinct = {hit.id: hit for hit in hits}
        profiles = {id: Profile.decode(hit.profile) for id, hit in distinct.items()}
        for batch in self._fetched([id for id, profile in profiles.items() if profile is None]):
            for stored, syllables in zip(batch, syllables_of([s.document.text for s in batch]), strict=True):
                profiles[stored.id] = Profile(outline_of(syllables))
        return {
            id: Candidate(id, self.cluster_of(distinct[id].cluster), profile)
            for id, profile in profiles.items()
            if profile
        }

    def of_stored(self, batch: Sequence[Stored]) -> list[Candidate]:
        """With their texts loaded."""
        return [
            Candidate(stored.id, self.cluster_of(stored.cluster), Profile(outline_of(text.syllables)), text)
            for stored, text in zip(batch, self._analysed(batch), strict=True)
            if len(text)
        ]

    def load(self, candidates: Iterable[Candidate]) -> None:
        """Give each its analysed text."""
        lacking = [candidate for candidate in candidates if candidate.text is None]
        self._load_excerpts([candidate for candidate in lacking if len(candidate.places)])
        lacking = [candidate for candidate in lacking if candidate.text is None]
        texts: dict[str, ComparedText] = {}
        for batch in self._fetched([candidate.id for candidate in lacking]):
            texts |= {stored.id: text for stored in batch if (text := self._recalled(stored))}
            new = [stored for stored in batch if stored.id not in texts]
            for stored, text in zip(new, self._analysed(new), strict=True):
                texts[stored.id] = text
                self._remember(stored, text)
        for candidate in lacking:
            candidate.text = texts.get(candidate.id) or None

    def load_words(self, candidates: Iterable[Candidate]) -> None:
        """Give each that has no text its stored words, where they are whole. Nothing is analysed."""
        lacking = [candidate for candidate in candidates if candidate.text is None]
        loaded: dict[str, tuple[Profile, StoredWords]] = {}
        for ids in _in_parts([candidate.id for candidate in lacking]):
            # Its profile is read again, as it may have been replaced since it was found.
            for entry in self._store.entries(ids).values():
                if (profile := Profile.decode(entry.profile)) and (
                    words := stored_words(profile, entry.tokens)
                ):
                    loaded[entry.id] = profile, StoredWords(entry.document, words)
        for candidate in lacking:
            if candidate.id in loaded:
                candidate.profile, candidate.words = loaded[candidate.id]

    def cluster_of(self, label: str | None) -> int | None:
        return self._centroids.cluster_of(label) if self._centroids else None

    def _load_excerpts(self, candidates: Sequence[Candidate]) -> None:
        """One whose excerpts would be most of it is left to be read whole, as is one that has changed."""
        by_id = defaultdict(list)
        for candidate in candidates:
            if (blocks := _blocks_to_read(candidate)).mean() < _MOST:
                by_id[candidate.id].append((candidate, true_runs(blocks)))
        for batch in self._fetched(list(by_id)):
            excerpts = {
                candidate: _Excerpts(stored.document, syllables, *runs)
                for stored, syllables in zip(
                    batch, syllables_of([one.document.text for one in batch]), strict=True
                )
                for candidate, runs in by_id[stored.id]
                if outline_of(syllables) == candidate.profile.outline
            }
            analyses = analyse([one.joined() for one in excerpts.values()])
            for (candidate, own), analysis in zip(excerpts.items(), analyses, strict=True):
                candidate.text = replace(self._matcher.prepare(analysis), analysis=own.put_back(analysis))

    def _fetched(self, ids: Sequence[str]) -> Iterator[Sequence[Stored]]:
        for part in _in_parts(ids):
            yield from batched(self._store.get(part).values())

    def _analysed(self, batch: Sequence[Stored]) -> list[ComparedText]:
        known = [(stored.document, self._known.get(_wording_of(stored.document))) for stored in batch]
        new = iter(analyse([document for document, same in known if not same]))
        analyses = (replace(same, document=document) if same else next(new) for document, same in known)
        return list(map(self._matcher.prepare, analyses))

    def _recalled(self, stored: Stored) -> ComparedText | None:
        revision, text = self._remembered.get(stored.id, (None, None))
        if revision != stored.revision:
            return None
        self._remembered.move_to_end(stored.id)
        return text

    def _remember(self, stored: Stored, text: ComparedText) -> None:
        if stored.id in self._remembered:
            self._syllables -= len(self._remembered.pop(stored.id)[1])
        self._remembered[stored.id] = stored.revision, text
        self._syllables += len(text)
        while self._syllables > _REMEMBERED:
            self._syllables -= len(self._remembered.popitem(last=False)[1][1])


class _Excerpts:
    """Runs of a document's blocks, which are analysed as one text."""

    def __init__(self, document: Document, syllables: Syllables, firsts: Ints, ends: Ints) -> None:
        self._document = document
        bounds = np.concatenate(([0], syllables.starts[_BLOCK::_BLOCK], [len(document.text)]))
        self._starts, self._ends = bounds[firsts], bounds[ends]
        lengths = self._ends - self._starts + len(_BETWEEN_EXCERPTS)
        self._joined_starts = lengths.cumsum() - lengths

    def joined(self) -> Document:
        whole = self._document
        pieces = (whole.text[start:end] for start, end in zip(self._starts, self._ends, strict=True))
        return Document(_BETWEEN_EXCERPTS.join(pieces), title=whole.title, language=whole.language)

    def put_back(self, analysis: Analysis) -> Analysis:
        """Their analysis, with offsets into the whole document."""
        body = Part(self._moved(analysis.body.syllables), self._moved(analysis.body.words), {})
        return replace(analysis, document=self._document, body=body)

    def _moved(self, found: _Placed) -> _Placed:
        excerpts = self._joined_starts.searchsorted(found.starts, "right") - 1
        by = (self._starts - self._joined_starts)[excerpts]
        return replace(found, starts=found.starts + by, ends=found.ends + by)


def _blocks_to_read(candidate: Candidate) -> Mask:
    blocks = np.zeros(-(-len(candidate.profile.outline) // _BLOCK), bool)
    near = np.unique(candidate.places // _BLOCK)[:, None] + np.arange(-_MARGIN, _MARGIN + 1)
    blocks.put(near, True, mode="clip")
    return blocks


def _wording_of(document: Document) -> _Wording:
    """All that its analysis depends on. Space at the end moves no offset, and headings are read later."""
    return document.text.rstrip(), document.title, document.language


def _in_parts(ids: Sequence[str]) -> Iterator[list[str]]:
    distinct = list(dict.fromkeys(ids))
    return (distinct[start : start + _FETCH] for start in range(0, len(distinct), _FETCH))
