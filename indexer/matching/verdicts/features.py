"""What the fitted score knows of two texts. It is the same whichever text comes first."""

from math import log1p

import numpy as np

from indexer.analysis.arrays import Hashes, Mask, among, count_between, run_bounds, steps, true_runs
from indexer.analysis.hashing import shingles
from indexer.matching.alignment.stretches import UNBROKEN, in_runs
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.differences import Differences
from indexer.matching.verdicts.thresholds import CLAUSE, SENTENCE

_OWN, _UNTOLD = 0.6, 0.85  # of a sentence's pairs of syllables are new, where it is its text's own
_NEWNESS = (0.4, 0.9)  # between these shares of new pairs, a sentence counts in part
_UNRELATED = 0.45  # of its syllables are new, where it is on another subject
_LEAD, _TAIL = 60, 40  # syllables at either end, where a reprint puts its own lead, credits and teasers


def features_of(pair: Differences) -> dict[str, float]:
    """Each is 0 for two equal texts, and grows as they part. A name begins with the reason that it gives."""
    (a, b), (in_a, in_b) = pair.texts, pair.counted
    ours, theirs = _novelty(a, b, in_a), _novelty(b, a, in_b)
    features = {}
    for name in ours:
        features[f"{name}.less"], features[f"{name}.more"] = sorted((float(ours[name]), float(theirs[name])))
    shorter, longer = sorted(max(int(np.count_nonzero(counted)), 1) for counted in pair.counted)
    numbers = sum(change.kind == "number" for change in pair.changes)
    return features | {
        "other_numbers.count": log1p(numbers),
        "other_numbers.share": numbers / (len(pair.weighty) + 2),
        "own_text.length_gap": 1 - shorter / longer,
    }


def _novelty(text: ComparedText, other: ComparedText, counted: Mask) -> dict[str, float]:
    """What one text has and the other lacks, credits and captions aside."""
    hashes, layout, count = text.strand.hashes, text.layout, np.count_nonzero
    size, story = count(counted) + _LEAD, counted & ~text.asides
    syllables, pairs = (story & ~_begins_known(hashes, other, length) for length in (1, 2))
    lengths = count_between(counted, layout.bounds)
    # A heading, a link or a teaser has no full stop.
    stopped = layout.is_stopped & (lengths >= CLAUSE)
    new_syllables, new_pairs = (count_between(new, layout.bounds) for new in (syllables, pairs))
    own = (stopped & (new_pairs > _OWN * lengths)).repeat(steps(layout.bounds)) & counted
    newness = np.interp(new_pairs / np.maximum(lengths, 1), _NEWNESS, (0, 1))
    starts, ends = true_runs(
        story & ~in_runs(shingles(hashes, UNBROKEN), other.runs(UNBROKEN), UNBROKEN, len(text))
    )
    runs = ends - starts
    repeats = steps(run_bounds(np.sort(shingles(hashes, 2)[pairs[:-1]])))
    return {
        "own_text.inner_sentences": count(own[_LEAD:-_TAIL]) / size,
        "own_text.untold": lengths[stopped & (new_pairs > _UNTOLD * lengths)].sum() / size,
        "own_text.unrelated": lengths[stopped & (new_syllables > _UNRELATED * lengths)].sum() / size,
        "own_text.length": log1p(lengths @ (stopped * newness) / SENTENCE),
        "own_text.new_names": log1p(_distinct(hashes[own & syllables & text.facts.named])),
        "own_text.clauses": runs[runs >= CLAUSE].sum() / size,
        "own_text.longest_run": runs.max(initial=0) / 100,
        "own_text.told_twice": log1p(count(repeats > 1)),
        "own_text.title": _new_in_title(text, other),
        "other_dates.any": not other.facts.days.issuperset(text.facts.dates),
        "other_dates.first": not other.facts.days.issuperset(text.facts.dates[:1]),
        "rewritten.vocabulary": _distinct(hashes[syllables]) / max(_distinct(hashes[story]), 1),
    }


def _distinct(hashes: Hashes) -> int:
    return len(set(hashes.tolist()))


def _begins_known(hashes: Hashes, other: ComparedText, length: int) -> Mask:
    """Where a run of this length begins that the other text has. None begins too near the end to be new."""
    known, runs = np.ones(len(hashes), bool), shingles(hashes, length)
    known[: len(runs)] = among(runs, other.runs(length))
    return known


def _new_in_title(text: ComparedText, other: ComparedText) -> float:
    """The share of its title that its own body tells and the other text does not: the news of a follow-up."""
    if not text.title:
        return 0.0
    pairs = shingles(text.title.syllables.folded, 2)
    is_news = among(pairs, np.sort(shingles(text.strand.hashes, 2))) & ~among(pairs, other.runs(2))
    return int(np.count_nonzero(is_news)) / max(len(pairs), 1)
