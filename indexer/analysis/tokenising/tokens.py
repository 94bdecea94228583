"""A batch of texts as flat arrays of tokens and syllables, with offsets into the originals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, ranges, steps, true_places
from indexer.analysis.tokenising.characters import Characters
from indexer.analysis.tokenising.chunks import SYLLABLE, TOKEN
from indexer.analysis.tokenising.vocabulary import Forms, current_vocabulary, take


@dataclass
class Stream:
    """The tokens, or the syllables, of every text in a batch, end to end."""

    forms: Forms
    rows: Ints
    """Each item's row in `forms`."""
    starts: Ints
    ends: Ints
    """Offsets into the item's own text."""
    bounds: Ints
    """Text `n` has the items from `bounds[n]` up to `bounds[n + 1]`."""

    @cached_property
    def shapes(self) -> NDArray[Any]:
        return take(self.forms.shapes, self.rows)

    @cached_property
    def owners(self) -> Ints:
        """The text that each item belongs to."""
        return np.arange(len(self.bounds) - 1).repeat(steps(self.bounds))


class Batch:
    """Texts that are tokenised together."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._vocabulary = vocabulary = current_vocabulary()
        self._characters = characters = Characters(texts)
        self._text_starts = characters.text_starts
        chunks = vocabulary.rows(characters)
        firsts = take(vocabulary.piece_bounds, chunks)
        counts = take(vocabulary.piece_bounds, chunks + 1) - firsts
        self._pieces = ranges(firsts, counts)
        self._chunk_starts = characters.starts.repeat(counts)
        self._roles = take(vocabulary.piece_roles, self._pieces)

    def tokens(self) -> Stream:
        return self._stream(TOKEN)

    def syllables(self) -> Stream:
        return self._stream(SYLLABLE)

    def line_breaks(self, tokens: Stream) -> Ints:
        """How many line breaks lie between each token and the one before."""
        breaks = self._characters.line_breaks()
        next_tokens = np.searchsorted(tokens.starts + self._text_starts[tokens.owners], breaks)
        return np.bincount(next_tokens, minlength=len(tokens.rows) + 1)[:-1]

    def _stream(self, role: int) -> Stream:
        vocabulary = self._vocabulary
        chosen = true_places((self._roles & role) != 0)
        pieces, chunk_starts = self._pieces.take(chosen), self._chunk_starts.take(chosen)
        bounds = chunk_starts.searchsorted(self._text_starts)
        chunk_starts -= self._text_starts[:-1].repeat(steps(bounds))
        return Stream(
            vocabulary.forms,
            take(vocabulary.piece_forms, pieces),
            chunk_starts + take(vocabulary.piece_starts, pieces),
            chunk_starts + take(vocabulary.piece_ends, pieces),
            bounds,
        )
