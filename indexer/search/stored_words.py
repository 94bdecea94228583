"""A document's words from the terms that the store searches, with no analysis.

A word's feature is here a hash of its term, so these counts compare only with one another.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, steps, true_runs
from indexer.analysis.hashing import MULTIPLIER
from indexer.analysis.results import Analysis
from indexer.analysis.tokenising.vocabulary import MAX_TERM
from indexer.analysis.words.word_types import WORD_TYPES
from indexer.indexing.entries import searchable_words
from indexer.indexing.profile import Profile, as_stored
from indexer.matching.scoring.word_counts import Occurrences

_STRIDE = 8  # bytes
_KEEP = np.array([(1 << 8 * count) - 1 for count in range(_STRIDE + 1)], np.uint64)


def stored_words(documents: Sequence[tuple[Profile, Mapping[str, str]]]) -> Iterator[Occurrences | None]:
    """From each one's profile and tokens. None where a term may have been cut, as a long URL is."""
    features, may_be_cut, bounds = _hashed([tokens[name] for _, tokens in documents for name in WORD_TYPES])
    types = (np.arange(len(bounds) - 1) % len(WORD_TYPES)).repeat(steps(bounds))
    edges = bounds[:: len(WORD_TYPES)].tolist()
    for (profile, _), own in zip(documents, map(slice, edges, edges[1:]), strict=True):
        zones = profile.zones()
        is_whole = len(zones) == own.stop - own.start and not np.count_nonzero(may_be_cut[own])
        yield Occurrences(features[own], types[own], zones) if is_whole else None


def query_words(analysis: Analysis) -> Occurrences:
    """What `stored_words` is compared with. A long term, which none of those has, keeps its word's hash."""
    words = as_stored(analysis)
    features, may_be_cut, _ = _hashed(list(searchable_words(analysis).values()))
    return words._replace(features=np.where(may_be_cut, words.features, features))


def _hashed(fields: Sequence[str]) -> tuple[Hashes, Mask, Ints]:
    """Each term's hash and whether it is long, and then where each field's terms begin and the last end.

    The trick: all terms are read in step, eight bytes at a time, and few need a second or third step.
    """
    encoded = [field.encode(errors="surrogatepass") for field in fields]
    joined = b" ".join([*encoded, b" " * _STRIDE])
    starts, ends = true_runs(np.frombuffer(joined, np.uint8) != ord(" "))
    eights = np.ndarray(len(joined) - _STRIDE + 1, "<u8", joined, strides=(1,))

    def mixed(hashes: Hashes, places: Ints, left: Ints) -> Hashes:
        hashes = (hashes ^ eights[places] & _KEEP.take(left, mode="clip")) * MULTIPLIER
        spread: Hashes = (hashes ^ hashes >> np.uint64(32)) * MULTIPLIER
        return spread

    lengths = ends - starts
    hashes, longer = mixed(np.zeros(1, np.uint64), starts, lengths), np.arange(len(starts))
    for offset in range(_STRIDE, MAX_TERM, _STRIDE):
        if not len(longer := longer[lengths[longer] > offset]):
            break
        hashes[longer] = mixed(hashes[longer], starts[longer] + offset, lengths[longer] - offset)
    field_starts = [0, *accumulate(len(field) + 1 for field in encoded)]
    return hashes, lengths >= MAX_TERM, starts.searchsorted(field_starts)
