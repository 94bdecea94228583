"""Setting all of the source's ids against all of trunglap's. Each id takes eight bytes of memory."""

from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from indexer.errors import InputError
from indexer.stores.elasticsearch.followed import Address, FollowedIndex, Version
from indexer.sync.articles import ArticleReader

T = TypeVar("T")

_PAGE = 5000


def pages(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while page := list(islice(remaining, size)):
        yield page


class IdSet:
    """Ids by their 64-bit hashes."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._hashes = np.sort(np.frombuffer(array("q", map(hash, ids)), np.int64))

    def __len__(self) -> int:
        return len(self._hashes)

    def repeated(self) -> set[int]:
        return set(self._hashes[1:][self._hashes[1:] == self._hashes[:-1]].tolist())

    def without(self, items: Iterable[T], id_of: Callable[[T], str]) -> Iterator[T]:
        """The items whose ids are not here."""
        for page in pages(items, _PAGE):
            hashes = np.array([hash(id_of(item)) for item in page], np.int64)
            absent = np.searchsorted(self._hashes, hashes) == np.searchsorted(self._hashes, hashes, "right")
            yield from (page[place] for place in np.flatnonzero(absent).tolist())


class ClashError(InputError):
    """Two of the source's documents have one id."""


class Census:
    """The ids that the source holds. Making one fails unless they were all read."""

    def __init__(self, source: FollowedIndex, reader: ArticleReader) -> None:
        self._source, self._reader = source, reader
        self._theirs = IdSet(map(reader.id_of, self._listing()))
        if repeated := self._theirs.repeated():
            self._refuse_clash(repeated)

    def compare(self, our_ids: Iterable[str]) -> tuple[list[str], Iterator[Version]]:
        """The ids that only trunglap holds, and the documents that only the source does."""
        extra: list[str] = []

        def noting_extra() -> Iterator[str]:
            for page in pages(our_ids, _PAGE):
                extra.extend(self._theirs.without(page, str))
                yield from page

        ours = IdSet(noting_extra())
        has_all = len(ours) - len(extra) >= len(self._theirs)
        return extra, iter(()) if has_all else ours.without(self._listing(), self._reader.id_of)

    def _listing(self) -> Iterator[Version]:
        return self._source.listing([self._reader.id_field] if self._reader.id_field else ())

    def _refuse_clash(self, repeated: set[int]) -> None:
        """An id is also repeated where its document was edited during the listing, which is no clash."""
        holders: dict[str, Address] = {}
        for one in self._listing():
            id = self._reader.id_of(one)
            if hash(id) in repeated and holders.setdefault(id, one.address) != one.address:
                raise ClashError(
                    f"{holders[id]} and {one.address} have the id {id!r}. "
                    "Give --id-field a field that tells all documents apart, or narrow --from-index."
                )
