"""How far a part runs from its heading.

A heading only opens a part. Each line after it must show that it belongs, so a heading hides no copied prose.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from indexer.matching.parts.lines import Line, Lines

# Every pattern of this package is matched against `Line.plain`, unless it says otherwise.
NUMBERING = r"\W*(?:(?:phan |chuong )?(?:[\divx]{1,4}|[a-e])\W+)?"
_WORK = re.compile(
    rf"{NUMBERING}(?:phan |loi )?(?:bai lam|noi dung(?: chinh)?|tra loi|answers?|(?:mo|noi) dau|mo bai"
    r"|dat van de|dan nhap|gioi thieu(?: chung| de tai)?|tong quan|l[yi] do chon de tai"
    r"|tom (?:tat|luoc)\b.{0,40}|introduction|abstract|preface|summary|введение|аннотация)\W*"
    r"|\W*(?:(?:chuong|phan|chapter|глава) [\divx]+|phu luc|appendix|приложение)\b.{0,200}"
)
PAGE_NUMBER = re.compile(r"(?:[.…_]{2}|…|\. \.) ?[\divx]{1,4}\b")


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


def opens_work(line: Line) -> bool:
    """Whether it is the heading of something that the author wrote: a preface, a chapter, an appendix."""
    return not line.is_prose and bool(_WORK.fullmatch(line.plain)) and not PAGE_NUMBER.search(line.plain)


def heading(pattern: str) -> Callable[[Line], bool]:
    """A test for lines that are this heading, or that begin with it in capitals or before a colon."""
    opening = cache(lambda: re.compile(rf"{NUMBERING}(?:{pattern})\b"))

    def is_heading(line: Line) -> bool:
        if not (found := opening().match(line.plain)):
            return False
        rest = line.plain[found.end() :]
        if re.match(r"[.…_ ]+[\divx]{1,4}(?: |$)", rest):
            return False  # its entry in the table of contents
        words = " ".join(line.text.split()[: len(found[0].split())])
        return words.isupper() or bool(re.match(r" ?[:(]|\W*$", rest))

    return is_heading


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
