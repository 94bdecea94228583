"""Sentences that are set out as the entries of a list.

Anyone can put a number before a copied sentence, or a page after it. But it still says something, in words
that a title or a label has little use for.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby

from indexer.matching.parts.lines import Line, Lines

# Prose has one in 10 syllables, and a table of contents one in 110. Accents tell "là" from "lá".
_CLAUSE_WORD = re.compile(
    r"(?<!\S)(?:là(?! gì)|được|đã|sẽ|đang|không(?! gian| khí| dây)|chưa|cũng|vẫn|đều|rất|này|đó|đây|ấy|vậy"
    r"|rằng|nhưng|thì|mà|nên|vì|nếu|khi|hoặc|nhằm|có|để|bị|phải|cần|giúp|gồm|như|lại|ra|còn|càng|nhiều|mỗi"
    r"|mọi|hơn|nhau|chúng|tôi|mình|nó|la(?! gi)|duoc|da|se|khong|co"
    r"|is|are|was|were|be|been|has|have|had|will|would|can|not|but|that|this|which|it|he|she|they|we|his"
    r"|their|you|your|do|does|may|should|if|when|than|more|some|all|also|these|there"
    r"|не|что|это|как|но|он|она|они|был[аио]?|котор\w+)(?![\w-])"
)
# Evidence is weighed in such words.
CERTAIN = math.inf
"""For an entry that is known in another way: a headline, a heading or a question is a sentence too."""
_FULL_STOP = 0.5
_PER_LINE, _PER_SYLLABLE = 0.15, 0.02  # against


def without_statements(
    lines: Lines, run: range, own_words: Callable[[Line], float], most: float = 3
) -> Iterator[range]:
    """What is left of a run without the stretches that have more than `most` evidence of being sentences.

    `own_words` counts what speaks for a line, as a publisher does in a reference list.
    """
    weights = [_weight(lines[n]) - own_words(lines[n]) for n in run]
    above, below = _carried(weights, most / 2), _carried(weights[::-1], most / 2)[-2::-1]
    is_stated = {n: sum(evidence) > 0 for n, *evidence in zip(run, weights, above, below, strict=False)}
    for stated, group in groupby(run, is_stated.get):
        if not stated:
            numbers = list(group)
            yield range(numbers[0], numbers[-1] + 1)


def _weight(line: Line) -> float:
    words = len(_CLAUSE_WORD.findall(unicodedata.normalize("NFC", line.text.lower())))
    is_stopped = line.is_sentence and line.in_lower_case
    return words + _FULL_STOP * is_stopped - _PER_LINE - _PER_SYLLABLE * line.size


def _carried(weights: Iterable[float], turn: float) -> list[float]:
    """What the lines before each say of it: Viterbi's algorithm, where a change of state costs `turn`."""
    return list(accumulate(weights, lambda said, more: min(max(said + more, -turn), turn), initial=-turn))
