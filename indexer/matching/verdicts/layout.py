"""How a text is laid out: its sentences, the labels that only count them, and which of them set a task."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import Ints, Mask, count_between, running_count, steps, true_places
from indexer.analysis.results import Syllables
from indexer.document import Document
from indexer.matching.verdicts.signs import Signs
from indexer.matching.verdicts.thresholds import CLAUSE, SENTENCE
from indexer.results import Span

_ITEM = r"(?:câu(?: hỏi)?|bài(?: tập)?|question|problem|exercise|task|q|задача|задание|вопрос)"
ITEM_NUMBER = re.compile(
    rf"^[ \t]*(?:{_ITEM} ?\d{{1,4}}(?: ?[.:)](?!\d)|$)|\d{{1,3}}[.)](?= +\S))", re.IGNORECASE | re.MULTILINE
)
"""An item's own number, at the start of a line: `Câu 4:` or `12.`"""
_OPTION = re.compile(r"[A-H](?<![^\s.;:?)(].)(?:[.)]|(?<![^\n].)[:,]? )")
_STOP = re.compile(r"[.!?…\n。？！](?:(?<=[\n。？！])|(?![^\s\"”’)]))")
_ORDERS = """
    hãy|viết|tóm tắt|dịch (?:đoạn|câu|bài|văn|sang)|liệt kê|giải thích|cho biết|nêu|trả lời (?:câu|ngắn)|chọn
    |xác định|phân (?:tích|loại)|so sánh|trình bày|chứng minh|tính (?:giá trị|tổng|số)|đặt (?:tiêu đề|câu)
    |please|write|rewrite|summari[sz]e|translate|list|explain|describe|answer|choose|classify|extract|identify
    |give|find|name|compute|calculate|solve|generate|create|tell|напиши|переведи|объясни|найди|ответь
"""
_ORDER = re.compile(rf"(?:{re.sub(r'(?m)^ +', '', _ORDERS).replace(chr(10), '')})(?:те)?\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?i:ảnh|nguồn|theo|xem|đọc|tin|bài|tác giả|video|clip|từ khóa|tags|photo|source|by|read|see"
    r"|фото|источник)\b"
)
_FIELD = re.compile(rf"(?<![^\n])(?!{_ASIDE.pattern})(?:#+ ?)?[^\W\d]+(?: [^\W\d]+){{0,2}}(?: \d+)? ?:(?!/)")
_ARTICLE = re.compile(r"\n[ \t#*]*(?:Điều|ĐIỀU|Article|ARTICLE|Статья|§) ?\d+[a-zđ]?(?:[.:]\s| ?[-–\r\n])")
_ARTICLES = 3  # headings: a report may quote fewer
_END = 60  # syllables
_LINE = 4  # syllables: a shorter sentence means nothing without the one before it


def is_statute(document: Document) -> bool:
    """Whether it is a law or a contract, or one of their articles."""
    title, text = (
        unicodedata.normalize("NFC", f"\n{part.lstrip()}\n") for part in (document.title, document.text)
    )
    return bool(_ARTICLE.match(title) or _ARTICLE.match(text)) or len(_ARTICLE.findall(text)) >= _ARTICLES


def option_labels(text: str) -> list[Span]:
    """The letters of a question's options: `A.`, `B.` and so on, in their order."""
    runs: list[list[Span]] = []
    for label in _OPTION.finditer(text):
        if label[0][0] == "A":
            runs.append([label.span()])
        elif runs and ord(label[0][0]) == ord("A") + len(runs[-1]):
            runs[-1].append(label.span())
    return [span for run in runs if len(run) > 1 for span in run]


