"""Fit the default ranking's weights on an index of the corpus, and cross-validate them by disease."""

import argparse
import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from evals.gold import RANKING_SETS, Item, Listed, matching, query_for, ranking_figures, read_set
from symptomine.errors import SymptomineError
from symptomine.index.rows import Scope
from symptomine.library import Library, open_library
from symptomine.ranking import learned
from symptomine.ranking.dossier import gather
from symptomine.ranking.learned import Candidate, Weights
from symptomine.settings import load_settings
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease

_FOLDS = 5
# purpura_original is only reported. Each other set's weight is shared among its diseases.
_SET_WEIGHTS = {"purpura_extended": 1.0, "common": 1.0, "rare": 1.0}
_REGULARISATION = 0.003


@dataclass
class Case:
    set_name: str
    item: Item
    disease: Concept | None
    candidates: list[Candidate]

    @property
    def fold(self) -> int:
        """By disease, so one that is in two sets is never on both sides."""
        return zlib.crc32((self.disease.id if self.disease else "").encode()) % _FOLDS


def _listed(candidate: Candidate) -> Listed:
    return Listed(candidate.finding.finding_id, candidate.finding.finding_name)


def load_cases(library: Library, gold: Path) -> list[Case]:
    cases = []
    for name in RANKING_SETS:
        for item in read_set(gold, name):
            try:
                disease = resolve_disease(library.vocabulary, query_for(item))
            except SymptomineError:
                cases.append(Case(name, item, None, []))
                continue
            dossier = gather(
                library.index, library.vocabulary, disease, Scope(("literature",)), True
            )
            candidates = learned.candidates_of(library.index, library.vocabulary, dossier)
            cases.append(Case(name, item, disease, candidates))
    return cases


def fit(cases: list[Case]) -> Weights:
    """One set of weights for all diseases, plus a penalised difference for the rare ones."""
    cases = [case for case in cases if case.set_name in _SET_WEIGHTS and case.candidates]
    sizes = {name: sum(case.set_name == name for case in cases) for name in _SET_WEIGHTS}
    names = list(cases[0].candidates[0].parts)
    rows, rare, right, weights = [], [], [], []
    for case in cases:
        assert case.disease
        for candidate in case.candidates:
            rows.append([candidate.parts[name] for name in names])
            rare.append(case.disease.is_rare)
            right.append(bool(matching(_listed(candidate), case.item["symptoms"])))
            weights.append(
                _SET_WEIGHTS[case.set_name] / sizes[case.set_name] / len(case.candidates) ** 0.5
            )
    parts, is_rare = np.array(rows, float), np.array(rare, float)[:, None]
    mean, spread = parts.mean(0), parts.std(0) + 1e-9
    scaled = (parts - mean) / spread
    model = LogisticRegression(C=1 / _REGULARISATION / sum(weights), max_iter=2000)
    model.fit(np.hstack([scaled, scaled * is_rare, is_rare * 10]), right, weights)
    shared, difference, shift = np.split(model.coef_[0], [len(names), 2 * len(names)])
    fitted = {}
    for group, slopes, intercept in (
        ("common", shared / spread, model.intercept_[0]),
        ("rare", (shared + difference) / spread, model.intercept_[0] + 10 * shift[0]),
    ):
        values = [intercept - slopes @ mean, *slopes]
        fitted[group] = {
            n: round(float(v), 4) for n, v in zip(["baseline", *names], values, strict=True)
        }
    return fitted


def cross_validate(library: Library, cases: list[Case], ubiquitous: list[Item]) -> None:
    figures = defaultdict(list)
    for fold in range(_FOLDS):
        weights = fit([case for case in cases if case.fold != fold])
        for case in (case for case in cases if case.fold == fold):
            ranked = (
                learned.rank(library.vocabulary, case.disease, case.candidates, weights)
                if case.disease
                else []
            )
            figures[case.set_name].append(
                ranking_figures(list(map(_listed, ranked)), case.item, ubiquitous)
            )
    for name in RANKING_SETS:
        means = (
            f"{key} {np.mean([row[key] for row in figures[name]]):.3f}" for key in figures[name][0]
        )
        print(f"{name:18}", *means, sep="  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("--index")
    arguments = parser.parse_args()
    library = open_library(load_settings(arguments.index), print)
    cases = load_cases(library, arguments.gold)
    print(f"Cross-validated in {_FOLDS} folds by disease:")
    cross_validate(library, cases, read_set(arguments.gold, "ubiquitous"))
    learned.WEIGHTS.write_text(json.dumps(fit(cases), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
