"""URLs and feeds as inputs."""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from indexer.document import Document, Rejected
from indexer.readers.detection import Item, kind_of, reader_for
from indexer.readers.failures import Unreadable
from indexer.readers.files import unpacked
from indexer.readers.options import ReadOptions
from indexer.readers.source import Source
from indexer.readers.web.addresses import Reach, shown
from indexer.readers.web.download import Downloader
from indexer.readers.web.feeds import Entry, entries_of

_SUFFIX_OF = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "text/csv": ".csv",
    "text/markdown": ".md",
    "application/json": ".json",
}
_ARTICLES = ("html", "text", "markdown", "pdf", "word")


class Collector:
    """Collects the articles of one run, so that its requests share one pace."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._downloader = Downloader()

    def read_url(
        self, url: str, allowed: Reach = Reach.LINK_LOCAL, entry: Entry | None = None
    ) -> Iterator[Item]:
        download = self._downloader.fetch(url, allowed)
        suffix = _SUFFIX_OF.get(download.media_type) or PurePosixPath(urlsplit(download.url).path).suffix
        with unpacked(io.BytesIO(download.content)) as stream:
            source = Source(shown(url), stream, self._options, download.charset)
            kind = kind_of(source, suffix.lower())
            # Records bring their own ids, with which a stranger's feed could replace stored documents.
            if entry and kind not in _ARTICLES:
                raise Unreadable("a feed links to this, but it is no article; give it as an input itself")
            if kind == "feed":
                yield from self.read_feed(source, download.url, download.reach)
                return
            for item in reader_for(kind)(source):
                yield _described(item, entry) if isinstance(item, Document) else item

    def read_feed(self, source: Source, base: str = "", allowed: Reach = Reach.PRIVATE) -> Iterator[Item]:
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


def _described(document: Document, entry: Entry | None) -> Document:
    metadata = {**document.metadata, "url": document.id}
    if entry and entry.date:
        metadata["date"] = entry.date
    return replace(document, title=document.title or (entry.title if entry else ""), metadata=metadata)
