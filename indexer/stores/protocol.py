"""What a store does: it holds documents and returns candidates. It knows no verdicts."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from indexer.document import Document, Rejected
from indexer.errors import InputError, StoreError
from indexer.metadata import Filter

if TYPE_CHECKING:  # `--help` reads this file, and must not wait for numpy
    import numpy as np
    from numpy.typing import NDArray

FORMAT = 2
"""The layout of a new index. An earlier one is read and written as it is, and a later one is refused."""

TOKEN_FIELDS = ("common", "proper", "entity", "number", "abbreviation", "fingerprints", "body_hash")
"""The searchable fields. Each holds terms that are separated by spaces and matched as they are."""

MAX_PROBE_TERMS = 900
"""No probe searches for more terms than this, which keeps it under a server's 1,024 clauses."""

Vectors: TypeAlias = "NDArray[np.int8]"
"""A row for each sentence. Only its direction has a meaning."""


@dataclass(frozen=True, slots=True)
class Entry:
    """A document that is ready to be written."""

    id: str
    document: Document
    content_hash: str
    tokens: Mapping[str, str]
    """The terms of each of `TOKEN_FIELDS`."""
    cluster: str | None = None
    """An opaque label, which names a cluster and the fit that it came from."""
    profile: bytes = b""
    """Opaque: what a search needs beside the tokens, to do without the text. Format 1 drops it."""


@dataclass(frozen=True, slots=True)
class Stored:
    """A document as it was read back."""

    id: str
    document: Document
    cluster: str | None
    revision: str
    """Opaque; it changes when the document is replaced."""


@dataclass(frozen=True, slots=True)
class Clause:
    """Terms to look for in one of `TOKEN_FIELDS`."""

    field: str
    terms: Sequence[str]
    boost: float = 1.0
    keep: int | None = None
    """Search for only this many: of the terms that the index holds, the best by repeats times IDF."""


@dataclass(frozen=True, slots=True)
class Probe:
    """One BM25 search. With no terms it finds nothing."""

    clauses: Sequence[Clause]
    limit: int
    """From 1 to 10,000."""
    filter: Filter = Filter()  # noqa: RUF009
    """Applied before the limit. Format 1 refuses any but the empty one."""


class Hit(NamedTuple):
    """A document that a probe found."""

    id: str
    cluster: str | None
    profile: bytes | None
    """None in format 1."""


@dataclass(frozen=True, slots=True)
class StoreInfo:
    """What `status` shows."""

    server: str
    documents: int
    format: int
    analyser: str
    problems: tuple[str, ...] = ()
    """Each with its fix."""


class Encoded(NamedTuple):
    """A document's sentences. It may have none."""

    stored: Stored
    vectors: Vectors
    starts: Sequence[int]
    """Where each begins in the text."""
    sides: Sequence[bool]
    """Which of two sets each is in. A search looks in one."""


class Neighbour(NamedTuple):
    """A stored sentence that is near the one that was searched for."""

    id: str
    start: int
    cosine: float


class VectorStore(Protocol):
    """The vectors of an index's sentences. A document loses its own when it is deleted or replaced."""

    def model(self) -> str | None:
        """What made them, or None where the index has none."""

    def begin(self, model: str, dimensions: int) -> None:
        """Make room for this model's vectors, and discard any other's."""

    def count_lacking(self) -> int:
        """How many documents have not been `put`. This and the rest need a `model`."""

    def lacking(self) -> Iterator[Stored]:
        """Those documents, as `Store.scan` gives them."""

    def put(self, batch: Sequence[Encoded]) -> None:
        """Passes over any document that was replaced or deleted since it was read."""

    def nearest(self, vectors: Vectors, side: bool, limit: int, filter: Filter) -> list[list[Neighbour]]:
        """For each row, the nearest sentences of that side, best first. A server may miss some."""


