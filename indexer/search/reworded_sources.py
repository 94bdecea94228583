"""Finding the sources of reworded passages, once a query's verbatim copies are known.

A rewording shares no fingerprint with its source, but keeps many of its rarer words. So each paragraph's
worth of the query that is not yet accounted for is searched for by its typed words.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice, pairwise, repeat
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.matching.alignment.prefilter import in_parts
from indexer.matching.compared_text import ComparedText
from indexer.matching.matcher import Matcher
from indexer.matching.reworded.rewording import Stretch
from indexer.matching.verdicts.judgement import Judgement
from indexer.search.candidates import Candidate, Candidates
from indexer.search.filters import found_by
from indexer.search.findings import Copy, Findings, is_listed
from indexer.search.options import Search
from indexer.search.query import Query
from indexer.search.reworded_prefilter import BAND, RewordingScreen
from indexer.stores.protocol import Clause, Probe, Store

_WINDOW = 80  # syllables; in a longer one, the text around a passage outweighs it
_KEPT = {"common": 18, "proper": 4, "entity": 3, "number": 3, "abbreviation": 2}
_BARS = (6.0, 9.0, 11.0)  # of the screen, for each hit of a window: a source is mostly the first
_DEEPER_BARS = (_BARS[0],) * 3 + (_BARS[-1],) * 17
_PER_LENGTH, _USUAL_LENGTH = 2.5, 800  # more, for each e-fold of syllables beyond so many, as a passage needs
_LEAST = 20  # syllables left to search for
_REACH = 2 * BAND  # syllables around a place that passed the screen
_PROBES = 256
_LOAD = 128  # candidates whose texts are in memory at once

Met = Iterable[tuple[Query, Sequence[Candidate]]]
"""Queries, each with some of its candidates."""


class _Lead(NamedTuple):
    """A candidate, the query's syllables that it may be the source of, and the screen's bar there."""

    candidate: Candidate
    window: range
    bar: float

    @property
    def places(self) -> range:
        """Where a square of the screen may lie."""
        return range(self.window.start - BAND // 2, self.window.stop + BAND // 2)


class _Sign(NamedTuple):
    """A square that passed the screen for one window of the query."""

    weight: float
    window: range
    place: int
    their_place: int


class _Sources:
    """One query's copies, as reworded passages and their sources are added."""

    def __init__(self, findings: Findings, matcher: Matcher, search: Search) -> None:
        self.query, self._found, self._matcher, self._search = findings.query, findings, matcher, search
        self._copies, self._same_file = dict(findings.copies), findings.same_file
        self._left_out = self.query.text.excluded | findings.boilerplate.mask
        for candidate, judgement in findings.copies.values():
            if candidate.text and (pair := matcher.pair(self.query.text, candidate.text)):
                judgement = matcher.with_reworded(pair, judgement, self._left_out)
                self._copies[candidate.id] = Copy(candidate, judgement)

    def is_new(self, id: str) -> bool:
        """Whether it has yet to be searched whole."""
        is_read = id in self._copies and not len(self._copies[id].candidate.places)
        return id not in (self.query.own_id, self._same_file) and not is_read

    def to_read(self, candidate: Candidate, signs: Iterable[_Sign]) -> Candidate:
        """If excerpts will do: with its likeliest place for each window, and those that were read before."""
        if not (self.query.in_excerpts and candidate.is_long):
            return candidate
        known = self._copies[candidate.id].candidate.places.tolist() if candidate.id in self._copies else []
        best = {one.window: one.their_place for one in sorted(signs, key=attrgetter("weight"))}
        return replace(candidate, places=np.array([*known, *best.values()]))

    def seek(self, candidate: Candidate, elsewhere: Mask) -> None:
        """It may add a `partial` copy. `elsewhere` is where the screen saw no sign of this candidate."""
        if candidate.text is None or not self.is_new(candidate.id) or candidate.id in self._found.unaligned:
            return
        if self.query.is_same_file(candidate.text.analysis.document):
            self._same_file = candidate.id
            return
        pair, with_reworded = self._matcher.pair(self.query.text, candidate.text), self._matcher.with_reworded
        # Few reword anything, so only those are aligned and searched whole.
        if pair and with_reworded(pair, Judgement("related"), self._left_out | elsewhere).reworded:
            judgement = with_reworded(pair, pair.discounting(self._found.boilerplate), self._left_out)
            if is_listed(pair, judgement, self._matcher, self._search):
                self._copies[candidate.id] = Copy(candidate, judgement)

    def accounted_for(self) -> Mask:
        """The syllables that do not count, or that a copy holds word for word."""
        return self.covered(self._explained) | self._left_out

    def _explained(self, copy: Copy) -> Iterable[Stretch]:
        explains = self.query.is_explained_by(copy.judgement, copy.candidate.text)
        return copy.judgement.alignment.stretches if explains else ()

    def covered(self, stretches_of: Callable[[Copy], Iterable[Stretch]]) -> Mask:
        mask = np.zeros(len(self.query.text), bool)
        for copy in self._copies.values():
            for first, last, _, _ in stretches_of(copy):
                mask[first : last + 1] = True
        return mask

    def result(self) -> Findings:
        return replace(self._found, copies=self._copies, same_file=self._same_file)


