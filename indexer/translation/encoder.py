"""Sentences to vectors that lie close together where the sentences mean the same, in any language."""

import copy
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexer.errors import InputError
from indexer.stores.protocol import Vectors
from indexer.translation.model import DIMENSIONS, TOKENIZER, converted_model

_LIBRARIES = ("ctranslate2", "safetensors", "tokenizers")
_BATCH = 16  # sentences of about one length; larger batches are no faster
_MOST_THREADS = 16
_REMEMBERED = 100_000  # sentences, or about 90 MB
_COMMONEST = 300  # the vocabulary begins with punctuation, endings and words such as "the"

Rows = NDArray[np.float32]

_loading = threading.Lock()


def encoder_for(
    folder: str | os.PathLike[str] | None = None, workers: int | None = None, *, may_download: bool = True
) -> "Encoder":
    """`folder` holds the model, which is otherwise downloaded on first use. A process loads it once."""
    if not all(map(find_spec, _LIBRARIES)):
        raise InputError("Translated passages need an extra. Run `pip install 'trunglap[translation]'`.")
    with _loading:
        return _loaded(converted_model(folder, may_download)).on(workers)


@cache
def _loaded(folder: Path) -> "Encoder":
    return Encoder(folder)


class Encoder:
    """Runs the model on every core. It remembers its latest sentences, and threads may share it."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from loky import cpu_count
        from tokenizers import Tokenizer

        self._threads = min(cpu_count(), _MOST_THREADS)
        try:
            tokenizer = Tokenizer.from_file(folder / TOKENIZER)
            self._model = ctranslate2.Encoder(
                str(folder), compute_type="int8", inter_threads=self._threads, intra_threads=1
            )
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"The model in {folder} is damaged. Delete it, and it is made again.") from error
        tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        self._remembered: OrderedDict[str, bytes] = OrderedDict()
        self._lock = threading.Lock()
        self.counterparts = lru_cache(_REMEMBERED // 10)(self._counterparts)  # a source may have many copies

    def on(self, cores: int | None) -> "Encoder":
        """The same model and memory, on no more than so many cores."""
        limited = copy.copy(self)
        limited._threads = min(self._threads, cores or self._threads)  # noqa: SLF001
        return limited

    def encode(self, sentences: Sequence[str]) -> Vectors:
        """A row for each. It does not depend on the other sentences."""
        with self._lock:
            known = {one: self._remembered[one] for one in sentences if one in self._remembered}
        if new := [one for one in dict.fromkeys(sentences) if one not in known]:
            known |= {one: vector.tobytes() for one, vector in zip(new, self._run(new), strict=True)}
            with self._lock:
                self._remembered.update((one, known[one]) for one in new)
                while len(self._remembered) > _REMEMBERED:
                    self._remembered.popitem(last=False)
        return np.frombuffer(b"".join(map(known.__getitem__, sentences)), np.int8).reshape(-1, DIMENSIONS)

    def _counterparts(self, ours: tuple[str, ...], theirs: tuple[str, ...]) -> Rows:
        """For each word or piece of a word on either side, its cosine with the nearest on the other.

        A sentence's own vector is taken from its words' first, or all would be close for their subject alone.
        """
        tokens = self._tokens([*ours, *theirs])
        words = [unit(one[1:-1] - one[1:-1].mean(axis=0)) for one in self._states(tokens)]
        cosines = np.concatenate(words[: len(ours)]) @ np.concatenate(words[len(ours) :]).T
        nearest: Rows = np.concatenate([cosines.max(axis=1), cosines.max(axis=0)])
        return nearest[[id > _COMMONEST for one in tokens for id in one[1:-1]]]

    def _run(self, sentences: list[str]) -> Vectors:
        tokens = self._tokens(sentences)
        order = np.argsort([len(one) for one in tokens])
        batches = [[tokens[n] for n in order[at : at + _BATCH]] for at in range(0, len(order), _BATCH)]
        with ThreadPoolExecutor(self._threads) as pool:
            means = np.concatenate(list(pool.map(self._means, batches)))[order.argsort()]
        return np.asarray(np.rint(means * (127 / np.abs(means).max(axis=1, keepdims=True))), np.int8)

    def _tokens(self, sentences: list[str]) -> list[list[int]]:
        """Each sentence's, between a mark for its start and one for its end."""
        return [list(self._tokenizer.encode(one).ids) for one in sentences]

    def _means(self, batch: list[list[int]]) -> Rows:
        return np.stack([one.mean(axis=0) for one in self._states(batch)])

    def _states(self, batch: list[list[int]]) -> list[Rows]:
        padded = np.asarray(self._model.forward_batch(batch).last_hidden_state)
        return [own[: len(tokens)] for own, tokens in zip(padded, batch, strict=True)]


def unit(vectors: Rows) -> Rows:
    scaled: Rows = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-6)
    return scaled
