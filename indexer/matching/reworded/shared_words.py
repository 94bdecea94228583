"""The words that the two sides of a reworded passage share, for a reader to see."""

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.analysis.arrays import Mask, after, among, true_runs
from indexer.document import Document
from indexer.matching.reworded.sentences import Sentences
from indexer.matching.scoring.word_counts import Counting
from indexer.results import Span

_TELLING = 1.5e-3  # the rate in the language above which two passages share a term by chance


def shared_words(query: str, match: str) -> tuple[list[Span], list[Span]]:
    """In each text, the runs of words that the other has too. Frequent words count only in a shared pair."""
    analyses = analyse([Document(text=query), Document(text=match)])
    ours, theirs = (Sentences(one, Counting.for_pair(*analyses).folded_syllables) for one in analyses)
    return _spans(ours, _held(ours, theirs)), _spans(theirs, _held(theirs, ours))


def _held(text: Sentences, other: Sentences) -> Mask:
    held = among(text.slots, other.terms[other.language_rates < _TELLING])
    return held[::2] | held[1::2] | after(held[1::2])


def _spans(text: Sentences, words: Mask) -> list[Span]:
    firsts, ends = true_runs(words)
    return [
        (start, end) for start, end in np.column_stack((text.starts[firsts], text.ends[ends - 1])).tolist()
    ]
