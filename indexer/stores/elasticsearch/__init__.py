"""The store on an Elasticsearch or OpenSearch cluster. It needs no plugin, script or custom analyser."""

from indexer.stores.elasticsearch.source import read_source
from indexer.stores.elasticsearch.store import ElasticsearchStore

__all__ = ["ElasticsearchStore", "read_source"]
