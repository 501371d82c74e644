"""Fit the default ranking's weights on an index of the corpus, and cross-validate by disease."""

import argparse
import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from evals.gold import (
    RANKING_SETS,
    Item,
    Listed,
    matching,
    query_for,
    ranking_figures,
    read_set,
    textbook_counts,
)
from symptomine.library import Library
from symptomine.opening import open_library
from symptomine.queries.tool import Filters
from symptomine.ranking import scorer as shipped
from symptomine.ranking.features import Floats, curated_share
from symptomine.ranking.learned import Candidate, Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.scorer import Scorer
from symptomine.settings import load_settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease
from symptomine.vocabulary.roles import usual_role
from training.textbook import textbook_lists

_FOLDS, _HIDDEN, _STEPS = 3, 12, 200
# One network's order of a list changes much with its seed, so several are averaged.
_NETWORKS = 6
_DEFAULT, _PAPERS = Filters().scope_with_packs, Scope(("literature",))
# A few years of the corpus stand for the small index that most users have.
_FEW_PAPERS = Scope(("literature",), 2012, 2015)
# How much each kind of case counts. The others are only reported.
SHARES = {
    "lists": 1.0, "lists, papers": 0.5, "lists, few papers": 0.15, "annotated": 0.3,
    "purpura_extended": 0.15, "common": 0.15,
}  # fmt: skip
# A finding's gain is 1 if it is cardinal. These are those of other true findings and their kin.
_ALSO, _NEAR = 0.3, 0.1
# More or surer evidence must never lower a score, whatever the noisy lists suggest.
_NEVER_NEGATIVE = ("papers.", "stance.", "study.", "curated.")
# Only so many of a long list's findings are learnt from: those with the most papers.
_MOST_CANDIDATES = 150
_BY_PAPERS = Scorer(["papers.all"], *map(np.array, ([0.0], [[0.1]], [0.0], [1.0], 0.0)))


@dataclass
class Case:
    kind: str
    item: Item
    profile: DiseaseProfile
    # A row for each candidate that is learnt from.
    features: dict[str, Floats]
    gains: list[float]

    @property
    def fold(self) -> int:
        """By disease, so one that is in two sets is never on both sides."""
        return zlib.crc32(self.profile.disease.id.encode()) % _FOLDS


def _listed(candidate: Candidate) -> Listed:
    return Listed(candidate.finding.finding_id, candidate.finding.finding_name)


def _gain(library: Library, item: Item, candidate: Candidate) -> float:
    listed = _listed(candidate)
    if "symptoms" in item:
        found = matching(listed, item["symptoms"])
        return max((item["symptoms"][n].get("gain", 1.0) for n in found), default=0.0)
    if matching(listed, item["cardinal"]):
        return 1.0
    if matching(listed, item["also"]):
        return _ALSO
    ids = {id for entry in item["cardinal"] + item["also"] for id in entry["ids"]}
    return _NEAR * (not ids.isdisjoint(library.vocabulary.parents(listed.id)))


def _case(library: Library, kind: str, item: Item, scope: Scope) -> Case:
    disease = resolve_disease(library.vocabulary, query_for(item))
    profile = DiseaseProfile(library, disease, scope, True)
    ranking = Ranking(library, profile, _BY_PAPERS)
    usable = [c for c in ranking.candidates if not c.is_doubtful]
    kept = usable[:_MOST_CANDIDATES]
    kept += [c for c in usable[_MOST_CANDIDATES:] if c.finding.finding_id in profile.curated]
    features = {name: column[[c.place for c in kept]] for name, column in ranking.features.items()}
    return Case(kind, item, profile, features, [_gain(library, item, c) for c in kept])


def _annotated(library: Library, barred: set[str]) -> Iterator[Item]:
    """Rare diseases with HPO's annotations as their lists, which papers alone must then find."""
    vocabulary = library.vocabulary
    diseases: dict[Concept, None] = {
        disease: None for id, _ in vocabulary.curated_blocks() for disease in vocabulary.by_id(id)
    }
    papers = library.index.support_counts([disease.id for disease in diseases], _PAPERS)
    for disease in diseases:
        if papers.get(disease.id, 0) >= 15 and disease.id not in barred and disease.is_rare:
            symptoms = [
                {
                    "ids": [id, *vocabulary.parents(id), *vocabulary.children(id)],
                    "names": [],
                    "gain": _ALSO + (1 - _ALSO) * curated_share(annotations),
                }
                for id, annotations in vocabulary.curated_findings(disease).items()
            ]
            if len(symptoms) >= 10:
                yield {"disease": disease.id, "name": disease.id, "symptoms": symptoms}


def load_cases(library: Library, gold: Path) -> list[Case]:
    """The diseases of `textbook` and `rare` are in no case of their kind that is learnt from."""
    sets = {name: read_set(gold, name) for name in (*RANKING_SETS, "textbook")}
    barred = {name: {item["disease"] for item in items} for name, items in sets.items()}
    cases = [
        _case(library, name, item, _DEFAULT if name == "textbook" else _PAPERS)
        for name, items in sets.items()
        for item in items
    ]
    scopes = {"lists": _DEFAULT, "lists, papers": _PAPERS, "lists, few papers": _FEW_PAPERS}
    for item in textbook_lists(library.vocabulary):
        if item["disease"] not in barred["textbook"]:
            cases += [_case(library, kind, item, scope) for kind, scope in scopes.items()]
    annotated = _annotated(library, barred["rare"] | barred["textbook"])
    return cases + [_case(library, "annotated", item, _PAPERS) for item in annotated]


