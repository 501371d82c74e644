"""The features of the default score: what papers, curators and the vocabulary say of a finding.

Each name starts with its group, under which `explain_association` reports it. None identifies a
disease.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from symptomine.counting.records import DESCRIBED, DIRECT, TYPICAL, Totals
from symptomine.library import Library
from symptomine.ranking.profile import DiseaseProfile
from symptomine.store.facts import Integers
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES
from symptomine.vocabulary.curated import CuratedAnnotation
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.roles import Role, is_general, usual_role

Floats = NDArray[np.float64]
Features = dict[str, Floats]

_BRANCHES = {
    "HP:0025142": "constitutional", "HP:0012531": "pain", "HP:0002664": "neoplasm",
    "HP:0000707": "nervous", "HP:0011446": "mental", "HP:0025031": "digestive",
    "HP:0002086": "respiratory", "HP:0001626": "cardiovascular", "HP:0000478": "eye",
    "HP:0001574": "skin", "HP:0033127": "musculoskeletal", "HP:0000119": "genitourinary",
    "HP:0001871": "blood", "HP:0002715": "immune",
}  # fmt: skip
_SYSTEMS = [f"kind.{name}" for name in _BRANCHES.values()]
_BY_THE_VOCABULARY = (
    *("specificity.breadth", "specificity.words", "specificity.general"),
    *("kind.sign_or_symptom", "kind.disease", "kind.in_hpo", "kind.structural"),
    *(f"kind.{role}" for role in get_args(Role)),
    *_SYSTEMS,
)
_CLASSES = {"neoplasm": "MONDO:0005070", "infection": "MONDO:0005550", "inherited": "MONDO:0003847"}
# Priors, near the whole corpus's rates and worth a few rows, keep a small index's rates sane.
_SUPPORTED, _CARRIED, _IN_TRIALS, _PRIOR_ROWS = 0.25, 0.33, 0.03, 3
# Curators' annotations without a frequency are mostly of frequent findings.
_UNSTATED_SHARE = 0.5


@lru_cache(50_000)
def by_the_vocabulary(vocabulary: Vocabulary, id: str) -> bytes:
    """As the bytes of its floats, since thousands of those are joined fastest."""
    finding, above = vocabulary.concept(id), vocabulary.ancestors(id) | {id}
    features = (
        np.log1p(len(vocabulary.descendants(id))),
        finding.finding_name.count(" "),
        is_general(finding),
        *(finding.is_sign_or_symptom, finding.kind == "disease"),
        id.startswith(PHENOTYPE_PREFIXES),
        any("morphology" in vocabulary.name_words(other) for other in above),
        *(usual_role(vocabulary, id) == role for role in get_args(Role)),
        *(branch in above for branch in _BRANCHES),
    )
    return np.array(features, float).tobytes()


def features_of(library: Library, profile: DiseaseProfile, places: Integers) -> Features:
    """For the findings at these places in the profile's counts."""
    vocabulary, counts = library.vocabulary, profile.counts
    ids = [counts.findings[place] for place in places.tolist()]
    known = b"".join([by_the_vocabulary(vocabulary, id) for id in ids])
    columns = np.frombuffer(known).reshape(-1, len(_BY_THE_VOCABULARY)).T
    fixed = dict(zip(_BY_THE_VOCABULARY, columns, strict=True))
    papers = {name: values[places] for name, values in _of_the_papers(profile).items()}
    own = counts.documents()[places]
    totals = library.counts.totals(bool(profile.scope.packs))
    # The share of the disease's support that lies in each organ system.
    systems = np.array([fixed[name] for name in _SYSTEMS])
    in_systems = systems * (systems @ own / max(1, own.sum()))[:, None]
    # Papers on a chronic disease are mostly on its tests and complications, which must not drown
    # the few that give its symptoms.
    is_bedside = fixed["kind.symptom"] + fixed["kind.sign"] > 0
    described = np.expm1(papers["papers.independent"])
    most = [described[flags].max(initial=1) for flags in (is_bedside, ~is_bedside)]
    in_the_index = _in_the_whole_index(totals, counts.numbers[places], own)
    # A hallmark is reported often for this disease, and seldom for others.
    hallmark = papers["papers.independent"] * np.exp(in_the_index["specificity.own_share"])
    return {
        **papers,
        "papers.hallmark": hallmark,
        "papers.curated_hallmark": hallmark * [id in profile.curated for id in ids],
        "papers.of_the_most_in_its_role": np.sqrt(described / np.where(is_bedside, *most)),
        "study.own_reference_at_the_bedside": papers["study.own_reference"] * is_bedside,
        **fixed,
        **in_the_index,
        "specificity.organ_system": in_systems.max(0),
        **_of_the_curators(vocabulary, profile, ids),
        **{name: np.full(len(ids), value) for name, value in _of_the_disease(library, profile)},
    }


