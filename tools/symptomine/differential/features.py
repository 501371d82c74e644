"""The numbers that the model weighs: of each finding, and of each disease for one patient."""

from collections.abc import Iterator
from math import log

import numpy as np

from symptomine.differential.case import Case
from symptomine.differential.links import Origin
from symptomine.differential.matching import frequencies, share_of
from symptomine.differential.profiles import Floats, Profiles, sums
from symptomine.differential.traits import Commonness, everyday_cases
from symptomine.extraction.claims import GROUPS
from symptomine.extraction.patients import Sex
from symptomine.extraction.qualifiers.group_words import ADULT, OLDER
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

OF_A_FINDING = (
    "constant", "rarity", "everyday_rarity", "is_history", "is_disease", "is_lab",
    "is_everyday_disease", "findings", "alike",
)  # fmt: skip
OF_A_DISEASE = (
    *Commonness._fields,
    *(f"in_{origin.name.lower()}_profile" for origin in Origin),
    "size", "too_young", "too_old", "other_sex", "rarely_this_sex", "papers_on_age",
    "papers_on_sex", "in_history", "absent",
    "findings_in_name", "findings_in_definition", "context_in_name", "context_in_definition",
    "unreported", "everyday_cases_if_brief", "prevalence_if_brief", "documents_if_brief",
)  # fmt: skip
OF_A_CASE = ("constant", "rarity", "everyday_rarity", "is_child")
# Rarities are logs of shares, counted from about the usual one.
_USUAL_SHARE, _RAREST_EVERYDAY = 1e-3, 3e-5
# Findings are alike if they are in one class that is no larger than this share of all findings.
_NARROW_CLASS = 0.03
# A patient is said to be of an unusual age from about half the youngest, or twice the oldest.
_UNUSUAL_AGE = 0.7
# Even a finding that every patient has is missed or not yet there this often.
_MISSED = 0.1


def findings_of(case: Case) -> list[Concept]:
    """The patient's findings that a disease may explain."""
    return case.present + case.history


def finding_features(profiles: Profiles, vocabulary: Vocabulary, case: Case) -> Floats:
    """A row for each of `findings_of`, with a column for each of `OF_A_FINDING`."""
    findings, rows = findings_of(case), []
    classes = [_narrow_classes(profiles, vocabulary, finding.finding_id) for finding in findings]
    for number, finding in enumerate(findings):
        id = finding.finding_id
        everyday = share_of(profiles, profiles.everyday_background, id) + _RAREST_EVERYDAY
        rows.append(
            [
                1,
                log(_USUAL_SHARE / share_of(profiles, profiles.background, id)),
                log(_USUAL_SHARE / everyday),
                number >= len(case.present),
                finding.kind == "disease",
                finding.kind == "lab",
                everyday_cases(finding.id) > 0,
                log(len(findings) / 5),
                log(sum(not classes[number].isdisjoint(other) for other in classes)),
            ]
        )
    return np.array(rows, np.float64).reshape(-1, len(OF_A_FINDING))


def _narrow_classes(profiles: Profiles, vocabulary: Vocabulary, id: str) -> set[str]:
    above = vocabulary.ancestors(id)
    return {id, *(a for a in above if share_of(profiles, profiles.background, a) <= _NARROW_CLASS)}


def case_features(case: Case, of_findings: Floats) -> Floats:
    """What tells a geneticist's case from an everyday one: `OF_A_CASE`."""
    present = of_findings[: len(case.present), 1:3]
    rarities = present.sum(axis=0) / np.sqrt(max(len(present), 1))
    return np.array([1, *rarities, 0.5 if case.age is None else case.age < ADULT])


def absences(profiles: Profiles, vocabulary: Vocabulary, case: Case) -> Iterator[Floats]:
    """For each absent finding, the log of the chance that a patient of each disease lacks it.

    A finding under another absent one says nothing more.
    """
    ids = {finding.finding_id for finding in case.absent}
    for finding in case.absent:
        is_implied = not ids.isdisjoint(vocabulary.ancestors(finding.finding_id))
        share = frequencies(profiles, finding.finding_id) * (not is_implied)
        yield np.log1p(-(1 - _MISSED) * share**2) / np.sqrt(len(ids))


