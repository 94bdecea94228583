"""Passages that many otherwise different documents hold: a footer, a statute."""

from collections.abc import Iterable

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.analysis.hashing import shingles
from indexer.matching.verdicts.judgement import Pair

HOLDERS = 8
"""How many different documents must hold a passage. Fewer may well have copied it from one another."""
_OWN_TEXT = 8  # shingles of its own that make a holder a document at all


def boilerplate_of(query_size: int, pairs: Iterable[Pair]) -> Mask:
    """The query's syllables that are boilerplate. Copies of one article count as one holder."""
    holders = np.zeros(query_size, np.int64)
    partial = [pair for pair in pairs if pair.judgement.verdict == "partial"]
    seen: set[int] = set()
    for pair in partial if len(partial) >= HOLDERS else ():
        in_query, in_match = pair.judgement.alignment.covered(query_size, len(pair.match))
        own = set(shingles(pair.match.strand.hashes[~in_match], 3).tolist())
        if len(own) >= _OWN_TEXT and 2 * len(own & seen) < len(own):
            holders += in_query
        seen |= own
    return holders >= HOLDERS
