"""Whether two texts that are mostly the same still say too much apart for either to be dropped."""

import numpy as np

from indexer.analysis.arrays import Mask, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.seeds import Strand
from indexer.matching.alignment.stretches import BRIDGE, Alignment

# Lengths, in syllables.
_SENTENCE = 30
_PARAGRAPH = 100
_PAGE = 400

_RETOLD = 0.2  # of a lead's pairs of syllables come up again in its article


def have_own_text(query: Strand, ours: Mask, match: Strand, theirs: Mask, alignment: Alignment) -> bool:
    """A page on one side, a paragraph on each, or two stories in one place, as inside a site's menus."""
    in_query, in_match = _passages(ours), _passages(theirs)
    lengths = [[len(passage) for passage in passages] for passages in (in_query, in_match)]
    if max(map(sum, lengths)) >= _PAGE or min(max(side, default=0) for side in lengths) >= _PARAGRAPH:
        return True
    return any(
        abs(np.count_nonzero(alignment.query < a.start) - np.count_nonzero(alignment.match < b.start))
        <= BRIDGE
        and _is_new(query, a, match)
        and _is_new(match, b, query)
        for a in in_query
        for b in in_match
    )


def _passages(own: Mask) -> list[range]:
    starts, ends = true_runs(own)
    return [run for run in map(range, starts.tolist(), ends.tolist()) if len(run) >= _SENTENCE]


def _is_new(text: Strand, passage: range, other: Strand) -> bool:
    """A new lead only retells its article."""
    pairs = shingles(text.hashes[passage.start : passage.stop], 2)
    return bool(np.isin(pairs, shingles(other.hashes, 2)).mean() < _RETOLD)
