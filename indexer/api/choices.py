"""The values that options take, for a door to list in its help. Importing this is quick."""

from indexer.matching.options import LOWER_IS_CLOSER, MEASURES
from indexer.search.options import MODES
from indexer.stores.location import DEFAULT_INDEX, DEFAULT_STORE

__all__ = ["DEFAULT_INDEX", "DEFAULT_STORE", "LOWER_IS_CLOSER", "MEASURES", "MODES"]
