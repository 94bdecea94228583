"""The words of a batch: tokens, joined and stemmed."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, steps, true_places
from indexer.analysis.hashing import hash_runs
from indexer.analysis.tokenising import shapes
from indexer.analysis.tokenising.tokens import Stream
from indexer.analysis.tokenising.vocabulary import take
from indexer.analysis.words.language import SNOWBALL, stem


@dataclass
class WordStream:
    """Every word of every text, each a run of tokens. Punctuation is left out."""

    tokens: Stream
    firsts: Ints
    lengths: Ints

    @classmethod
    def of(cls, tokens: Stream, continues: Mask) -> "WordStream":
        bounds = true_places(np.concatenate((~continues, [True])))
        firsts, lengths = bounds[:-1], steps(bounds)
        kept = true_places(tokens.shapes.take(firsts) & (shapes.LETTERS | shapes.NUMBER) != 0)
        return cls(tokens, firsts.take(kept), lengths.take(kept))

    @cached_property
    def lasts(self) -> Ints:
        return self.firsts + self.lengths - 1

    @cached_property
    def owners(self) -> Ints:
        return self.tokens.owners.take(self.firsts)

    @cached_property
    def bounds(self) -> Ints:
        return np.searchsorted(self.firsts, self.tokens.bounds)

    @cached_property
    def features(self) -> Hashes:
        """The hash of each word, normalised and in lower case."""
        return hash_runs(take(self.tokens.forms.plain, self.tokens.rows), self.firsts, self.lengths)

    def stemmed(self, languages: list[str]) -> "WordStream":
        """With the words of Russian and English texts cut to their stems."""
        if SNOWBALL.keys().isdisjoint(languages):
            return self
        tokens, rows = self.tokens, self.tokens.rows.copy()
        for language in SNOWBALL.keys() & languages:
            chosen = (np.array(languages) == language)[tokens.owners] & (tokens.shapes & shapes.LETTERS != 0)
            rows[chosen] = tokens.forms.rewritten(rows[chosen], partial(stem, language=language))
        return replace(self, tokens=replace(tokens, rows=rows))
