"""Refusing an index whose terms this analyser would not give."""

from indexer.analysis.version import analyser_version, is_compatible
from indexer.errors import StoreError
from indexer.stores.protocol import Store


def analyser_problem(version: str) -> str | None:
    """What is wrong with an index that this version of the analyser made, and the fix."""
    if version == analyser_version():
        return None
    made_by = f"The index was made by analyser {version} and this is analyser {analyser_version()}"
    if is_compatible(version):
        return f"{made_by}, which mends rare spellings. It works as it is; `trunglap reindex` updates it."
    return f"{made_by}, so searches would miss copies. Run `trunglap reindex`."


def require_current(store: Store) -> None:
    if not is_compatible(version := store.analyser()):
        raise StoreError(analyser_problem(version))
