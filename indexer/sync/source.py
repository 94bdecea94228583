"""The user's side of a sync."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from indexer.document import Document
from indexer.stores.elasticsearch.followed import Address, FollowedIndex
from indexer.sync.articles import Article, ArticleReader
from indexer.sync.census import pages
from indexer.sync.options import SyncOptions
from indexer.sync.stories import STORY_ID, new_story

_FETCH = 200
_BATCH, _BATCH_CHARACTERS = 4000, 20_000_000


class Source:
    """The user's index as it is now. Making one checks it against the options, and writes nothing."""

    def __init__(self, index: FollowedIndex, options: SyncOptions) -> None:
        self.index, self.schema = index, index.schema()
        self.schema.check_readable()
        self.reader = ArticleReader(self.schema, options)
        stamp, written = options.updated_field, options.write_field
        self.stamp = self.schema.stamp(stamp) if stamp else None
        self.unmapped = self.schema.check_writable(written, len(new_story())) if written else []

    def confirm(self) -> None:
        """Call this just before a write or a deletion, since a round can take hours."""
        self.index.confirm(self.schema)

    def set_field(self, field: str, values: Sequence[tuple[Address, int, str]]) -> list[int | str | None]:
        """As `FollowedIndex.set_field`, but only in the indices that were checked."""
        if values:
            self.confirm()  # also since an update makes the server create an index that was deleted
        return self.index.set_field(field, values)

    def foreign_value(self, field: str) -> Any:
        """A value in the field that is neither a story id nor its document's own id, or None.

        It reads `_source`: a search would miss values that are too long, or older than the field's mapping.
        """
        for version in self.index.listing([field, *filter(None, [self.reader.id_field])]):
            value = version.fields.get(field)
            is_spare = value in (None, "", []) or str(value) == self.reader.id_of(version)
            if not (is_spare or STORY_ID.fullmatch(str(value))):
                return value
        return None

    def batches(self, addresses: Iterable[Address]) -> Iterator[list[Article]]:
        """No batch has a document twice, though a listing may."""
        batch: dict[Address, Article] = {}
        size = 0
        for page in pages(addresses, _FETCH):
            articles = self.reader.read(self.index.fetch(page))
            batch |= {article.address: article for article in articles}
            size += sum(len(one.content.text) for one in articles if isinstance(one.content, Document))
            if len(batch) >= _BATCH or size >= _BATCH_CHARACTERS:
                yield list(batch.values())
                batch, size = {}, 0
        if batch:
            yield list(batch.values())
