"""The parts of the default score: what the papers, and the rest of the index, say of a finding."""

from collections import defaultdict
from collections.abc import Iterable
from math import log, log1p, sqrt

from symptomine.index.rows import Association, Totals
from symptomine.ranking.dossier import Dossier
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_BRANCHES = {
    "HP:0025142": "constitutional", "HP:0012531": "pain", "HP:0002664": "neoplasm",
    "HP:0000707": "nervous", "HP:0011446": "mental", "HP:0025031": "digestive",
    "HP:0002086": "respiratory", "HP:0001626": "cardiovascular", "HP:0000478": "eye",
    "HP:0001574": "skin", "HP:0033127": "musculoskeletal", "HP:0000119": "genitourinary",
    "HP:0001871": "blood", "HP:0002715": "immune",
}  # fmt: skip
# Priors, near the whole corpus's rates and worth a few rows, keep a small index's rates sane.
_SUPPORTED, _CARRIED, _IN_TRIALS, _PROBABILITY, _PRIOR_ROWS = 0.25, 0.33, 0.03, 0.8, 3


def _documents(rows: Iterable[Association]) -> set[str]:
    return {row.document for row in rows}


class Parts:
    """Each name starts with its group, under which `explain_association` reports it."""

    def __init__(self, vocabulary: Vocabulary, dossier: Dossier) -> None:
        self._vocabulary, self._dossier = vocabulary, dossier
        self._support = {
            id: found
            for id, rows in dossier.rows.items()
            if (found := _documents(row for row in rows if row.stance == "supports"))
        }
        self._describing = len(set().union(*self._support.values()))
        self._most = max(map(len, self._support.values()), default=1)
        self._narrower: dict[str, set[str]] = defaultdict(set)
        for id, found in self._support.items():
            for broader in vocabulary.ancestors(id):
                self._narrower[broader] |= found

    def of(
        self, finding: Concept, supporting: list[Association], totals: Totals
    ) -> dict[str, float]:
        vocabulary, id = self._vocabulary, finding.finding_id
        documents = self._support[id]
        count, above = len(documents), vocabulary.ancestors(id) | {id}
        usually = _rate(totals.supported, totals.paired, _SUPPORTED)
        return {
            "papers.all": log1p(count),
            "papers.direct": log1p(len(_documents(filter(self._dossier.is_direct, supporting)))),
            "papers.several": count > 1,
            "papers.share": sqrt(count / (self._describing + _PRIOR_ROWS)),
            "papers.of_the_most": count / self._most,
            "papers.on_a_sign": log1p(count) * finding.is_sign_or_symptom,
            "papers.on_a_usual_symptom": log1p(count) * usually,
            "papers.on_narrower_forms": log1p(len(self._narrower[id] - documents)),
            "stance.best": max(row.probability for row in supporting),
            "stance.mean": sum(row.probability for row in supporting) / len(supporting),
            "specificity.own_share": log((count + 0.5) / (max(count, totals.supported) + 1)),
            "specificity.breadth": log1p(len(vocabulary.descendants(id))),
            "specificity.words": finding.finding_name.count(" "),
            "specificity.unspecified": finding.finding_name.startswith("Abnormal"),
            "kind.sign_or_symptom": finding.is_sign_or_symptom,
            "kind.lab": finding.kind == "lab",
            "kind.disease": finding.is_disease,
            "kind.in_hpo": id.startswith("HP:"),
            "kind.structural": any("morphology" in vocabulary.name_words(other) for other in above),
            "kind.usually_a_symptom": usually,
            "kind.in_definitions": log1p(totals.defined),
            "kind.defining": log((totals.defined + 1) / (totals.supported + 5)),
            "kind.narrated": _rate(totals.carried, totals.supported, _CARRIED),
            "kind.in_trials": _rate(totals.in_trials, totals.supported, _IN_TRIALS),
            "kind.plainly_stated": _rate(totals.per_mille / 1000, totals.supported, _PROBABILITY),
            **{f"kind.{name}": branch in above for branch, name in _BRANCHES.items()},
            **{
                f"study.{study}": log1p(len(_documents(r for r in supporting if r.study == study)))
                for study in ("case_report", "review", "trial")
            },
        }


def _rate(part: float, whole: int, prior: float) -> float:
    return (part + prior * _PRIOR_ROWS) / (whole + _PRIOR_ROWS)
