"""Whether the evidence bears out that a group of linked sentences was reworded."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Floats, Ints, true_runs
from indexer.matching.reworded.chains import Link, evidence_of
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.sentences import distinct
from indexer.matching.reworded.subject import closeness_of_subject

Stretch = tuple[int, int, int, int]
"""The first and the last syllable in the query, then in the source."""

LOWEST_BAR = 15.0
_PER_FURTHER_WORD, _PARAGRAPH = 0.3, 100  # evidence, for each word beyond so many
_SAME_SUBJECT_BAR, _SAME_SUBJECT_PER_WORD = 62.0, 0.25
_PER_CHANCE, _USUAL_CHANCES = 3.0, 1000  # evidence, for each e-fold of pairs of sentences beyond so many
_NEW_FACT = 6.0  # against it, for each name or number but the first that its source has nowhere
_LEAST_WORDING = -7.5  # evidence without names and numbers; with less, only they are shared
_BEYOND_VERBATIM = 8.0
_FOREIGN_END = 6.0  # against the words at one end, before they are cut from their sentence
_CONDENSED = 0.8  # of the shortest passage: so much of the source will do
_CLAUSE = 8  # words


class Rewording:
    """Sentences of the query, each linked to its source, that may be a passage."""

    def __init__(self, shared: SharedTerms, links: list[Link], same_subject: bool) -> None:
        self._shared, self._query, self._match = shared, shared.query, shared.match
        self._evidence, self._same_subject = evidence_of(links), same_subject
        self._rows, self._firsts, self._lasts = np.array([link[:3] for link in links]).T

    @cached_property
    def _trimmed(self) -> tuple[slice, Floats]:
        """Its words, and the evidence of each. Reuse may begin or end in the middle of a sentence."""
        query, rows = self._query, self._rows
        evidence = self._shared.word_evidence(rows, self._firsts, self._lasts)
        head = _foreign_words(evidence[: query.lengths[rows[0]]])
        tail = _foreign_words(evidence[head:][::-1][: query.lengths[rows[-1]]])
        start = int(query.bounds[rows[0]])
        return slice(start + head, start + len(evidence) - tail), evidence[head : len(evidence) - tail]

    def is_as_long_as(self, min_passage: int) -> bool:
        if (
            self._match.lengths[distinct(np.concatenate((self._firsts, self._lasts)))].sum()
            < _CONDENSED * min_passage
        ):
            return False
        words = self._trimmed[0]
        syllables = self._query.last_syllables[words] - self._query.first_syllables[words] + 1
        return bool(syllables[self._shared.query_counted[words]].sum() >= min_passage)

    def adds_to(self, copied: Ints) -> bool:
        """Whether it is more than verbatim text and the rest of its sentences, or joins fragments of that.

        `copied` numbers each word's verbatim stretch, from 1.
        """
        words, evidence = self._trimmed
        own = (copied[words] == 0) & self._shared.query_counted[words]
        joins = own.any() and np.count_nonzero(distinct(copied[words])) > 1
        return bool(joins or evidence[own].sum() >= _BEYOND_VERBATIM)

    @cached_property
    def strength(self) -> float:
        """Its evidence, as a multiple of what it needs.

        Texts on one subject resemble each other unaided, above all in their names and numbers. So the closer
        the text around it is to the source, the less those count and the higher the bar.
        """
        query, match, (words, evidence) = self._query, self._match, self._trimmed
        closeness = 1.0 if self._same_subject else closeness_of_subject(query, words, match, self._lasts)
        of_facts = max(float(evidence[query.is_fact[words]].sum()), 0)
        if self._evidence - of_facts < _LEAST_WORDING:
            return 0.0
        against = closeness * of_facts + _NEW_FACT * max(self._shared.new_facts(words) - 1, 0)

        low = LOWEST_BAR + _PER_FURTHER_WORD * max(len(evidence) - _PARAGRAPH, 0)
        high = max(_SAME_SUBJECT_BAR + _SAME_SUBJECT_PER_WORD * len(evidence), low)
        chances = max(len(query.lengths) * len(match.lengths) / _USUAL_CHANCES, 1)
        return (self._evidence - against) / (low + closeness * (high - low) + _PER_CHANCE * math.log(chances))

    def stretches(self) -> Iterator[Stretch]:
        """One for each run of its words that count."""
        query, match, words = self._query, self._match, self._trimmed[0]
        for start, end in zip(*true_runs(self._shared.query_counted[words]), strict=True):
            first, last = words.start + start, words.start + end - 1
            linked = (self._rows >= query.sentence_of[first]) & (self._rows <= query.sentence_of[last])
            if end - start < min(_CLAUSE, words.stop - words.start) or not linked.any():
                continue
            source = np.arange(
                match.bounds[self._firsts[linked].min()], match.bounds[self._lasts[linked].max() + 1]
            )
            if len(source := source[self._shared.match_counted[source]]):
                yield (
                    int(query.first_syllables[first]),
                    int(query.last_syllables[last]),
                    int(match.first_syllables[source[0]]),
                    int(match.last_syllables[source[-1]]),
                )


def _foreign_words(evidence: Floats) -> int:
    """How many of the first words speak clearly against belonging to the passage."""
    running = evidence[:-1].cumsum()
    return int(running.argmin()) + 1 if len(running) and running.min() <= -_FOREIGN_END else 0
