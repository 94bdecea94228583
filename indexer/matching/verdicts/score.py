"""The fitted score: the chance that one of two texts is safe to drop. `benchmarks.verdicts` fits it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

MODEL_FILE = Path(__file__).with_name("model.json")
DROPPABLE = 0.6
"""The least confidence of a `near` copy."""


@dataclass(frozen=True)
class Model:
    """A logistic regression. Every feature is 0 for two equal texts, and no weight favours a difference."""

    intercept: float
    weights: Mapping[str, float]

    def confidence(self, features: Mapping[str, float]) -> float:
        log_odds = self.intercept + sum(weight * features[name] for name, weight in self.weights.items())
        return float(np.exp(-np.logaddexp(0, -log_odds)))

    def heaviest(self, features: Mapping[str, float]) -> str:
        """The group of features that weighs most against dropping. A feature's name begins with its group."""
        groups: dict[str, float] = {}
        for name, weight in self.weights.items():
            group = name.partition(".")[0]
            groups[group] = groups.get(group, 0) + weight * features[name]
        return min(groups, key=groups.__getitem__)


@cache
def fitted_model() -> Model:
    return Model(**json.loads(MODEL_FILE.read_text("utf-8")))
