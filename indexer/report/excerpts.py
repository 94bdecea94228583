"""The parts of a long text that are worth showing, cut wherever the marking changes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from indexer.results import Match, Passage, Span

_LONGEST_WORD = 30  # characters: past this, a cut stops looking for a space
_WORD_START = re.compile(r"(?<=\s)\S+\Z")
_WORD_END = re.compile(r"\S+(?=\s)")


@dataclass(frozen=True, slots=True)
class Piece:
    """A span that is marked alike from end to end."""

    start: int
    end: int
    shared: bool
    changed: bool = False
    hidden: bool = False


class Marking:
    """The shared passages and the changed facts of one text. Any of them may overlap."""

    def __init__(self, text: str, shared: Iterable[Span], changed: Iterable[Span]) -> None:
        self.text = text
        self.changed = merged(changed)
        self._shared_edges = [edge for span in merged(shared) for edge in span]
        self._changed_edges = [edge for span in self.changed for edge in span]

    def pieces(
        self, within: Span, wanted: Iterable[Span], least_gap: int, cuts: Iterable[int] = ()
    ) -> Iterator[Piece]:
        """All of `within`, hidden but for the `wanted` spans and any gap too short to be worth hiding."""
        first, last = within
        widened = (self._whole_words(max(start, first), min(end, last)) for start, end in wanted)
        inside = [(max(start, first), min(end, last)) for start, end in widened]
        edges = sorted({*self._shared_edges, *self._changed_edges, *cuts})
        shown_to = first
        for start, end in merged([(first, first), *inside, (last, last)], least_gap):
            if shown_to < start:
                yield Piece(shown_to, start, _covers(self._shared_edges, shown_to, start), hidden=True)
            inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
            for span in pairwise(sorted({start, *inner, end})):
                yield Piece(*span, _covers(self._shared_edges, *span), _covers(self._changed_edges, *span))
            shown_to = end

    def _whole_words(self, start: int, end: int) -> Span:
        before = _WORD_START.search(self.text, max(start - _LONGEST_WORD, 0), start)
        after = _WORD_END.match(self.text, end, end + _LONGEST_WORD)
        return before.start() if before else start, after.end() if after else end


def markings(query_text: str, match: Match) -> tuple[Marking, Marking]:
    """The query's, then the matched document's."""
    differences = match.differences.values()
    return (
        Marking(
            query_text,
            (passage.query for passage in match.passages),
            (span for difference in differences for span in difference.query_spans),
        ),
        Marking(
            match.document.text,
            (passage.match for passage in match.passages),
            (span for difference in differences for span in difference.match_spans),
        ),
    )


def longest(passages: Sequence[Passage], count: int) -> list[Passage]:
    """In the query's order."""
    by_length = sorted(passages, key=lambda passage: passage.query[0] - passage.query[1])
    return sorted(by_length[:count], key=lambda passage: passage.query)


def ends_of(span: Span, length: int) -> tuple[Span, Span]:
    start, end = span
    return (start, min(start + length, end)), (max(end - length, start), end)


def around(spans: Iterable[Span], reach: int) -> list[Span]:
    return [(start - reach, end + reach) for start, end in spans]


def merged(spans: Iterable[Span], least_gap: int = 1) -> list[Span]:
    """In order, and joined wherever less than `least_gap` lies between two."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] < least_gap:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def _covers(edges: list[int], start: int, end: int) -> bool:
    """Starts and ends alternate in `edges`, so an odd place is inside a span."""
    place = bisect_right(edges, start)
    return place % 2 == 1 and end <= edges[place]
