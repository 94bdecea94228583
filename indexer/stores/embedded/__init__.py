"""A store in a folder: SQLite holds the truth, and tantivy a search index over it."""

from indexer.stores.embedded.store import EmbeddedStore

__all__ = ["EmbeddedStore"]
