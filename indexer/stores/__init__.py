"""The two stores, behind one protocol."""

from pathlib import Path

from indexer.stores.location import Location
from indexer.stores.protocol import Store


def open_store(location: Location) -> Store:
    """Each store's libraries are slow to import, so only the one in use is loaded."""
    if location.is_cluster:
        from indexer.stores.elasticsearch import ElasticsearchStore

        return ElasticsearchStore(location)
    from indexer.stores.embedded import EmbeddedStore

    return EmbeddedStore(Path(location.store), location.index)
