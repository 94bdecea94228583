"""Whether a passage stands in text that is on its source's subject anyway."""

import numpy as np

from indexer.analysis.arrays import Floats, Hashes, Ints, distinct
from indexer.matching.reworded.sentences import Sentences

_UNRELATED, _OTHER_SUBJECT, _SAME_SUBJECT = 0.04, 0.13, 0.27  # overlaps
_OVERLAPS = np.arange(0, 0.36, 0.01)
_CONTEXT, _SOURCE_CONTEXT = 200, 250  # words on each side of a passage
_ONE_SIDE = 0.8  # of the overlap of one side alone, which is less sure; a section may begin with the passage
_ENOUGH, _ENOUGH_OF_SOURCE = 120, 60  # words of context; what they fall short by counts as the same subject


def closeness_of_subject(query: Sentences, words: slice, match: Sentences, sentences: Ints) -> float:
    """From 0 to 1, for these words of the query and these sentences of the source.

    It rests on the overlap: the share of the words around the passage that is best explained as drawn from
    around its source, rather than from the language at large. That is about 0.05 for two articles in one
    section of a paper, and 0.35 for two reports of one event.
    """
    source = np.sort(match.words_of(match.near(sentences, _SOURCE_CONTEXT)))
    before = np.arange(max(words.start - _CONTEXT, 0), words.start)
    after = np.arange(words.stop, min(words.stop + _CONTEXT, len(query)))
    sides = [(len(side), _log_likelihoods(query, side, source)) for side in (before, after)]
    alone = [_ONE_SIDE * _OVERLAPS[side.argmax()] for length, side in sides if 2 * length >= _CONTEXT]
    overlap = max([_OVERLAPS[(sides[0][1] + sides[1][1]).argmax()], *alone])
    closeness = float(np.interp(overlap, (_OTHER_SUBJECT, _SAME_SUBJECT), (0, 1)))
    around_source = len(source) - int(match.lengths[distinct(sentences)].sum())
    known = min((len(before) + len(after)) / _ENOUGH, around_source / _ENOUGH_OF_SOURCE, 1)
    return 1 - known * (1 - closeness)


def is_unrelated(text: Sentences, words: range, subject: Hashes) -> bool:
    """Whether these words have next to nothing to do with the subject, whose words are sorted."""
    return bool(_OVERLAPS[_log_likelihoods(text, np.array(words), subject).argmax()] < _UNRELATED)


def _log_likelihoods(query: Sentences, context: Ints, source: Hashes) -> Floats:
    """Of each of `_OVERLAPS`. `source` is sorted."""
    words = query.slots[2 * context]
    counts = source.searchsorted(words, side="right") - source.searchsorted(words)
    ratios = (counts / len(source) / query.word_rates[context])[counts > 0]
    likelihoods: Floats = np.log1p((ratios - 1)[:, None] * _OVERLAPS).sum(axis=0)
    likelihoods += (len(words) - len(ratios)) * np.log1p(-_OVERLAPS)
    return likelihoods
