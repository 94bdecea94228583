"""A query and one source, laid out to be read side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from indexer.report.excerpts import Marking, Piece, around, ends_of, longest, markings
from indexer.results import Match, Span

MAX_PASSAGES = 60
MAX_FACTS = 60

# In characters.
_SHARED_TEXT = 12_000  # for all of a source's passages, so that twenty copies of a thesis stay short
_LEAST_END = 400  # of each end of a passage, however many there are
_CONTEXT = 160
_LEAST_GAP = 300


class Badge(NamedTuple):
    """One end of the link between a passage's two sides."""

    number: int
    span: Span
    pages: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class Run:
    """A piece of a pane, with the passages that it lies in and those that it begins."""

    piece: Piece
    text: str
    passages: list[int]
    badges: list[Badge]


def side_by_side(query_text: str, match: Match) -> tuple[list[Run], list[Run]]:
    """The query's pane, then the source's. A passage has the same number in both."""
    passages = list(enumerate(longest(match.passages, MAX_PASSAGES), 1))
    ours, theirs = markings(query_text, match)
    return (
        _pane(ours, [Badge(number, passage.query, passage.query_pages) for number, passage in passages]),
        _pane(theirs, [Badge(number, passage.match, passage.match_pages) for number, passage in passages]),
    )


def _pane(marking: Marking, badges: Sequence[Badge]) -> list[Run]:
    end_length = max(_SHARED_TEXT // (2 * len(badges)), _LEAST_END)
    ends = [end for badge in badges for end in ends_of(badge.span, end_length)]
    wanted = around([*ends, *marking.changed[:MAX_FACTS]], _CONTEXT)
    cuts = [edge for badge in badges for edge in badge.span]
    return [
        Run(
            piece,
            "" if piece.hidden else marking.text[piece.start : piece.end],
            [badge.number for badge in badges if badge.span[0] <= piece.start < badge.span[1]],
            [badge for badge in badges if badge.span[0] == piece.start],
        )
        for piece in marking.pieces((0, len(marking.text)), wanted, _LEAST_GAP, cuts)
    ]
