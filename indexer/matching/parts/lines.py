"""A text as the lines by which its parts are told apart: short paragraphs, and the sentences of long ones."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import groupby

import numpy as np
import regex
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints, Mask, after, before, running_count
from indexer.analysis.hashing import extended, hash_phrase
from indexer.analysis.key_table import KeyTable, row_of
from indexer.analysis.results import Syllables
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.normalise import fold
from indexer.compiling import compiled
from indexer.results import Span

PHRASE = 12
"""The most syllables of a name, a label or a line of a signature."""

_SHORT_PARAGRAPH = 50  # syllables
_LONGEST_HEADING = 30
_LOWER_CASE = 0.7  # of the syllables of prose

# A line that begins in lower case, and has no cells, goes on from the one before, as in a wrapped text.
# So does one in capitals after a lone word in capitals: a PDF may break a heading there.
_PARAGRAPH = regex.compile(r"(?:\p{Lu}{2,4}\n(?=\p{Lu}{2}))?\S.*(?:\n[ \t]*\p{Ll}(?!.*\t\S).*)*")
# The end of a sentence, or of an entry in a table of contents. It begins with the mark, which is found fast.
_BREAK = re.compile(
    r"""[.!?…](?:(?<=[^\W\d][.!?]|[)\]][.!?])["”’)]?\s+(?![.…])|(?<=[.…]{2})\s?[\divx]+\s+)"""
)
_NUMBERED = regex.compile(r"(?<=^[^\p{L}\n]{0,12})", regex.MULTILINE)
_FULL_STOP = re.compile(r"""[^.…\s]\s?[.!?]["”’)]?\Z""")
_PAGE_HEADINGS = (
    "loi cam, muc luc, danh muc, table of, list of, statement of, declaration, acknowledgements, "
    "acknowledgments"
)
_WORD = re.compile(r"[^\W\d_]+")
_folded = lru_cache(2**14)(fold)


def plain(text: str) -> str:
    """In lower case, without accents, and with single spaces."""
    lowered = unicodedata.normalize("NFC", " ".join(text.lower().replace("ð", "đ").split()))
    return _WORD.sub(lambda word: _folded(word[0]), lowered)


@dataclass
class Line:
    span: Span
    text: str
    size: int
    """In syllables."""
    capitals: int
    """How many of them are numbers, or begin with a capital."""

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @property
    def is_sentence(self) -> bool:
        return bool(_FULL_STOP.search(self.text[-5:]))

    @property
    def in_lower_case(self) -> bool:
        return self.size - self.capitals >= _LOWER_CASE * self.size

    @property
    def is_prose(self) -> bool:
        """Whether it is running text, as a heading, a name or a row of a table is not."""
        if self.capitals == self.size:
            return self.size > PHRASE and self.is_sentence
        return self.in_lower_case and (self.is_sentence or self.size > _LONGEST_HEADING)


class Lines:
    """Each is made when it is first read: most of a thesis never is."""

    def __init__(self, text: str, syllables: Syllables) -> None:
        self._text, self._syllables, starts = text, syllables, syllables.starts
        paragraphs = list(_paragraphs(text, syllables))
        self._paragraph_starts = [start for start, *_ in paragraphs]
        joined = (at for at in starts[_opens_capitals(syllables)].tolist() if not _NUMBERED.match(text, at))
        cuts = np.unique([*_cuts(text, paragraphs), *joined])
        firsts = starts.searchsorted(cuts)
        # A row of dots has no syllable, and belongs to the line above.
        has_syllables = np.diff(firsts, append=len(starts)) > 0
        self._cuts: list[int] = [*cuts[has_syllables].tolist(), len(text)]
        self.firsts: list[int] = [*firsts[has_syllables].tolist(), len(starts)]
        """The first syllable of each, and then the end."""
        self._capitals = _capitals_before(syllables)[self.firsts].tolist()
        self._made: dict[int, Line] = {}

    def __len__(self) -> int:
        return len(self.firsts) - 1

    def __getitem__(self, number: int) -> Line:
        if number not in self._made:
            start, end = self._cuts[number : number + 2]
            text = self._text[start:end].rstrip()
            self._made[number] = Line(
                (start, start + len(text)),
                text,
                self.firsts[number + 1] - self.firsts[number],
                self._capitals[number + 1] - self._capitals[number],
            )
        return self._made[number]

    def holding(self, places: Iterable[int]) -> list[int]:
        """The lines in which the syllables at these places lie."""
        return sorted({bisect_right(self.firsts, place) - 1 for place in places})

    def by_paragraph(self, lines: range) -> Iterator[range]:
        for _, group in groupby(lines, lambda n: bisect_right(self._paragraph_starts, self._cuts[n])):
            numbers = list(group)
            yield range(numbers[0], numbers[-1] + 1)

    def span(self, lines: range) -> Span:
        return self[lines[0]].span[0], self[lines[-1]].span[1]

    def size(self, lines: range) -> int:
        return self.firsts[lines.stop] - self.firsts[lines.start]

    def recurs(self, entry: Line, after: range) -> bool:
        """Whether its words, but for a number before them and a page after, stand again below these lines."""
        first = int(self._syllables.starts.searchsorted(entry.span[0]))
        words = self._syllables.folded[first + 2 : first + entry.size - 1]
        return self._wording.find(words.tobytes(), words.itemsize * self.firsts[after.stop]) >= 0

    @cached_property
    def _wording(self) -> bytes:
        return self._syllables.folded.tobytes()


