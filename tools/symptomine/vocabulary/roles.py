"""How a finding comes to light, and whether it is too general to tell much."""

import csv
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, cast

from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

Role = Literal["symptom", "sign", "test", "complication"]
# What a patient has on arrival.
BEDSIDE: tuple[Role, ...] = ("symptom", "sign")
# The findings that papers and curators use most, model-labelled.
_TABLE = Path(__file__).parent / "data" / "roles.tsv"


@cache
def read_roles() -> dict[str, tuple[Role, bool]]:
    """Each listed finding's usual role, and whether it is general."""
    with _TABLE.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["finding"]: (cast(Role, row["role"]), bool(row["breadth"])) for row in rows}


@lru_cache(50_000)
def usual_role(vocabulary: Vocabulary, id: str) -> Role:
    """A finding that is not listed takes the role of its nearest listed ancestor."""
    concept, listed = vocabulary.known(id), read_roles()
    if id not in listed and (concept is None or concept.kind != "symptom"):
        return "test" if concept and concept.kind == "lab" else "complication"
    queue = [id]
    for each in queue:
        if each in listed:
            return listed[each][0]
        queue += [parent for parent in vocabulary.parents(each) if parent not in queue]
    return "symptom" if concept and concept.is_sign_or_symptom else "sign"


def is_general(finding: Concept) -> bool:
    """Whether it says little by itself, as "Pain" and "Abnormal heart morphology" do."""
    if listed := read_roles().get(finding.finding_id):
        return listed[1]
    return finding.finding_name.startswith("Abnormal")
