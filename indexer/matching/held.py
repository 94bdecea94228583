"""Passages that many otherwise different documents hold, and which of them are footers."""

from collections.abc import Iterable
from itertools import accumulate, compress

import numpy as np

from indexer.analysis.arrays import Mask, run_bounds, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import bridged
from indexer.matching.compared_text import ComparedText
from indexer.matching.exclusions import spans_of
from indexer.matching.verdicts.judgement import Boilerplate, Pair
from indexer.matching.verdicts.thresholds import SENTENCE
from indexer.results import Discount

HOLDERS = 8
"""How many different documents must hold a passage. Fewer may well have copied it from one another."""
_OWN_TEXT = 4  # shingles of its own that make a holder a document at all
_RETOLD = 0.5  # of them: with more in the query or in an earlier holder, it is another copy of that

# A footer is up to a quarter of its text and 150 syllables, or up to half of it and 70.
_FOOTERS = ((1 / 4, 150), (1 / 2, 70))


def boilerplate_of(query: ComparedText, pairs: Iterable[Pair]) -> Boilerplate:
    """What these candidates show to be widely held. Copies of one article count as one holder."""
    holders = np.zeros(len(query), np.int64)
    sharing = [pair for pair in pairs if pair.judgement.verdict in ("near", "partial")]
    if len(sharing) >= HOLDERS and _deepest_overlap(sharing) >= HOLDERS:
        for pair in compress(sharing, _are_different(query, sharing)):
            for first, last, _, _ in pair.judgement.alignment.stretches:
                holders[first : last + 1] += 1
    widely_held = holders >= HOLDERS
    return Boilerplate(widely_held, footers_in(widely_held), holders)


def _are_different(query: ComparedText, pairs: list[Pair]) -> Mask:
    """Which candidates have text of their own, that neither the query nor an earlier one has.

    The trick: each shingle gets its text's number in its lowest bits, so one sort shows who had it first.
    """
    texts = [query.strand.hashes]
    for pair in pairs:
        own = ~pair.match.asides
        for _, _, first, last in pair.judgement.alignment.stretches:
            own[first : last + 1] = False
        texts.append(pair.match.strand.hashes[own])
    bits = np.uint64(len(texts).bit_length())
    keys = np.concatenate([shingles(text, 2) << bits | np.uint64(n) for n, text in enumerate(texts)])
    keys.sort()
    keys = keys[run_bounds(keys)[:-1]]
    owners = (keys - (keys >> bits << bits)).view(np.int64)
    distinct = np.bincount(owners, minlength=len(texts))
    new = np.bincount(owners[run_bounds(keys >> bits)[:-1]], minlength=len(texts))
    different: Mask = (new >= np.maximum(_OWN_TEXT, (1 - _RETOLD) * distinct))[1:]
    return different


def _deepest_overlap(pairs: list[Pair]) -> int:
    """How many hold the query's most held syllable. A thesis has many sources, but each for another part."""
    stretches = [stretch for pair in pairs for stretch in pair.judgement.alignment.stretches]
    edges = sorted(edge for first, last, _, _ in stretches for edge in ((first, 1), (last + 1, -1)))
    return max(accumulate(step for _, step in edges), default=0)


def footers_in(widely_held: Mask) -> Mask:
    """The widely held parts that are short and at either end. The rest was copied, however often."""
    footers, size = np.zeros(len(widely_held), bool), len(widely_held)
    most = max(min(share * size, length) for share, length in _FOOTERS)
    for start, end in zip(*true_runs(bridged(widely_held)), strict=True) if widely_held.any() else ():
        footers[start:end] = end - start <= most and min(start, size - end) < SENTENCE
    return footers & widely_held


def discounts_of(query: ComparedText, boilerplate: Boilerplate, covered: Mask) -> tuple[Discount, ...]:
    """All of the query that was not counted, in order. `covered` is what its listed passages hold anyway."""
    syllables, found = query.syllables, []
    for why in {one.why for one in query.discounts}:
        mask = syllables.within([one.span for one in query.discounts if one.why == why])
        found += [Discount(span, why) for span in spans_of(syllables, mask & ~covered)]
    for span in spans_of(syllables, boilerplate.mask & ~(query.excluded | covered)):
        found.append(Discount(span, "boilerplate", int(boilerplate.holders[syllables.within([span])].max())))
    return tuple(sorted(found, key=lambda one: one.span))
