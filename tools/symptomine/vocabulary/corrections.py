"""Our own corrections to the source vocabularies, kept apart from them as HPO's licence asks."""

import csv
import tomllib
from dataclasses import dataclass
from pathlib import Path

_DATA = Path(__file__).parent / "data"
ABBREVIATIONS = _DATA / "abbreviations.tsv"


@dataclass(frozen=True)
class Corrections:
    """The tables of data/corrections.toml and data/synonyms.toml, which explain them."""

    everyday: list[str]
    not_findings: list[str]
    vague: list[str]
    not_diseases: list[str]
    apart: list[str]
    same: dict[str, str]
    as_finding: dict[str, str]
    synonyms: dict[str, list[str]]


def read_corrections() -> Corrections:
    tables = tomllib.loads((_DATA / "corrections.toml").read_text("utf-8"))
    wordings = tomllib.loads((_DATA / "synonyms.toml").read_text("utf-8"))
    synonyms = {id: _items(names) for id, names in wordings.items()}
    same, as_finding = tables.pop("same"), tables.pop("as_finding")
    lists = {key: _items(text) for key, text in tables.items()}
    return Corrections(same=same, as_finding=as_finding, synonyms=synonyms, **lists)


def _items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(";") if item.strip()]


def read_abbreviations() -> list[tuple[str, str, float]]:
    """(abbreviation, concept id, share of the papers defining it that mean this concept)."""
    with ABBREVIATIONS.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["abbreviation"], row["concept"], float(row["share"])) for row in rows]
