"""Keeping the documents of one source index from replacing those of another."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing

from indexer.document import Document, Rejected


def without_clashes(items: Iterable[Document | Rejected]) -> Iterator[Document | Rejected]:
    """Rejects a document whose id came before from another index. Each origin is `INDEX/_id`."""
    # An unnamed database spills to a temporary file, so memory does not follow the corpus.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE sources (id TEXT PRIMARY KEY, source TEXT) WITHOUT ROWID")
        for item in items:
            if isinstance(item, Document) and item.id:
                source = item.origin.partition("/")[0]
                seen.execute("INSERT OR IGNORE INTO sources VALUES (?, ?)", (item.id, source))
                [(first,)] = seen.execute("SELECT source FROM sources WHERE id = ?", (item.id,))
                if first != source:
                    item = Rejected(
                        item.origin,
                        f"the index '{first}' has a document with its id too; to keep both, give --id-field "
                        "a field that is unique in all of them",
                    )
            yield item
