"""The cases that the differential is fitted to and measured on."""

import csv
import random
import re
from collections import Counter
from dataclasses import replace
from math import sqrt
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from evals.gold import Item, read_set
from symptomine.differential.case import Case, tidied
from symptomine.differential.case_text import read_case
from symptomine.differential.traits import everyday_cases
from symptomine.library import Library
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import meanings

# Model-written, from general knowledge. They set weights, and never enter a profile.
EVERYDAY_CASES = Path(__file__).parent / "everyday_cases.tsv"
_MISSED = 0.3


class Solved(NamedTuple):
    case: Case
    # Any of these is right. There are none if the vocabulary lacks the disease.
    diseases: list[str]
    # The patients of one disease share a weight of 1.
    weight: float = 1
    # Whether a profile cites the paper that describes this patient.
    is_in_profiles: bool = False


def written_cases(library: Library) -> list[Solved]:
    with EVERYDAY_CASES.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = []
    for row in rows:
        names = row["diseases"].split("; ")
        ids = [c.id for name in names for c in meanings(library.vocabulary, name, "disease")]
        found.append(Solved(_case(library, row), ids))
    return found


def blurred(vocabulary: Vocabulary, cases: list[Solved]) -> list[Solved]:
    """Copies as real notes give them: with findings missed, and others beside the point."""
    lots = random.Random(0)
    complaints = [finding for solved in cases for finding in solved.case.present]
    comorbidities = [finding for solved in cases for finding in solved.case.past]

    def copy(case: Case) -> Case:
        present = [finding for finding in case.present if lots.random() > _MISSED]
        present += lots.sample(complaints, lots.randint(0, 2))
        present += lots.sample(comorbidities, lots.randint(0, 1))
        past = case.past + lots.sample(comorbidities, lots.randint(0, 2))
        return tidied(vocabulary, replace(case, present=present, past=past))[0]

    return [solved._replace(case=copy(solved.case)) for solved in cases]


def briefly(cases: list[Solved]) -> list[Solved]:
    """Copies with only the chief complaints, which come more often from commoner diseases."""
    lots = random.Random(0)
    rates = [sqrt(max(map(everyday_cases, solved.diseases), default=0)) for solved in cases]
    return [
        Solved(Case(solved.case.present[: lots.randint(1, 3)]), solved.diseases, rate / mean(rates))
        for solved, rate in zip(cases, rates, strict=True)
        if rate
    ]


def gold_cases(library: Library, gold: Path, name: str) -> list[Solved]:
    items = [item for item in read_set(gold, name) if item["diseases"]]
    patients = Counter(item["diseases"][0] for item in items)
    cited = _in_profiles(library, {f"PMID:{item['pmid']}" for item in items if "pmid" in item})
    return [
        Solved(
            _case(library, item),
            [concept.id for concept in _concepts(library, item["diseases"])],
            1 if "text" in item else 1 / patients[item["diseases"][0]],
            f"PMID:{item.get('pmid')}" in cited,
        )
        for item in items
    ]


def _in_profiles(library: Library, papers: set[str]) -> set[str]:
    mined = {row.document for row in library.index.claims(papers) if row.stance == "supports"}
    blocks = library.vocabulary.curated_blocks()
    return mined.union(*(papers.intersection(re.findall(r"PMID:\d+", b)) for _, b in blocks))


def _case(library: Library, item: Item) -> Case:
    if "text" in item:
        case = read_case(library.annotator, item["text"])
    else:
        present, absent = (_concepts(library, item[side]) for side in ("present", "absent"))
        case = Case(present, absent, age=item["age"], sex=item["sex"])
    return tidied(library.vocabulary, case)[0]


def _concepts(library: Library, ids: list[str]) -> list[Concept]:
    return [concept for id in ids for concept in library.vocabulary.by_id(id)[:1]]
