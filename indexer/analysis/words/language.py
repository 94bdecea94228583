"""Which language a text is in, from the shapes of its tokens."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream
from indexer.compiling import compiled

_LANGUAGES = ("ru", "vi", "en", "other")
_RUSSIAN, _VIETNAMESE, _ENGLISH, _OTHER = range(len(_LANGUAGES))
SNOWBALL = {"ru": "russian", "en": "english"}


def detect_languages(tokens: Stream) -> list[str]:
    """One of `LANGUAGES` for each text."""
    found = np.empty(len(tokens.bounds) - 1, np.int64)
    _detect(tokens.shapes, tokens.bounds, found)
    return [_LANGUAGES[number] for number in found.tolist()]


@compiled
def _detect(token_shapes: NDArray[np.uint16], bounds: Ints, found: Ints) -> None:
    for text in range(len(found)):
        words = english = cyrillic = syllables = accented = 0
        for shape in token_shapes[bounds[text] : bounds[text + 1]]:
            words += shape & shapes.LETTERS != 0
            english += shape & shapes.ENGLISH != 0
            cyrillic += shape & shapes.CYRILLIC != 0
            syllables += shape & shapes.VIETNAMESE != 0
            accented += shape & shapes.VIETNAMESE != 0 and shape & shapes.ACCENTED != 0
        is_english = english > 0.03 * words
        if cyrillic > 0.4 * words:
            found[text] = _RUSSIAN
        # A third of English words look like unaccented syllables (the, to, in), so those need a majority.
        elif accented > 0.2 * words or (syllables > 0.65 * words and not is_english):
            found[text] = _VIETNAMESE
        else:
            found[text] = _ENGLISH if is_english else _OTHER


@cache
def _algorithm(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(SNOWBALL[language], 0)


def stem(word: str, language: str) -> str:
    return str(_algorithm(language).stemWord(word.lower().replace("ё", "е")))
