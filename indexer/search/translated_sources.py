"""Finding the sources of translated passages, once all else that a query shares is known.

Each sentence that is left is searched for among the index's sentences in the other language. Where two in
a row lead to one place in a document, that place is read and judged as `compare` would.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from indexer.matching.matcher import Matcher
from indexer.matching.verdicts.judgement import Judgement, Pair
from indexer.pipeline.batching import batched
from indexer.search.candidates import Candidate, Candidates
from indexer.search.findings import Copy, Findings, is_listed
from indexer.search.options import Search
from indexer.stores.protocol import Store
from indexer.translation.encoder import Encoder
from indexer.translation.library import without_vectors
from indexer.translation.passages import Pool, Translatable, matched, with_translated

_LOAD = 32  # documents that are fetched at once


class TranslatedSources:
    def __init__(
        self, store: Store, candidates: Candidates, matcher: Matcher, search: Search, encoder: Encoder
    ) -> None:
        self._store, self._candidates, self._encoder = store, candidates, encoder
        self._matcher, self._search = matcher, search
        unencoded = candidates.of_stored(without_vectors(store))
        self._unencoded = Pool({one.id: one.text for one in unencoded if one.text}, encoder)

    def added_to(self, found: Findings) -> Findings:
        query, min_passage = found.query, self._matcher.evidence.min_passage
        copies, same_file = dict(found.copies), found.same_file
        known = (how for source, how in copies.values() if query.is_explained_by(how, source.text))
        left_out = query.text.excluded | found.boilerplate.mask | matched(query.text, known)
        rest = Translatable(query.text, left_out, self._encoder, min_passage)
        signs = rest.signs(partial(self._store.vectors.nearest, filter=query.filter))
        signs |= self._unencoded.signs_for(rest, but=query.own_id)
        for candidate in self._read(sorted(signs.keys() - {query.own_id, same_file})):
            if not (text := candidate.text):
                continue
            if query.is_same_file(text.analysis.document):
                same_file = candidate.id
            elif query.filter.keeps(text.analysis.document.metadata) and (
                stretches := rest.stretches(text, signs[candidate.id])
            ):
                pair = Pair(query.text, text, min_passage)
                before = self._judged(pair, found) if candidate.id in copies else Judgement("related")
                if is_listed(
                    pair, judgement := with_translated(before, stretches), self._matcher, self._search
                ):
                    copies[candidate.id] = Copy(candidate, judgement)
        return replace(found, copies=copies, same_file=same_file)

    def _judged(self, pair: Pair, found: Findings) -> Judgement:
        """A copy is judged again, as it may have been read only in excerpts."""
        judgement = pair.discounting(found.boilerplate)
        if not self._matcher.evidence.reworded:
            return judgement
        return self._matcher.with_reworded(pair, judgement, pair.query.excluded | found.boilerplate.mask)

    def _read(self, ids: Sequence[str]) -> Iterator[Candidate]:
        for at in range(0, len(ids), _LOAD):
            for batch in batched(self._store.get(ids[at : at + _LOAD]).values()):
                yield from self._candidates.of_stored(batch)
