"""How much a sentence's terms say that it was made from another sentence.

Evidence is a log-likelihood ratio. A rewording keeps each term of its source with some chance; independent
text holds the term only as often as the language, and the rest of these two texts, do. So a shared term
gains more the rarer it is, and every word costs the same for the chance that it had of being kept.
"""

import math
from copy import copy
from functools import cached_property
from typing import NamedTuple

import numpy as np

from indexer.analysis.arrays import Floats, Ints, Mask, among, distinct, ranges, run_bounds
from indexer.matching.reworded.sentences import Sentences

_KEPT_WORD, _KEPT_PAIR = 0.35, 0.12  # the chance that a heavy rewording keeps one
_PAIR_WEIGHT = 0.5  # its two words have been counted already
WORD_COST = -math.log(1 - _KEPT_WORD) - _PAIR_WEIGHT * math.log(1 - _KEPT_PAIR)
_ODDS = np.array([kept / (1 - kept) for kept in (_KEPT_WORD, _KEPT_PAIR)])
_WEIGHTS = np.array([1.0, _PAIR_WEIGHT])
_SHORTEST, _USUAL = 12, 20  # words of a source's sentence; in a shorter one, no term means more

_SEED = 14.0
_SEED_RATE = 0.01
_SEED_PARTNERS = 32  # occurrences in either text; trying every one of a frequent term would be quadratic


class Occurrences(NamedTuple):
    """Shared terms in one text, each once for every sentence that holds it, by term and then sentence."""

    terms: Ints
    sentences: Ints
    slots: Ints


