"""What is known of a disease before any finding: how common it is, and who gets it."""

import csv
import re
from functools import cache, lru_cache
from math import log, log1p
from pathlib import Path
from typing import NamedTuple

from symptomine.differential.links import annotated_diseases
from symptomine.vocabulary.commonness import commonness
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.curated import CLINICAL_COURSE, INHERITANCE, parse_block
from symptomine.vocabulary.lexicon import Vocabulary

EVERYDAY_TABLE = Path(__file__).parent / "data" / "everyday_diseases.tsv"
ORPHANET_TABLE = Path(__file__).parent / "data" / "orphanet.tsv"
_ANY_AGE = (0.0, 100.0)
# The years that HPO's terms for onset span.
_ONSETS = {
    **dict.fromkeys(["HP:0030674", "HP:0011460", "HP:0011461", "HP:0003577"], (0.0, 0.0)),
    **dict.fromkeys(["HP:0034197", "HP:0034198", "HP:0034199"], (0.0, 0.0)),
    "HP:0003623": (0.0, 0.1),  # neonatal
    "HP:0003593": (0.1, 1.0),  # infantile
    "HP:0011463": (1.0, 5.0),  # childhood
    "HP:0003621": (5.0, 16.0),  # juvenile
    "HP:0410280": (0.1, 16.0),  # pediatric
    **dict.fromkeys(["HP:0011462", "HP:0025708", "HP:0025709", "HP:0025710"], (16.0, 40.0)),
    "HP:0003581": (16.0, 100.0),  # adult
    "HP:0003596": (40.0, 60.0),  # middle age
    "HP:0003584": (60.0, 100.0),  # late
}
_X_LINKED_RECESSIVE = "HP:0001419"
# From 1 for a disease of women alone to -1 for one of men alone.
_LEANINGS = {"female": 1.0, "mostly female": 0.5, "": 0.0, "mostly male": -0.5, "male": -1.0}
_FEMALE_CLASSES = {"MONDO:0002263", "MONDO:0024575"}  # reproductive organs, pregnancy
_MALE_CLASS = "MONDO:0003150"
_HEREDITARY, _NEOPLASM = "MONDO:0003847", "MONDO:0005070"
_PMID = re.compile(r"PMID:\d+")
_NUMBERING = re.compile(
    r"\b(?:(?:type|group|complementation) \w{1,4}|\d+[A-Za-z]{0,2}\d?|[IVX]+[A-Da-d]?|[A-Z]\d*)\b"
    r"(?![-'])|autosomal (?:dominant|recessive)|X-linked"
)


class Commonness(NamedTuple):
    """The inputs of the prior. Counts are on a log scale."""

    is_everyday: float
    everyday_cases: float
    # For a form of an everyday disease that has no entry of its own.
    cases_of_parent: float
    prevalence: float
    documents: float
    annotated_patients: float
    annotated_papers: float
    in_mesh: float
    in_omim: float
    has_gene: float
    is_hereditary: float
    is_neoplasm: float
    is_finding: float
    subtypes: float


class Patients(NamedTuple):
    # The usual ages at which it is first seen, in years.
    youngest: float
    oldest: float
    leaning: float


class Traits(NamedTuple):
    commonness: Commonness
    patients: Patients
    # The name without its numbering, which the numbered forms of a disease share.
    series: str


@cache
def _table(path: Path) -> dict[str, dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file, delimiter="\t")}


def everyday_cases(id: str) -> float:
    """About how many of 100,000 people get the disease in a year; 0 if the table lacks it."""
    row = _table(EVERYDAY_TABLE).get(id)
    return _cases(row) if row else 0


@lru_cache(1)
def _with_genes(vocabulary: Vocabulary) -> set[str]:
    return {d.id for gene in vocabulary.gene_symbols for d in vocabulary.diseases_of_gene(gene)}


@lru_cache(100_000)
def traits_of(vocabulary: Vocabulary, id: str) -> Traits:
    disease, everyday = vocabulary.concept(id), _table(EVERYDAY_TABLE)
    above = vocabulary.ancestors(id)
    own = everyday.get(id)
    parents = [everyday[p] for p in vocabulary.parents(id) if p in everyday and not own]
    # A hereditary form of a common disease is neither common nor seen at the same ages.
    parent = max(parents, key=_cases) if parents and _HEREDITARY not in above else None
    orphanet = [row for xref in disease.xrefs if (row := _table(ORPHANET_TABLE).get(xref))]
    blocks = annotated_diseases(vocabulary).get(id, [])
    cohorts = [int(n) for _, block in blocks for n in re.findall(r"\d/(\d+)\t", block)]
    known = Commonness(
        is_everyday=bool(own),
        everyday_cases=log(_cases(own)) if own else 0,
        cases_of_parent=log1p(_cases(parent)) if parent else 0,
        prevalence=log1p(max((float(row["per_million"] or 0) for row in orphanet), default=0)),
        documents=log1p(commonness(disease)),
        annotated_patients=log1p(max(cohorts, default=0)),
        annotated_papers=log1p(len({*_PMID.findall(" ".join(block for _, block in blocks))})),
        in_mesh=any(xref.startswith("MESH:D") for xref in disease.xrefs),
        in_omim=any(xref.startswith("OMIM:") for xref in disease.xrefs),
        has_gene=id in _with_genes(vocabulary),
        is_hereditary=_HEREDITARY in above,
        is_neoplasm=_NEOPLASM in above,
        is_finding=not id.startswith("MONDO:"),
        subtypes=log1p(len(vocabulary.children(id))),
    )
    if own and own["usual_ages"]:
        ages = [_span(own["usual_ages"])]
    else:
        ages = [] if own else _onsets(blocks, orphanet)
        ages = ages or [_span(row["usual_ages"]) for row in [parent] if row and row["usual_ages"]]
    youngest, oldest = zip(*(ages or [_ANY_AGE]), strict=True)
    leaning = _LEANINGS[own["sex"]] if own else _leaning({id, *above}, blocks)
    return Traits(known, Patients(min(youngest), max(oldest), leaning), series_of(disease))


def _cases(row: dict[str, str]) -> float:
    return float(row["cases_per_100000"])


def _span(years: str) -> tuple[float, float]:
    youngest, oldest = years.split("-")
    return float(youngest), float(oldest)


def _onsets(
    blocks: list[tuple[str, str]], orphanet: list[dict[str, str]]
) -> list[tuple[float, float]]:
    course = (a for block in blocks for a in parse_block(*block, CLINICAL_COURSE))
    curated = [_ONSETS[a.finding] for a in course if a.finding in _ONSETS and not a.is_absent]
    return curated + [_span(row["onset"]) for row in orphanet if row["onset"]]


def _leaning(classes: set[str], blocks: list[tuple[str, str]]) -> float:
    of_women, of_men = not classes.isdisjoint(_FEMALE_CLASSES), _MALE_CLASS in classes
    # Mondo also files a syndrome there if it only involves those organs.
    if of_women != of_men and not (blocks and _HEREDITARY in classes):
        return _LEANINGS["female" if of_women else "male"]
    modes = {a.finding for block in blocks for a in parse_block(*block, INHERITANCE)}
    return _LEANINGS["mostly male"] if modes == {_X_LINKED_RECESSIVE} else 0


def series_of(disease: Concept) -> str:
    """The words of the name without its numbering.

    >>> series_of(Concept("", "Usher syndrome, type 1B", "disease", "", "", ()))
    'syndrome usher'
    """
    return " ".join(sorted(re.findall(r"\w+", _NUMBERING.sub("", disease.name).lower())))