def disease_features(profiles: Profiles, vocabulary: Vocabulary, case: Case) -> Floats:
    """A row for each of `OF_A_DISEASE`, with a column for each disease."""
    papers = dict(zip(GROUPS, profiles.groups.T, strict=True))
    of_age = of_sex = nothing = np.zeros(len(profiles))
    if case.age is not None:
        group = "children" if case.age < ADULT else "adults" if case.age < OLDER else "older_adults"
        of_age = _lift(
            papers[group], papers["children"] + papers["adults"] + papers["older_adults"]
        )
    if case.sex:
        of_sex = _lift(papers[case.sex], papers["female"] + papers["male"])
    known, findings = Commonness(*profiles.commonness.T), max(len(case.present), 1)
    against_sex = _against_sex(profiles.patients, case.sex)
    in_history = nothing.copy()
    named = (profiles.diseases.get(each.id) for each in case.history + case.others)
    in_history[[number for number in named if number is not None]] = 1
    return np.vstack(
        [
            profiles.commonness.T,
            profiles.origins.T,
            np.log(profiles.size),
            *_age_gaps(profiles.patients, case.age),
            against_sex == 1,
            against_sex == 0.5,
            of_age,
            of_sex,
            in_history,
            sum(absences(profiles, vocabulary, case), nothing),
            profiles.shared_words(case.finding_words),
            profiles.shared_words(case.context),
            _unreported(profiles, vocabulary, case),
            # A brief complaint is anyone's. A long list was worked up because it was unusual.
            np.array([known.everyday_cases, known.prevalence, known.documents]) / findings,
        ]
    )


def _unreported(profiles: Profiles, vocabulary: Vocabulary, case: Case) -> Floats:
    """The log of how many of each disease's hallmarks the case does not mention."""
    is_reported = np.zeros(len(profiles.finding_ids), np.bool_)
    for finding in case.present:
        for id in _narrow_classes(profiles, vocabulary, finding.finding_id):
            if (number := profiles.findings.get(id)) is not None:
                is_reported[profiles.below(number) if id == finding.finding_id else number] = True
    links = profiles.links_of(np.flatnonzero(is_reported))
    links = links[profiles.is_foremost[links]]
    reported = sums(profiles.disease[links], profiles.frequency[links] ** 2, len(profiles))
    return np.log1p(profiles.hallmarks - reported)


def _lift(on_group: Floats, on_any: Floats) -> Floats:
    """The log of how much more a disease's papers are about a group than all papers are."""
    usual = (on_group.sum() + 1) / (on_any.sum() + 2)
    lift: Floats = np.log((on_group / usual + 3) / (on_any + 3))
    return lift


def unusual_in(profiles: Profiles, disease: int, case: Case) -> list[str]:
    """Which of the patient's age and sex count clearly against a disease."""
    patients = profiles.patients[disease : disease + 1]
    is_against = {
        "age": max(_age_gaps(patients, case.age)).item() >= _UNUSUAL_AGE,
        "sex": _against_sex(patients, case.sex).item() > 0,
    }
    return [name for name, counts in is_against.items() if counts]


def _age_gaps(patients: Floats, age: float | None) -> tuple[Floats, Floats]:
    """How far the patient is below and above each disease's usual ages, as logs of ratios."""
    youngest, oldest, _ = patients.T
    if age is None:
        return np.zeros(len(patients)), np.zeros(len(patients))
    below, above = np.log((youngest + 1) / (age + 1)), np.log((age + 3) / (oldest + 3))
    return below.clip(0, 2), above.clip(0, 2)


def _against_sex(patients: Floats, sex: Sex | None) -> Floats:
    """1 for a disease of the other sex alone, 0.5 if it mostly is, and otherwise 0 or less."""
    return patients[:, 2] * {"female": -1, "male": 1, None: 0}[sex]
