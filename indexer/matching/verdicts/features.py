"""What the fitted score knows of two texts. It is the same whichever text comes first."""

from math import log1p
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints, Mask, among
from indexer.analysis.hashing import hash_run, shingles
from indexer.analysis.key_table import KeyTable, row_of
from indexer.compiling import compiled
from indexer.matching.alignment.stretches import UNBROKEN
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.differences import Differences
from indexer.matching.verdicts.runs import Reach, has_pairs
from indexer.matching.verdicts.thresholds import CLAUSE, SENTENCE

_OWN, _UNTOLD = 0.6, 0.85  # of a sentence's pairs of syllables are new, where it is its text's own
_OLD, _NEW = 0.4, 0.9  # between these shares of new pairs, a sentence counts in part
_UNRELATED = 0.45  # of its syllables are new, where it is on another subject
_LEAD, _TAIL = 60, 40  # syllables at either end, where a reprint puts its own lead, credits and teasers


class _Text(NamedTuple):
    """One text's syllables, as they stand to the other's."""

    hashes: Hashes
    reach: Reach
    counted: Mask
    story: Mask
    """Those that are counted, and no credit or caption."""
    named: Mask
    own: Mask
    """To be filled: those in sentences of its own."""


def features_of(pair: Differences) -> dict[str, float]:
    """Each is 0 for two equal texts, and grows as they part. A name begins with the reason that it gives."""
    ours, theirs = map(_novelty, pair.texts, pair.texts[::-1], pair.counted, pair.reach)
    features = {}
    for name in ours:
        features[f"{name}.less"], features[f"{name}.more"] = sorted((ours[name], theirs[name]))
    shorter, longer = (max(size, 1) for size in sorted(pair.sizes))
    numbers = sum(change.kind == "number" for change in pair.changes)
    return features | {
        "other_numbers.count": log1p(numbers),
        "other_numbers.share": numbers / (len(pair.weighty) + 2),
        "own_text.length_gap": 1 - shorter / longer,
    }


def _novelty(text: ComparedText, other: ComparedText, counted: Mask, reach: Reach) -> dict[str, float]:
    """What one text has and the other lacks, credits and captions aside."""
    story, own = counted & ~text.asides, np.zeros(len(text), bool)
    side = _Text(text.strand.hashes, reach, counted, story, text.facts.named, own)
    totals, seen = np.empty(10), np.zeros(len(text.runs.keys), np.uint8)
    _measure(side, text.layout.bounds, text.layout.is_stopped, text.runs, seen, totals)
    inner, untold, unrelated, length, clauses, longest, words, new_words, names, twice = totals.tolist()
    size = int(np.count_nonzero(counted)) + _LEAD
    new_dates = [day not in other.facts.days for day in text.facts.dates]
    return {
        "own_text.inner_sentences": inner / size,
        "own_text.untold": untold / size,
        "own_text.unrelated": unrelated / size,
        "own_text.length": log1p(length / SENTENCE),
        "own_text.new_names": log1p(names),
        "own_text.clauses": clauses / size,
        "own_text.longest_run": longest / 100,
        "own_text.told_twice": log1p(twice),
        "own_text.title": _new_in_title(text, other),
        "other_dates.any": float(any(new_dates)),
        "other_dates.first": float(any(new_dates[:1])),
        "rewritten.vocabulary": new_words / max(words, 1),
    }


@compiled
def _measure(
    text: _Text, bounds: Ints, is_stopped: Mask, runs: KeyTable, seen: Reach, totals: Floats
) -> None:
    totals[0], totals[1], totals[2], totals[3] = _new_sentences(text, bounds, is_stopped)
    totals[4], totals[5] = _new_runs(text)
    totals[6], totals[7], totals[8], totals[9] = _new_words(text, runs, seen)


def _new_sentences(text: _Text, bounds: Ints, is_stopped: Mask) -> tuple[int, int, int, float]:
    """The syllables in its own inner sentences, in untold ones, in unrelated ones, and in all by newness."""
    inner, untold, unrelated, weighed = 0, 0, 0, 0.0
    for sentence in range(len(is_stopped)):
        length = new_syllables = new_pairs = 0
        for place in range(bounds[sentence], bounds[sentence + 1]):
            length += text.counted[place]
            new_syllables += text.story[place] and not text.reach[place]
            new_pairs += _begins_new_pair(text, place)
        if length < CLAUSE or not is_stopped[sentence]:  # a heading, a link or a teaser has no full stop
            continue
        untold += length * (new_pairs > _UNTOLD * length)
        unrelated += length * (new_syllables > _UNRELATED * length)
        weighed += length * min(max((new_pairs / length - _OLD) / (_NEW - _OLD), 0.0), 1.0)
        if new_pairs > _OWN * length:
            for place in range(bounds[sentence], bounds[sentence + 1]):
                text.own[place] = True
                inner += text.counted[place] and _LEAD <= place < len(text.own) - _TAIL
    return inner, untold, unrelated, weighed


def _new_runs(text: _Text) -> tuple[int, int]:
    """Of the stretches with no unbroken run of the other's: the syllables in clauses, and the longest."""
    clauses = longest = length = known_until = 0
    for place in range(len(text.reach)):
        if text.reach[place] >= UNBROKEN:
            known_until = place + UNBROKEN
        length = length + 1 if text.story[place] and place >= known_until else 0
        clauses += CLAUSE if length == CLAUSE else int(length > CLAUSE)
        longest = max(longest, length)
    return clauses, longest


def _new_words(text: _Text, runs: KeyTable, seen: Reach) -> tuple[int, int, int, int]:
    """How many distinct syllables it has, new ones, new names in its own sentences, and repeated new pairs.

    `seen` is, for each of its `runs`, 1 once that is met, and 2 once it is counted as a name or a repeat.
    """
    words = new_words = names = twice = 0
    for place in range(len(text.hashes)):
        if not text.story[place]:
            continue
        word, is_new = row_of(runs, text.hashes[place]), not text.reach[place]
        if not seen[word]:
            words, new_words, seen[word] = words + 1, new_words + is_new, 1
        if is_new and text.own[place] and text.named[place] and seen[word] == 1:
            names, seen[word] = names + 1, 2
        if _begins_new_pair(text, place):
            pair = row_of(runs, hash_run(text.hashes, place, 2))
            twice, seen[pair] = twice + (seen[pair] == 1), min(seen[pair] + 1, 2)
    return words, new_words, names, twice


def _begins_new_pair(text: _Text, place: int) -> bool:
    return bool(text.story[place] and text.reach[place] < 2 and place + 1 < len(text.reach))


def _new_in_title(text: ComparedText, other: ComparedText) -> float:
    """The share of its title that its own body tells and the other text does not: the news of a follow-up."""
    if not text.analysis.title:
        return 0.0
    title = text.analysis.title.syllables.folded
    new = shingles(title, 2)[~has_pairs(other.runs, title)]
    told = among(new, np.sort(text.strand.shingles(2))) if len(new) else new
    return int(np.count_nonzero(told)) / max(len(title) - 1, 1)
