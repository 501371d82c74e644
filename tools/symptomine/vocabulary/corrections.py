"""Our own corrections to the source vocabularies, kept apart from them as HPO's licence asks."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from symptomine.vocabulary.complaints import complaint_names
from symptomine.vocabulary.own_findings import OwnFinding

_DATA = Path(__file__).parent / "data"
ABBREVIATIONS = _DATA / "abbreviations.tsv"


@dataclass(frozen=True)
class Corrections:
    """The tables of the TOML files in data/, which explain them."""

    everyday: list[str]
    not_findings: list[str]
    vague: list[str]
    not_diseases: list[str]
    not_rare: list[str]
    also_diseases: list[str]
    apart: list[str]
    own_finding: list[str]
    same: dict[str, str]
    as_finding: dict[str, str]
    synonyms: dict[str, list[str]]
    foreign_names: dict[str, list[str]]
    not_subtypes: dict[str, list[str]]
    equal: dict[str, str]
    unequal: dict[str, str]
    findings: dict[str, OwnFinding]
    plain_names: dict[str, str]


def read_corrections() -> Corrections:
    tables, links, wordings = map(_table, ("corrections", "links", "synonyms"))
    tables["foreign_names"] = _lists(tables["foreign_names"])
    fields: dict[str, Any] = {
        key: _items(value) if isinstance(value, str) else value for key, value in tables.items()
    }
    misleading = _table("misleading_names")
    fields["everyday"] += _items(misleading["unlisted"])
    for id, names in _lists(misleading["listed"]).items():
        fields["foreign_names"].setdefault(id, []).extend(names)
    synonyms = _lists(wordings)
    for id, names in read_lay_names().items():
        synonyms.setdefault(id, []).extend(names)
    for id, name in complaint_names(_table("complaints")):
        synonyms.setdefault(id, []).append(name)
    findings = _own_findings()
    for id, finding in findings.items():
        synonyms.setdefault(id, []).extend([finding.name, *finding.synonyms])
    fields["not_subtypes"] = _lists(_table("not_subtypes"))
    fields["plain_names"] = _table("plain_names")
    return Corrections(synonyms=synonyms, findings=findings, **fields, **links)


@cache
def read_lay_names() -> dict[str, list[str]]:
    return _lists(_table("lay_names"))


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"{name}.toml").read_text("utf-8"))


def _own_findings() -> dict[str, OwnFinding]:
    return {
        id: OwnFinding(row["name"], row["kind"], row["parent"], _items(row.get("synonyms", "")))
        for id, row in _table("findings").items()
    }


def _lists(table: dict[str, str]) -> dict[str, list[str]]:
    return {key: _items(text) for key, text in table.items()}


def _items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(";") if item.strip()]


def read_abbreviations() -> list[tuple[str, str, float]]:
    """(abbreviation, concept id, share of the papers defining it that mean this concept)."""
    with ABBREVIATIONS.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["abbreviation"], row["concept"], float(row["share"])) for row in rows]
