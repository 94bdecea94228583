"""The analyser's version, which an index records: `terms.spellings`, and `+model` for an unknown model."""

from indexer.analysis.segmentation.model_cache import unknown_model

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
