"""Figures from per-item rows, with bootstrap intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# For each item: its own figures, or its counts under the keys of `counts`.
Rows = list[dict[str, float]]
_RESAMPLES = 2000


class Interval(NamedTuple):
    value: float
    low: float
    high: float


def counts(right: int, said: int, wanted: int) -> dict[str, float]:
    return {"right": right, "said": said, "wanted": wanted}


def _figures(rows: Rows) -> dict[str, NDArray[np.float64]]:
    """Each figure on the rows, then on each resample. The fixed seed pairs two runs' samples."""
    size = len(rows)
    draws = np.random.default_rng(0).multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    times = np.vstack([np.ones(size), draws])
    sums = {key: times @ np.array([row[key] for row in rows], float) for key in rows[0]}
    if "right" not in sums:
        return {key: total / size for key, total in sums.items()}
    right, said, wanted = sums["right"], sums["said"], sums["wanted"]
    return {
        "P": right / np.maximum(said, 1),
        "R": right / np.maximum(wanted, 1),
        "F1": 2 * right / np.maximum(said + wanted, 1),
    }


def _interval(values: NDArray[np.float64]) -> Interval:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Interval(*(round(float(value), 4) for value in (values[0], low, high)))


def summarise(rows: Rows) -> dict[str, Interval]:
    return {key: _interval(values) for key, values in _figures(rows).items()}


def differences(before: Rows, after: Rows) -> dict[str, Interval]:
    """After minus before, on the same resamples of the same items."""
    if len(before) != len(after):
        raise ValueError("the two runs scored different items")
    old = _figures(before)
    return {key: _interval(values - old[key]) for key, values in _figures(after).items()}


def table(figures: dict[str, dict[str, Interval]], sign: str = "") -> str:
    lines = ["| Set | Figure | Value | 95% interval |", "|---|---|---|---|"]
    lines += [
        f"| {name} | {key} | {value:{sign}.3f} | {low:{sign}.3f} to {high:{sign}.3f} |"
        for name, intervals in figures.items()
        for key, (value, low, high) in intervals.items()
    ]
    return "\n".join(lines)
