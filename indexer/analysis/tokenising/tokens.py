"""A batch of texts as flat arrays of tokens and syllables, with offsets into the originals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, blank_columns
from indexer.analysis.tokenising.characters import Characters, Chunks
from indexer.analysis.tokenising.chunks import SYLLABLE, TOKEN
from indexer.analysis.tokenising.vocabulary import Pieces, current_vocabulary, total_length
from indexer.compiling import compiled


class Stream(NamedTuple):
    """The tokens, or the syllables, of every text in a batch, end to end."""

    bounds: Ints
    """Text `n` has the items from `bounds[n]` up to `bounds[n + 1]`."""
    rows: Ints
    """Each item's row in the batch's `forms`."""
    shapes: NDArray[np.uint16]
    starts: Ints
    ends: Ints
    """Offsets into the item's own text."""
    line_breaks: NDArray[np.uint8]
    """How many lie before it, up to 2."""


class Batch:
    """Texts that are tokenised together."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._vocabulary, self._characters = current_vocabulary(), Characters(texts)
        self._rows, self.forms = self._vocabulary.rows(self._characters), self._vocabulary.forms
        self._most = total_length(self._rows, self._vocabulary.pieces().bounds)

    def tokens(self) -> Stream:
        return self._stream(TOKEN)

    def syllables(self) -> Stream:
        return self._stream(SYLLABLE)

    def _stream(self, role: int) -> Stream:
        pieces, text_starts = self._vocabulary.pieces(), self._characters.text_starts
        columns = blank_columns(self._most, np.int64, np.uint16, np.int64, np.int64, np.uint8)
        bounds = np.zeros(len(text_starts), np.int64)
        _list_pieces(self._rows, self._characters.chunks, text_starts, pieces, role, Stream(bounds, *columns))
        return Stream(bounds, *(column[: bounds[-1]] for column in columns))


@compiled
def _list_pieces(
    rows: Ints, chunks: Chunks, text_starts: Ints, pieces: Pieces, role: int, into: Stream
) -> None:
    chunk = count = line_breaks = 0
    for text in range(len(text_starts) - 1):
        while chunk < len(rows) and chunks.starts[chunk] < text_starts[text + 1]:
            row, offset = rows[chunk], chunks.starts[chunk] - text_starts[text]
            line_breaks += chunks.line_breaks[chunk]
            for piece in range(pieces.bounds[row], pieces.bounds[row + 1]):
                if pieces.roles[piece] & role:
                    into.rows[count], into.shapes[count] = pieces.forms[piece], pieces.shapes[piece]
                    into.starts[count] = offset + pieces.starts[piece]
                    into.ends[count] = offset + pieces.ends[piece]
                    into.line_breaks[count] = min(line_breaks, 2)
                    count, line_breaks = count + 1, 0
            chunk += 1
        into.bounds[text + 1] = count
