"""The facts that stand in each other's place in two aligned texts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from indexer.analysis.arrays import Ints, Mask
from indexer.analysis.words.lexicon import NUMBER_WORDS
from indexer.analysis.words.word_types import ABBREVIATION, NUMBER, PROPER, WORD_TYPES
from indexer.matching.alignment.stretches import Alignment
from indexer.matching.compared_text import ComparedText
from indexer.matching.verdicts.facts import Fact, Facts
from indexer.results import Difference

NOTICE = 100
"""In fewer syllables than this, every fact matters to the letter."""
_EDGE = 4  # how many unaligned words beside a stretch still belong to it
_SHORT = 50  # syllables: too few for an article
_TABLE = 20  # facts in one gap: too many to try each against each

Gap = tuple[range, range]
"""Unaligned syllables of the query and of the match that face each other."""


@dataclass
class Changes:
    """What was swapped, and out of how many."""

    all_numbers: int
    all_names: int
    numbers: int = 0
    names: int = 0
    facts: dict[int, tuple[list[Fact], list[Fact]]] = field(default_factory=dict)

    def add(self, ours: list[Fact], theirs: list[Fact]) -> None:
        if swapped := min(len(ours), len(theirs)):
            word_type = ours[0].word_type
            self.numbers += swapped * (word_type == NUMBER)
            self.names += swapped * (word_type != NUMBER)
            in_query, in_match = self.facts.setdefault(word_type, ([], []))
            in_query += ours
            in_match += theirs

    def differences(self, query_text: str, match_text: str) -> dict[str, Difference]:
        differences = {}
        for word_type, sides in sorted(self.facts.items()):
            ours, theirs = (tuple(dict.fromkeys(fact.span for fact in facts)) for facts in sides)
            differences[WORD_TYPES[word_type]] = Difference(
                tuple(query_text[start:end] for start, end in ours),
                tuple(match_text[start:end] for start, end in theirs),
                ours,
                theirs,
            )
        return differences


def changes_between(query: ComparedText, match: ComparedText, alignment: Alignment) -> Changes:
    ours, theirs = query.facts, match.facts
    in_query, in_match = alignment.covered(len(query), len(match))
    all_numbers, all_names = map(min, ours.count(in_query), theirs.count(in_match))
    changes = Changes(all_numbers, all_names)
    is_notice = max(len(query), len(match)) < NOTICE
    agree = Fact.agrees_with if is_notice else Fact.resembles
    inner = [(gap, True) for gap in _inner_gaps(alignment)]
    # A name beside the shared part of an article is a byline or a credit, not one of its facts.
    outer = [(gap, len(query) < _SHORT) for gap in _outer_gaps(query, match, alignment, in_query, in_match)]
    for (query_gap, match_gap), with_names in sorted(inner + outer, key=lambda item: item[0][0].start):
        for i, j in _other_number_words(query, match, query_gap, match_gap):
            changes.add([ours.at(i, NUMBER)], [theirs.at(j, NUMBER)])
        if not (ours.any_in(query_gap) and theirs.any_in(match_gap)):
            continue
        facing = ours.within(query_gap), theirs.within(match_gap)
        # Where wording changed too, a fact that the other text has elsewhere only moved.
        in_place = len(query_gap) == len(match_gap) and len(facing[0]) == len(facing[1])
        for kind in (NUMBER, PROPER, ABBREVIATION) if with_names else (NUMBER,):
            left, right = _disagreeing(
                agree, *([fact for fact in facts if fact.kind == kind] for facts in facing)
            )
            if left and right and not in_place:
                left = [fact for fact in left if not theirs.mentions(fact)]
                right = [fact for fact in right if not ours.mentions(fact)]
            changes.add(left, right)
    for i, j in _other_accents(query, match, alignment):
        changes.add([ours.at(i, int(ours.types[i]))], [theirs.at(j, int(ours.types[i]))])
    if is_notice and not changes.names:  # `Quảng Bình` and `Bình Thuận` align on `Bình`, and face nothing
        changes.add(
            _new_names(ours, in_query, alignment.query, theirs),
            _new_names(theirs, in_match, alignment.match, ours),
        )
    return changes


def _new_names(facts: Facts, covered: Mask, aligned: Ints, other: Facts) -> list[Fact]:
    places = np.setdiff1d(np.flatnonzero(covered & facts.named), aligned).tolist()
    names = (fact for place in places for fact in facts.within(range(place, place + 1)))
    return [name for name in names if name.kind == PROPER and not other.mentions(name)]


def _other_number_words(
    query: ComparedText, match: ComparedText, ours: range, theirs: range
) -> Iterator[tuple[int, int]]:
    """Where `triệu` stands for `nghìn`."""
    if len(ours) == len(theirs):
        for i, j in zip(ours, theirs, strict=True):
            a, b = (NUMBER_WORDS.get(int(side.syllables.plain[at])) for side, at in ((query, i), (match, j)))
            if a is not None and b is not None and a != b:
                yield i, j


def _other_accents(
    query: ComparedText, match: ComparedText, alignment: Alignment
) -> Iterable[tuple[int, int]]:
    """Where `Hưng` stands for `Hùng`. If other words' accents differ too, one text is only damaged."""
    differ = query.syllables.plain[alignment.query] != match.syllables.plain[alignment.match]
    ours, theirs = alignment.query[differ], alignment.match[differ]
    pairs = ((query, ours), (match, theirs))
    # A name typed with no accents is the same name.
    only_names = all(
        (side.facts.named[places] & (side.syllables.plain[places] != side.syllables.folded[places])).all()
        for side, places in pairs
    )
    return zip(ours.tolist(), theirs.tolist(), strict=True) if only_names else ()


