"""The diseases to list for a case, best first."""

from collections import Counter
from math import log
from typing import NamedTuple

import numpy as np

from symptomine.differential.case import Case
from symptomine.differential.model import Scores
from symptomine.differential.profiles import Profiles
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_LISTED = 600
# A series such as "Usher syndrome type 1, 2, 3..." gets two lines, and up to five for forms that
# each hold this share of the belief.
_LEAST_LINES, _MOST_LINES, _LIKELY = 2, 5, 0.015


class Suggestion(NamedTuple):
    disease: Concept
    # Its place in the profiles.
    number: int
    # The log of how much more it is believed than the average disease.
    score: float
    # The further numbered forms of it, which get no line.
    forms: list[Concept]


def ranked(
    profiles: Profiles, vocabulary: Vocabulary, case: Case, scores: Scores, exact: bool = False
) -> list[Suggestion]:
    """The diseases cited for a present finding or, unless `exact`, for a broader one or a gene."""
    present = len(case.present)
    is_backed = scores.has[:present].any(axis=0)
    if not exact:
        is_backed |= scores.has_broader[:present].any(axis=0) | scores.has_gene
    numbers = np.flatnonzero(is_backed)
    values = (scores.belief[numbers] + log(max(len(profiles), 1))).round(3)
    best = np.lexsort((profiles.disease_ids[numbers], -values))[:_LISTED]
    given = {finding.finding_id for finding in case.present}
    lacking = {finding.id for finding in case.absent}
    found, lines, first = [], Counter[int](), dict[int, Suggestion]()
    for number, value in zip(numbers[best].tolist(), values[best].tolist(), strict=True):
        disease = vocabulary.concept(profiles.disease_ids[number].decode())
        if disease.id in lacking or _is_a_finding(vocabulary, disease, given):
            continue
        series = int(profiles.series[number])
        lines[series] += 1
        room = _MOST_LINES if scores.belief[number] >= log(_LIKELY) else _LEAST_LINES
        if lines[series] > room and not scores.has_gene[number]:
            first[series].forms.append(disease)
        else:
            found.append(Suggestion(disease, number, value, []))
            first.setdefault(series, found[-1])
    return found


def _is_a_finding(vocabulary: Vocabulary, disease: Concept, findings: set[str]) -> bool:
    """One of the patient's findings under another name does not explain them."""
    return disease.finding_id in findings or (
        disease.kind != "disease"
        and not findings.isdisjoint(vocabulary.ancestors(disease.finding_id))
    )
