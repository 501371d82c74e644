"""What the papers, taken together, say of one disease having one finding."""

from typing import Literal, get_args

from symptomine.extraction.claims import Association
from symptomine.extraction.manifest import NEGATED_AT
from symptomine.extraction.relations.statement import Stance
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of

Verdict = Literal["supported", "weak", "disputed", "no_evidence", "rejected"]
ByStance = dict[Stance, list[Association]]


def by_stance(rows: list[Association]) -> ByStance:
    """A paper with several rows, for several subtypes, goes under the first of its stances."""
    grouped: ByStance = {}
    placed: set[str] = set()
    for stance in get_args(Stance):
        grouped[stance] = [r for r in rows if r.stance == stance and r.document not in placed]
        placed.update(row.document for row in grouped[stance])
    return grouped


def objections(profile: DiseaseProfile, negated: list[Association]) -> list[Association]:
    """One patient without a symptom disputes nothing, and neither does a minor subtype.

    An older pack or index may hold negations that are less sure than today's must be.
    """
    return [
        row
        for row in negated
        if row.confidence >= NEGATED_AT
        and row.study != "case_report"
        and row.disease in profile.major
    ]


def is_disputed(objections: list[Association], papers_in_support: int) -> bool:
    against = len(papers_of(objections))
    return against >= 2 and 2 * against >= papers_in_support
