"""The stage that chooses, from sketches alone, the few documents that each is worth aligning with."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Ints, Mask, run_bounds
from indexer.deduplication.stages.bucket import ASKED, Buckets, places_in_runs
from indexer.deduplication.stages.signatures import SKETCH
from indexer.deduplication.work.folder import Place
from indexer.deduplication.work.shuffle import Rows
from indexer.results import Edit, Verdict

_CANDIDATES, _CONTAINERS = 6, 3
_MIN_AGREEMENT = 0.2  # the most edited `near` copies have a Jaccard index of about 0.3
_AS_GOOD = 0.15  # three standard errors of an agreement
_FORMS = 3  # documents like it but for their figures, which make a document one of a series
_AT_ONCE = 20_000  # pairs


class Copy(NamedTuple):
    """The finding that a document may go for `target`, if that one stays."""

    target: int
    verdict: Verdict
    similarity: float
    cause: str
    confidence: float
    grounds: str
    surplus: int = 0
    """How many more syllables that count the target has."""
    stray_lead: int = 0
    stray_tail: int = 0
    """Of those, how many stand before and after the text that they share, and are not about it."""


def grounds_of(reason: str, edits: Iterable[Edit] = (), leaks: Iterable[str] = ()) -> str:
    """What the groups file says of a drop, besides its figures, as JSON."""
    return json.dumps([reason, [[edit.query, edit.match] for edit in edits], list(leaks)])


@dataclass
class Case:
    """A document that may be a copy, and what is known of it so far. Its targets all rank before it."""

    number: int
    rank: int
    syllables: int
    untried: list[int]
    decisive: int
    """How many of the untried, from the first, end the search if it is their copy."""
    tried: list[int] = field(default_factory=list)
    copies: list[Copy] = field(default_factory=list)


def choose(buckets: Buckets, _: Place, block: int) -> list[Case]:
    targets: dict[int, list[int]] = {}
    for kind in (_alike, _holding) if buckets.policy.drop_contained else (_alike,):
        chosen = kind(buckets, block)
        for number, target in zip(chosen["number"].tolist(), chosen["target"].tolist(), strict=True):
            if target not in targets.setdefault(number, []):
                targets[number].append(target)
    numbers = np.array(list(targets), np.int64)
    ranks = buckets.ranks_in(block)[buckets.corpus.numbers_in(block).searchsorted(numbers)].tolist()
    lengths = buckets.corpus.rows("sketches", SKETCH, numbers)["syllables"].tolist()
    return [
        Case(number, rank, length, untried, len(untried))
        for (number, untried), rank, length in zip(targets.items(), ranks, lengths, strict=True)
    ]


def _alike(buckets: Buckets, block: int) -> Rows:
    """Each document's pairs, in the order in which to try them."""
    pairs, _ = distinct_pairs(buckets.pairs(buckets.bands).read_whole(block))
    likeness, refilled = np.zeros(len(pairs)), np.zeros(len(pairs), bool)
    for start in range(0, len(pairs), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        likeness[some], refilled[some] = _compared(*_sketches(buckets, pairs[some]))
    # Texts that share `c` of each have a Jaccard index of c / (2 - c), and edits may halve that.
    share = buckets.policy.min_coverage or 1
    wanted = likeness >= min(_MIN_AGREEMENT, share / (2 - share) / 2)
    _, owners = np.unique(pairs["number"], return_inverse=True)
    wanted &= ~(refilled & (np.bincount(owners, wanted & refilled)[owners] >= _FORMS))
    pairs, likeness = pairs[wanted], likeness[wanted]
    order = np.lexsort((pairs["target_rank"], -likeness, pairs["number"]))
    pairs, likeness = pairs[order], likeness[order]
    # Of those about as alike as the best, the first in rank is the likeliest to be kept: it is tried first.
    close = likeness >= likeness[np.arange(len(pairs)) - places_in_runs(pairs["number"])] - _AS_GOOD
    bounds = run_bounds(pairs["number"])
    firsts = np.minimum.reduceat(np.where(close, pairs["target_rank"], 2**31), bounds[:-1])
    pairs = pairs[np.lexsort((pairs["target_rank"] != firsts.repeat(np.diff(bounds)), pairs["number"]))]
    return pairs[places_in_runs(pairs["number"]) < _CANDIDATES]


def _compared(ours: Rows, theirs: Rows) -> tuple[Floats, Mask]:
    """How alike each pair is, and whether each side has many figures that the other lacks."""
    agreement = (ours["signature"] == theirs["signature"]).mean(axis=1)
    own_figures = np.minimum(
        np.bitwise_count(ours["figures"] & ~theirs["figures"]).sum(axis=1),
        np.bitwise_count(theirs["figures"] & ~ours["figures"]).sum(axis=1),
    )
    # A signature may miss one changed figure in a long text, which is all that parts two bulletins.
    same = (ours["wording"] == theirs["wording"]) + (own_figures == 0) * (agreement >= _MIN_AGREEMENT) / 4
    return agreement + same, own_figures >= np.clip(ours["syllables"] // 50, 2, 8)


def _holding(buckets: Buckets, block: int) -> Rows:
    """The pairs whose target is longer, and has at least half of the runs that were asked for."""
    pairs, counts = distinct_pairs(buckets.pairs(buckets.runs).read_whole(block))
    pairs, counts = pairs[2 * counts >= ASKED], counts[2 * counts >= ASKED]
    for start in range(0, len(pairs), _AT_ONCE):
        ours, theirs = _sketches(buckets, pairs[start : start + _AT_ONCE])
        counts[start : start + _AT_ONCE] *= 10 * theirs["syllables"] >= 11 * ours["syllables"]
    pairs, counts = pairs[counts > 0], counts[counts > 0]
    pairs = pairs[np.lexsort((pairs["target_rank"], -counts, pairs["number"]))]
    return pairs[places_in_runs(pairs["number"]) < _CONTAINERS]


def distinct_pairs(pairs: Rows) -> tuple[Rows, Ints]:
    """Each pair once, by number, and how often it came."""
    keys = pairs["number"].astype(np.uint64) << np.uint64(32) | pairs["target"]
    order = keys.argsort()
    bounds = run_bounds(keys[order])
    return pairs.take(order[bounds[:-1]]), np.diff(bounds)


def _sketches(buckets: Buckets, pairs: Rows) -> tuple[Rows, Rows]:
    rows = buckets.corpus.rows("sketches", SKETCH, np.concatenate((pairs["number"], pairs["target"])))
    return rows[: len(pairs)], rows[len(pairs) :]