class SharedTerms:
    """The terms that two texts share, numbered. Words that do not count neither gain nor cost."""

    def __init__(self, query: Sentences, match: Sentences, query_counted: Mask, match_counted: Mask) -> None:
        """The masks are of words."""
        self.query, self.match = query, match
        self.query_counted, self.match_counted = query_counted, match_counted
        places = query.terms[:-1].searchsorted(match.terms)
        self._theirs = (query.terms[places] == match.terms).nonzero()[0]
        self._ours = places[self._theirs]
        self._hashes, self._is_pair = query.terms[self._ours], query.is_pair[self._ours]
        self._language_rates = np.maximum(
            query.language_rates[self._ours], match.language_rates[self._theirs]
        )
        repeats = (query.repeat_rates[self._ours] + match.repeat_rates[self._theirs]) / 2
        self._rates = self._language_rates + repeats

    def flipped(self) -> "SharedTerms":
        """The same, from the match's side."""
        flipped = copy(self)
        flipped.query, flipped.query_counted = self.match, self.match_counted
        flipped.match, flipped.match_counted = self.query, self.query_counted
        flipped._ours, flipped._theirs = self._theirs, self._ours  # noqa: SLF001
        rows, columns, scores = self.seeds
        flipped.seeds = columns, rows, scores
        return flipped

    def best_seeds(self) -> tuple[Ints, Ints]:
        """The query's sentences that have a seed, in order, each with its best one in the source."""
        rows, columns, scores = self.seeds
        order = np.lexsort((columns, -scores, rows))
        best = order[run_bounds(rows[order])[:-1]]
        return rows[best], columns[best]

    @cached_property
    def seeds(self) -> tuple[Ints, Ints, Floats]:
        """The sentences of the query and of the source that share telling terms, and how telling."""
        query, match = self.query, self.match
        partners = np.maximum(query.counts[self._ours], match.counts[self._theirs])
        terms = ((self._rates < _SEED_RATE) & (partners <= _SEED_PARTNERS)).nonzero()[0]
        ours = _posted(query, self.query_counted, terms, self._ours[terms])
        theirs = _posted(match, self.match_counted, terms, self._theirs[terms])
        left, right = _join(ours.terms, theirs.terms)
        cells = ours.sentences[left] * len(match.lengths) + theirs.sentences[right]
        order = cells.argsort()
        firsts = run_bounds(cells[order])[:-1]
        gains = np.add.reduceat(self._gains(ours.terms, _USUAL)[left[order]], firsts)
        rows, columns = np.divmod(cells[order[firsts]], len(match.lengths))
        scores = gains - WORD_COST / 2 * np.minimum(query.lengths[rows], match.lengths[columns])
        strong = scores >= _SEED
        return rows[strong], columns[strong], scores[strong]

    def table(self, rows: Ints, columns: Ints) -> Floats:
        """`[r, 0, c]` is the evidence that the query's sentence `rows[r]` was made from the source's
        `columns[c]`; `[r, 1, c]`, that it was made from that column and the one before it."""
        ours = self._within(self.query, self.query_counted, rows)
        theirs = self._within(self.match, self.match_counted, columns)
        width, lengths = len(columns), self.match.lengths[columns]
        sizes = np.concatenate((lengths, lengths[:1], lengths[1:] + lengths[:-1]))
        alone = theirs.terms * 2 * width + (column := columns.searchsorted(theirs.sentences))
        held = distinct(np.concatenate((alone, alone + width, alone[column < width - 1] + width + 1)))
        terms, windows = np.divmod(held, 2 * width)
        left, right = _join(ours.terms, terms)
        cells = rows.searchsorted(ours.sentences)[left] * 2 * width + windows[right]
        gains = np.bincount(cells, self._gains(terms, sizes[windows])[right], len(rows) * 2 * width)
        return gains.reshape(len(rows), 2, width) - WORD_COST * self.counted_lengths(rows)[:, None, None]

    def word_evidence(self, rows: Ints, firsts: Ints, lasts: Ints) -> Floats:
        """What each word, from the first row to the last, adds to the evidence that each row was made from
        the source's sentences `firsts` and `lasts`. The words of other rows add nothing."""
        query, match = self.query, self.match
        ours = self._within(query, self.query_counted, rows)
        theirs = self._within(match, self.match_counted, distinct(np.concatenate((firsts, lasts))))
        link, stride = rows.searchsorted(ours.sentences), len(match.lengths)
        held = (theirs.terms * stride + theirs.sentences).view(np.uint64)
        wanted = ours.terms * stride + np.array((firsts, lasts))[:, link]
        kept = among(wanted.view(np.uint64), held).any(axis=0) if len(held) else 0
        sizes = match.lengths[lasts] + match.lengths[firsts] * (firsts != lasts)
        start, end = query.bounds[rows[0]], query.bounds[rows[-1] + 1]
        gains = np.bincount(ours.slots // 2 - start, self._gains(ours.terms, sizes[link]) * kept, end - start)
        sentences = query.sentence_of[start:end]
        costs = self.query_counted[start:end] & (rows[rows.searchsorted(sentences)] == sentences)
        evidence: Floats = gains - WORD_COST * costs
        return evidence

    def counted_lengths(self, rows: Ints) -> Ints:
        """How many words count in each of these sentences of the query."""
        start, end = self.query.bounds[rows[0]], self.query.bounds[rows[-1] + 1]
        counts = np.bincount(self.query.sentence_of[start:end] - rows[0], self.query_counted[start:end])
        lengths: Ints = counts[rows - rows[0]].astype(np.int64)
        return lengths

    def new_facts(self, words: slice) -> int:
        """How many different names and numbers among these words of the query the source has nowhere."""
        facts = self.query.slots[::2][words][self.query.is_fact[words]]
        return len(set(facts[~among(facts, self._hashes)].tolist()))

    def _gains(self, terms: Ints, sizes: Ints | int) -> Floats:
        """For finding each term in a stretch of the source with this many words."""
        is_pair = self._is_pair[terms]
        chances = -np.expm1(-np.maximum(sizes, _SHORTEST) * self._rates[terms])
        gains: Floats = np.log1p(_ODDS.take(is_pair) / chances) * _WEIGHTS.take(is_pair)
        return gains

    def _within(self, text: Sentences, counted: Mask, sentences: Ints) -> Occurrences:
        slots = ranges(2 * text.bounds[sentences], 2 * text.lengths[sentences])
        hashes = text.slots[slots]
        terms = self._hashes[:-1].searchsorted(hashes)
        ordered = (terms << 32 | slots)[self._hashes[terms] == hashes]
        ordered.sort()
        return _occurrences(text, counted, ordered >> 32, ordered & 0xFFFFFFFF)


def _posted(text: Sentences, counted: Mask, terms: Ints, own_numbers: Ints) -> Occurrences:
    """These shared terms in the whole text, without a pass over it."""
    counts = text.counts[own_numbers]
    slots = text.postings[ranges(text.firsts[own_numbers], counts)]
    return _occurrences(text, counted, terms.repeat(counts), slots)


def _occurrences(text: Sentences, counted: Mask, terms: Ints, slots: Ints) -> Occurrences:
    """From slots that are in the order of their terms."""
    if np.count_nonzero(counted) < len(counted):
        kept = counted[slots >> 1] & counted.take(slots + 1 >> 1, mode="clip")
        terms, slots = terms[kept], slots[kept]
    sentences = text.sentence_of[slots >> 1]
    firsts = run_bounds(terms * len(text.lengths) + sentences)[:-1]
    return Occurrences(terms[firsts], sentences[firsts], slots[firsts])


def _join(ours: Ints, theirs: Ints) -> tuple[Ints, Ints]:
    """Every two places that hold equal values. `theirs` is sorted."""
    firsts = theirs.searchsorted(ours)
    counts = theirs.searchsorted(ours, side="right") - firsts
    return np.arange(len(ours)).repeat(counts), ranges(firsts, counts)
