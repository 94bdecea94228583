"""Finding the sources of reworded passages, once a query's verbatim copies are known.

A rewording shares no fingerprint with its source, but keeps many of its rarer words. So each paragraph's
worth of the query that is not yet accounted for is searched for by its typed words.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.matching.compared_text import ComparedText
from indexer.search.candidates import Candidate, Candidates
from indexer.search.findings import Findings
from indexer.search.reworded_screen import RewordingScreen
from indexer.stores.protocol import Clause, Probe, Store

_WINDOW = 80  # syllables; in a longer one, the text around a passage outweighs it
_KEPT = {"common": 18, "proper": 4, "entity": 3, "number": 3, "abbreviation": 2}
_HITS = 3
_LEAST = 20  # syllables left to search for
_LOAD = 128  # candidates whose texts are in memory at once

Met = Iterable[tuple[Findings, Sequence[Candidate]]]
"""Queries, each with some of its candidates."""


def window_hits(store: Store, candidates: Candidates, batch: Sequence[Findings]) -> Met:
    """For each query, the documents that its windows find, and those that its words found before."""
    for findings in batch:
        query = findings.query
        probes = window_probes(query.text, _accounted_for(findings))
        found = store.find([replace(probe, filter=query.filter) for probe in probes])
        by_id = candidates.of_hits(hit for hits in found for hit in hits)
        yield findings, list((by_id | {one.id: one for one in findings.related}).values())


def add_reworded(met: Met, candidates: Candidates, batch: Sequence[Findings]) -> None:
    """Look for reworded passages in each query's copies, and in those it meets that pass the screen."""
    screens = {}
    for findings in batch:
        for copy in list(findings.judged().copies.values()):
            findings.seek_reworded(copy.candidate)
        if np.count_nonzero(~(accounted_for := _accounted_for(findings))) >= _LEAST:
            screens[findings] = RewordingScreen(findings.query.text, accounted_for)
    due: list[tuple[Findings, Candidate]] = []
    for findings, own in met:
        new = [one for one in own if one.id not in findings.judged().copies]
        if new and findings in screens:
            passed = screens[findings].passes([one.profile.outline for one in new])
            due += [(findings, one) for one in compress(new, passed)]
        while len(due) >= _LOAD:
            _seek(due[:_LOAD], candidates)
            del due[:_LOAD]
    _seek(due, candidates)


def window_probes(query: ComparedText, left_out: Mask) -> Iterator[Probe]:
    """One for each window of the syllables that are left. The store picks the rarest of its words."""
    places = (~left_out).nonzero()[0]
    if len(places) < _LEAST:
        return
    body, windows = query.analysis.body, max(round(len(places) / _WINDOW), 1)
    syllable_of = body.syllables.starts[:-1].searchsorted(body.words.starts)
    edges = np.append(places[np.arange(windows) * len(places) // windows], len(query))
    by_field = {}
    for number, field in enumerate(WORD_TYPES):
        own = syllable_of[body.words.types == number]
        terms = list(compress(body.terms[field].split(), (~left_out[own]).tolist()))
        cuts = own[~left_out[own]].searchsorted(edges).tolist()
        by_field[field] = [list(dict.fromkeys(terms[start:end])) for start, end in pairwise(cuts)]
    for window in range(windows):
        clauses = [Clause(field, own[window], keep=_KEPT[field]) for field, own in by_field.items()]
        yield Probe([clause for clause in clauses if clause.terms], _HITS)


def _seek(due: Sequence[tuple[Findings, Candidate]], candidates: Candidates) -> None:
    candidates.load(candidate for _, candidate in due)
    for findings, candidate in due:
        findings.seek_reworded(candidate)


def _accounted_for(findings: Findings) -> Mask:
    """The syllables that do not count, or that a copy holds word for word."""
    query, (boilerplate, copies) = findings.query.text, findings.judged()
    mask = query.excluded | boilerplate.mask
    for copy in copies.values():
        for first, last, _, _ in copy.judgement.alignment.stretches:
            mask[first : last + 1] = True
    return mask
