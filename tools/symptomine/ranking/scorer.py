"""The network that turns a finding's features into its score. `training.ranking` fits it."""

import json
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from symptomine.ranking.features import Features, Floats

WEIGHTS = Path(__file__).parent / "weights.json"


class Scorer(NamedTuple):
    """One hidden layer. More or surer evidence never lowers its output."""

    names: list[str]
    # The features of an average finding, from which each is measured.
    mean: Floats
    # By feature and then by hidden unit.
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(saved["names"], *(np.array(saved[name]) for name in cls._fields[1:]))

    def _centred(self, features: Features) -> Floats:
        return np.column_stack([features[name] for name in self.names]) - self.mean

    def log_odds(self, features: Features) -> Floats:
        units = np.tanh(self._centred(features) @ self.hidden + self.hidden_bias)
        return units @ self.output + self.output_bias

    def parts(self, features: Features, place: int) -> dict[str, float]:
        """Each group of features' part of one finding's log-odds. The parts add up to it.

        A unit's change from the average finding is shared among its inputs, by their sizes.
        """
        inputs = self._centred(features)[place][:, None] * self.hidden
        at_rest, moved = np.tanh(self.hidden_bias), inputs.sum(0)
        slopes = (np.tanh(self.hidden_bias + moved) - at_rest) / np.where(moved, moved, 1)
        parts = defaultdict[str, Any](float, baseline=at_rest @ self.output + self.output_bias)
        for name, part in zip(self.names, inputs @ (slopes * self.output), strict=True):
            parts[name.partition(".")[0]] += part
        return {group: float(part) for group, part in parts.items()}


@cache
def shipped_scorer() -> Scorer:
    return Scorer.from_json(json.loads(WEIGHTS.read_text("utf-8")))
