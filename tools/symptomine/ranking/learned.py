"""The default ranking: a logistic model over the score's parts. `training.ranking` fits it."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from math import exp
from pathlib import Path

from symptomine.index.protocol import Index
from symptomine.index.rows import Association, Totals
from symptomine.ranking.dossier import Dossier
from symptomine.ranking.parts import parts_of
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

WEIGHTS = Path(__file__).parent / "weights.json"

# Weights by part, for a common and for a rare disease.
Weights = dict[str, dict[str, float]]


@dataclass
class Candidate:
    finding: Concept
    supporting: list[Association]
    parts: dict[str, float]
    # Each group of parts' term of the log-odds.
    contributions: dict[str, float] = field(default_factory=dict)
    score: float = 0.0
    # Near-duplicates that ranked lower.
    folded: list[Concept] = field(default_factory=list)


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text("utf-8"))
    return weights


def exclusion(vocabulary: Vocabulary, dossier: Dossier, finding: Concept) -> str | None:
    """Why a finding is not listed, however well supported; None if it can be."""
    disease = dossier.disease
    if finding.is_vague:
        return "it is too general to be a symptom"
    is_itself = finding.id == disease.id or (
        finding.finding_id == disease.finding_id and finding.is_disease
    )
    # Headache is filed above migraine, and is its symptom all the same.
    if is_itself or (finding.kind == "disease" and _is_kin(vocabulary, disease, finding)):
        return "it is the disease itself, its class or its subtype"
    if not dossier.has_own_support(dossier.rows.get(finding.finding_id, [])):
        return "no sentence supports it for the disease itself or for a major subtype"
    return None


def _is_kin(vocabulary: Vocabulary, disease: Concept, finding: Concept) -> bool:
    return any(
        vocabulary.are_kin(disease, vocabulary.concept(id))
        for id in vocabulary.standing_for(finding.finding_id)
    )


def candidates_of(index: Index, vocabulary: Vocabulary, dossier: Dossier) -> list[Candidate]:
    supported = {id: rows for id, rows in dossier.rows.items() if dossier.has_own_support(rows)}
    totals = index.totals(supported)
    return [
        Candidate(
            finding,
            [row for row in rows if row.stance == "supports"],
            parts_of(vocabulary, dossier, finding, rows, totals.get(id, Totals())),
        )
        for id, rows in supported.items()
        if (finding := vocabulary.known(id)) and not exclusion(vocabulary, dossier, finding)
    ]


def rank(
    vocabulary: Vocabulary, disease: Concept, candidates: list[Candidate], weights: Weights
) -> list[Candidate]:
    own = weights["rare" if disease.is_rare else "common"]
    for candidate in candidates:
        terms: dict[str, float] = defaultdict(float, baseline=own["baseline"])
        for name, value in candidate.parts.items():
            terms[name.partition(".")[0]] += own[name] * value
        candidate.contributions = dict(terms)
        candidate.score = 1 / (1 + exp(-sum(terms.values())))
    ordered = sorted(candidates, key=lambda c: (-c.score, c.finding.finding_id))
    return _fold(vocabulary, ordered)


def _fold(vocabulary: Vocabulary, ordered: list[Candidate]) -> list[Candidate]:
    """Fold "Chronic cough" into a "Cough" that ranks above it, or the other way round."""
    kept: dict[str, Candidate] = {}
    kept_below: dict[str, Candidate] = {}
    for candidate in ordered:
        id = candidate.finding.finding_id
        broader = _same_finding_in_general(vocabulary, id)
        host = kept_below.get(id) or next((kept[other] for other in broader if other in kept), None)
        candidate.folded = []
        if host:
            host.folded.append(candidate.finding)
        else:
            kept[id] = candidate
            for other in broader:
                kept_below.setdefault(other, candidate)
    return list(kept.values())


def _same_finding_in_general(vocabulary: Vocabulary, id: str) -> list[str]:
    """The ancestors whose whole name is in this finding's name. A site makes pain another finding."""
    words = vocabulary.name_words(id)
    return sorted(
        other
        for other in vocabulary.ancestors(id)
        if (theirs := vocabulary.name_words(other)) < words
        and (theirs != {"pain"} or words - theirs <= {"chronic", "acute"})
    )
