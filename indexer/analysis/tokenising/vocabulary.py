"""A memo of every chunk and token seen, so that Python looks at each only once.

A corpus repeats itself. One lookup turns a chunk into a row number, and all else is in columns by that row.
"""

import threading
from array import array
from collections import deque
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, count, filterfalse
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from indexer.analysis.arrays import Ints, Mask, codes_of, true_places
from indexer.analysis.hashing import hash_text
from indexer.analysis.key_table import KeyTable, enter
from indexer.analysis.tokenising.characters import Characters
from indexer.analysis.tokenising.chunks import split_chunk
from indexer.analysis.tokenising.normalise import fold, key_of, respell
from indexer.analysis.tokenising.shapes import shape_of
from indexer.compiling import compiled

_MAX_CHARACTERS = 2_500_000  # of distinct chunks: about 300,000 of them, or 120 MB for all threads
MAX_TERM = 40  # characters; servers cut or refuse very long terms
_FIRST_ROOM = 1 << 14  # chunks


def view(column: "array[int]") -> NDArray[Any]:
    """A column cannot grow while this is kept."""
    return np.frombuffer(column, column.typecode)


@compiled
def total_length(rows: Ints, bounds: NDArray[np.int32]) -> int:
    """How many items these rows have together, where row `n` has those from `bounds[n]` on."""
    total = 0
    for row in rows:
        total += bounds[row + 1] - bounds[row]
    return total


class Forms:
    """One row for each distinct token or syllable."""

    def __init__(self) -> None:
        self._rows: dict[str, int] = {}
        self.spellings: list[str] = []
        self.cased = array("Q")
        self.lowered = array("Q")
        self.plain = array("Q")
        self.folded = array("Q")
        self.shapes = array("H")
        self.term_letters, self.term_bounds = array("I"), array("i", [0])
        """The code points of each as it is written in a term, end to end."""

    def rows_of(self, tokens: Sequence[str]) -> list[int]:
        if new := list(filterfalse(self._rows.__contains__, dict.fromkeys(tokens))):
            self._add(new)
        return list(map(self._rows.__getitem__, tokens))

    def rewritten(self, rows: Ints, chosen: Mask, rewrite: Callable[[str], str]) -> Ints:
        """The rows once `rewrite` has changed the spelling of the chosen ones."""
        distinct, inverse = np.unique(rows[chosen], return_inverse=True)
        new = self.rows_of([rewrite(self.spellings[row]) or self.spellings[row] for row in distinct.tolist()])
        rows = rows.copy()
        rows[chosen] = np.array(new, np.int64)[inverse]
        return rows

    def _add(self, tokens: list[str]) -> None:
        spellings = list(map(respell, tokens))
        lowered, keys = list(map(str.lower, spellings)), list(map(key_of, spellings))
        folded, terms = list(map(fold, keys)), [key[:MAX_TERM] for key in keys]
        hashes = {text: hash_text(text) for text in {*spellings, *lowered, *keys, *folded}}
        self.spellings += spellings
        self._rows.update(zip(tokens, count(len(self._rows))))
        for column, own in (
            (self.cased, spellings),
            (self.lowered, lowered),
            (self.plain, keys),
            (self.folded, folded),
        ):
            column.extend(map(hashes.__getitem__, own))
        self.shapes.extend(map(shape_of, spellings, keys, folded))
        self.term_letters.frombytes(codes_of("".join(terms)).tobytes())
        self.term_bounds.extend(accumulate(map(len, terms), initial=self.term_bounds.pop()))

    @property
    def is_whole(self) -> bool:
        """An interruption may have left columns of unequal length."""
        return len(self.term_bounds) == len(self.spellings) + 1


class Pieces(NamedTuple):
    """The tokens and syllables of every chunk. The chunk in row `n` has those from `bounds[n]` on."""

    bounds: NDArray[np.int32]
    forms: NDArray[np.int32]
    shapes: NDArray[np.uint16]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    roles: NDArray[np.uint8]


class Vocabulary:
    """One row for each distinct chunk, from 1 on."""

    def __init__(self) -> None:
        self.forms = Forms()
        self.characters = 0
        self.unfinished = False
        self._table = KeyTable.empty(_FIRST_ROOM)
        self._pieces = array("i", [0, 0]), array("i"), array("H"), array("i"), array("i"), array("B")

    def pieces(self) -> Pieces:
        return Pieces(*map(view, self._pieces))

    def rows(self, characters: Characters) -> Ints:
        self.unfinished = True  # an interruption here may leave columns of unequal length
        keys, bounds = characters.chunks.keys, self._pieces[0]
        rows, done = np.empty(len(keys), np.int64), 0
        while done < len(keys):
            if (free := len(bounds) - 1) == len(self._table.keys):
                self._table = KeyTable.of(self._table.keys[1:], free)
            end = done + enter(keys[done:], rows[done:], self._table, free)
            new = done + true_places(rows[done:end] >= free)
            if len(new):
                self._add(characters.spelled(new[np.unique(rows[new], return_index=True)[1]]))
            done = end
        self.unfinished = False
        return rows

    def _add(self, chunks: list[str]) -> None:
        bounds, forms, shapes, *columns = self._pieces
        split = list(map(split_chunk, chunks))
        bounds.extend(accumulate(map(len, split), initial=bounds.pop()))
        texts, *own = zip(*chain.from_iterable(split), strict=True) if any(split) else [()] * 4
        forms.extend(rows := self.forms.rows_of(texts))
        shapes.extend(map(self.forms.shapes.__getitem__, rows))
        for column, new in zip(columns, own, strict=True):
            column.extend(new)
        self.characters += sum(map(len, chunks))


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
    old = loan.vocabulary
    if old.unfinished or not old.forms.is_whole or old.characters > _MAX_CHARACTERS // len(_loans):
        loan.vocabulary = Vocabulary()
    return loan.vocabulary
