"""How far a part runs from its heading.

A heading only opens a part. Each line after it must show that it belongs, so a heading hides no copied prose.
"""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from indexer.matching.parts.lines import Line, Lines


class Sign(Enum):
    """How well a line fits a kind of part."""

    NONE = 0
    LIKELY = 1
    SURE = 2


class Kind(NamedTuple):
    """One kind of part. Lengths are in syllables."""

    opens: Callable[[Line], bool]
    sign: Callable[[Line], Sign]
    ends: Callable[[Line], bool]
    whole: Callable[[Lines, range], Iterable[range]]
    """What stands of a run of lines that fit, when they are read together."""
    gap: int
    """How much that does not fit may stand between two lines that do."""
    likely: int
    """How far it runs past a sure line, on likely ones."""
    longest: int


def sections(lines: Lines, kind: Kind, candidates: Iterable[int]) -> Iterator[range]:
    """The runs of lines that belong to each of the `candidates` that opens this kind of part."""
    reached = 0
    for start in candidates:
        if start >= reached and kind.opens(lines[start]):
            for run in _runs(lines, kind, start):
                reached = run.stop
                yield from kind.whole(lines, run)


def _runs(lines: Lines, kind: Kind, start: int) -> Iterator[range]:
    """After too much that does not fit, only a sure line takes the part up again."""
    run, sure = range(start, start + 1), start
    for number in range(start + 1, len(lines)):
        line = lines[number]
        if lines.size(range(start, number)) > kind.longest or kind.ends(line):
            break
        sign = kind.sign(line)
        is_near = lines.size(range(run.stop, number)) <= kind.gap
        if sign is Sign.SURE:
            if not is_near:
                yield run
            run, sure = range(run.start if is_near else number, number + 1), number
        elif sign is Sign.LIKELY and is_near and lines.size(range(sure + 1, number + 1)) <= kind.likely:
            run = range(run.start, number + 1)
    yield run
