"""One text as sentences of terms: what reworded passages are found by.

A *word* here is a syllable in Vietnamese, and a stem in other languages. A synonym often keeps one syllable
of a Vietnamese word, and a syllable does not depend on how its sentence was segmented. A *term* is a word,
or a pair of neighbouring words.
"""

import re

import numpy as np

from indexer.analysis.arrays import Hashes, Ints, Mask, distinct, grouped, ranges
from indexer.analysis.hashing import MULTIPLIER
from indexer.analysis.results import Analysis
from indexer.analysis.words.word_types import COMMON
from indexer.matching.reworded.rates import rates_of

# A line break ends no sentence before a small letter: the text may be wrapped.
_SENTENCE_END = re.compile(
    r"[.!?…。！？\n]"  # one set comes first, as that is far quicker to seek
    r"""(?:(?<=[.!?…])["”’')\]]*(?=\s|[A-Z][a-z])|(?<=[。！？])|(?<=\n)(?![^\S\n]*[a-zà-ỹ]))"""
)
_LONGEST = 40  # words; a longer sentence, or a text with no punctuation, is cut evenly
_COLLOCATION = 10.0  # neighbours occur together this many times more often than independent words would
_RAREST_PAIR = 5e-5
_USUAL_LENGTH = 300  # words; added to a text's own, so that one repeat in a short text means little


class Sentences:
    """A text's words, cut into sentences and indexed once however many others it is compared with.

    Word `n` has two slots: `2n` for itself, and `2n + 1` for the pair that it begins.
    """

    def __init__(self, analysis: Analysis, folded: bool) -> None:
        """`folded` takes unaccented syllables for words, in any language."""
        words, types, self.starts, self.ends = _words(analysis, folded)
        syllable_starts = analysis.body.syllables.starts
        self.first_syllables = syllable_starts[:-1].searchsorted(self.starts)
        self.last_syllables = np.maximum(syllable_starts.searchsorted(self.ends) - 1, self.first_syllables)
        self.is_fact: Mask = types != COMMON
        """Which words are names, numbers or abbreviations."""

        self.bounds = _sentence_bounds(analysis.document.text, self.starts)
        """The first word of each sentence, and then the end."""
        self.lengths = self.bounds[1:] - self.bounds[:-1]
        self.sentence_of = np.arange(len(self.lengths)).repeat(self.lengths)

        self.word_rates = word_rates = rates_of(words, self.ends - self.starts, analysis.language, folded)
        self.slots, rates = words.repeat(2), word_rates.repeat(2)
        self.slots[1::2] = words * MULTIPLIER + np.uint64(1)
        self.slots[1:-1:2] += words[1:]
        rates[1:-1:2] = np.maximum(_COLLOCATION * word_rates[1:] * word_rates[:-1], _RAREST_PAIR)

        self.postings, bounds = grouped(self.slots)
        """The slots by term. Each of `terms` has `counts` of them, from `firsts` on."""
        self.firsts, self.counts = bounds[:-1], bounds[1:] - bounds[:-1]
        first_slots = self.postings[self.firsts]
        self.terms: Hashes = self.slots[first_slots]
        self.is_pair: Mask = first_slots % 2 == 1
        self.language_rates = rates[first_slots]
        self.repeat_rates = (self.counts - 1) / (len(words) + _USUAL_LENGTH)
        """How often the rest of this text uses each term."""

    def __len__(self) -> int:
        return len(self.starts)

    def words_of(self, sentences: Ints) -> Hashes:
        return self.slots[2 * ranges(self.bounds[sentences], self.lengths[sentences])]

    def near(self, sentences: Ints, reach: int) -> Ints:
        """These sentences, and those within `reach` words of one, in order."""
        firsts = self.sentence_of.take(self.bounds[sentences] - reach, mode="clip")
        lasts = self.sentence_of.take(self.bounds[sentences + 1] + reach - 1, mode="clip")
        return distinct(ranges(firsts, lasts - firsts + 1))


def _words(analysis: Analysis, folded: bool) -> tuple[Hashes, Ints, Ints, Ints]:
    """Each word's hash and type, and where it starts and ends."""
    words, syllables = analysis.body.words, analysis.body.syllables
    types = words.types.astype(np.int64)
    if len(types) and (folded or analysis.language == "vi"):
        in_word = words.starts.searchsorted(syllables.starts, side="right") - 1
        return (
            syllables.folded if folded else syllables.plain,
            types[in_word],
            syllables.starts,
            syllables.ends,
        )
    return words.stems, types, words.starts, words.ends


def _sentence_bounds(text: str, starts: Ints) -> Ints:
    ends = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    bounds = distinct(starts.searchsorted(ends))
    lengths = bounds[1:] - bounds[:-1]
    pieces = -(-lengths // _LONGEST)
    nth = ranges(np.zeros_like(pieces), pieces)
    cuts = bounds[:-1].repeat(pieces) + lengths.repeat(pieces) * nth // pieces.repeat(pieces)
    return np.concatenate((cuts, [len(starts)]))
