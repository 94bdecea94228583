"""The reworded passages of a pair, and their place among the verbatim ones."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from indexer.analysis.arrays import Mask
from indexer.matching.alignment.passages import SHORTEST_EDITED
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.reworded.chains import chains, evidence_of
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.rewording import LOWEST_BAR, Rewording, Stretch as Stretch
from indexer.matching.reworded.splitting import SOURCE_GAP, split
from indexer.matching.scoring.word_counts import Counting

_FURTHER = 0.6  # of its bar, for a passage from a source that another reworded passage has proved
_QUERY_GAP = 10  # syllables


def reworded_stretches(
    query: ComparedText,
    match: ComparedText,
    verbatim: Alignment,
    left_out: Mask,
    min_passage: int,
    same_subject: bool = False,
) -> list[Stretch]:
    """The passages of the query that reword the match, in order.

    Each holds whole the verbatim stretches that it meets, and none of the query's syllables in `left_out`.
    `same_subject` says that the two are known to be on one subject, as the answers to one question are.
    """
    folded = Counting.for_pair(query.analysis, match.analysis).folded_syllables
    ours, theirs = query.sentences(folded), match.sentences(folded)
    if not (len(ours) and len(theirs)):
        return []
    shared = SharedTerms(
        ours, theirs, ~left_out[ours.first_syllables], ~match.excluded[theirs.first_syllables]
    )
    possible = [
        Rewording(shared, links, same_subject)
        for chain in chains(shared, LOWEST_BAR)
        for links in split(chain, ours, theirs)
        if evidence_of(links) >= LOWEST_BAR
    ]
    if not possible:
        return []
    shortest = max(min_passage, SHORTEST_EDITED)
    copied = np.zeros(len(query), np.int64)
    for number, (first, last, _, _) in enumerate(verbatim.stretches, 1):
        copied[first : last + 1] = number
    copied = copied[ours.first_syllables]
    possible = [one for one in possible if one.adds_to(copied) and one.is_as_long_as(shortest)]
    if not any(one.strength >= 1 for one in possible):
        return []
    found = _merged(
        [part for one in possible if one.strength >= _FURTHER for part in one.stretches()], left_out
    )
    return _merged(found + [one for one in verbatim.stretches if _meets(one, found)], left_out)


def nested(
    verbatim: list[Stretch], reworded: Sequence[Stretch]
) -> list[tuple[Stretch, list[Stretch] | None]]:
    """In order: each reworded stretch with the verbatim ones inside it, and the other ones with None."""
    inside: dict[Stretch, list[Stretch]] = {stretch: [] for stretch in reworded}
    outside = []
    for stretch in verbatim:
        before = bisect_right(reworded, stretch[0], key=itemgetter(0))
        if before and _holds(reworded[before - 1], stretch):
            inside[reworded[before - 1]].append(stretch)
        else:
            outside.append((stretch, None))
    return sorted([*inside.items(), *outside], key=itemgetter(0))


def _meets(stretch: Stretch, others: list[Stretch]) -> bool:
    """Whether it overlaps one of them in both texts. They are in order, and apart in the query."""
    first = bisect_right(others, stretch[0] - 1, key=itemgetter(1))
    end = bisect_right(others, stretch[1], key=itemgetter(0))
    return any(stretch[2] <= other[3] and other[2] <= stretch[3] for other in others[first:end])


def _holds(a: Stretch, b: Stretch) -> bool:
    return a[0] <= b[0] and b[1] <= a[1] and a[2] <= b[2] and b[3] <= a[3]


def _merged(stretches: list[Stretch], left_out: Mask) -> list[Stretch]:
    """Those that overlap in the query, or follow each other closely in both texts, become one."""
    merged: list[Stretch] = []
    for first, last, source_first, source_last in sorted(stretches):
        if merged:
            start, end, source_start, source_end = merged[-1]
            source_gap = max(source_first - source_end, source_start - source_last)
            close = first - end <= _QUERY_GAP and source_gap <= SOURCE_GAP
            if first <= end or (close and not left_out[end:first].any()):
                merged[-1] = (
                    start,
                    max(end, last),
                    min(source_start, source_first),
                    max(source_end, source_last),
                )
                continue
        merged.append((first, last, source_first, source_last))
    return merged
