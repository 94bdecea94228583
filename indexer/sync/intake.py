"""Taking in a batch of the user's documents: store them, find their stories, and write the ids back."""

from collections.abc import Callable, Mapping, Sequence

from indexer.document import Document, Rejected, content_hash
from indexer.pipeline.observer import Observer
from indexer.stores.elasticsearch.followed import Address
from indexer.sync.articles import Article
from indexer.sync.bookmark import Bookmark, forget, read_unplaced, remember, write_unplaced
from indexer.sync.mirror import Mirror
from indexer.sync.options import SyncOptions
from indexer.sync.results import SyncChange, Synced
from indexer.sync.source import Source
from indexer.sync.stories import RULE, Placement, labelled, new_story, rule_of, story_of, strike_off


class Intake:
    """Makes every change of one round, and counts them. Each step can be done twice with no harm."""

    def __init__(
        self,
        source: Source,
        mirror: Mirror,
        options: SyncOptions,
        bookmark: Bookmark,
        observer: Observer,
        on_change: Callable[[SyncChange], object],
    ) -> None:
        self._source, self._mirror, self._options, self._bookmark = source, mirror, options, bookmark
        self._observer, self._on_change = observer, on_change
        self._rule = rule_of(options.min_coverage, mirror.matcher.evidence)
        self.done = Synced(dry_run=options.dry_run)
        self.deferred: set[Address] = set()
        """The documents that were edited between being read and getting their story id."""

    def finish_interrupted(self) -> None:
        if ids := read_unplaced(self._mirror):
            self._mirror.refresh()
            stored = self._mirror.get(ids)
            self._observer.begin("Resuming", len(ids))
            self._place([stored[id] for id in ids if story_of(stored.get(id))])

    def take(self, articles: Sequence[Article]) -> None:
        before = self._mirror.get([article.id for article in articles])
        readable = {one.id: one.content for one in articles if isinstance(one.content, Document)}
        stored = self._store(readable, before)
        self._observer.advance(len(articles) - len(readable))
        for article in articles:
            remember(self._bookmark.versions, article.address, article.version)
            if isinstance(article.content, Rejected):
                self._reject(article.content)
            if article.id in stored:
                forget(self._bookmark.unreadable, article.address)
            else:
                remember(self._bookmark.unreadable, article.address, article.version)
        # A document that no longer has a text must not go on matching by the one that it had.
        self.delete({id: story_of(document) or "" for id, document in before.items() if id not in stored})
        if self._options.write_field:
            self._write_back(self._options.write_field, articles, stored)

    def delete(self, story_by_id: Mapping[str, str]) -> None:
        if story_by_id:
            self._mirror.delete(list(story_by_id))
            strike_off(self._mirror, story_by_id)
        for id, story in story_by_id.items():
            self._note(SyncChange("deleted", id, None, story or None))

    def _store(self, documents: dict[str, Document], before: dict[str, Document]) -> dict[str, Document]:
        """Returns those that the index now holds, with their stories."""
        stored = {
            id: labelled(document, story_of(before.get(id)) or new_story(id, document.text), self._rule)
            for id, document in documents.items()
        }
        changed = [
            id for id in stored if id not in before or content_hash(before[id]) != content_hash(stored[id])
        ]
        unplaced = [id for id in changed if not _same_for_stories(before.get(id), stored[id])]
        unplaced.sort(key=lambda id: story_of(before.get(id)) is None)  # so that newcomers join the old ids
        if unplaced:
            write_unplaced(self._mirror, unplaced)
        refused, causes = self._mirror.put([stored[id] for id in changed])
        for rejected in causes:
            self._reject(rejected)
        stored = {id: document for id, document in stored.items() if id not in refused}
        self._observer.advance(len(documents) - len(set(unplaced) - refused))
        if unplaced:
            stored |= self._place([stored[id] for id in unplaced if id in stored])
        self.done.unchanged += len(documents) - len(changed)
        for id in filter(stored.__contains__, changed):
            story, was = story_of(stored[id]), story_of(before.get(id))
            self._note(SyncChange("updated" if id in before else "added", id, story, was))
        return stored

    def _place(self, documents: list[Document]) -> dict[str, Document]:
        placed = Placement(self._mirror, documents, self._options.min_coverage).run(self._observer.advance)
        write_unplaced(self._mirror, [])
        return placed

    def _write_back(self, field: str, articles: Sequence[Article], stored: dict[str, Document]) -> None:
        # A document with no text gets a story of its own, as `collapse` would put all that lack one together.
        stories = ((one, story_of(stored.get(one.id)) or new_story(one.id)) for one in articles)
        due = [(article, story) for article, story in stories if article.written != story]
        writes = [(article.address, article.version, story) for article, story in due]
        outcomes = (
            [version for _, version, _ in writes]
            if self._options.dry_run
            else self._source.set_field(field, writes)
        )
        for (article, story), outcome in zip(due, outcomes, strict=True):
            if outcome is None:
                self.deferred.add(article.address)
            elif isinstance(outcome, str):
                self._reject(Rejected(str(article.address), f"its story id was not written: {outcome}"))
            else:
                remember(self._bookmark.versions, article.address, outcome)
                if article.id not in stored:
                    remember(self._bookmark.unreadable, article.address, outcome)
                self._note(SyncChange("written", article.id, story, article.written))

    def _note(self, change: SyncChange) -> None:
        setattr(self.done, change.change, getattr(self.done, change.change) + 1)
        self._on_change(change)

    def _reject(self, rejected: Rejected) -> None:
        self.done.rejected += 1
        self._observer.reject(rejected)


def _same_for_stories(before: Document | None, now: Document) -> bool:
    """Whether only its metadata has changed, since it was given a story under today's options."""
    if before is None or story_of(before) is None:
        return False
    return (before.text, before.title, before.metadata.get(RULE)) == (
        now.text,
        now.title,
        now.metadata.get(RULE),
    )
