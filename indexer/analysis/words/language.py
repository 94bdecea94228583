"""Which language a text is in, from the shapes of its tokens."""

from functools import cache
from itertools import compress
from typing import Any

from indexer.analysis.arrays import count_between
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream

SNOWBALL = {"ru": "russian", "en": "english"}


def detect_languages(tokens: Stream) -> list[str]:
    """One of `LANGUAGES` for each text."""
    shape = tokens.shapes

    def count(bits: int) -> Any:
        return count_between(shape & bits == bits, tokens.bounds)

    words, english = count(shapes.LETTERS), count(shapes.ENGLISH)
    # A third of English words look like unaccented syllables (the, to, in), so those need a wide majority.
    accented = count(shapes.VIETNAMESE | shapes.ACCENTED) > 0.2 * words
    unaccented = (count(shapes.VIETNAMESE) > 0.65 * words) & (english <= 0.03 * words)
    found = [count(shapes.CYRILLIC) > 0.4 * words, accented | unaccented, english > 0.03 * words]
    return [next(compress(("ru", "vi", "en"), signs), "other") for signs in zip(*found, strict=True)]


@cache
def _algorithm(language: str) -> Any:
    import Stemmer

    return Stemmer.Stemmer(SNOWBALL[language], 0)


def stem(word: str, language: str) -> str:
    return str(_algorithm(language).stemWord(word.lower().replace("ё", "е")))
