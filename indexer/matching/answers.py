"""A query's matches, summed up: how much of it is copied, reworded and not counted."""

from collections.abc import Sequence

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.document import name_of
from indexer.matching.compared_text import ComparedText
from indexer.matching.held import discounts_of
from indexer.matching.verdicts.judgement import Boilerplate
from indexer.results import Answer, Match


def summed_up(query: ComparedText, matches: Sequence[Match], boilerplate: Boilerplate) -> Answer:
    within, document = query.syllables.within, query.analysis.document
    verbatim = within([one.query for match in matches for one in match.verbatim_passages])
    covered = within([one.query for match in matches for one in match.passages])
    discounts = discounts_of(query, boilerplate, covered)
    return Answer(
        name_of(document),
        tuple(matches),
        _share(verbatim),
        document,
        discounted=_share(within([one.span for one in discounts])),
        discounts=discounts,
        reworded=_share(covered & ~verbatim),
    )


def _share(mask: Mask) -> float:
    return int(np.count_nonzero(mask)) / len(mask)