def _disagreeing(
    agree: Callable[[Fact, Fact], bool], ours: list[Fact], theirs: list[Fact]
) -> tuple[list[Fact], list[Fact]]:
    if len(ours) == len(theirs):  # place by place: a score of 2 1 is not 1 2
        pairs = [(left, right) for left, right in zip(ours, theirs, strict=True) if not agree(left, right)]
        return [left for left, _ in pairs], [right for _, right in pairs]
    if min(len(ours), len(theirs)) > _TABLE:
        return ours, theirs
    return (
        [fact for fact in ours if not any(agree(fact, other) for other in theirs)],
        [fact for fact in theirs if not any(agree(fact, other) for other in ours)],
    )


def _inner_gaps(alignment: Alignment) -> Iterator[Gap]:
    """Those inside a stretch, unless the match's part is aligned elsewhere, as a repeated row's is."""
    ours, theirs = alignment.query, alignment.match
    facing = (ours[1:] - ours[:-1] > 1) & (theirs[1:] - theirs[:-1] > 1) & ~alignment.breaks[1:]
    aligned = set(theirs.tolist())
    for n in np.flatnonzero(facing).tolist():
        if not aligned.issuperset(match_gap := range(theirs[n] + 1, theirs[n + 1])):
            yield range(ours[n] + 1, ours[n + 1]), match_gap


def _outer_gaps(
    query: ComparedText, match: ComparedText, alignment: Alignment, in_query: Mask, in_match: Mask
) -> Iterator[Gap]:
    """Those just before and after a stretch."""
    query_free, match_free = ~(in_query | query.excluded), ~(in_match | match.excluded)
    for query_first, query_last, match_first, match_last in alignment.stretches:
        yield _beside(query, query_free, query_first, -1), _beside(match, match_free, match_first, -1)
        yield _beside(query, query_free, query_last, 1), _beside(match, match_free, match_last, 1)


def _beside(side: ComparedText, free: Mask, edge: int, step: int) -> range:
    """The free syllables next to `edge`, which it claims. A row of numbers is taken whole."""
    place, words = edge + step, 0
    while 0 <= place < len(free) and free[place] and (words < _EDGE or side.syllables.numbers[place]):
        free[place] = False
        words += not side.syllables.numbers[place]
        place += step
    return range(edge + 1, place) if step > 0 else range(place + 1, edge)
