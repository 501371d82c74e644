"""A likelihood ratio for each finding and disease, and a prior for each disease.

What a finding says depends on the setting: a fever in everyday practice is not a fever in a
genetics clinic. So there is one set of weights for each, and the findings decide how much each
setting counts. `training.differential` fits them.
"""

import json
from dataclasses import dataclass
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from symptomine.differential.case import Case
from symptomine.differential.features import (
    OF_A_CASE,
    OF_A_DISEASE,
    OF_A_FINDING,
    case_features,
    disease_features,
    finding_features,
    findings_of,
)
from symptomine.differential.links import Origin
from symptomine.differential.matching import INDIRECT, Relation, match
from symptomine.differential.profiles import Flags, Floats, Profiles
from symptomine.vocabulary.lexicon import Vocabulary

WEIGHTS = Path(__file__).parent / "data" / "weights.json"
SETTINGS = ("everyday", "genetic")
# About 5,000 genes cause a disease, and a variant that is worth naming is causal one time in two.
_GENES, _CAUSAL = 5000, 0.5
# The names of each part's weights.
PARTS = {
    "relation": [relation.name.lower() for relation in Relation],
    "origin": [origin.name.lower() for origin in Origin],
    "indirect": list(INDIRECT),
    "gain": list(OF_A_FINDING),
    "trust": list(OF_A_FINDING),
    "prior": list(OF_A_DISEASE),
}


class Weights(NamedTuple):
    """The weights of one setting. All but `prior` are logs of factors."""

    relation: Floats
    origin: Floats
    indirect: Floats
    # How much a match of a finding raises its likelihood ratio, and the power of that ratio.
    gain: Floats
    trust: Floats
    prior: Floats

    @property
    def of_ways(self) -> Floats:
        """The factor for each row of `Match.ways`."""
        direct = np.add.outer(self.relation, self.origin).ravel()
        factors: Floats = np.exp(np.concatenate([direct, self.indirect]))
        return factors


@dataclass(frozen=True)
class Model:
    settings: list[Weights]
    # The log odds of the genetic setting, by `OF_A_CASE`.
    gate: Floats

    @classmethod
    def read(cls, path: Path) -> Self:
        saved = json.loads(path.read_text("utf-8"))
        settings = [
            Weights(
                *(np.array([saved[s][part][n] for n in names]) for part, names in PARTS.items())
            )
            for s in SETTINGS
        ]
        return cls(settings, np.array([saved["gate"][name] for name in OF_A_CASE]))

    def write(self, path: Path) -> None:
        def named(names: list[str], values: Floats) -> dict[str, float]:
            return dict(zip(names, values.round(3).tolist(), strict=True))

        saved = {
            setting: {part: named(names, getattr(weights, part)) for part, names in PARTS.items()}
            for setting, weights in zip(SETTINGS, self.settings, strict=True)
        }
        content = json.dumps({**saved, "gate": named(list(OF_A_CASE), self.gate)}, indent=1)
        path.write_text(content + "\n", "utf-8")


@cache
def built_in_model() -> Model:
    return Model.read(WEIGHTS)


class Scores(NamedTuple):
    """Each array has a column for each disease. The last three have a row for each finding."""

    # The log of the disease's share of belief.
    belief: Floats
    has_gene: Flags
    # The log of the likelihood ratio, averaged over the settings.
    support: Floats
    has: Flags
    has_broader: Flags


def score(profiles: Profiles, vocabulary: Vocabulary, case: Case, model: Model) -> Scores:
    of_findings = finding_features(profiles, vocabulary, case)
    log_odds = model.gate @ case_features(case, of_findings)
    log_shares = -np.logaddexp(0, [log_odds, -log_odds])
    of_ways, gain, trust, prior = (
        np.array([getattr(weights, part) for weights in model.settings])
        for part in ("of_ways", "gain", "trust", "prior")
    )
    totals = prior @ disease_features(profiles, vocabulary, case)
    shape = len(of_findings), len(profiles)
    support, (has, has_broader) = np.zeros(shape), np.zeros((2, *shape), np.bool_)
    for row, (finding, features) in enumerate(zip(findings_of(case), of_findings, strict=True)):
        ways, has[row], has_broader[row] = match(profiles, vocabulary, finding.finding_id)
        ratios = np.log1p(np.exp(gain @ features)[:, None] * (of_ways @ ways))
        ratios *= np.exp(trust @ features)[:, None]
        totals += ratios
        support[row] = np.exp(log_shares) @ ratios
    has_gene = np.zeros(len(profiles), np.bool_)
    linked = (d.id for gene in case.genes for d in vocabulary.diseases_of_gene(gene))
    has_gene[[profiles.diseases[id] for id in linked if id in profiles.diseases]] = True
    if case.genes:
        totals += has_gene * log(1 + _GENES * _CAUSAL / (1 - _CAUSAL) / len(case.genes))
    totals -= np.logaddexp.reduce(totals, axis=1, keepdims=True)
    belief = np.logaddexp.reduce(totals + log_shares[:, None], axis=0)
    return Scores(belief, has_gene, support, has, has_broader)
