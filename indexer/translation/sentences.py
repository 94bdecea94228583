"""A text as the sentences that are worth encoding, each either Vietnamese or foreign."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, true_places
from indexer.analysis.hashing import hash_text
from indexer.analysis.results import Analysis, Syllables
from indexer.analysis.tokenising import shapes

_END = re.compile(
    r"\b(?:[A-Z]|Mrs?|Ms|Dr|Prof|St|Figs?|Eq|No|al|vs|e\.g|i\.e|T[PpS]|ThS|P?GS)\.(?! *\n)"  # ends nothing
    r"""|(?P<end>[.!?…]["”’')\]]*(?=\s)|\n(?![^\S\n]*[a-zà-ỹ]))"""  # a wrapped line goes on in small letters
)
_PAUSE = re.compile(r"[,;:–—]\s|--")
_OPENERS = (
    "ai bây bạn bởi các cái cho chúng chỉ chẳng còn có cũng cuối dù do hãy hiện hoặc họ không khi là lúc mà "
    "mặc mọi một mỗi nếu ngay ngoài nhiều như nhưng những nên nó rồi rất sau sự thậm thật theo trong trước "
    "tuy tôi tại tất từ và vì ví việc với vậy đây đó để đến điều ở"
)
"""With a capital, these begin a sentence and hardly ever a name."""
_SHORTEST = 4  # words
_LONGEST = 70  # syllables, well within the 128 tokens that the model reads
_ACCENTED = shapes.VIETNAMESE | shapes.ACCENTED


class Sentences:
    """The sentences of a text, or what lies outside `left_out` of them.

    Headings of a word or two, rows of figures and Vietnamese without accents say nothing to the model,
    and are passed over.
    """

    def __init__(self, analysis: Analysis, left_out: Mask) -> None:
        self._text, self._syllables = analysis.document.text, analysis.body.syllables
        bounds = _bounds(self._text, self._syllables, left_out)
        firsts, lengths = bounds[:-1], np.diff(bounds)

        def count(bits: int) -> Ints:
            return np.add.reduceat(self._syllables.shapes & bits == bits, firsts, dtype=np.int64)

        words = count(shapes.LETTERS)
        # An English sentence may hold Vietnamese names, but those have capitals.
        foreign = 10 * count(_ACCENTED | shapes.LOWER_FIRST) <= count(shapes.LOWER_FIRST)
        foreign &= 2 * count(_ACCENTED) < words
        unaccented = foreign & (10 * count(shapes.VIETNAMESE) > 9 * words) & (count(shapes.ENGLISH) == 0)
        kept = (words >= _SHORTEST) & (2 * words > lengths) & ~unaccented & ~left_out[firsts]
        self.firsts, self.lengths = firsts[kept], lengths[kept]
        self.lasts = self.firsts + self.lengths - 1
        """In syllables."""
        self.starts = self._syllables.starts[self.firsts]
        """In the text."""
        self.is_vietnamese: Mask = ~foreign[kept]

    def __len__(self) -> int:
        return len(self.firsts)

    def in_language(self, is_vietnamese: bool) -> Ints:
        return true_places(self.is_vietnamese == is_vietnamese)

    def texts(self, numbers: Ints) -> list[str]:
        """Each with its closing mark, and the same however its accents, capitals and spaces were typed."""
        ends = self._syllables.ends[self.lasts[numbers]] + 1
        cuts = (self._text[start:end] for start, end in zip(self.starts[numbers], ends, strict=True))
        texts = (unicodedata.normalize("NFC", " ".join(one.split())) for one in cuts)
        return [one.capitalize() if one.isupper() else one for one in texts]


def _bounds(text: str, syllables: Syllables, left_out: Mask) -> Ints:
    """The first syllable of each sentence, and then the end."""
    ends = [0, *(found.end() for found in _END.finditer(text) if found["end"]), len(text)]
    # Transcripts, slides and scans lose full stops, but keep the capital that followed.
    capital = syllables.shapes & shapes.CAPITAL_FIRST > 0
    lone = true_places(capital[1:-1] & ~capital[:-2] & ~capital[2:]) + 1
    opening = lone[np.isin(syllables.plain[lone], _opener_hashes())]
    edges = true_places(left_out[1:] != left_out[:-1]) + 1
    bounds = np.unique(np.concatenate([syllables.starts.searchsorted(ends), opening, edges]))
    price = np.full(len(syllables) + 1, _LONGEST // 2)  # of a cut there, in syllables from the best place
    price[syllables.starts.searchsorted([found.end() for found in _PAUSE.finditer(text)])] = _LONGEST // 6
    price[lone[syllables.shapes[lone] & _ACCENTED == _ACCENTED]] = 0
    cuts = [cut for first, end in pairwise(bounds.tolist()) for cut in _cuts(first, end, price)]
    return np.union1d(bounds, np.array(cuts, np.int64))


def _cuts(first: int, end: int, price: Ints) -> Iterator[int]:
    """Where a sentence that is too long is cut into about even pieces."""
    while end - first > _LONGEST:
        even = first + (end - first) // -(-(end - first) // _LONGEST)
        places = np.arange(first + _SHORTEST, min(first + _LONGEST, end - _SHORTEST))
        yield (first := int(places[np.argmin(price[places] + np.abs(places - even))]))


@cache
def _opener_hashes() -> Hashes:
    return np.array([hash_text(word) for word in _OPENERS.split()], np.uint64)