def fit(cases: Sequence[Case]) -> Scorer:
    """The loss orders each list by its gains, and makes a score the chance of any gain."""
    cases = [case for case in cases if case.kind in SHARES and any(case.gains)]
    names, sizes = list(cases[0].features), Counter(case.kind for case in cases)
    table = np.concatenate([np.column_stack(list(case.features.values())) for case in cases])
    mean, spread = table.mean(0), table.std(0) + 1e-6
    inputs = torch.tensor((table - mean) / spread, dtype=torch.float32)
    gains = torch.tensor([gain for case in cases for gain in case.gains])
    lengths = torch.tensor([len(case.gains) for case in cases])
    owner = torch.arange(len(cases)).repeat_interleave(lengths)
    shares = torch.tensor([SHARES[case.kind] / sizes[case.kind] for case in cases])[owner]
    floors = torch.tensor([0 if name.startswith(_NEVER_NEGATIVE) else -np.inf for name in names])

    def by_case(values: Tensor) -> Tensor:
        return torch.zeros(len(cases)).index_add(0, owner, values)[owner]

    def network(seed: int) -> tuple[Tensor, ...]:
        torch.manual_seed(seed)
        hidden, output = nn.Linear(len(names), _HIDDEN), nn.Linear(_HIDDEN, 1)
        optimiser = torch.optim.AdamW(
            [*hidden.parameters(), *output.parameters()], 0.03, weight_decay=0.1
        )
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, _STEPS)
        for _ in range(_STEPS):
            odds = output(hidden(inputs).tanh())[:, 0]
            in_order = -gains / by_case(gains) * (odds - by_case(odds.exp()).log())
            known = nn.functional.binary_cross_entropy_with_logits(
                odds, (gains >= _ALSO).float(), reduction="none"
            )
            optimiser.zero_grad()
            (shares @ (in_order + known / lengths[owner])).backward()
            optimiser.step()
            schedule.step()
            hidden.weight.data.clamp_(min=floors)
            output.weight.data.clamp_(min=0)
        return hidden.weight.T, hidden.bias, output.weight[0], output.bias

    # Side by side, the networks are one wide network whose output is their mean.
    layers = zip(*map(network, range(_NETWORKS)), strict=True)
    first, bias, output, base = (torch.cat(each, -1).detach().double().numpy() for each in layers)
    return Scorer(names, mean, first / spread[:, None], bias, output / _NETWORKS, base.mean())


def figures_of(library: Library, case: Case, scorer: Scorer, ubiquitous: list[Item]) -> Item:
    listed = Ranking(library, case.profile, scorer).listed()[:25]
    if "symptoms" in case.item:
        return ranking_figures(list(map(_listed, listed)), case.item, ubiquitous) | {"cases": 1}
    lines = [
        _listed(c)._asdict()
        | {"also_as": [finding.finding_name for finding in c.folded[:3]]}
        | {"role": usual_role(library.vocabulary, c.finding.finding_id)}
        for c in listed
    ]
    return dict(textbook_counts(lines, case.item))


def report(library: Library, cases: Sequence[Case], scorers: Sequence[Scorer], gold: Path) -> None:
    """Each case is ranked by the scorer of its fold."""
    sums = defaultdict[str, Counter[str]](Counter)
    ubiquitous = read_set(gold, "ubiquitous")
    for case in (case for case in cases if case.kind not in ("annotated", "lists, few papers")):
        sums[case.kind].update(figures_of(library, case, scorers[case.fold], ubiquitous))
    wholes = {"cardinal": "wanted", "known": "lines", "role": "known"}
    for kind, own in sums.items():
        parts = dict.fromkeys(own.keys() - {"cases"}, "cases") if "cases" in own else wholes
        print(f"{kind:18}", *(f"{n} {own[n] / own[parts[n]]:.3f}" for n in own if n in parts))


def write(scorer: Scorer) -> None:
    values = {"names": scorer.names} | {
        name: np.vectorize(lambda x: float(f"{x:.5g}"))(getattr(scorer, name)).tolist()
        for name in Scorer._fields[1:]
    }
    rows = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in values.items())
    shipped.WEIGHTS.write_text("{\n" + ",\n".join(rows) + "\n}\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, help="The folder of gold sets.")
    parser.add_argument("--index")
    arguments = parser.parse_args()
    library = open_library(load_settings(arguments.index), print)
    library.vocabulary.preload()
    cases = load_cases(library, arguments.gold)
    print("By the number of papers alone:")
    report(library, cases, [_BY_PAPERS] * _FOLDS, arguments.gold)
    print(f"Cross-validated in {_FOLDS} folds by disease:")
    scorers = [fit([case for case in cases if case.fold != fold]) for fold in range(_FOLDS)]
    report(library, cases, scorers, arguments.gold)
    write(fit(cases))


if __name__ == "__main__":
    main()
