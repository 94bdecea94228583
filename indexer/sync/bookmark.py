"""How far a sync has come. It is kept in the index's state, so any machine can go on from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Self

from indexer.stores.elasticsearch.followed import Address, Version
from indexer.sync.mirror import Mirror
from indexer.sync.stories import digest

_KEY, _UNPLACED_KEY = "sync", "sync:unplaced"
MOST_REMEMBERED = 100_000


@dataclass
class Bookmark:
    """Written only at the end of a round, so a round that is cut short is done again."""

    settings: str = ""
    """Stands for the options and the source's indices. With others, everything is read again."""
    stamp: float | None = None
    """The latest value of the updated field when the round began."""
    versions: dict[str, int] = field(default_factory=dict)
    """The versions of recent documents that need no more work, so that the overlap is not read twice."""
    unreadable: dict[str, int] = field(default_factory=dict)
    """The versions that were rejected, so that each is reported once."""
    deferred: list[Any] = field(default_factory=list)
    """The addresses of the documents whose story id is still to be written."""
    extra: int = 0
    """How many documents trunglap keeps that the source has not."""
    sources: list[str] = field(default_factory=list)
    """Every name that the index has followed."""

    @classmethod
    def load(cls, mirror: Mirror) -> Self:
        return cls(**mirror.read_states([_KEY]).get(_KEY, {}))

    def save(self, mirror: Mirror) -> None:
        mirror.write_states({_KEY: vars(self)})


def remember(versions: dict[str, int], address: Address, version: int) -> None:
    """Past the limit the oldest are forgotten, which only means that they are read again."""
    versions[digest(*address)] = version
    if len(versions) > MOST_REMEMBERED:
        for key in list(islice(versions, MOST_REMEMBERED // 10)):
            del versions[key]


def forget(versions: dict[str, int], address: Address) -> None:
    if versions:
        versions.pop(digest(*address), None)


def new_among(
    listing: Iterable[Version], known: dict[str, int], still_known: dict[str, int]
) -> Iterator[Version]:
    """The documents that are later than the versions known. The others are remembered again."""
    for listed in listing:
        # Until the source refreshes, a listing lags behind the version that was read or written.
        if (version := known.get(digest(*listed.address), -1)) >= listed.number:
            remember(still_known, listed.address, version)
        else:
            yield listed


def read_unplaced(mirror: Mirror) -> list[str]:
    """The documents whose stories were being found when a round was cut short, in their order."""
    return list(mirror.read_states([_UNPLACED_KEY]).get(_UNPLACED_KEY, ()))


def write_unplaced(mirror: Mirror, ids: list[str]) -> None:
    mirror.write_states({_UNPLACED_KEY: ids or None})
