"""The table of quantities, and whether a value is low or high for a patient."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from math import inf
from typing import Any, Literal, NamedTuple

from symptomine.vocabulary.spelling import TOKEN, word_of

Side = Literal["low", "high"]
# Each step is the age in years from which it holds, and a limit.
Steps = list[tuple[float, float]]


class Person(NamedTuple):
    """What is known of the person measured. A limit must be safe at every age that they may be."""

    youngest: float
    oldest: float
    is_male: bool = False
    is_pregnant: bool = False


class Limit(NamedTuple):
    finding: str
    steps: Steps
    steps_for_men: Steps

    def for_person(self, person: Person) -> list[float]:
        steps = self.steps_for_men if person.is_male else self.steps
        ends = [*(age for age, _ in steps[1:]), inf]
        return [
            limit
            for (age, limit), end in zip(steps, ends, strict=True)
            if age <= person.oldest and person.youngest < end
        ]


@dataclass(frozen=True, slots=True, eq=False)
class Quantity:
    """One entry of `data/quantities.toml`, which explains the fields."""

    units: dict[str, float]
    plausible: tuple[float, float]
    low: Limit | None = None
    high: Limit | None = None
    needs_unit: bool = False
    bedside: bool = False
    diastolic: float | None = None
    rises_in_pregnancy: bool = False
    unless: tuple[str, ...] = ()

    def is_plausible(self, value: float) -> bool:
        return self.plausible[0] <= value <= self.plausible[1]

    def side(self, value: float, person: Person) -> Side | None:
        if self.low and value < min(self.low.for_person(person)):
            return "low"
        if self.high and value > max(self.high.for_person(person)):
            return None if self.rises_in_pregnancy and person.is_pregnant else "high"
        return None


class Name(NamedTuple):
    spellings: tuple[str, ...]
    # The tokens that must be written just so, with their places in the name.
    capitals: tuple[tuple[int, str], ...]
    # A name has several if its units do not differ by a mere factor, as °C and °F do not.
    quantities: list[Quantity]


@cache
def names() -> dict[str, list[Name]]:
    """The quantities' names by the spelling of their first word, longest first."""
    table = tomllib.loads((files(__package__) / "data" / "quantities.toml").read_text("utf-8"))
    named: dict[str, list[Quantity]] = {}
    for entry in table["quantities"].values():
        written = entry.pop("names").split("|")
        quantity = _quantity(entry, table["units"])
        for name in written:
            named.setdefault(name, []).append(quantity)
    by_first: dict[str, list[Name]] = {}
    for name in sorted(named, key=lambda name: -len(TOKEN.findall(name))):
        words = TOKEN.findall(name)
        spellings = tuple(word_of(word).spelling for word in words)
        capitals = tuple((i, word) for i, word in enumerate(words) if not word.islower())
        by_first.setdefault(spellings[0], []).append(Name(spellings, capitals, named[name]))
    return by_first


def _quantity(entry: dict[str, Any], unit_tables: dict[str, dict[str, float]]) -> Quantity:
    if isinstance(entry["units"], str):
        entry["units"] = unit_tables[entry["units"]]
    for side in entry.keys() & {"low", "high"}:
        finding, *limits = entry[side]
        steps = [limit if isinstance(limit, list) else [(0.0, limit)] for limit in limits]
        entry[side] = Limit(finding, steps[0], steps[-1])
    return Quantity(**entry)
