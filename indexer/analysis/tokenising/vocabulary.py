"""A memo of every chunk and token seen, so that Python looks at each only once.

The trick: a corpus repeats itself. One table lookup turns a chunk of text into a row number, and
all that is known about it is then an array lookup away.
"""

import threading
from array import array
from collections import deque
from collections.abc import Callable
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, true_places
from indexer.analysis.hashing import hash_text
from indexer.analysis.key_table import KeyTable
from indexer.analysis.tokenising.characters import Characters
from indexer.analysis.tokenising.chunks import split_chunk
from indexer.analysis.tokenising.normalise import fold, key_of, respell
from indexer.analysis.tokenising.shapes import shape_of

_MAX_CHARACTERS = 2_500_000  # of distinct chunks: about 300,000 of them, or 120 MB for all threads
MAX_TERM = 40  # characters; servers cut or refuse very long terms


class _Memo(dict[str, int]):
    def __init__(self, add: Callable[[str], int]) -> None:
        self._add = add

    def __missing__(self, text: str) -> int:
        row = self[text] = self._add(text)
        return row


def take(column: "array[int]", rows: Ints) -> NDArray[Any]:
    """A column's values at `rows`."""
    return np.frombuffer(column, column.typecode).take(rows)


class Forms:
    """One row for each distinct token or syllable."""

    def __init__(self) -> None:
        self.row_of = _Memo(self._add)
        self.spellings: list[str] = []
        self.terms: list[str] = []
        """Two for each row: as it is written inside a word's term, and as it is at the end."""
        self.cased = array("Q")
        self.lowered = array("Q")
        self.plain = array("Q")
        self.folded = array("Q")
        self.shapes = array("H")

    def _add(self, token: str) -> int:
        spelling = respell(token)
        lowered, key = spelling.lower(), key_of(spelling)
        folded = fold(key)
        cased = hash_text(spelling)
        lowered_hash = cased if lowered == spelling else hash_text(lowered)
        plain = lowered_hash if key == lowered else hash_text(key)
        self.spellings.append(spelling)
        self.terms += key[:MAX_TERM] + "_", key[:MAX_TERM] + " "
        self.cased.append(cased)
        self.lowered.append(lowered_hash)
        self.plain.append(plain)
        self.folded.append(plain if folded == key else hash_text(folded))
        self.shapes.append(shape_of(spelling, key, folded))
        return len(self.shapes) - 1

    def rewritten(self, rows: Ints, rewrite: Callable[[str], str]) -> Ints:
        """The rows of these forms once `rewrite` has changed their spelling."""
        distinct, inverse = np.unique(rows, return_inverse=True)
        new = [self.row_of[rewrite(self.spellings[row]) or self.spellings[row]] for row in distinct.tolist()]
        return np.array(new, np.int64)[inverse]


class Vocabulary:
    """One row for each distinct chunk, which points at a range of pieces."""

    def __init__(self) -> None:
        self.forms = Forms()
        self.characters = 0
        self.unfinished = False
        self._row_of = _Memo(self._add)
        self._keyed, self._keyed_rows = KeyTable(), array("q", [0])
        self.piece_bounds = array("q", [0])
        self.piece_forms = array("q")
        self.piece_starts = array("i")
        self.piece_ends = array("i")
        self.piece_roles = array("B")

    def rows(self, characters: Characters) -> Ints:
        self.unfinished = True  # an interruption here may leave columns of unequal length
        keys, unkeyed = characters.keys()
        places = self._keyed.rows(keys)
        if len(new := true_places((places == 0) & ~unkeyed)):
            distinct, firsts, inverse = np.unique(keys[new], return_index=True, return_inverse=True)
            places[new] = len(self._keyed_rows) + inverse
            self._keyed_rows.extend(map(self._add, characters.chunks(new[firsts])))
            self._keyed.add(distinct)
        rows: Ints = take(self._keyed_rows, places)
        rest = true_places(unkeyed)
        rows[rest] = list(map(self._row_of.__getitem__, characters.chunks(rest)))
        self.unfinished = False
        return rows

    def _add(self, chunk: str) -> int:
        for text, start, end, roles in split_chunk(chunk):
            self.piece_forms.append(self.forms.row_of[text])
            self.piece_starts.append(start)
            self.piece_ends.append(end)
            self.piece_roles.append(roles)
        self.piece_bounds.append(len(self.piece_forms))
        self.characters += len(chunk)
        return len(self.piece_bounds) - 2


_left_behind: deque[Vocabulary] = deque(maxlen=4)
_of_thread = threading.local()
_loans: WeakSet["_Loan"] = WeakSet()


class _Loan:
    """A thread's vocabulary, which passes to a later thread: a server may start one for each request."""

    def __init__(self) -> None:
        try:
            self.vocabulary = _left_behind.pop()
        except IndexError:
            self.vocabulary = Vocabulary()
        _loans.add(self)

    def __del__(self, leave: Callable[[Vocabulary], None] = _left_behind.append) -> None:
        leave(self.vocabulary)


def current_vocabulary() -> Vocabulary:
    """This thread's memo, begun afresh when it has grown too large."""
    loan = _of_thread.loan = getattr(_of_thread, "loan", None) or _Loan()
    if loan.vocabulary.unfinished or loan.vocabulary.characters > _MAX_CHARACTERS // len(_loans):
        loan.vocabulary = Vocabulary()
    return loan.vocabulary
