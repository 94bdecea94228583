"""Refusing an index whose terms this analyser would not give."""

from indexer.analysis.analyser import ANALYSER_VERSION
from indexer.errors import StoreError
from indexer.stores.protocol import Store


def analyser_problem(version: str) -> str | None:
    if version == ANALYSER_VERSION:
        return None
    return (
        f"The index was made by analyser {version} and this is analyser {ANALYSER_VERSION}, so "
        "searches would miss copies. Run `trunglap reindex`."
    )


def require_current(store: Store) -> None:
    if problem := analyser_problem(store.analyser()):
        raise StoreError(problem)