def with_reworded(
    found: Sequence[Findings],
    store: Store,
    candidates: Candidates,
    matcher: Matcher,
    search: Search,
    scanned: Met | None,
) -> list[Findings]:
    """With the reworded passages in each query's copies, and among what is `scanned` or else retrieved."""
    batch = {one.query: _Sources(one, matcher, search) for one in found}
    masks = {one: one.accounted_for() for one in batch.values()}
    left_out = {one: mask for one, mask in masks.items() if np.count_nonzero(~mask) >= _LEAST}
    if scanned is not None:
        _follow((_anywhere(batch[query], own) for query, own in scanned), candidates, left_out)
    else:
        _follow(_retrieved(store, candidates, left_out, _BARS), candidates, left_out)
        # What proves reworded is searched for by itself, and deeper: its source may have reprints.
        reworded = attrgetter("judgement.reworded")
        proved = {one: one.covered(reworded) & ~mask for one, mask in left_out.items()}
        unproved = {one: ~mask for one, mask in proved.items() if np.count_nonzero(mask) >= _LEAST}
        _follow(_retrieved(store, candidates, unproved, _DEEPER_BARS), candidates, unproved)
    return [one.result() for one in batch.values()]


def _follow(
    leads: Iterable[tuple[_Sources, list[_Lead]]], candidates: Candidates, left_out: Mapping[_Sources, Mask]
) -> None:
    """Read the candidates that pass the screen, and look for reworded passages in them."""
    screens = {one: RewordingScreen(one.query.text, mask) for one, mask in left_out.items()}
    due = (
        (sources, sources.to_read(candidate, signs), signs)
        for sources, own in leads
        if sources in screens
        for candidate, signs in _screened(sources, screens[sources], own).items()
    )
    while part := list(islice(due, _LOAD)):
        candidates.load(candidate for _, candidate, _ in part)
        for sources, candidate, signs in part:
            elsewhere = np.ones(len(sources.query.text), bool)
            for _, _, place, _ in signs:
                elsewhere[max(place - _REACH, 0) : place + _REACH] = False
            sources.seek(candidate, elsewhere)


def window_probes(query: ComparedText, left_out: Mask, hits: int) -> Iterator[tuple[range, Probe]]:
    """Each window of the syllables that are left, with its probe. The store picks the rarest words."""
    places = (~left_out).nonzero()[0]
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
        yield range(*edges[window : window + 2]), Probe([one for one in clauses if one.terms], hits)


def _retrieved(
    store: Store, candidates: Candidates, left_out: Mapping[_Sources, Mask], bars: Sequence[float]
) -> Iterator[tuple[_Sources, list[_Lead]]]:
    """A few hundred windows at a time, so that neither a book nor a batch of notes asks for too much."""
    lookups = (
        (sources, window, replace(probe, filter=sources.query.filter))
        for sources, mask in left_out.items()
        for window, probe in window_probes(sources.query.text, mask, len(bars) + 1)  # one may be the query
    )
    while part := list(islice(lookups, _PROBES)):
        found = found_by(store, [probe for _, _, probe in part])
        by_id = candidates.of_hits(hit for hits in found for hit in hits)
        leads: dict[_Sources, list[_Lead]] = defaultdict(list)
        for (sources, window, _), hits in zip(part, found, strict=True):
            others = (by_id[hit.id] for hit in hits if hit.id in by_id and sources.is_new(hit.id))
            leads[sources] += map(_Lead, others, repeat(window), bars)
        yield from leads.items()


def _anywhere(sources: _Sources, scanned: Sequence[Candidate]) -> tuple[_Sources, list[_Lead]]:
    whole = range(len(sources.query.text))
    return sources, [_Lead(one, whole, _BARS[0]) for one in scanned if sources.is_new(one.id)]


def _screened(
    sources: _Sources, screen: RewordingScreen, leads: Sequence[_Lead]
) -> dict[Candidate, list[_Sign]]:
    """The candidates that pass, each with the places where it does."""
    by_candidate = defaultdict(list)
    for lead in leads:
        by_candidate[lead.candidate].append(lead)
    candidates, passed = list(by_candidate), defaultdict(list)
    more = _PER_LENGTH * math.log(max(len(sources.query.text) / _USUAL_LENGTH, 1))
    sought = [[lead.places for lead in own] for own in by_candidate.values()]
    outlines = [one.profile.outline for one in candidates]
    for part in in_parts(outlines):
        squares = screen.squares(outlines[part], sought[part], _BARS[0] + more)
        for number, place, theirs, weight in zip(*(column.tolist() for column in squares), strict=True):
            for lead in by_candidate[candidates[part.start + number]]:
                if weight >= lead.bar + more and place in lead.places:
                    passed[lead.candidate].append(_Sign(weight, lead.window, place, theirs))
    return passed
