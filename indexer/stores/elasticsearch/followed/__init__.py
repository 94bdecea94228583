"""The user's own index, which `sync` follows. The only write to it is the story id."""

from indexer.stores.elasticsearch.followed.index import Address, FollowedIndex, Version
from indexer.stores.elasticsearch.followed.schema import Schema

__all__ = ["Address", "FollowedIndex", "Schema", "Version"]
