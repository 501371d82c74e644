"""The default ranking: a logistic model over the score's parts. `training.ranking` fits it."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from math import exp, log
from operator import mul
from pathlib import Path

from symptomine.index.protocol import Index
from symptomine.index.rows import Association, Totals
from symptomine.ranking.dossier import Dossier
from symptomine.ranking.parts import Parts
from symptomine.ranking.quotes import is_clear
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

WEIGHTS = Path(__file__).parent / "weights.json"

# One setting serves all diseases: each part has a weight for each of these, and they are blended.
REGIMES = ("common, few papers", "common, many papers", "rare, few papers", "rare, many papers")
Weights = dict[str, list[float]]
_FEW_PAPERS, _MANY_PAPERS = 7, 3000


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

    @property
    def is_doubtful(self) -> bool:
        """No quote is clear enough for it to be listed by default."""
        return not any(map(is_clear, self.supporting))


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads(WEIGHTS.read_text("utf-8"))
    return weights


def blend_of(dossier: Dossier) -> list[float]:
    """How much each of `REGIMES` applies to a disease."""
    rare = float(dossier.disease.is_rare)
    many = min(1, max(0, log((dossier.papers + 1) / _FEW_PAPERS) / log(_MANY_PAPERS / _FEW_PAPERS)))
    return [(1 - rare) * (1 - many), (1 - rare) * many, rare * (1 - many), rare * many]


def exclusion(vocabulary: Vocabulary, dossier: Dossier, finding: Concept) -> str | None:
    """Why a finding is not listed; None if it can be."""
    rows = dossier.rows.get(finding.finding_id, [])
    if not dossier.has_own_support(rows):
        return "no sentence supports it for the disease itself or for a major subtype"
    if is_kin(vocabulary, dossier, finding):
        return "it is the disease itself, its class or its subtype"
    return None


def is_kin(vocabulary: Vocabulary, dossier: Dossier, finding: Concept) -> bool:
    disease, id = dossier.disease, finding.finding_id
    if finding.id in dossier.family or disease.id in vocabulary.ancestors(finding.id):
        return True
    if (
        finding.is_disease
        and not finding.is_sign_or_symptom
        and finding in vocabulary.synonymous(disease)
    ):
        return True
    # Heart failure counts as HPO's congestive heart failure, but epilepsy is more than a seizure.
    if id == disease.finding_id:
        return finding.is_disease and not finding.is_sign_or_symptom
    if vocabulary.concept(
        disease.finding_id
    ) == disease and disease.finding_id in vocabulary.ancestors(id):
        return True
    # Headache is filed above migraine, and is its symptom all the same. Mondo also files a
    # syndrome under its features (Barth syndrome under neutropenia), so there only parents count.
    is_feature = disease.is_rare and id.startswith("HP:")
    classes = vocabulary.parents(disease.id) if is_feature else vocabulary.ancestors(disease.id)
    return finding.id in classes and not finding.is_sign_or_symptom


def candidates_of(index: Index, vocabulary: Vocabulary, dossier: Dossier) -> list[Candidate]:
    findings = [
        finding
        for id in dossier.rows
        if (finding := vocabulary.known(id))
        and finding.finding_id == id
        and not exclusion(vocabulary, dossier, finding)
    ]
    totals, parts = index.totals([f.finding_id for f in findings]), Parts(vocabulary, dossier)
    candidates = []
    for finding in findings:
        id = finding.finding_id
        supporting = [row for row in dossier.rows[id] if row.stance == "supports"]
        own = parts.of(finding, supporting, totals.get(id, Totals()))
        candidates.append(Candidate(finding, supporting, own))
    return candidates


def rank(
    vocabulary: Vocabulary, dossier: Dossier, candidates: list[Candidate], weights: Weights
) -> list[Candidate]:
    blend = blend_of(dossier)
    own = {name: sum(map(mul, blend, by_regime)) for name, by_regime in weights.items()}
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
    """The ancestors whose whole name is in this one's. A site makes pain another finding."""
    words = vocabulary.name_words(id)
    return sorted(
        other
        for other in vocabulary.ancestors(id)
        if (theirs := vocabulary.name_words(other)) < words
        and (theirs != {"pain"} or words - theirs <= {"chronic", "acute"})
    )
