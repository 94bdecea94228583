"""The analyser's version, which an index records: `terms.spellings`, and `+model` for an unknown model."""

from indexer.analysis.segmentation.model_cache import unknown_model
from indexer.errors import StoreError

_TERMS = 1
"""Raise it with a change to the terms of ordinary text: older indices are then refused until `reindex`."""
_SPELLINGS = 1
"""Raise it with a change that only mends rare spellings: older indices go on working."""


def analyser_version() -> str:
    return f"{_TERMS}.{_SPELLINGS}+{unknown_model()}".removesuffix("+")


def is_compatible(version: str) -> bool:
    """Whether an index of that version gave ordinary text the terms that this analyser gives it."""
    numbers, _, model = version.partition("+")
    return numbers.partition(".")[0] == str(_TERMS) and model == unknown_model()


def analyser_problem(version: str) -> str | None:
    """What is wrong with an index that this version of the analyser made, and the fix."""
    if version == analyser_version():
        return None
    made_by = f"The index was made by analyser {version} and this is analyser {analyser_version()}"
    if is_compatible(version):
        return f"{made_by}, which mends rare spellings. It works as it is; `trunglap reindex` updates it."
    return f"{made_by}, so searches would miss copies. Run `trunglap reindex`."


def require_current(version: str) -> None:
    """Refuse an index whose terms this analyser would not give."""
    if not is_compatible(version):
        raise StoreError(analyser_problem(version))
