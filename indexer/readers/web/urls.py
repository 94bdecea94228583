"""URLs and feeds as inputs."""

import io
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from indexer.document import Document, Rejected
from indexer.errors import Unreadable
from indexer.fetching.addresses import Reach, shown
from indexer.fetching.download import Downloader
from indexer.readers.compression import unpacked
from indexer.readers.contents import Input, contents_of
from indexer.readers.detection import COLLECTIONS, Item, kind_of, reader_for, suffix_of
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.web.feeds import Entry, entries_of


class Collector:
    """Collects the articles of one run, so that its requests share one pace."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._downloader = Downloader()

    def read_url(
        self, url: str, allowed: Reach = Reach.LINK_LOCAL, entry: Entry | None = None
    ) -> Iterator[Item | Input]:
        download = self._downloader.fetch(url, allowed)
        source = Source(shown(url), unpacked(io.BytesIO(download.content)), self._options, download.charset)
        kind = kind_of(source, suffix_of(urlsplit(download.url).path, download.media_type))
        # Records bring their own ids, with which a stranger's feed could replace stored documents.
        if entry and kind in COLLECTIONS:
            raise Unreadable("a feed links to this, but it is no article; give it as an input itself")
        if kind == "feed":
            yield from self.read_feed(source, download.url, download.reach)
        elif kind in COLLECTIONS:
            yield from contents_of(source, kind)
        else:
            is_public = download.reach == Reach.PUBLIC and "@" not in urlsplit(url).netloc
            for item in reader_for(kind)(source):
                yield _described(item, entry, is_public) if isinstance(item, Document) else item

    def read_feed(
        self, source: Source, base: str = "", allowed: Reach = Reach.PRIVATE
    ) -> Iterator[Item | Input]:
        followed = set()
        for number, entry in enumerate(entries_of(source, base), 1):
            if not entry.link:
                yield Rejected(source.name, f"entry {number} has no link to an article")
            elif (name := shown(entry.link)) not in followed:
                followed.add(name)
                try:
                    yield from self.read_url(entry.link, allowed, entry)
                except Unreadable as error:
                    yield Rejected(name, str(error))


def _described(document: Document, entry: Entry | None, is_public: bool) -> Document:
    metadata = {**document.metadata, "url": document.id} | ({"public": True} if is_public else {})
    if entry and entry.date:
        metadata["date"] = entry.date
    return replace(document, title=document.title or (entry.title if entry else ""), metadata=metadata)
