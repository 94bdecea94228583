"""Text that many different documents hold, and which of it is boilerplate. Jobs supply the holders."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, compress

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, among, distinct, run_bounds, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import bridged, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.judgement import Boilerplate, Pair
from indexer.matching.verdicts.thresholds import SENTENCE

HOLDERS = 8
"""How many different documents must hold a passage. Fewer may well have copied it from one another."""
SHINGLE = 5
"""How many syllables in a row `widely_held_among` gives."""

_OWN_TEXT = 4  # pairs of syllables that make a holder a document at all
_RETOLD = 0.5  # of them: with more in an earlier holder, it is another copy of that
_UNEDITED = 3  # syllables in a row that many hold, and that so are no text of a document's own
_AT_AN_END, _WITHIN = 5, 12  # syllables in a row that are: fewer may be edits
_TOLD = 0.2  # of a title's pairs of syllables stand in the body that it tells of

# A footer is up to a quarter of its holder and 150 syllables, or up to five sixths of it and 70.
_FOOTERS = ((1 / 4, 150), (5 / 6, 70))
_NONE = np.empty(0, np.uint64)


class Holders:
    """How many of some texts hold each run of `size` syllables."""

    def __init__(self, texts: Iterable[Hashes], size: int) -> None:
        held = [distinct(shingles(text, size)) for text in texts]
        self._runs, self._counts = np.unique(np.concatenate([_NONE, *held]), return_counts=True)
        self._size = size

    def held_by(self, least: int) -> Hashes:
        """The runs that so many hold, sorted."""
        return self._runs[self._counts >= least]

    def of(self, text: Hashes) -> Ints:
        """For each syllable of a text, how many hold the commonest run that it lies in."""
        runs, holders = shingles(text, self._size), np.zeros(len(text), np.int64)
        if len(self._runs):
            counts = self._counts.take(self._runs.searchsorted(runs), mode="clip") * among(runs, self._runs)
            for offset in range(self._size):
                lying = holders[offset : offset + len(runs)]
                np.maximum(lying, counts, out=lying)
        return holders


def widely_held_among(texts: Sequence[Hashes], stories: Sequence[Hashes]) -> Hashes:
    """The shingles that many different texts hold. `stories` are the same texts without their credits."""
    common, owns = Holders(texts, _UNEDITED).held_by(HOLDERS), []
    for story in stories:
        own = ~in_runs(shingles(story, _UNEDITED), common, _UNEDITED, len(story))
        for start, end in zip(*true_runs(own), strict=True):
            own[start:end] = end - start >= (_AT_AN_END if start == 0 or end == len(story) else _WITHIN)
        owns.append(story[own])
    return Holders(compress(texts, _are_different(owns)), SHINGLE).held_by(HOLDERS)


def boilerplate_of(query: ComparedText, pairs: Iterable[Pair]) -> Boilerplate:
    """What these candidates show to be widely held. It is boilerplate where it is marginal in most."""
    holders, marginal = np.zeros((2, len(query)), np.int64)
    sharing = [pair for pair in pairs if pair.judgement.verdict != "related"]
    if len(sharing) >= HOLDERS and _deepest_overlap(sharing) >= HOLDERS:
        shared = [pair.judgement.alignment.covered(len(query), len(pair.match))[1] for pair in sharing]
        owns = [query.strand.hashes, *map(_own_text, (pair.match for pair in sharing), shared)]
        for pair, held in compress(zip(sharing, shared, strict=True), _are_different(owns)[1:]):
            margins = held if _is_notice(pair.match, held) else _margins(held)
            for first, last, their_first, _ in pair.judgement.alignment.stretches:
                holders[first : last + 1] += 1
                marginal[first : last + 1] += margins[their_first]
    widely_held = holders >= HOLDERS
    return Boilerplate(widely_held, widely_held & (2 * marginal > holders), holders)


def unrelated_titles(body: Hashes, titles: Iterable[Hashes]) -> int:
    """How many different titles tell of something other than this body. Under several, it is a notice."""
    return int(np.count_nonzero(_are_different(_untold(body, titles))))


def _own_text(holder: ComparedText, held: Mask) -> Hashes:
    title = holder.analysis.title
    if title and _is_notice(holder, held):
        return title.syllables.folded
    return holder.strand.hashes[~(held | holder.asides)]


def _is_notice(holder: ComparedText, held: Mask) -> bool:
    """Whether it is nothing but the held text, under a title that tells of something else."""
    title = holder.analysis.title
    if not title or np.count_nonzero(~held) >= _WITHIN:
        return False
    return bool(_untold(holder.strand.hashes, [title.syllables.folded]))


def _untold(body: Hashes, titles: Iterable[Hashes]) -> list[Hashes]:
    pairs = np.sort(shingles(body, 2))
    return [one for one in titles if among(shingles(one, 2), pairs).sum() < _TOLD * (len(one) - 1)]


def _margins(held: Mask) -> Mask:
    """The held parts of a text that are short and at either end. The rest was copied, however often."""
    margins, size = np.zeros(len(held), bool), len(held)
    most = max(min(share * size, length) for share, length in _FOOTERS)
    for start, end in zip(*true_runs(bridged(held)), strict=True):
        margins[start:end] = end - start <= most and min(start, size - end) < SENTENCE
    return margins


def _are_different(owns: Sequence[Hashes]) -> Mask:
    """Which have text of their own that no earlier one has. Copies of one article are one holder.

    Each pair of syllables gets its text's number in its lowest bits, so one sort shows who had it first.
    """
    bits = np.uint64(len(owns).bit_length())
    keys = np.concatenate([_NONE, *(shingles(own, 2) << bits | np.uint64(n) for n, own in enumerate(owns))])
    if not len(keys):
        return np.zeros(len(owns), bool)
    keys.sort()
    keys = keys[run_bounds(keys)[:-1]]
    owners = (keys - (keys >> bits << bits)).view(np.int64)
    every = np.bincount(owners, minlength=len(owns))
    new = np.bincount(owners[run_bounds(keys >> bits)[:-1]], minlength=len(owns))
    different: Mask = new >= np.maximum(_OWN_TEXT, (1 - _RETOLD) * every)
    return different


def _deepest_overlap(pairs: list[Pair]) -> int:
    """How many hold the query's most held syllable. A thesis has many sources, but each for another part."""
    stretches = [stretch for pair in pairs for stretch in pair.judgement.alignment.stretches]
    edges = sorted(edge for first, last, _, _ in stretches for edge in ((first, 1), (last + 1, -1)))
    return max(accumulate(step for _, step in edges), default=0)
