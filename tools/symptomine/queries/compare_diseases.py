"""What tells two diseases apart."""

from pydantic import BaseModel, Field

from symptomine.errors import SymptomineError
from symptomine.library import Library
from symptomine.queries.citations import Named
from symptomine.queries.curated_sources import CuratedSource
from symptomine.queries.listed_symptom import Symptom
from symptomine.queries.notes import NOT_STORED, count, on_thinness
from symptomine.queries.tool import Filters, Name, Result, Tool
from symptomine.ranking.contrast import Side, contrast
from symptomine.ranking.learned import Candidate
from symptomine.ranking.profile import DiseaseProfile
from symptomine.vocabulary.resolution import resolve_disease

_UNDECIDED_NAMED = 8
_MEANING = (
    "A finding favours a disease if a much larger share of its papers reports it, or if curators "
    "give it a much higher frequency or leave it out of the other's full list. "
    "That does not show that the other disease never has it."
)


class CompareDiseases(Filters):
    first: Name
    second: Name
    limit: int = Field(default=6, ge=1, le=15, description="For each list.")


class Compared(Named):
    papers: int = Field(description="Papers that give it any finding.")
    thin: bool


class InTheOther(BaseModel):
    papers: int
    curated_in: list[CuratedSource] = []


class Difference(Symptom):
    other: InTheOther = Field(description="The same finding in the other disease.")


class Shared(Symptom):
    second: Symptom = Field(description="The line itself is the first disease's.")


class Comparison(Result):
    first: Compared
    second: Compared
    favours_first: list[Difference]
    favours_second: list[Difference]
    shared: list[Shared]
    notes: list[str]


def compare_diseases(library: Library, arguments: CompareDiseases) -> Comparison:
    diseases = [resolve_disease(library.vocabulary, n) for n in (arguments.first, arguments.second)]
    if library.vocabulary.are_kin(*diseases):
        raise SymptomineError(
            f"{diseases[0].name} and {diseases[1].name} are the same disease, or one is a form of "
            "the other, so they share their papers. Use find_symptoms on each."
        )
    scope, limit = arguments.scope_with_packs, arguments.limit
    first, second = (
        Side(library, DiseaseProfile(library, disease, scope, arguments.include_subtypes))
        for disease in diseases
    )

    def line(side: Side, candidate: Candidate) -> Symptom:
        return Symptom.ranked(library, side.profile, candidate, quotes=1, cited_alone=1)

    def difference(side: Side, other: Side, candidate: Candidate) -> Difference:
        id = candidate.finding.finding_id
        elsewhere = InTheOther(
            papers=other.papers_on(id), curated_in=CuratedSource.of(other.profile, id)
        )
        return Difference(**dict(line(side, candidate)), other=elsewhere)

    found = contrast(first, second)
    result = Comparison(
        first=_compared(first),
        second=_compared(second),
        favours_first=[difference(first, second, c) for c in found.favours_first[:limit]],
        favours_second=[difference(second, first, c) for c in found.favours_second[:limit]],
        shared=[
            Shared(**dict(line(first, ours)), second=line(second, theirs))
            for ours, theirs in found.shared[:limit]
        ],
        notes=[*on_thinness(first.profile), *on_thinness(second.profile)],
    )
    if undecided := [candidate.finding.finding_name for candidate in found.undecided]:
        result.notes.append(
            f"Too few papers to tell for {count(len(undecided), 'finding')} that only one of them "
            f"lists, such as: {', '.join(undecided[:_UNDECIDED_NAMED])}."
        )
    lines = [*result.favours_first, *result.favours_second, *result.shared]
    lines += [shared.second for shared in result.shared]
    result.notes += [NOT_STORED] * any(each.cited for each in lines) + [_MEANING]
    return result


def _compared(side: Side) -> Compared:
    named = Named.disease(side.profile.disease)
    return Compared(**dict(named), papers=side.total, thin=side.profile.is_thin)


TOOL = Tool(
    compare_diseases,
    CompareDiseases,
    Comparison,
    "Tell two diseases apart",
    "Use for 'how do I tell this disease from that one?'. Gives the findings that favour each, "
    "and those that they share, with citations.",
)
