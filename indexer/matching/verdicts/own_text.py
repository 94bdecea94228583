"""What dropping one of two alike texts would lose."""

import numpy as np

from indexer.analysis.arrays import Hashes, Mask, among, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import UNBROKEN
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.features import OwnText
from indexer.matching.verdicts.thresholds import CLAUSE, LEAD


def own_text_of(a: ComparedText, b: ComparedText) -> OwnText:
    shares, lengths, longest = zip(_own(a, b), _own(b, a), strict=True)
    return OwnText(max(shares), max(lengths), min(longest))


def own_stretches(text: ComparedText, other: ComparedText) -> list[slice]:
    """Its clauses that the other has nowhere. A repeated lead or a moved sentence is none."""
    own = ~(_in_runs_of(other.phrases, text.strand.hashes) | text.ignored | text.asides)
    runs = zip(*(ends.tolist() for ends in true_runs(own)), strict=True)
    return [slice(start, end) for start, end in runs if end - start >= CLAUSE]


def _own(text: ComparedText, other: ComparedText) -> tuple[float, int, int]:
    stretches = [text.strand.hashes[stretch] for stretch in own_stretches(text, other)]
    # Counted as distinct runs, since a lead that comes again in the body is lost only once.
    runs = {run for stretch in stretches for run in shingles(stretch, 2).tolist()}
    length = len(runs) + len(stretches)
    counted = len(text) - np.count_nonzero(text.ignored)
    return length / (int(counted) + LEAD), length, max(map(len, stretches), default=0)


def _in_runs_of(phrases: Hashes, hashes: Hashes) -> Mask:
    starts, held = among(shingles(hashes, UNBROKEN), phrases), np.zeros(len(hashes), bool)
    for offset in range(UNBROKEN):
        held[offset : offset + len(starts)] |= starts
    return held
