"""The findings to ask about next: those whose answer best separates the leading diseases."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from symptomine.differential.case import Case
from symptomine.differential.matching import TOO_GENERAL
from symptomine.differential.profiles import Floats, Profiles
from symptomine.differential.ranking import Suggestion
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

_LEADERS, _QUESTIONS = 5, 3
# Scores are divided by this, so that a clear leader is still set against its rivals.
_TEMPERATURE = 2
# The chance of a finding in a disease whose profile lacks it, and the most for one that has it.
_UNLISTED, _MOST = 0.05, 0.9
_WORTH_ASKING = 0.4
# Something to ask or to look for comes before a test, or another diagnosis.
_EASE = {"symptom": 1.0, "lab": 0.6, "disease": 0.5}
_ONLY_IN = {"female": {"HP:0010460", "HP:0000140", "HP:0002686"}, "male": {"HP:0010461"}}


class Question(NamedTuple):
    finding: Concept
    # The leaders that are cited for it.
    favours: list[Suggestion]


def questions(
    profiles: Profiles, vocabulary: Vocabulary, case: Case, found: Sequence[Suggestion]
) -> list[Question]:
    leaders = found[:_LEADERS]
    if len(leaders) < 2:
        return []
    ids, own, chances = _chances(profiles, vocabulary, leaders)
    belief = np.exp([(leader.score - leaders[0].score) / _TEMPERATURE for leader in leaders])
    belief /= belief.sum()
    # The mutual information between the answer and the disease.
    information = _entropy(chances @ belief) - _entropy(chances) @ belief
    findings = [vocabulary.concept(id) for id in ids]
    information *= [_EASE.get(finding.kind, 0) for finding in findings]
    known = {finding.finding_id for finding in case.present + case.absent + case.history}
    known |= {leader.disease.finding_id for leader in leaders}
    known = known.union(
        *(organs for sex, organs in _ONLY_IN.items() if case.sex not in (sex, None))
    )
    implied = set(TOO_GENERAL).union(*map(vocabulary.ancestors, known))
    chosen: list[Question] = []
    for n in np.argsort(-information.round(6), kind="stable").tolist():
        favours = [each for each, x in zip(leaders, own[n], strict=True) if x >= _WORTH_ASKING]
        above = {ids[n], *vocabulary.ancestors(ids[n])}
        is_new = ids[n] not in implied and known.isdisjoint(above) and not findings[n].is_vague
        # A second question for the same diseases would tell little more than the first.
        is_telling = 0 < len(favours) < len(leaders) and all(favours != q.favours for q in chosen)
        if is_new and is_telling and len(chosen) < _QUESTIONS:
            chosen.append(Question(findings[n], favours))
            known.add(ids[n])
            implied |= above
    return chosen


def _chances(
    profiles: Profiles, vocabulary: Vocabulary, leaders: Sequence[Suggestion]
) -> tuple[list[str], Floats, Floats]:
    """The leaders' findings, and each leader's chance of each: as cited, and with related forms."""
    columns = {leader.number: n for n, leader in enumerate(leaders)}
    links = np.flatnonzero(np.isin(profiles.disease, list(columns)) & profiles.is_citable)
    linked = [id.decode() for id in profiles.finding_ids[profiles.finding[links]].tolist()]
    rows = {id: n for n, id in enumerate(sorted(filter(vocabulary.known, set(linked))))}
    lacking = np.ones((len(rows), len(leaders)))
    for id, link in zip(linked, links, strict=True):
        if id in rows:
            # Sources that agree make a finding likelier.
            lacking[rows[id], columns[profiles.disease[link]]] *= 1 - profiles.frequency[link]
    own = 1 - lacking
    chances = own.copy()
    for id, row in rows.items():
        for broader in (rows[each] for each in vocabulary.ancestors(id) if each in rows):
            chances[broader] = np.maximum(chances[broader], own[row])
            chances[row] = np.maximum(chances[row], own[broader] / 2)
    return list(rows), own, chances.clip(_UNLISTED, _MOST)


def _entropy(chance: Floats) -> Floats:
    return -chance * np.log(chance) - (1 - chance) * np.log1p(-chance)
