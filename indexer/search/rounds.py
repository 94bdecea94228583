"""What to ask the store in each round of a search, given what the last round found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.search.findings import MAX_CANDIDATES, Findings
from indexer.search.probes import EVERY_SENTENCE, fact_probe, passage_probes, sentence_probes, word_probe
from indexer.search.query import Query
from indexer.stores.protocol import Probe

_DEEPER = 8
_TAIL = 3  # a search is not exhausted while one of its last few hits still shares text
_NEW_BOILERPLATE = 10  # syllables
_DEEPENED = ("words", "passages", "sentences")


class Lookup(NamedTuple):
    by: Literal["words", "passages", "shortness", "sentences", "facts"]
    probe: Probe


@dataclass(frozen=True)
class Round:
    """The searches to make next for one query. With none, its search is over."""

    lookups: Sequence[Lookup]
    masked: Mask
    """The syllables that are not searched for."""
    cut_short: bool = False
    """Whether copies may be left that no search went deep enough to reach."""


def first_round(query: Query, related: int) -> Round:
    """It also brings the `related` documents that the query's words rank highest."""
    words = Lookup("words", word_probe(query.text.analysis, max(related, _TAIL + 1)))
    passages = _by_passages(query, query.text.excluded)
    return Round([words, *passages, Lookup("shortness", EVERY_SENTENCE)], query.text.excluded)


def next_round(last: Round, hits: Sequence[Sequence[str]], findings: Findings) -> Round:
    """Go deeper where copies filled a search. Where boilerplate did, search again without it."""
    tails = [
        (one, ids[-_TAIL:])
        for one, ids in zip(last.lookups, hits, strict=True)
        if len(ids) == one.probe.limit
    ]
    full = [
        (one, tail) for one, tail in tails if one.by in _DEEPENED and any(map(findings.may_share_text, tail))
    ]
    lookups, masked, cut_short = [], last.masked, last.cut_short
    footers = findings.judged().boilerplate.mask
    if full and np.count_nonzero(footers & ~masked) >= _NEW_BOILERPLATE:
        masked = masked | footers
        lookups = _by_passages(findings.query, masked)
        full = [(lookup, tail) for lookup, tail in full if lookup.by != "passages"]
    for (by, probe), tail in full:
        if by == "words" and not any(map(findings.may_be_copy, tail)):
            continue
        more_droppable = findings.lacks_droppable() and any(map(findings.is_droppable, tail))
        if probe.limit < MAX_CANDIDATES and (findings.wanted() > 0 or more_droppable):
            lookups.append(Lookup(by, replace(probe, limit=min(_DEEPER * probe.limit, MAX_CANDIDATES))))
        else:
            cut_short = True
    if any(one.by == "shortness" for one, _ in tails):
        lookups += (
            Lookup("sentences", one) for one in sentence_probes(findings.query.text.strand.hashes, masked)
        )
    if cut_short and not last.cut_short and findings.lacks_droppable():
        lookups.append(Lookup("facts", fact_probe(findings.query.text.analysis)))
    return Round(lookups, masked, cut_short)


def _by_passages(query: Query, masked: Mask) -> list[Lookup]:
    return [Lookup("passages", probe) for probe in passage_probes(query.text.strand.hashes, masked)]
