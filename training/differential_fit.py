"""Fit one setting's weights, by the likelihood of the true disease among all of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from symptomine.differential.features import OF_A_DISEASE
from symptomine.differential.links import Origin
from symptomine.differential.matching import INDIRECT, Relation
from symptomine.differential.model import PARTS, Weights
from symptomine.differential.profiles import Flags, Floats

# How hard the weights are pulled to their starting values, and the belief in the true disease
# below which a case is taken as hopeless.
_PULL, _HOPELESS = 1.0, 1e-4
_START = {
    "relation": {"narrower": -0.5, "broader": -0.2, "sibling": -1.7},
    "indirect": dict.fromkeys(INDIRECT, -0.7),
    "gain": {"constant": 4.5, "rarity": 0.6},
    "trust": {"is_history": -0.7, "findings": -0.2, "alike": -0.2},
    "prior": {
        "documents": 0.15, "too_young": -2.0, "too_old": -1.0, "other_sex": -4.0,
        "rarely_this_sex": -1.0, "absent": 0.5, "size": -0.5, "unreported": -0.5,
        "findings_in_name": 0.3, "findings_in_definition": 0.3, "context_in_name": 0.5,
        "context_in_definition": 0.5,
    },
}  # fmt: skip
_START_OF_PRIOR = {
    "everyday": {"is_everyday": 1.5, "everyday_cases": 0.2},
    "genetic": {"in_omim": 1.0, "has_gene": 1.0, "in_omim_profile": 1.0},
}
# These keep every weight to what a physician would expect.
_BOUNDS = {
    "absent": (1, None),
    "too_young": (-2.5, -0.5),
    "too_old": (-1.5, 0),
    "other_sex": (None, -4),
    "rarely_this_sex": (-1.2, -0.5),
    # Nearly all the written cases are of listed diseases, and far fewer real ones are.
    "is_everyday": (0, 2),
    "everyday_cases": (0, None),
    "prevalence": (0, None),
    "papers_on_age": (0, None),
    "papers_on_sex": (0, None),
    "in_history": (0, None),
    # A first paper on a disease must not count against it.
    **{f"in_{origin.name.lower()}_profile": (0, None) for origin in Origin},
    "everyday_cases_if_brief": (0, None),
    "is_finding": (None, 0),
    # Real notes have more words that are beside the point than the written cases do.
    "context_in_name": (0, 1.2),
    "context_in_definition": (0, 1.2),
}


class Example(NamedTuple):
    """One case, against a sample of the diseases."""

    # By finding, sampled disease and way of matching.
    ways: Floats
    of_findings: Floats
    of_diseases: Floats
    # The log of how many diseases each sampled one stands for.
    stands_for: Floats
    is_true: Flags
    weight: float


_GENETIC_BOUNDS = {
    # Papers list as absent the findings that they expected, so a free fit would count an absent
    # finding for the disease.
    "absent": (0.3, None),
    # Each disease has about as many published patients here, however common it is, so a free fit
    # would learn no prior.
    "prevalence_if_brief": (0.7, None),
    "documents_if_brief": (0.7, None),
}


def starting_weights(setting: str) -> Weights:
    start = _START | {"prior": _START["prior"] | _START_OF_PRIOR[setting]}
    parts = ([start.get(part, {}).get(n, 0.0) for n in names] for part, names in PARTS.items())
    return Weights(*map(np.array, parts))


def _unpacked(values: Floats) -> Weights:
    return Weights(*np.split(values, np.cumsum([len(names) for names in PARTS.values()])[:-1]))


def fit(examples: Sequence[Example], setting: str) -> Weights:
    """The examples all have the same number of sampled diseases."""
    ways, of_findings = (np.concatenate([e[part] for e in examples]) for part in (0, 1))
    of_diseases, stands_for, is_true, weight = map(np.array, list(zip(*examples, strict=True))[2:])
    lengths = np.array([len(example.ways) for example in examples])
    owner, starts = np.repeat(np.arange(len(examples)), lengths), lengths.cumsum() - lengths
    start, flat = np.concatenate(starting_weights(setting)), ways.reshape(-1, ways.shape[2])
    by_disease = of_diseases.reshape(-1, len(OF_A_DISEASE))

    def loss(values: Floats) -> tuple[float, Floats]:
        weights = _unpacked(values)
        gain, trust = (np.exp(of_findings @ w)[:, None] for w in (weights.gain, weights.trust))
        excess = gain * (flat @ weights.of_ways.astype(flat.dtype)).reshape(ways.shape[:2])
        support = trust * np.log1p(excess)
        totals = np.add.reduceat(support, starts) + stands_for
        totals += (by_disease @ weights.prior).reshape(totals.shape)
        belief = np.exp(totals - totals.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        true = (belief * is_true).sum(axis=1, keepdims=True)
        # The slopes of the loss, by each disease's total and then by each match.
        by_total = weight[:, None] * belief * (true - is_true) / (true + _HOPELESS)
        by_excess = by_total[owner] * trust / (1 + excess)
        by_way = (by_excess * gain).astype(flat.dtype).ravel() @ flat * weights.of_ways
        direct = by_way[: -len(INDIRECT)].reshape(len(Relation), len(Origin))
        slopes = Weights(
            direct.sum(axis=1),
            direct.sum(axis=0),
            by_way[-len(INDIRECT) :],
            (by_excess * excess).sum(axis=1) @ of_findings,
            (by_total[owner] * support).sum(axis=1) @ of_findings,
            by_total.ravel() @ by_disease,
        )
        moved = values - start
        total = _PULL * moved @ moved / 2 - weight @ np.log(true[:, 0] + _HOPELESS)
        return total, np.concatenate(slopes) + _PULL * moved

    limits = _BOUNDS | (_GENETIC_BOUNDS if setting == "genetic" else {})
    bounds = [limits.get(name, (None, None)) for names in PARTS.values() for name in names]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-5)
    return _unpacked(found.x)
