"""Notices two different texts under one id."""

import logging
import sqlite3

from indexer.document import Document

log = logging.getLogger(__name__)


class RepeatedIds:
    def __init__(self) -> None:
        # An unnamed database spills to a temporary file, so memory does not follow the corpus.
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (id INTEGER PRIMARY KEY, text INTEGER, origin TEXT)")

    def check(self, document: Document) -> None:
        if not (name := document.id):
            return
        id, text = hash(name), hash(document.text)
        if self._seen.execute(
            "INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (id, text, document.origin)
        ).rowcount:
            return
        earlier_text, earlier = self._seen.execute(
            "SELECT text, origin FROM seen WHERE id = ?", (id,)
        ).fetchone()
        if earlier_text != text:
            log.warning(
                "%s and %s have the same id, %r, but different text; an index keeps only the later one",
                *(earlier, document.origin, name),
            )
            self._seen.execute("REPLACE INTO seen VALUES (?, ?, ?)", (id, text, document.origin))

    def close(self) -> None:
        self._seen.close()