class Layout:
    """One text's sentences. A line or an option is a sentence too."""

    def __init__(self, text: str, syllables: Syllables, signs: Signs, page_numbers: Mask) -> None:
        self._text, self._syllables, self._signs = text, syllables, signs
        options = option_labels(text)
        self._options = syllables.within(options)
        numbered = list(ITEM_NUMBER.finditer(text))
        self._steps = sum(found[0].lstrip()[0].isdigit() for found in numbered)
        items = syllables.within([found.span() for found in numbered])
        self.labels: Mask = self._options | items | page_numbers
        """The syllables that only count: an item's number, an option's letter, a page in the contents."""
        self._stops = [found.start() for found in _STOP.finditer(text)]
        begins = np.zeros(len(syllables) + 1, bool)
        begins[syllables.starts.searchsorted(self._stops)] = True
        begins[1:] &= ~self.labels | page_numbers
        begins[:-1] |= self._options
        begins[[0, -1]] = True
        self.bounds: Ints = true_places(begins)
        """The place at which each sentence begins, and then the end."""

    @cached_property
    def is_stopped(self) -> Mask:
        """Which sentences end in a full stop or the like, and not merely with their line."""
        stops = [stop for stop in self._stops if self._text[stop] not in "\n?"]
        stopped = np.zeros(len(self.labels) + 1, bool)
        stopped[self._syllables.starts.searchsorted(stops)] = True
        return stopped[self.bounds[1:]]

    def is_task(self, places: Sequence[int]) -> bool:
        """Whether these syllables are mostly of a task, or of an answer that ends the text."""
        return bool(2 * np.count_nonzero(self._tasks[list(places)]) > len(places))

    def is_at_an_end(self, gap: range) -> bool:
        """Whether these syllables lie in its last sentence or short first line, or in a short opening."""
        first_line = self._syllables.starts.searchsorted(self._text.find("\n", self._syllables.starts[0]))
        opens = gap.stop <= first_line <= SENTENCE or 0 < gap.start <= gap.stop <= self.bounds[1] <= CLAUSE
        return bool(opens or gap.start >= self.bounds[-2])

    def is_bare_tail(self, gap: range) -> bool:
        """Whether these last syllables are a short line, with no stop and no source, as a task may be."""
        is_line = gap.start == self.bounds[-2] and len(gap) <= CLAUSE and not self.is_stopped[-1]
        return bool(is_line) and not _ASIDE.match(self._text, self._syllables.starts[gap.start])

    def orders_otherwise(self, other: "Layout") -> bool:
        """Whether both are code or numbered steps, with the lines that they share in another order."""
        if not (self._is_sequence and other._is_sequence):
            return False
        (_, ours, counts), (_, theirs, their_counts) = self.lines, other.lines
        shared = {key for key in ours if counts[key] == their_counts[key]}
        return [key for key in ours if key in shared] != [key for key in theirs if key in shared]

    @property
    def _is_sequence(self) -> bool:
        """Questions and their options may come in any order."""
        is_listed = self._signs.is_technical or self._steps > 1
        return is_listed and not self._options.any() and "?" not in self._text

    def most_edited_task(self, places: Sequence[int]) -> float:
        """The largest share that these syllables are of a task at either end, where a record puts its own."""
        edited = np.zeros(len(self.labels), bool)
        edited[places] = True
        edited[_END:-_END] = False
        if not edited.any():
            return 0.0
        return float((count_between(edited & self._asks, self.bounds) / steps(self.bounds)).max())

    @cached_property
    def _tasks(self) -> Mask:
        size = len(self.labels)
        closing = self._asks & (np.arange(size) >= max(size - 2 * _END, size / 2))
        tasks: Mask = self._asks | np.logical_or.accumulate(closing)
        return tasks

    @cached_property
    def _asks(self) -> Mask:
        """The syllables of its questions, orders, options and `Name: value` lines."""
        text, starts = self._text, self._syllables.starts[self.bounds[:-1]]
        asks = self._options[self.bounds[:-1]]
        marks = [stop for stop in self._stops if text[stop] in "?？"]
        asks[np.maximum(starts.searchsorted(marks) - 1, 0)] = True
        for number, start in enumerate(starts.tolist()):
            line = text.rfind("\n", max(start - 5, 0), start) + 1 or start
            asks[number] |= bool(_ORDER.match(text, start) or _FIELD.match(text, line))
        return asks.repeat(steps(self.bounds))

    def also_in(self, other: "Layout") -> Mask:
        """The syllables of the sentences that the other text has to the letter, and as often."""
        (bounds, keys, counts), (*_, theirs) = self.lines, other.lines
        return np.array([counts[key] == theirs.get(key) for key in keys]).repeat(steps(bounds))

    @cached_property
    def lines(self) -> tuple[Ints, list[object], Counter[object]]:
        """The bounds of the sentences that can be moved, what each says, and how often that comes."""
        stands_alone = (steps(self.bounds) >= _LINE) | self._options[self.bounds[:-1]]
        bounds = self.bounds[np.concatenate(([True], stands_alone[1:], [True]))]
        words = self._syllables.plain[~self.labels].tobytes()
        edges = (running_count(~self.labels)[bounds] * self._syllables.plain.itemsize).tolist()
        keys: list[object] = [words[start:end] for start, end in pairwise(edges)]
        firsts = (bounds[:-1] + self._options[bounds[:-1]]).tolist()  # a sign before an option is the last's
        ends, signs = bounds[1:].tolist(), defaultdict(list)
        for place, sign in self._signs.by_place.items():
            for line in range(bisect_left(ends, place), bisect_right(firsts, place)):
                signs[line].append((place - firsts[line], sign))
        for line, own in signs.items():
            keys[line] = keys[line], *own
        return bounds, keys, Counter(keys)
