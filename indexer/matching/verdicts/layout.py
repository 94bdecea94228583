"""How a text is laid out: its sentences, the labels that only count them, and which of them set a task."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, partial

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, blank_columns, true_places
from indexer.analysis.hashing import extended, mixed
from indexer.analysis.results import Syllables
from indexer.compiling import compiled
from indexer.document import Document
from indexer.matching.parts.options import option_labels
from indexer.matching.verdicts.punctuation import FULL_STOP, QUESTION, STOP
from indexer.matching.verdicts.signs import Signs
from indexer.matching.verdicts.thresholds import CLAUSE, SENTENCE

_ITEM = r"(?:câu(?: hỏi)?|bài(?: tập)?|question|problem|exercise|task|q|задача|задание|вопрос)"
# These begin with a fixed character, which is far quicker to seek than the start of a line or a class.
_ITEM_NUMBER = re.compile(
    rf"\n[ \t]*(?:{_ITEM} ?\d{{1,4}}(?: ?[.:)](?!\d)|$)|(\d{{1,3}})[.)](?= +\S))",
    re.IGNORECASE | re.MULTILINE,
)
"""An item's own number, at the start of a line: `Câu 4:` or `12.`"""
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


class Layout:
    """One text's sentences. A line or an option is a sentence too."""

    def __init__(self, text: str, syllables: Syllables, signs: Signs, page_numbers: Mask) -> None:
        self._text, self._syllables, self._signs = text, syllables, signs
        self._options = syllables.within(option_labels(text))
        numbered = list(_ITEM_NUMBER.finditer(f"\n{text}"))
        self._steps = sum(bool(found[1]) for found in numbered)
        items = syllables.within([(found.start(), found.end() - 1) for found in numbered])
        self.labels: Mask = self._options | items | page_numbers
        """The syllables that only count: an item's number, an option's letter, a page in the contents."""
        begins = (signs.punctuation & STOP).astype(bool)
        begins[1:] &= ~self.labels | page_numbers
        begins[:-1] |= self._options
        begins[0] = begins[-1] = True
        self.bounds: Ints = true_places(begins)
        """The place at which each sentence begins, and then the end."""

    @cached_property
    def is_stopped(self) -> Mask:
        """Which sentences end in a full stop or the like, and not merely with their line."""
        return (self._signs.punctuation[self.bounds[1:]] & FULL_STOP).astype(bool)

    def is_task(self, places: Sequence[int]) -> bool:
        """Whether these syllables are mostly of a task, or of an answer that ends the text."""
        closing = max(len(self.labels) - 2 * _END, (len(self.labels) + 1) // 2)
        answer = self._first_asking(closing) if places and places[-1] >= closing else len(self.labels)
        before = self._by_sentence(place for place in places if place < answer)
        return 2 * sum(count for sentence, count in before.items() if not self._asks(sentence)) < len(places)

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
        """Whether both are sequences, with the lines that they share in another order."""
        if not (self.is_sequence and other.is_sequence):
            return False
        (_, ours, counts), (_, theirs, their_counts) = self.lines, other.lines
        shared = {key for key in ours if counts[key] == their_counts[key]}
        return [key for key in ours if key in shared] != [key for key in theirs if key in shared]

    @property
    def is_sequence(self) -> bool:
        """Whether it is code or numbered steps. Questions and their options may come in any order."""
        is_listed = self._signs.is_technical or self._steps > 1
        return is_listed and not self._options.any() and "?" not in self._text

    def most_edited_task(self, places: Iterable[int]) -> float:
        """The largest share that these syllables are of a task at either end, where a record puts its own."""
        bounds, tail = self.bounds.data, len(self.labels) - _END
        edited = self._by_sentence({place for place in places if not _END <= place < tail})
        shares = (count / (bounds[one + 1] - bounds[one]) for one, count in edited.items() if self._asks(one))
        return max(shares, default=0.0)

    def _by_sentence(self, places: Iterable[int]) -> Counter[int]:
        return Counter(map(partial(bisect_right, self.bounds.data[1:]), places))

    def _first_asking(self, place: int) -> int:
        """The first syllable from this one on that is in a task, or else the end."""
        sentences = range(bisect_right(self.bounds.data, place) - 1, len(self.bounds) - 1)
        return max(place, int(self.bounds[next(filter(self._asks, sentences), -1)]))

    def _asks(self, sentence: int) -> bool:
        """Whether it is a question, an order, an option or a `Name: value` line."""
        first, end = self.bounds.data[sentence : sentence + 2]
        text, start = self._text, self._syllables.starts.data[first]
        line = text.rfind("\n", max(start - 5, 0), start) + 1 or start
        is_reported = text.startswith("?”", self._syllables.ends.data[end - 1])
        is_question = self._signs.punctuation.data[end] & QUESTION and not is_reported
        return bool(
            is_question or self._options[first] or _ORDER.match(text, start) or _FIELD.match(text, line)
        )

    def also_in(self, other: "Layout") -> Mask:
        """The syllables of the sentences that the other text has to the letter, and as often."""
        (lengths, keys, counts), (*_, theirs) = self.lines, other.lines
        return np.array([counts[key] == theirs.get(key) for key in keys]).repeat(lengths)

    @cached_property
    def lines(self) -> tuple[Ints, list[int], Counter[int]]:
        """The lengths of the sentences that can be moved, a hash of each, and how often that comes."""
        lengths, hashes = blank_columns(len(self.bounds), np.int64, np.uint64)
        count = _hash_lines(
            self._syllables.plain,
            self._signs.hashes,
            self.labels,
            self._options,
            self.bounds,
            lengths,
            hashes,
        )
        keys = hashes[:count].tolist()
        return lengths[:count], keys, Counter(keys)


@compiled
def _hash_lines(
    words: Hashes, signs: Hashes, labels: Mask, options: Mask, bounds: Ints, lengths: Ints, hashes: Hashes
) -> int:
    """A line is a sentence with the short ones after it. Returns how many there are."""
    count = first = 0
    for sentence in range(1, len(bounds)):
        end = bounds[sentence]
        if end < len(words) and bounds[sentence + 1] - end < _LINE and not options[end]:
            continue
        lengths[count], hashes[count] = end - first, 0
        start = first + options[first]  # a sign before an option is the last one's
        for place in range(start, end + 1):
            if signs[place]:
                hashes[count] = extended(hashes[count], mixed(signs[place], place - start))
            if place < end and not labels[place]:
                hashes[count] = extended(hashes[count], words[place])
        count, first = count + 1, end
    return count
