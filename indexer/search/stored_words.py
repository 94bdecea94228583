"""A document's words from the terms that the store searches, with no analysis.

A word's feature is here a hash of its term, so these counts compare only with one another.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Hashes, Ints
from indexer.analysis.hashing import MULTIPLIER, mixed
from indexer.analysis.results import Analysis
from indexer.analysis.tokenising.vocabulary import MAX_TERM
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.compiling import compiled
from indexer.indexing.entries import searchable_words
from indexer.indexing.profile import Profile, as_stored
from indexer.matching.scoring.word_counts import Occurrences

_SPACE, _END_OF_TYPE = map(ord, " \n")
_MAY_BE_CUT = 0  # in place of a long term's hash


def stored_words(profile: Profile, tokens: Mapping[str, str]) -> Occurrences | None:
    """None where a term may have been cut, as a long URL is."""
    (features, types), zones = _hashed(tokens[name] for name in WORD_TYPES), profile.zones()
    is_whole = len(zones) == len(features) == np.count_nonzero(features)
    return Occurrences(features, types, zones) if is_whole else None


def query_words(analysis: Analysis) -> Occurrences:
    """What `stored_words` is compared with. A long term, which none of those has, keeps its word's hash."""
    words, (features, _) = as_stored(analysis), _hashed(searchable_words(analysis).values())
    return words._replace(features=np.where(features == _MAY_BE_CUT, words.features, features))


def _hashed(fields: Iterable[str]) -> tuple[Hashes, Ints]:
    """Each term's hash, and the number of its field."""
    letters = np.frombuffer("\n".join([*fields, ""]).encode(errors="surrogatepass"), np.uint8)
    features, types = np.empty(len(letters) // 2, np.uint64), np.empty(len(letters) // 2, np.int64)
    count = _hash_terms(letters, features, types)
    return features[:count], types[:count]


@compiled
def _hash_terms(letters: NDArray[np.uint8], features: Hashes, types: Ints) -> int:
    count = kind = length = 0
    feature = MULTIPLIER
    for letter in letters:
        if letter != _SPACE and letter != _END_OF_TYPE:
            feature, length = mixed(feature, letter), length + 1
        elif length:
            features[count], types[count] = feature, kind
            if length >= MAX_TERM:
                features[count] = _MAY_BE_CUT
            count, feature, length = count + 1, MULTIPLIER, 0
        kind += letter == _END_OF_TYPE
    return count