class Store(Protocol):
    """One named index, which threads may share.

    Opening one touches nothing. Every method but `create` and `close` raises `UnknownIndexError` where
    the index is missing, and any of them raises `StoreError` rather than give a partial answer.
    """

    @property
    def vectors(self) -> VectorStore:
        """They outlast `rebuild`."""

    def create(self, analyser: str) -> None:
        """Make the index, unless it is there. Safe when several writers do it at once."""

    def analyser(self) -> str:
        """The version of the analyser that made the index's terms. Cheap, and open to readers."""

    def format(self) -> int:
        """The format of the index, as it was no earlier than the last call of `analyser`."""

    def info(self) -> StoreInfo:
        """Looks for problems too, which can be slow."""

    def count(self) -> int:
        """How many documents there are."""

    def writing(self) -> AbstractContextManager[None]:
        """A run of writes. A store that takes one writing process stays this one's between them."""

    def admitting(self) -> AbstractContextManager[None]:
        """A search and the write that depends on it, with no other such block running in any process.

        Searches in the block see what earlier blocks put, with no call of `refresh`.
        """

    def lease(self, name: str) -> AbstractContextManager[None]:
        """A job that must not run twice at once: it is an error if another holds that name.

        A killed holder's lease is free within seconds. It shuts out nothing but itself.
        """

    def put(self, entries: Sequence[Entry]) -> list[tuple[str, Rejected]]:
        """Add or replace by id, in order. Returns the ids that were refused; the rest is durable."""

    def get(self, ids: Collection[str]) -> dict[str, Stored]:
        """Those of the documents that exist. Sees writes at once."""

    def entries(self, ids: Collection[str]) -> dict[str, Entry]:
        """As `get`, with all that was put."""

    def content_hashes(self, ids: Collection[str]) -> dict[str, str]:
        """The hashes of those that exist. Sees writes at once."""

    def delete(self, ids: Collection[str]) -> set[str]:
        """Returns the ids that were there."""

    def scan(self, skip_clusters: Collection[str] = ()) -> Iterator[Stored]:
        """Every document but those with one of these labels, once each, in no promised order."""

    def ids(self) -> Iterator[str]:
        """Every id, as `scan` would give them but far more cheaply."""

    def find(self, probes: Sequence[Probe]) -> list[list[Hit]]:
        """For each probe, its hits, best first."""

    def set_clusters(self, labels: Sequence[tuple[Stored, str]]) -> None:
        """Label documents, passing over any that were replaced or deleted since they were read."""

    def count_clusters(self) -> dict[str, int]:
        """How many documents have each label."""

    def read_state(self, key: str) -> Any:
        """One of the index's own JSON values, or None. Sees writes at once."""

    def read_states(self, keys: Collection[str]) -> dict[str, Any]:
        """The values of those that exist."""

    def state_revision(self, key: str) -> str | None:
        """Opaque, and cheap however large the value: it changes with each write. None without a value."""

    def write_state(self, key: str, value: Any) -> None:
        """None deletes the value."""

    def write_states(self, values: Mapping[str, Any]) -> None:
        """As `write_state` for each. After a failure, some of them may have been written."""

    def refresh(self) -> None:
        """Make every write so far visible to `find`, `scan`, `ids` and the counts."""

    def rebuild(self, batches: Iterable[Sequence[Entry]], analyser: str) -> None:
        """Write every document anew in `FORMAT`, all or nothing, and keep the state.

        `batches` is lazy and draws on this store's `scan`. It is first read once other writers are shut
        out, and readers see the old index until the end.
        """

    def drop(self) -> None: ...

    def close(self) -> None: ...


def require_filterable(format: int) -> None:
    """Refuse to filter an index that holds no terms for its metadata."""
    if format == 1:
        raise InputError("Filters need format 2, and this index is in format 1. Run `trunglap reindex` once.")


def lease_is_held(name: str) -> StoreError:
    return StoreError(f"Another {name} is at work on this index. Stop it, or wait for it to end.")


def nearest_rows(vectors: Vectors, among: Vectors, limit: int) -> list[list[tuple[int, float]]]:
    """For each of `vectors`, the numbers and cosines of the rows that are truly nearest."""
    from sklearn.neighbors import NearestNeighbors
    from sklearn.preprocessing import normalize

    ours, theirs = (normalize(one.astype("float32"), copy=False) for one in (vectors, among))
    # Its Euclidean search is several times faster than its cosine, and on unit vectors the order is the same.
    search = NearestNeighbors(n_neighbors=min(limit, len(theirs)), algorithm="brute").fit(theirs)
    distances, places = search.kneighbors(ours)
    rows = zip(places.tolist(), (1 - distances**2 / 2).tolist(), strict=True)
    return [list(zip(*row, strict=True)) for row in rows]
