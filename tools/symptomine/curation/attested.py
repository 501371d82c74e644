"""Every finding that a paper gives a disease, in order of the evidence for it."""

from typing import Literal, NamedTuple

from symptomine.extraction.claims import Association
from symptomine.extraction.clarity import is_clear
from symptomine.library import Library
from symptomine.ranking.profile import DiseaseProfile, by_finding, is_own_support
from symptomine.ranking.quotes import papers_of
from symptomine.vocabulary.commonness import commonness
from symptomine.vocabulary.concept import Concept

# No quote is clear; only minor subtypes have it; it is the disease itself, its class or a subtype.
Doubt = Literal["unclear", "subtype", "itself"]
# A sentence counts in full if it is clear, describes the disease, and names the disease itself.
# These are the shares that are left where it falls short. They are set by judgement, not fitted.
_UNCLEAR, _PRESUPPOSING, _CARRIED, _OF_A_MINOR_SUBTYPE, _ONE_PATIENT = 0.1, 0.5, 0.7, 0.4, 0.5

# Fever, headache, cough and diarrhea are named more often than this, and cyanosis less.
_COMMONPLACE = 800
# With fewer papers than this, single cases are most of what is known of a disease.
_MANY_PAPERS = 10
# Among many papers, one is enough only if it is this sure, or if its table counts so many patients.
# The probability was set on model-labelled findings of diseases that the audit does not use.
_LONE_NEW_AT, _SEVERAL_PATIENTS = 0.98, 3


class Attested(NamedTuple):
    finding: Concept
    # The rows in support.
    rows: list[Association]
    # The number of papers, each weighed by its best sentence.
    strength: float
    doubt: Doubt | None = None
    # So few papers have it that it may be a coincidence.
    is_anecdotal: bool = False


def attested_findings(
    library: Library, profile: DiseaseProfile, with_rejected: bool = False
) -> list[Attested]:
    """The strongest first. `with_rejected` gives an order that no decision changes."""
    rows = library.index.associations(profile.family, None, ["supports"], bool(profile.scope.packs))
    admits = profile.scope.admits if with_rejected else profile.admits
    accepted = set() if with_rejected else profile.decisions.accepted(profile.disease.id)
    found = []
    for id, own in by_finding(filter(admits, rows)).items():
        if (finding := library.vocabulary.known(id)) and finding.finding_id == id:
            is_open = id not in accepted
            doubt = _doubt(profile, finding, own) if is_open else None
            is_anecdotal = is_open and _is_anecdotal(profile, finding, own)
            found.append(Attested(finding, own, _strength(profile, own), doubt, is_anecdotal))
    return sorted(found, key=lambda each: (-each.strength, each.finding.finding_id))


def _doubt(profile: DiseaseProfile, finding: Concept, rows: list[Association]) -> Doubt | None:
    if finding in profile.kin:
        return "itself"
    members = profile.typical({row.disease for row in rows})
    papers = papers_of(row for row in rows if row.disease in members)
    for_a_major = any(row.disease in profile.major for row in rows)
    if not is_own_support(for_a_major, len(members), len(papers)):
        return "subtype"
    return None if any(map(is_clear, rows)) else "unclear"


def _is_anecdotal(profile: DiseaseProfile, finding: Concept, rows: list[Association]) -> bool:
    """Among many papers, some patient has any other illness, and some cohort has any complaint."""
    if profile.papers < _MANY_PAPERS:
        return False
    clear = [row for row in rows if is_clear(row)]
    general = [row for row in clear if row.describes and row.study != "case_report"]
    if finding.is_sign_or_symptom and commonness(finding) >= _COMMONPLACE:
        return len({row.document for row in general}) < 2
    is_sure = any(row.probability >= _LONE_NEW_AT or row.n >= _SEVERAL_PATIENTS for row in general)
    return not is_sure and len(papers_of(clear)) < 2


def _strength(profile: DiseaseProfile, rows: list[Association]) -> float:
    best: dict[str, float] = {}
    for row in rows:
        weight = row.probability
        for falls_short, share in (
            (not is_clear(row), _UNCLEAR),
            (not row.describes, _PRESUPPOSING),
            (row.is_carried, _CARRIED),
            (row.disease not in profile.major, _OF_A_MINOR_SUBTYPE),
            (row.study == "case_report", _ONE_PATIENT),
        ):
            weight *= share if falls_short else 1
        best[row.document] = max(weight, best.get(row.document, 0))
    return round(sum(sorted(best.values())), 6)
