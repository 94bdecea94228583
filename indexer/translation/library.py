"""An index's vectors: giving every document its own, and refusing to search where many have none."""

import logging
from collections.abc import Iterator
from itertools import islice

import numpy as np

from indexer.analysis.analyser import analyse
from indexer.errors import InputError
from indexer.matching.parts import FRONT_MATTER, Parts
from indexer.pipeline.batching import batched
from indexer.pipeline.observer import Observer
from indexer.stores.protocol import Encoded, Store, Stored
from indexer.translation.encoder import Encoder, encoder_for
from indexer.translation.model import DIMENSIONS, MODEL
from indexer.translation.sentences import Sentences

_FEW = 16  # documents without vectors that a search reads for itself, as another writer may be at work
_CHARACTERS = 60_000  # a few seconds of work, which is all that an interruption loses
_FIX = "Run `trunglap index --translated` on it, which goes on from where it stopped."


def add_vectors(store: Store, encoder: Encoder, observer: Observer) -> int:
    """Encode the documents that have no vectors of this model. Returns how many there were."""
    store.vectors.begin(MODEL, DIMENSIONS)
    observer.begin("Encoding", store.vectors.count_lacking())
    done = 0
    for batch in batched(store.vectors.lacking(), characters=_CHARACTERS):
        store.vectors.put(list(_encoded(batch, encoder)))
        observer.advance(len(batch))
        done += len(batch)
    return done


class VectorKeeper:
    """Made before a write. Where the index had its vectors then, it gives the new documents theirs."""

    def __init__(self, store: Store, workers: int | None) -> None:
        self._store, self._workers = store, workers
        self._is_on = store.vectors.model() == MODEL and store.vectors.count_lacking() <= _FEW

    def catch_up(self, observer: Observer) -> int:
        if not (self._is_on and self._store.vectors.count_lacking()):
            return 0
        try:
            encoder = encoder_for(workers=self._workers, may_download=False)  # nobody asked for 480 MB
        except InputError as error:  # the documents are stored, and another machine may encode them
            logging.getLogger(__name__).warning("The new documents have no vectors. %s", error)
            self._is_on = False
            return 0
        return add_vectors(self._store, encoder, observer)


def vectors_problem(store: Store) -> str | None:
    """What is amiss with an index that has been given vectors."""
    if (model := store.vectors.model()) not in (None, MODEL):
        return f"The index's vectors are of another model, {model}. {_FIX}"
    if model and (lacking := store.vectors.count_lacking()):
        return f"The index has no vectors for {lacking:,} of its documents. {_FIX}"
    return None


def without_vectors(store: Store) -> list[Stored]:
    """The few documents that a search by vectors cannot find. It is an error if they are many."""
    if (model := store.vectors.model()) is None:
        raise InputError(f"The index has no vectors, so translated passages cannot be looked for. {_FIX}")
    few = list(islice(store.vectors.lacking(), _FEW + 1)) if store.vectors.count_lacking() else []
    if (model != MODEL or len(few) > _FEW) and (problem := vectors_problem(store)):
        raise InputError(problem)
    return few


def _encoded(batch: list[Stored], encoder: Encoder) -> Iterator[Encoded]:
    analyses = analyse([stored.document for stored in batch])
    split = [Sentences(one, Parts(one).mask(*FRONT_MATTER, "references")) for one in analyses]
    vectors = encoder.encode([text for own in split for text in own.texts(np.arange(len(own)))])
    each = np.split(vectors, np.cumsum([len(own) for own in split])[:-1])
    for stored, own, rows in zip(batch, split, each, strict=True):
        yield Encoded(stored, rows, own.starts.tolist(), own.is_vietnamese.tolist())
