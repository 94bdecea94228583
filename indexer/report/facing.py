"""A source's passages, each laid out in rows so that its two sides face each other."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import after, among, true_runs
from indexer.document import Document
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.scoring.word_counts import Counting
from indexer.report.excerpts import Marking, Piece, around, ends_of, longest, markings
from indexer.results import Match, Passage, Span

MAX_PASSAGES = 60
MAX_FACTS = 60
_TELLING = 1.5e-3  # the rate in the language above which two passages share a term by chance

# In characters.
_SHARED_TEXT = 12_000  # for all of a source's passages, so that twenty copies of a thesis stay short
_LEAST_END = 400  # of each end of a passage, however many there are
_CONTEXT = 100
_LEAST_GAP = 300
_LEAST_ROW = 200
_ANCHOR = 30  # of a paragraph's start, sought on the other side
_DRIFT = 1_000  # how far from its expected place


class Cell(NamedTuple):
    text: str
    pieces: list[Piece]


class Facing(NamedTuple):
    number: int
    passage: Passage
    chapters: tuple[str, str]
    rows: list[tuple[Cell, Cell]]


def facing_passages(query: Document, match: Match) -> Iterator[Facing]:
    """The longest passages, in the query's order. Each has the number of its place in the match."""
    passages = longest(match.passages, MAX_PASSAGES)
    numbers = {passage: number for number, passage in enumerate(match.passages, 1)}
    end_length = max(_SHARED_TEXT // (2 * len(passages)), _LEAST_END)
    facts = [marking.changed for marking in markings(query.text, match)]
    texts = (query.text, match.document.text)
    for passage in passages:
        spans = (passage.query, passage.match)
        anchors = list(_anchors(texts, spans))
        sides = [
            _pieces(texts[side], spans[side], shared, facts[side], end_length, [one[side] for one in anchors])
            for side, shared in enumerate(_shared_spans(texts, passage))
        ]
        chapters = chapter_at(query, passage.query[0]), chapter_at(match.document, passage.match[0])
        yield Facing(numbers[passage], passage, chapters, _rows(texts, sides, anchors))


def chapter_at(document: Document, offset: int) -> str:
    """The outermost and the innermost heading that an offset lies under."""
    path: list[tuple[int, str]] = []
    for start, end, level in document.headings:
        if start <= offset:
            path = [*(outer for outer in path if outer[0] < level), (level, document.text[start:end])]
    return " › ".join(title for _, title in path[:1] + path[1:][-1:])


def _shared_spans(texts: Sequence[str], passage: Passage) -> tuple[list[Span], list[Span]]:
    """All of a verbatim passage, the words in common of a reworded one, and none of a translation."""
    if passage.kind == "translated":
        return [], []
    if passage.kind == "verbatim":
        return [passage.query], [passage.match]
    ours, theirs = shared_words(texts[0][slice(*passage.query)], texts[1][slice(*passage.match)])
    return (
        [*_moved(ours, passage.query[0]), *(part.query for part in passage.verbatim)],
        [*_moved(theirs, passage.match[0]), *(part.match for part in passage.verbatim)],
    )


def shared_words(query: str, match: str) -> tuple[list[Span], list[Span]]:
    """In each text, the runs of words that the other has too. Frequent words count only in a shared pair."""
    analyses = analyse([Document(text=query), Document(text=match)])
    ours, theirs = (Sentences(one, Counting.for_pair(*analyses).folded_syllables) for one in analyses)
    return _held(ours, theirs), _held(theirs, ours)


def _held(text: Sentences, other: Sentences) -> list[Span]:
    held = among(text.slots, other.terms[other.language_rates < _TELLING])
    firsts, ends = true_runs(held[::2] | held[1::2] | after(held[1::2]))
    return list(zip(text.starts[firsts].tolist(), text.ends[ends - 1].tolist(), strict=True))


def _moved(spans: Sequence[Span], by: int) -> list[Span]:
    return [(start + by, end + by) for start, end in spans]


def _anchors(texts: Sequence[str], spans: Sequence[Span]) -> Iterator[tuple[int, int]]:
    """Where a paragraph of the query begins, and where the same words stand in the source."""
    (ours, our_end), (theirs, their_end) = spans
    line_break = ours + _LEAST_ROW
    while (line_break := texts[0].find("\n", line_break + 1, max(our_end - _ANCHOR, 0))) >= 0:
        start = line_break + 1
        expected, words = theirs + start - ours, texts[0][start : start + _ANCHOR]
        found = texts[1].find(words, max(theirs + 1, expected - _DRIFT), min(expected + _DRIFT, their_end))
        if found >= 0 and not words[0].isspace():
            yield (ours := start), (theirs := found)
            line_break += _LEAST_ROW


def _pieces(
    text: str, span: Span, shared: list[Span], facts: list[Span], end_length: int, cuts: list[int]
) -> list[Piece]:
    """The passage's ends and changed facts, with a few words of its own paragraph on either side."""
    start, end = span
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    before = before.rpartition("\n")[2] if "\n" in before or start <= _CONTEXT else before.partition(" ")[2]
    after = after.partition("\n")[0] if "\n" in after or len(after) < _CONTEXT else after.rpartition(" ")[0]
    within = start - len(before), end + len(after)
    changed = [fact for fact in facts if start <= fact[0] < end]
    wanted = around([*ends_of(span, end_length), *changed[:MAX_FACTS]], _CONTEXT)
    return list(Marking(text, shared, changed).pieces(within, wanted, _LEAST_GAP, [*span, *cuts]))


def _rows(
    texts: Sequence[str], sides: Sequence[list[Piece]], anchors: list[tuple[int, int]]
) -> list[tuple[Cell, Cell]]:
    """A new row begins at each anchor that is shown on both sides."""
    starts = [{piece.start for piece in pieces if not piece.hidden} for pieces in sides]
    shown = [anchor for anchor in anchors if anchor[0] in starts[0] and anchor[1] in starts[1]]
    rows = [(Cell(texts[0], []), Cell(texts[1], [])) for _ in range(len(shown) + 1)]
    for side, pieces in enumerate(sides):
        cuts = [anchor[side] for anchor in shown]
        for piece in pieces:
            rows[bisect_right(cuts, piece.start)][side].pieces.append(piece)
    return rows
