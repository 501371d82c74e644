"""The features of the default score: what the papers, and the rest of the index, say of a finding.

Each name starts with its group, under which `explain_association` reports it.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from symptomine.counting.records import Totals
from symptomine.extraction.study import Study
from symptomine.ranking.finding_counts import FindingCounts
from symptomine.store.facts import Integers
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES
from symptomine.vocabulary.lexicon import Vocabulary

Floats = NDArray[np.float64]

_BRANCHES = {
    "HP:0025142": "constitutional", "HP:0012531": "pain", "HP:0002664": "neoplasm",
    "HP:0000707": "nervous", "HP:0011446": "mental", "HP:0025031": "digestive",
    "HP:0002086": "respiratory", "HP:0001626": "cardiovascular", "HP:0000478": "eye",
    "HP:0001574": "skin", "HP:0033127": "musculoskeletal", "HP:0000119": "genitourinary",
    "HP:0001871": "blood", "HP:0002715": "immune",
}  # fmt: skip
_BY_THE_VOCABULARY = (
    *("specificity.breadth", "specificity.words", "specificity.unspecified"),
    *("kind.sign_or_symptom", "kind.lab", "kind.disease", "kind.in_hpo", "kind.structural"),
    *(f"kind.{name}" for name in _BRANCHES.values()),
)
_STUDIES: tuple[Study, ...] = ("case_report", "review", "trial")
# Priors, near the whole corpus's rates and worth a few rows, keep a small index's rates sane.
_SUPPORTED, _CARRIED, _IN_TRIALS, _PROBABILITY, _PRIOR_ROWS = 0.25, 0.33, 0.03, 0.8, 3


@lru_cache(50_000)
def by_the_vocabulary(vocabulary: Vocabulary, id: str) -> bytes:
    """As the bytes of its floats, since thousands of those are joined fastest."""
    finding, above = vocabulary.concept(id), vocabulary.ancestors(id) | {id}
    features = (
        np.log1p(len(vocabulary.descendants(id))),
        finding.finding_name.count(" "),
        finding.finding_name.startswith("Abnormal"),
        *(finding.is_sign_or_symptom, finding.kind == "lab", finding.is_disease),
        id.startswith(PHENOTYPE_PREFIXES),
        any("morphology" in vocabulary.name_words(other) for other in above),
        *(branch in above for branch in _BRANCHES),
    )
    return np.array(features, float).tobytes()


def features_of(
    vocabulary: Vocabulary, counts: FindingCounts, totals: Totals, places: Integers
) -> dict[str, Floats]:
    """For the findings at these places in the counts."""
    ids = [counts.findings[place] for place in places.tolist()]
    known = b"".join([by_the_vocabulary(vocabulary, id) for id in ids])
    columns = np.frombuffer(known).reshape(-1, len(_BY_THE_VOCABULARY)).T
    fixed = dict(zip(_BY_THE_VOCABULARY, columns, strict=True))
    paired, supported, carried, in_trials, per_mille, defined = (
        column[counts.numbers[places]].astype(float) for column in totals
    )
    usually_a_symptom = _rate(supported, paired, _SUPPORTED)
    every = counts.documents()
    count, papers = every[places], np.log1p(every[places])
    return {
        "papers.all": papers,
        "papers.direct": np.log1p(counts.documents(direct=True)[places]),
        "papers.several": 1.0 * (count > 1),
        "papers.share": np.sqrt(count / (counts.supporting() + _PRIOR_ROWS)),
        "papers.of_the_most": count / every.max(initial=1),
        "papers.on_a_sign": papers * fixed["kind.sign_or_symptom"],
        "papers.on_a_usual_symptom": papers * usually_a_symptom,
        "papers.on_narrower_forms": np.log1p(counts.on_narrower_forms()[places]),
        "stance.best": counts.best_probabilities()[places],
        "stance.mean": counts.mean_probabilities()[places],
        "specificity.own_share": np.log((count + 0.5) / (np.maximum(count, supported) + 1)),
        **fixed,
        "kind.usually_a_symptom": usually_a_symptom,
        "kind.in_definitions": np.log1p(defined),
        "kind.defining": np.log((defined + 1) / (supported + 5)),
        "kind.narrated": _rate(carried, supported, _CARRIED),
        "kind.in_trials": _rate(in_trials, supported, _IN_TRIALS),
        "kind.plainly_stated": _rate(per_mille / 1000, supported, _PROBABILITY),
        **{f"study.{study}": np.log1p(counts.documents(study=study)[places]) for study in _STUDIES},
    }


def _rate(part: Floats, whole: Floats, prior: float) -> Floats:
    return (part + prior * _PRIOR_ROWS) / (whole + _PRIOR_ROWS)
