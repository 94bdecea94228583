"""Whether the evidence bears out that a group of linked sentences was reworded."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from indexer.analysis.arrays import Floats, Ints, distinct, ranges, true_runs
from indexer.matching.reworded.chains import Link, evidence_of
from indexer.matching.reworded.evidence import SharedTerms
from indexer.matching.reworded.subject import closeness_of_subject

Stretch = tuple[int, int, int, int]
"""The first and the last syllable in the query, then in the source."""

LOWEST_BAR = 15.0
_PER_FURTHER_WORD, _PARAGRAPH = 0.3, 100  # evidence, for each word beyond so many
_SAME_SUBJECT_BAR, _SAME_SUBJECT_PER_WORD = 66.0, 0.25
_PER_CHANCE, _USUAL_CHANCES = 3.0, 1000  # evidence, for each e-fold of pairs of sentences beyond so many
_NEW_FACT = 6.0  # against it, for each name or number but the first that its source has nowhere
_LEAST_WORDING = -7.5  # evidence without names and numbers; with less, only they are shared
_BEYOND_VERBATIM = 8.0
_FOREIGN_END = 6.0  # against the words at one end, before they are cut from their sentence
_CONDENSED = 0.8  # of the shortest passage: so much of the source will do
_BALANCED = 1 / 3  # of the words of its longer side
_CLAUSE = 8  # words


class Rewording:
    """Sentences of the query, each linked to its source, that may be a passage."""

    def __init__(self, shared: SharedTerms, links: list[Link]) -> None:
        self._shared, self._query, self._match = shared, shared.query, shared.match
        self._evidence = evidence_of(links)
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

    @cached_property
    def _source(self) -> Ints:
        """The words of the source's sentences that it is linked to."""
        sentences = distinct(np.concatenate((self._firsts, self._lasts)))
        return ranges(self._match.bounds[sentences], self._match.lengths[sentences])

    @cached_property
    def _balance(self) -> float:
        """The length of its shorter side over that of its longer one."""
        shorter, longer = sorted((len(self._trimmed[1]), len(self._source)))
        return shorter / longer

    @property
    def worth(self) -> float:
        """Its evidence, less what comes of making several sentences from one."""
        return self._evidence * self._balance

    def is_as_long_as(self, min_passage: int) -> bool:
        """Whether both sides are that long, and of much the same length."""
        if len(self._source) < _CONDENSED * min_passage or self._balance < _BALANCED:
            return False
        words = self._trimmed[0]
        syllables = self._query.last_syllables[words] - self._query.first_syllables[words] + 1
        return bool(syllables[self._shared.query_counted[words]].sum() >= min_passage)

    def adds_to(self, copied: Ints, source_copied: Ints) -> bool:
        """Whether it is more than verbatim text and the rest of its sentences, or joins fragments of that.

        `copied` numbers each word's verbatim stretch, from 1, and `source_copied` the source's.
        """
        words, evidence = self._trimmed
        own = (copied[words] == 0) & self._shared.query_counted[words]
        joins = own.any() and np.count_nonzero(distinct(copied[words])) > 1
        has_own_source = np.count_nonzero(source_copied[self._source] == 0) >= _CLAUSE
        return bool(joins or (has_own_source and evidence[own].sum() >= _BEYOND_VERBATIM))

    @cached_property
    def strength(self) -> float:
        """Its evidence, as a multiple of what it needs.

        Texts on one subject resemble each other unaided, above all in their names and numbers. So the closer
        the text around it is to the source, the less those count and the higher the bar.
        """
        query, match, (words, evidence) = self._query, self._match, self._trimmed
        closeness = closeness_of_subject(query, words, match, self._lasts)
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
            source = self._source_between(self._firsts[linked].min(), self._lasts[linked].max())
            if len(source := source[self._shared.match_counted[source]]):
                yield (
                    int(query.first_syllables[first]),
                    int(query.last_syllables[last]),
                    int(match.first_syllables[source[0]]),
                    int(match.last_syllables[source[-1]]),
                )

    def _source_between(self, first: int, last: int) -> Ints:
        """The words from one linked sentence of the source to another, trimmed as its own are."""

        def evidence(sentence: int) -> Floats:
            rows = self._rows[(self._firsts <= sentence) & (sentence <= self._lasts)]
            return self._shared.flipped().word_evidence(np.array([sentence]), rows[:1], rows[-1:])

        start = self._match.bounds[first] + _foreign_words(evidence(first))
        end = self._match.bounds[last + 1] - _foreign_words(evidence(last)[::-1])
        return np.arange(start, max(end, start + 1))


def _foreign_words(evidence: Floats) -> int:
    """How many of the first words speak clearly against belonging to the passage."""
    running = evidence[:-1].cumsum()
    return int(running.argmin()) + 1 if len(running) and running.min() <= -_FOREIGN_END else 0
