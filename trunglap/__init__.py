"""The public names of `indexer`, under the name that the project is installed by."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexer import *  # noqa: F403
else:
    import indexer as _indexer

    __all__ = _indexer.__all__

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'trunglap' has no attribute {name!r}")
        return getattr(_indexer, name)

    def __dir__() -> list[str]:
        return __all__
