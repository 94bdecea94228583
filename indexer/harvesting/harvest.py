"""Brings an index in step with a repository, and keeps its place in the index's state.

Each record has a state of its own, written after its documents: what was stored of it. So whatever is listed
again, after a stop or in the overlap of two harvests, costs no download.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import NamedTuple
from urllib.parse import unquote

from indexer.analysis.version import analyser_version, require_current
from indexer.dates import parse_date
from indexer.document import Document, Rejected
from indexer.errors import InputError, Unreadable
from indexer.fetching.download import NotFetched
from indexer.harvesting.full_text import documents_of, texts_of
from indexer.harvesting.repository import Item, Page, Repository
from indexer.indexing.ingest import Indexed
from indexer.pipeline.observer import Observer
from indexer.readers.options import ReadOptions
from indexer.stores.protocol import Store

Add = Callable[[list[Document]], Indexed]

_OVERLAP = timedelta(days=1)


@dataclass
class Harvested(Indexed):
    """What came of a harvest."""

    deleted: int = 0
    without_full_text: int = 0
    """How many of the records that were read have at most their abstract in the index."""


class _Taken(NamedTuple):
    """What the index holds of one record."""

    version: str | None = None
    """None while a failure that may pass is to be tried again."""
    documents: int = 0
    has_full_text: bool = False
    has_failed: bool = False


class _Bookmark(NamedTuple):
    """Days are written as the protocol has them, so they sort as text."""

    since: str | None = None
    """The day that the list begins with."""
    token: str | None = None
    """Where an unfinished list goes on."""
    began: str = ""
    """The day of that list's first answer."""
    newest: str = ""
    """The day of its latest datestamp."""

    def past(self, page: Page) -> "_Bookmark":
        """The next list begins at the newest record: DSpace offers an edit only after its nightly import."""
        began = self.began or _day_of(page.answered)
        newest = max([self.newest, *(_day_of(item.datestamp) for item in page.items)])
        if page.next_token:
            return _Bookmark(self.since, page.next_token, began, newest)
        return _Bookmark(_day_of(min(began, newest), _OVERLAP) or self.since)


class Harvest:
    """One run. With `recheck` it lists everything, and asks again for each full text that is missing."""

    def __init__(
        self, url: str, store: Store, add: Add, options: ReadOptions, observer: Observer, recheck: bool
    ) -> None:
        self._repository, self._store, self._add = Repository(url), store, add
        self._options, self._observer, self._recheck = options, observer, recheck
        # Many repositories leave their identifiers at `oai:localhost:...`, and none may replace another's.
        self._prefix = f"{self._repository.name}#"
        self._key = f"oai-list:{self._prefix}{self._repository.set or ''}"
        self._seen: dict[str, str] = {}  # the version of each record
        self._failed: set[str] = set()
        self._outcome = Harvested(rejected=observer.rejections)

    def run(self) -> Harvested:
        try:
            self._repository.connect()  # first, so that a wrong address makes no index
            self._store.create(analyser_version())
            require_current(self._store.analyser())
            self._observer.begin("Harvesting")
            self._follow()
        except Unreadable as error:
            raise InputError(f"Cannot harvest {self._repository.address}: {error}.") from None
        return self._outcome

    def _follow(self) -> None:
        place, failed = self._store.read_state(self._key) or ((), ())
        self._failed = set(failed)
        for page, mark in self._pages(_Bookmark() if self._recheck else _Bookmark(*place)):
            self._take_all(page.items)
            self._store.write_state(self._key, (mark, sorted(self._failed)))
        # Only the repository's own word deletes a record: a list that shifts can leave one out.
        stored = self._store.ids() if self._recheck else ()
        doubtful = self._failed | {unquote(id.split("#")[1]) for id in stored if id.startswith(self._prefix)}
        for identifier in sorted(doubtful - self._seen.keys()):
            try:
                self._take_all([self._repository.item(identifier)])
            except Unreadable as error:
                self._observer.reject(Rejected(self._prefix + identifier, str(error)))
        self._store.write_state(self._key, (mark, sorted(self._failed)))

    def _pages(self, mark: _Bookmark) -> Iterator[tuple[Page, _Bookmark]]:
        """Each with the place after it. Tokens expire, so the list is begun again while that gets further."""
        used: set[str | None] = set()
        seen_at_restart = -1
        while True:
            try:
                page = self._repository.page(mark.since, mark.token)
            except Unreadable as error:
                is_down = isinstance(error, NotFetched) and bool(used)  # a saved token can get a 500 too
                if mark.token is None or is_down or seen_at_restart == len(self._seen):
                    raise
                mark, seen_at_restart, used = _Bookmark(mark.since), len(self._seen), set()
                continue
            used.add(mark.token)
            if page.next_token and page.next_token in used:
                raise Unreadable("its list goes round in a circle; tell the repository's keeper")
            yield page, (mark := mark.past(page))
            if not page.next_token:
                return

    def _take_all(self, items: Sequence[Item]) -> None:
        states = self._store.read_states([self._key_of(item) for item in items])
        for item in items:
            if self._seen.get(item.identifier) == item.version:
                continue
            self._seen[item.identifier] = item.version
            self._failed.discard(item.identifier)
            key = self._key_of(item)
            taken = _Taken(*states.get(key) or ())
            is_lacking = taken.has_failed or not taken.has_full_text
            if taken.version == item.version and not (self._recheck and is_lacking):
                self._outcome.unchanged += taken.documents
            elif item.fields is not None or key in states:
                states[key] = self._take(item, taken)
                self._store.write_state(key, states[key])
            self._observer.advance(1)

    def _take(self, item: Item, before: _Taken) -> _Taken | None:
        if item.fields is None:
            self._put(item, [], before)
            return None
        texts = texts_of(item, self._repository, self._options)
        for failure in texts.failures:
            self._observer.reject(failure)
        if texts.may_pass:
            self._failed.add(item.identifier)
        version = None if texts.may_pass else item.version
        if texts.failures and before.has_full_text and len(texts.files) < before.documents:
            return before._replace(version=version, has_failed=True)  # a failure takes no text away
        documents = documents_of(item, texts.files, self._repository, self._options.language)
        self._put(item, documents, before)
        self._outcome.without_full_text += not texts.files
        return _Taken(version, len(documents), bool(texts.files), bool(texts.failures))

    def _put(self, item: Item, documents: list[Document], before: _Taken) -> None:
        first = self._prefix + item.identifier.replace("%", "%25").replace("#", "%23")  # `#2` is a file
        ids = [first, *(f"{first}#{n}" for n in range(2, max(len(documents), before.documents) + 1))]
        if documents:
            named = [replace(document, id=id) for document, id in zip(documents, ids, strict=False)]
            done = self._add(named)
            self._outcome.indexed += done.indexed
            self._outcome.replaced += done.replaced
            self._outcome.unchanged += done.unchanged
            for rejected in done.rejected:
                self._observer.reject(rejected)
        if gone := ids[len(documents) : before.documents]:
            self._outcome.deleted += len(self._store.delete(gone))
            self._store.refresh()

    def _key_of(self, item: Item) -> str:
        return f"oai:{self._prefix}{item.identifier}"


def _day_of(written: str, less: timedelta = timedelta()) -> str:
    """Empty if it is no date. Every repository takes a day, but not all take a time."""
    moment = parse_date(written)
    return (moment - less).date().isoformat() if moment and moment.year > 1 else ""
