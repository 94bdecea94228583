"""The reworded passages of a pair, and their place among the verbatim ones."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.matching.alignment.passages import SHORTEST_EDITED
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.chains import chains, evidence_of
from indexer.matching.reworded.defensible import defensible
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.rewording import LOWEST_BAR, Rewording, Stretch as Stretch
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.reworded.splitting import split
from indexer.matching.scoring.word_counts import Counting

_FURTHER = 0.6  # of its bar, for a passage from a source that another reworded passage has proved
_NEXT, _NEAR = 10, 25  # syllables between two passages that are one: in one text, and in the other
_MOSTLY = 0.5


class _Reading(NamedTuple):
    """A passage as it is found from one side."""

    worth: float
    parts: list[Stretch]


def reworded_stretches(
    query: ComparedText,
    match: ComparedText,
    verbatim: Alignment,
    left_out: Mask,
    min_passage: int,
    cautious: bool = False,
) -> list[Stretch]:
    """The passages in which either text rewords the other, in the query's order.

    Each holds whole the verbatim stretches that it meets, and none of the query's syllables in `left_out`.
    With `cautious`, they are only those that could be put to a student.
    """
    folded = Counting.for_pair(query.analysis, match.analysis).folded_syllables
    ours, theirs = query.sentences(folded), match.sentences(folded)
    if not (len(ours) and len(theirs)):
        return []
    shortest = max(min_passage, SHORTEST_EDITED)
    shared = SharedTerms(
        ours, theirs, ~left_out[ours.first_syllables], ~match.excluded[theirs.first_syllables]
    )
    if not len(shared.seeds[0]):
        return []
    stretches = verbatim.stretches
    forward = _rewordings(shared, stretches, shortest, cautious)
    backward = _rewordings(shared.flipped(), list(map(_flipped, stretches)), shortest, cautious)
    if not any(one.strength >= 1 for one in forward + backward):
        return []
    ahead = [_Reading(one.worth, list(one.stretches())) for one in forward]
    back = [_Reading(one.worth, list(map(_flipped, one.stretches()))) for one in backward]
    back = [one for one in back if not any(left_out[part[0] : part[1]].any() for part in one.parts)]
    found = _merged(_best(ahead, back, stretches), left_out)
    if cautious:
        found = defensible(found, query, match, verbatim.covered(len(query), len(match))[0])
    met = [one for one in stretches if _meets([one], found)]
    return _merged(found + met, left_out)


def _rewordings(
    shared: SharedTerms, verbatim: list[Stretch], shortest: int, cautious: bool
) -> list[Rewording]:
    """The groups of the query's sentences that may have been made from the match's."""
    possible = [
        Rewording(shared, links)
        for chain in chains(shared, LOWEST_BAR)
        for links in split(chain, shared.query, shared.match, summaries=not cautious)
        if evidence_of(links) >= LOWEST_BAR
    ]
    if not possible:
        return []
    copied = _numbered(shared.query, verbatim), _numbered(shared.match, map(_flipped, verbatim))
    return [
        one
        for one in possible
        if one.is_as_long_as(shortest) and one.adds_to(*copied) and one.strength >= _FURTHER
    ]


def _numbered(text: Sentences, stretches: Iterable[Stretch]) -> Ints:
    """For each word of the text, the number of the stretch that it lies in, or 0."""
    numbers = np.zeros(text.last_syllables[-1] + 1, np.int64)
    for number, (first, last, _, _) in enumerate(sorted(stretches), 1):
        numbers[first : last + 1] = number
    return numbers[text.first_syllables]


def _best(ahead: list[_Reading], back: list[_Reading], verbatim: list[Stretch]) -> list[Stretch]:
    """Where both directions found a passage, the reading that is worth more.

    What only one of them found must be more than the frayed ends of a verbatim passage.
    """
    directions = [[part for one in own for part in one.parts] for own in (ahead, back)]
    readings = [(one, side) for side, own in enumerate((ahead, back)) for one in own]
    kept: tuple[list[Stretch], list[Stretch]] = [], []
    for (_, parts), side in sorted(readings, key=lambda reading: -reading[0].worth):
        is_sure = _meets(parts, directions[1 - side]) or not _frays(parts, verbatim)
        if is_sure and not _meets(parts, kept[1 - side]):
            kept[side].extend(parts)
    return kept[0] + kept[1]


def _frays(parts: list[Stretch], verbatim: list[Stretch]) -> bool:
    """Whether it is mostly one verbatim stretch, in either text."""
    met = [one for one in verbatim if _meets([one], parts)]
    return len(met) == 1 and any(
        met[0][first + 1] - met[0][first] > _MOSTLY * sum(one[first + 1] - one[first] for one in parts)
        for first in (0, 2)
    )


def _meets(stretches: list[Stretch], others: list[Stretch]) -> bool:
    """Whether one of each overlap in both texts."""
    return any(max(_gaps(one, other)) <= 0 for one in stretches for other in others)


def nested(
    verbatim: list[Stretch], reworded: Sequence[Stretch]
) -> list[tuple[Stretch, list[Stretch] | None]]:
    """In order: each reworded stretch with the verbatim ones inside it, and the other ones with None."""
    inside: dict[Stretch, list[Stretch]] = {stretch: [] for stretch in reworded}
    outside = []
    for stretch in verbatim:
        if holder := next((one for one in reworded if _around(one, stretch) == one), None):
            inside[holder].append(stretch)
        else:
            outside.append((stretch, None))
    return sorted([*inside.items(), *outside], key=itemgetter(0))


def _merged(stretches: list[Stretch], left_out: Mask) -> list[Stretch]:
    """Those that overlap or follow each other closely in both texts become one, until no two do."""
    merged: list[Stretch] = []
    for stretch in sorted(stretches):
        while other := next((one for one in merged if _adjoin(one, stretch, left_out)), None):
            merged.remove(other)
            stretch = _around(other, stretch)
        merged.append(stretch)
    return sorted(merged)


def _adjoin(a: Stretch, b: Stretch, left_out: Mask) -> bool:
    if max(gaps := _gaps(a, b)) > _NEAR:
        return False
    return min(gaps) <= _NEXT and not left_out[min(a[1], b[1]) : max(a[0], b[0])].any()


def _gaps(a: Stretch, b: Stretch) -> tuple[int, int]:
    """How far apart they lie in each text: 0 or less where they overlap."""
    return max(a[0] - b[1], b[0] - a[1]), max(a[2] - b[3], b[2] - a[3])


def _around(a: Stretch, b: Stretch) -> Stretch:
    return min(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3])


def _flipped(stretch: Stretch) -> Stretch:
    return stretch[2], stretch[3], stretch[0], stretch[1]