def _of_the_papers(profile: DiseaseProfile) -> Features:
    counts = profile.counts
    typical, together = counts.documents(TYPICAL), counts.with_narrower_forms(TYPICAL)
    described = counts.with_narrower_forms(TYPICAL | DESCRIBED)
    independent = counts.independent_documents(TYPICAL | DESCRIBED)
    pages = counts.documents(TYPICAL, study="other") - counts.documents(TYPICAL, True, "other")
    by_study = {
        study: counts.documents(TYPICAL | DESCRIBED, study != "definition", study)
        for study in ("case_report", "review", "trial", "other", "definition")
    }
    own_references = counts.documents(DIRECT) - counts.documents(DIRECT, papers_only=True)
    return {
        "papers.all": np.log1p(counts.documents()),
        "papers.typical": np.log1p(typical),
        "papers.direct": np.log1p(counts.documents(DIRECT | DESCRIBED)),
        "papers.with_narrower_forms": np.log1p(together),
        "papers.describing": np.log1p(counts.documents(TYPICAL | DESCRIBED)),
        "papers.describing_with_narrower_forms": np.log1p(described),
        "papers.independent": np.log1p(independent),
        "papers.share": np.sqrt(typical / (counts.supporting() + _PRIOR_ROWS)),
        "papers.of_the_most": np.sqrt(typical / typical.max(initial=1)),
        "papers.describing_of_the_most": np.sqrt(independent / independent.max(initial=1)),
        "papers.not_of_minor_subtypes": 1.0 * profile.with_own_support(),
        "stance.best": counts.best_probabilities(),
        "stance.mean": counts.mean_probabilities(),
        "stance.clear": np.log1p(counts.rows(clear=True)),
        **{f"study.{study}": np.log1p(documents) for study, documents in by_study.items()},
        "study.reference_page": np.log1p(pages),
        "study.own_reference": np.log1p(own_references),
    }


def _in_the_whole_index(totals: Totals, numbers: Integers, own: Integers) -> Features:
    # A finding that only curators give may have no number, and then has that of no concept.
    paired, supported, carried, in_trials, defined = (c[numbers].astype(float) for c in totals)
    return {
        "specificity.own_share": np.log((own + 0.5) / (np.maximum(own, supported) + 1)),
        "kind.usually_a_symptom": _rate(supported, paired, _SUPPORTED),
        "kind.in_definitions": np.log1p(defined),
        "kind.defining": np.log((defined + 1) / (supported + 5)),
        "kind.narrated": _rate(carried, supported, _CARRIED),
        "kind.in_trials": _rate(in_trials, supported, _IN_TRIALS),
    }


def _rate(part: Floats, whole: Floats, prior: float) -> Floats:
    return (part + prior * _PRIOR_ROWS) / (whole + _PRIOR_ROWS)


def curated_share(annotations: Sequence[CuratedAnnotation]) -> float:
    """The mean over the sources. A count of a few patients is drawn towards one half."""
    shares = [
        (a.share * a.patients + 1) / (a.patients + 2) if a.patients else a.share
        for a in annotations
        if a.share is not None
    ]
    return sum(shares) / len(shares) if shares else _UNSTATED_SHARE


def _of_the_curators(vocabulary: Vocabulary, profile: DiseaseProfile, ids: list[str]) -> Features:
    shares = {id: curated_share(annotations) for id, annotations in profile.curated.items()}
    of_narrower: dict[str, float] = {}
    for id, share in shares.items():
        for broader in vocabulary.ancestors(id):
            of_narrower[broader] = max(share, of_narrower.get(broader, 0))
    rows = [
        (
            len({annotation.source for annotation in profile.curated.get(id, ())}),
            shares.get(id, 0),
            of_narrower.get(id, 0),
            max([shares.get(parent, 0) for parent in vocabulary.parents(id)], default=0),
        )
        for id in ids * bool(shares)
    ]
    columns = np.array(rows, float).T if rows else np.zeros((4, len(ids)))
    names = ("sources", "share", "narrower_share", "broader_share")
    return {f"curated.{name}": column for name, column in zip(names, columns, strict=True)}


def _of_the_disease(library: Library, profile: DiseaseProfile) -> list[tuple[str, float]]:
    """These are the same for all its findings. They set how much the other features count."""
    counts, classes = profile.counts, library.vocabulary.ancestors(profile.disease.id)
    references = counts.supporting() - counts.supporting(papers_only=True)
    return [
        ("baseline.supporting", np.log1p(counts.supporting())),
        ("baseline.describing", np.log1p(counts.describing_papers())),
        ("baseline.references", np.log1p(min(3, references))),
        ("baseline.curated", np.log1p(len(profile.curated))),
        ("baseline.all_sources", profile.scope.curated),
        ("baseline.rare", profile.disease.is_rare),
        *((f"baseline.{name}", id in classes) for name, id in _CLASSES.items()),
    ]
