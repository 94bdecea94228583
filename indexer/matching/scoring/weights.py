"""The paper's five fuzzy rules, and the weights that they yield."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from indexer.errors import InputError, require_between

INFLUENCES = ("very small", "small", "medium", "large", "very large")
RULES = {
    "common": "very large",
    "proper": "large",
    "entity": "medium",
    "number": "small",
    "abbreviation": "very small",
}
HEADING_WEIGHTS = {"title": 3.0, "h1": 3.0, "h2": 2.0, "h3": 2.0, "h4": 2.0, "h5": 2.0, "h6": 2.0}
_HEAVIEST = 1_000_000  # far below where sums of squares overflow


class Weighting(NamedTuple):
    types: tuple[float, ...]
    headings: tuple[float, ...]
    stem: bool


def centroid(influence: str) -> float:
    """The centroid of one of five evenly spaced triangular fuzzy sets on [0, 1]."""
    step = 1 / (len(INFLUENCES) - 1)
    peak = INFLUENCES.index(influence) * step
    return (max(peak - step, 0) + peak + min(peak + step, 1)) / 3


def type_weights(rules: Mapping[str, str], weights: Mapping[str, float]) -> tuple[float, ...]:
    """The weight of each word type: as given, or else by its rule."""
    _require_known([*rules, *weights], RULES, "word type")
    influences = RULES | {name: str(rule).replace("-", " ").replace("_", " ") for name, rule in rules.items()}
    _require_known(influences.values(), INFLUENCES, "degree of influence")
    _require_at_least(weights, 0)
    return tuple(weights.get(name, centroid(influence)) for name, influence in influences.items())


def heading_weights(weights: Mapping[str, float]) -> tuple[float, ...]:
    """How many times a word counts in the title, then in each level of heading."""
    _require_known(weights, HEADING_WEIGHTS, "heading")
    _require_at_least(weights, 1)
    return tuple({**HEADING_WEIGHTS, **weights}.values())


def _require_known(names: Collection[object], known: Collection[str], kind: str) -> None:
    for name in names:
        if not (isinstance(name, str) and name in known):
            raise InputError(f"{name!r} is not a {kind}. Use one of: {', '.join(known)}.")


def _require_at_least(weights: Mapping[str, float], least: float) -> None:
    for name, weight in weights.items():
        require_between(f"the weight of {name}", weight, least, _HEAVIEST)
