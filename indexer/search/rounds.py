"""What to ask the store in each round of a search, given what the last round found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.search.options import MAX_COPIES
from indexer.search.probes import (
    EVERY_SENTENCE,
    fact_probe,
    passage_probes,
    run_probes,
    sentence_probes,
    word_probe,
)
from indexer.search.query import Query
from indexer.stores.protocol import Probe

MAX_CANDIDATES = 2 * MAX_COPIES
_DEEPER = 8
_TAIL = 3  # a search is not exhausted while one of its last few hits still shares text
_NEW_BOILERPLATE = 10  # syllables
_DEEPENED = ("words", "passages", "sentences")


class Lookup(NamedTuple):
    by: Literal["words", "passages", "runs", "shortness", "sentences", "facts"]
    probe: Probe


@dataclass(frozen=True)
class Round:
    """The searches to make next for one query. With none, its search is over."""

    lookups: Sequence[Lookup]
    masked: Mask
    """The syllables that are not searched for."""
    cut_short: bool = False
    """Whether copies may be left that no search went deep enough to reach."""


class Progress(NamedTuple):
    """What the rounds so far have shown. The sets hold candidates' ids, each within the one before."""

    footers: Mask
    sharing: set[str]
    """Those that may share text with the query."""
    copies: set[str]
    """Those that may do so beyond the footers."""
    droppable: set[str]
    has_room: bool
    """Whether more pairs are worth aligning."""
    lacks_droppable: bool
    """Whether another `exact` or `near` copy would be listed."""


def first_round(query: Query, related: int) -> Round:
    """It also brings the `related` documents that the query's words rank highest."""
    words = Lookup("words", word_probe(query.text.analysis, max(related, _TAIL + 1)))
    passages = _by_passages(query, query.text.excluded)
    return Round([words, *passages, Lookup("shortness", EVERY_SENTENCE)], query.text.excluded)


def next_round(query: Query, last: Round, hits: Sequence[Sequence[str]], progress: Progress) -> Round:
    """Go deeper where copies filled a search. Where boilerplate did, search again without it."""
    tails = [
        (one, ids[-_TAIL:])
        for one, ids in zip(last.lookups, hits, strict=True)
        if len(ids) == one.probe.limit
    ]
    full = [(one, tail) for one, tail in tails if one.by in _DEEPENED and progress.sharing.intersection(tail)]
    lookups, masked, cut_short = [], last.masked, last.cut_short
    if full and np.count_nonzero(progress.footers & ~masked) >= _NEW_BOILERPLATE:
        masked = masked | progress.footers
        lookups = _by_passages(query, masked)
        full = [(lookup, tail) for lookup, tail in full if lookup.by != "passages"]
    for (by, probe), tail in full:
        if by == "words" and progress.copies.isdisjoint(tail):
            continue
        more_droppable = progress.lacks_droppable and progress.droppable.intersection(tail)
        if probe.limit < MAX_CANDIDATES and (progress.has_room or more_droppable):
            lookups.append(Lookup(by, replace(probe, limit=min(_DEEPER * probe.limit, MAX_CANDIDATES))))
        else:
            cut_short = True
    if any(one.by == "shortness" for one, _ in tails):
        lookups += (Lookup("sentences", one) for one in sentence_probes(query.text.strand.hashes, masked))
    if cut_short and not last.cut_short and progress.lacks_droppable:
        lookups.append(Lookup("facts", fact_probe(query.text.analysis)))
    return Round(lookups, masked, cut_short)


def _by_passages(query: Query, masked: Mask) -> list[Lookup]:
    folded, shortest = query.text.strand.hashes, query.prefilter.shortest_run
    runs = [Lookup("runs", probe) for probe in run_probes(folded, masked, shortest)] if shortest else []
    return [Lookup("passages", probe) for probe in passage_probes(folded, masked)] + runs
