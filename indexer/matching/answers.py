"""A query's matches, summed up: how much of it is copied, reworded and not counted."""

from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import name_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.parts import outside, spans_of
from indexer.matching.verdicts.judgement import Boilerplate
from indexer.results import Answer, Discount, Match


def summed_up(query: ComparedText, matches: Sequence[Match], boilerplate: Boilerplate) -> Answer:
    within, document = query.syllables.within, query.analysis.document
    verbatim = within([one.query for match in matches for one in match.verbatim_passages])
    covered = within([one.query for match in matches for one in match.passages])
    discounts = _discounts(query, boilerplate, covered)
    return Answer(
        name_of(document),
        tuple(matches),
        _share(verbatim),
        document,
        discounted=_share(within([one.span for one in discounts])),
        discounts=discounts,
        reworded=_share(covered & ~verbatim),
    )


def _discounts(query: ComparedText, boilerplate: Boilerplate, covered: Mask) -> tuple[Discount, ...]:
    """All of the query that was not counted, in order. `covered` is what its listed passages hold anyway."""
    syllables = query.syllables
    found = list(outside(syllables, query.discounts, covered))
    for span in spans_of(syllables, boilerplate.mask & ~(query.excluded | covered)):
        found.append(Discount(span, "boilerplate", int(boilerplate.holders[syllables.within([span])].max())))
    return tuple(sorted(found, key=lambda one: one.span))


def _share(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) / len(mask)
