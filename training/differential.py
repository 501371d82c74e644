"""Fit the differential's weights on an index that holds the built-in pack.

The genetic setting is fitted to the published patients, and the everyday one to everyday_cases.tsv.
"""

import argparse
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from symptomine.differential.features import (
    OF_A_CASE,
    case_features,
    disease_features,
    finding_features,
    findings_of,
)
from symptomine.differential.links import DEFAULT_SCOPE
from symptomine.differential.matching import match
from symptomine.differential.model import SETTINGS, WEIGHTS, Model, Weights
from symptomine.differential.profile_cache import profiles_of
from symptomine.differential.profiles import Floats, Profiles
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.settings import load_settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.lexicon import Vocabulary
from training.differential_cases import Solved, blurred, briefly, gold_cases, written_cases
from training.differential_fit import Example, fit, starting_weights

FOLDS = 5
# Each case is set against its likeliest diseases, and against a weighted sample of the rest.
_LIKELIEST, _SAMPLED = 100, 100
# Each kind of case counts this much as the other, so that no setting is ever ruled out.
_MISLABELLED = 0.02


def fold_of(solved: Solved) -> int:
    """The patients of one disease are in one fold."""
    return zlib.crc32("".join(solved.diseases[:1]).encode()) % FOLDS


class Trainer:
    def __init__(self, library: Library, scope: Scope, patients: Sequence[Solved]) -> None:
        profiles, vocabulary = profiles_of(library, scope), library.vocabulary
        written = written_cases(library)
        unseen = [patient for patient in patients if not patient.is_in_profiles]
        self._cases = [
            [each for each in cases if each.case.present and _true_ones(profiles, each)]
            for cases in (written + blurred(vocabulary, written) + briefly(written), unseen)
        ]
        self._examples = [
            _examples(profiles, vocabulary, cases, starting_weights(setting))
            for cases, setting in zip(self._cases, SETTINGS, strict=True)
        ]
        self._of_cases = [
            [case_features(s.case, e.of_findings) for s, e in zip(cases, examples, strict=True)]
            for cases, examples in zip(self._cases, self._examples, strict=True)
        ]
        self._everyday = fit(self._examples[0], "everyday")

    def model(self, without_fold: int | None = None) -> Model:
        kept = [n for n, each in enumerate(self._cases[1]) if fold_of(each) != without_fold]
        genetic = fit([self._examples[1][n] for n in kept], "genetic")
        gate = _fit_gate(self._of_cases[0], [self._of_cases[1][n] for n in kept])
        return Model([self._everyday, genetic], gate)


def _true_ones(profiles: Profiles, solved: Solved) -> list[int]:
    return [profiles.diseases[id] for id in solved.diseases if id in profiles.diseases]


def _examples(
    profiles: Profiles, vocabulary: Vocabulary, cases: list[Solved], weights: Weights
) -> list[Example]:
    lots = np.random.default_rng(0)

    @lru_cache(200)
    def ways_of(id: str) -> Floats:
        return match(profiles, vocabulary, id).ways.astype(np.float32)

    def example(solved: Solved) -> Example:
        case, true = solved.case, _true_ones(profiles, solved)
        ways = [ways_of(finding.finding_id) for finding in findings_of(case)]
        of_findings = finding_features(profiles, vocabulary, case)
        of_diseases = disease_features(profiles, vocabulary, case)
        totals = _totals(weights, ways, of_findings, of_diseases)
        totals[true] = np.inf
        rest, likeliest = np.split(totals.argsort(), [-_LIKELIEST])
        chances = np.exp((totals[rest] - totals[rest[-1]]) / 2)
        chances /= chances.sum()
        drawn = lots.choice(len(rest), _SAMPLED, p=chances)
        sample = np.concatenate([likeliest, rest[drawn]])
        return Example(
            np.array([each[:, sample].T for each in ways]),
            of_findings,
            of_diseases[:, sample].T,
            np.concatenate([np.zeros(_LIKELIEST), -np.log(_SAMPLED * chances[drawn])]),
            np.isin(sample, true),
            solved.weight,
        )

    return list(map(example, cases))


def _totals(
    weights: Weights, ways: list[Floats], of_findings: Floats, of_diseases: Floats
) -> Floats:
    totals, of_ways = weights.prior @ of_diseases, weights.of_ways.astype(np.float32)
    for each, features in zip(ways, of_findings, strict=True):
        gain, trust = np.exp([weights.gain @ features, weights.trust @ features])
        totals += trust * np.log1p(gain * (of_ways @ each))
    return totals


def _fit_gate(everyday: list[Floats], genetic: list[Floats]) -> Floats:
    """A logistic regression in which both kinds of case weigh the same."""

    def loss(gate: Floats) -> float:
        margins = -np.array(everyday) @ gate, np.array(genetic) @ gate
        return sum(float(np.mean(np.logaddexp(0, -m) + _MISLABELLED * m)) for m in margins)

    gate: Floats = minimize(loss, np.zeros(len(OF_A_CASE))).x
    return gate


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--index")
    options = parser.parse_args()
    opened = open_library(load_settings(options.index))
    trainer = Trainer(opened, DEFAULT_SCOPE, gold_cases(opened, options.gold, "patients"))
    trainer.model().write(WEIGHTS)
