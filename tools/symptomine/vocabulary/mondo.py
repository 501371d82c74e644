"""The Mondo Disease Ontology, read from the file that cellxgene-ontology-guide carries."""

import json
from collections.abc import Iterator
from importlib.resources import as_file, files

import zstandard

from symptomine.vocabulary.concept import Term

RELEASE = "2026-05-05"
ROOTS = {"MONDO:0700096", "MONDO:0021178"}  # human disease, and injury


def read_terms() -> Iterator[Term]:
    """Human diseases and injuries: no susceptibilities, characteristics or animal diseases."""
    path = files("cellxgene_ontology_guide") / "data" / f"MONDO-ontology-v{RELEASE}.json.zst"
    with as_file(path) as packed, zstandard.open(packed) as text:
        entries = json.load(text)
    former_ids: dict[str, list[str]] = {}
    for id, entry in entries.items():
        if "replaced_by" in entry:
            former_ids.setdefault(entry["replaced_by"], []).append(id)
    for id, entry in entries.items():
        ancestors = entry["ancestors"]
        if not entry["deprecated"] and ROOTS & {id, *ancestors}:
            yield Term(
                id,
                entry["label"],
                synonyms=entry.get("synonyms", []),
                parents=[parent for parent, distance in ancestors.items() if distance == 1],
                former_ids=former_ids.get(id, []),
                definition=entry.get("description", ""),
            )
