"""How often a word occurs in its language. The rarer it is, the more it means that two texts share it."""

from collections import Counter
from functools import cache
from importlib.resources import files

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints
from indexer.analysis.hashing import hash_text
from indexer.analysis.tokenising.normalise import fold

LISTED_LANGUAGES = ("vi", "en")
"""Those with a list of their frequent words, in `frequent/`."""
RARE = 1e-4
"""The rate of a word that is not listed. None counts as rarer, since rare words come in bursts."""
_BY_LENGTH = np.array([1e-2, 1e-2, 6e-3, 3e-3, 1.5e-3, 8e-4, 4e-4, 2e-4])  # for 0 to 7 letters or more


def rates_of(words: Hashes, lengths: Ints, language: str, folded: bool) -> Floats:
    """Each word's share of running text. In a language with no list, short words are taken to be frequent."""
    listed, rates = _listed(folded)
    places = listed[:-1].searchsorted(words)
    unlisted = RARE if language in LISTED_LANGUAGES else _BY_LENGTH.take(lengths, mode="clip")
    return np.where(listed[places] == words, rates[places], unlisted)


@cache
def _listed(folded: bool) -> tuple[Hashes, Floats]:
    """All the lists as one, since a text in one language may hold an abstract in another."""
    rates: Counter[int] = Counter()
    for language in LISTED_LANGUAGES:
        for line in (files(__package__) / "frequent" / f"{language}.txt").read_text("utf-8").splitlines():
            if not line.startswith("#"):
                per_million, *words = line.split()
                for word in words:
                    rates[hash_text(fold(word) if folded else word)] += int(per_million)
    hashes = sorted(rates)
    return np.array(hashes, np.uint64), np.array([rates[hashed] for hashed in hashes]) / 1e6