def paragraphs_of(text: str, syllables: Syllables) -> Iterator[tuple[int, Line]]:
    """Each paragraph that has a syllable, whole, with the place of its first."""
    capitals = _capitals_before(syllables)
    for start, end, first, stop in _paragraphs(text, syllables):
        if first < stop:
            words = text[start:end].rstrip()
            yield (
                first,
                Line((start, start + len(words)), words, stop - first, int(capitals[stop] - capitals[first])),
            )


def places_of(phrases: str, syllables: Syllables, shape: int) -> list[int]:
    """The syllables of this shape that begin one of these phrases: one or two syllables, without accents."""
    places = np.empty(len(syllables), np.int64)
    count = _find_phrases(syllables.folded, syllables.shapes, shape, _table_of(phrases), places)
    found: list[int] = places[:count].tolist()
    return found


@compiled
def _find_phrases(
    folded: Hashes, kinds: NDArray[np.uint16], shape: int, phrases: KeyTable, places: Ints
) -> int:
    count = 0
    for place in range(len(folded)):
        if kinds[place] & shape:
            pair = extended(folded[place], folded[min(place + 1, len(folded) - 1)])
            if row_of(phrases, folded[place]) or row_of(phrases, pair):
                places[count] = place
                count += 1
    return count


def _paragraphs(text: str, syllables: Syllables) -> Iterator[tuple[int, int, int, int]]:
    """Where each begins and ends in the text, and then among the syllables."""
    spans = [found.span() for found in _PARAGRAPH.finditer(text)]
    for (start, end), (first, stop) in zip(spans, syllables.starts.searchsorted(spans).tolist(), strict=True):
        yield start, end, first, stop


def _cuts(text: str, paragraphs: Iterable[tuple[int, int, int, int]]) -> Iterator[int]:
    for start, end, first, stop in paragraphs:
        yield start
        if stop - first > _SHORT_PARAGRAPH:
            yield from (found.end() for found in _BREAK.finditer(text, start, end))


def _capitals_before(syllables: Syllables) -> Ints:
    return running_count((syllables.shapes & shapes.LOWER_FIRST) == 0)


def _opens_capitals(syllables: Syllables) -> Mask:
    """Where words in capitals begin in mid-line. A PDF's reader joins a heading to the page before it.

    That page may end in capitals too, so the commonest headings are known by their words.
    """
    capitals = (syllables.shapes & shapes.ALL_CAPITALS) > 0
    words = capitals & ((syllables.shapes & shapes.VIETNAMESE) > 0)
    goes_on = after(capitals | (syllables.numbers & after(capitals)))
    opens = words & before(words | syllables.numbers) & ~goes_on
    opens[places_of(_PAGE_HEADINGS, syllables, shapes.ALL_CAPITALS)] = True
    return opens


@cache
def _table_of(phrases: str) -> KeyTable:
    return KeyTable.of(np.array([hash_phrase(phrase.split()) for phrase in phrases.split(", ")], np.uint64))
