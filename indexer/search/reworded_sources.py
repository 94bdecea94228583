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
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.rewording import Stretch
from indexer.matching.verdicts.judgement import Judgement
from indexer.search.candidates import Candidate, Candidates
from indexer.search.findings import Findings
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

Met = Iterable[tuple[Findings, Sequence[Candidate]]]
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


def add_reworded(
    store: Store, candidates: Candidates, batch: Sequence[Findings], scanned: Met | None
) -> None:
    """Look for reworded passages in each query's copies, then among what is `scanned` or else retrieved."""
    for findings in batch:
        for copy in list(findings.judged().copies.values()):
            findings.seek_reworded(copy.candidate)
    left_out = {one: mask for one in batch if np.count_nonzero(~(mask := _accounted_for(one))) >= _LEAST}
    if scanned is not None:
        _follow(_anywhere(scanned), candidates, left_out)
        return
    _follow(_retrieved(store, candidates, left_out, _BARS), candidates, left_out)
    # What proves reworded is searched for by itself, and deeper: its source may have reprints.
    proved = {one: _covered(one, attrgetter("reworded")) & ~mask for one, mask in left_out.items()}
    unproved = {one: ~mask for one, mask in proved.items() if np.count_nonzero(mask) >= _LEAST}
    _follow(_retrieved(store, candidates, unproved, _DEEPER_BARS), candidates, unproved)


def _follow(
    leads: Iterable[tuple[Findings, list[_Lead]]], candidates: Candidates, left_out: Mapping[Findings, Mask]
) -> None:
    """Read the candidates that pass the screen, and look for reworded passages in them."""
    screens = {one: RewordingScreen(one.query.text, mask) for one, mask in left_out.items()}
    due = (
        (findings, candidate, places)
        for findings, own in leads
        if findings in screens
        for candidate, places in _screened(findings, screens[findings], own).items()
    )
    while part := list(islice(due, _LOAD)):
        candidates.load(candidate for _, candidate, _ in part)
        for findings, candidate, places in part:
            elsewhere = np.ones(len(findings.query.text), bool)
            for place in places:
                elsewhere[max(place - _REACH, 0) : place + _REACH] = False
            findings.seek_reworded(candidate, elsewhere)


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
    store: Store, candidates: Candidates, left_out: Mapping[Findings, Mask], bars: Sequence[float]
) -> Iterator[tuple[Findings, list[_Lead]]]:
    """A few hundred windows at a time, so that neither a book nor a batch of notes asks for too much."""
    lookups = (
        (findings, window, replace(probe, filter=findings.query.filter))
        for findings, mask in left_out.items()
        for window, probe in window_probes(findings.query.text, mask, len(bars) + 1)  # one may be the query
    )
    while part := list(islice(lookups, _PROBES)):
        found = store.find([probe for _, _, probe in part])
        by_id = candidates.of_hits(hit for hits in found for hit in hits)
        leads: dict[Findings, list[_Lead]] = defaultdict(list)
        for (findings, window, _), hits in zip(part, found, strict=True):
            others = (by_id[hit.id] for hit in hits if hit.id in by_id and _is_new(findings, hit.id))
            leads[findings] += map(_Lead, others, repeat(window), bars)
        yield from leads.items()


def _anywhere(scanned: Met) -> Iterator[tuple[Findings, list[_Lead]]]:
    for findings, own in scanned:
        whole = range(len(findings.query.text))
        yield findings, [_Lead(one, whole, _BARS[0]) for one in own if _is_new(findings, one.id)]


def _screened(
    findings: Findings, screen: RewordingScreen, leads: Sequence[_Lead]
) -> dict[Candidate, set[int]]:
    """The candidates that pass, each with the places in the query where it does."""
    by_candidate = defaultdict(list)
    for lead in leads:
        by_candidate[lead.candidate].append(lead)
    candidates, passed = list(by_candidate), defaultdict(set)
    more = _PER_LENGTH * math.log(max(len(findings.query.text) / _USUAL_LENGTH, 1))
    sought = [[lead.places for lead in own] for own in by_candidate.values()]
    squares = screen.squares([one.profile.outline for one in candidates], sought, _BARS[0] + more)
    for number, place, weight in zip(*(column.tolist() for column in squares), strict=True):
        for lead in by_candidate[candidates[number]]:
            if weight >= lead.bar + more and place in lead.places:
                passed[lead.candidate].add(place)
    return passed


def _is_new(findings: Findings, id: str) -> bool:
    return id not in (findings.query.own_id, findings.same_file) and id not in findings.judged().copies


def _accounted_for(findings: Findings) -> Mask:
    """The syllables that do not count, or that a copy holds word for word."""
    verbatim = _covered(findings, attrgetter("alignment.stretches"))
    return verbatim | findings.query.text.excluded | findings.judged().boilerplate.mask


def _covered(findings: Findings, stretches_of: Callable[[Judgement], Iterable[Stretch]]) -> Mask:
    mask = np.zeros(len(findings.query.text), bool)
    for copy in findings.judged().copies.values():
        for first, last, _, _ in stretches_of(copy.judgement):
            mask[first : last + 1] = True
    return mask
