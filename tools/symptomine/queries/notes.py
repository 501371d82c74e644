"""What a reader must know to weigh an answer."""

from collections.abc import Collection

from symptomine.library import Library
from symptomine.ranking.profile import DiseaseProfile, LeftOut
from symptomine.store.installed_packs import installed_packs
from symptomine.store.reviews import Review
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept

NOT_PROBABILITIES = "Counts are of papers, not of patients: they are not probabilities."
NOT_STORED = (
    "`cited` documents come from a pack of mined facts: their sentences are not stored, so open "
    "them before you rely on them. add_literature (`find --fetch`) turns cited papers into quotes."
)

_NAMED = 5
_LEFT_OUT = {
    "undated": "The year filter left out {} with no year.",
    "reference": "The year filter left out the built-in definitions, which have no year.",
    "preclinical": "Left out as animal or cell work: {} (include_preclinical adds them).",
    "retracted": "Left out as retracted: {}.",
}


def count(number: int, noun: str, at_least: bool = False) -> str:
    return f"{'at least ' * at_least}{number:,} {noun}{'' if number == 1 else 's'}"


def on_namesakes(disease: Concept, namesakes: list[Concept]) -> list[str]:
    return [
        f"Few papers name {disease.name} itself, so papers on the broader {namesake.name}, which "
        "shares its name, are included. Each quote names its disease, and may not hold for this "
        "form; include_subtypes=false leaves them out."
        for namesake in namesakes
    ]


def on_thinness(profile: DiseaseProfile) -> list[str]:
    name, describing = profile.disease.name, profile.counts.describing_papers()
    return [
        f"Thin answer: of {count(profile.papers, 'paper')} on {name} in this index and these "
        f"filters, {describing} describe{'s' * (describing == 1)} how it looks, so a missing "
        f'symptom says nothing. add_literature with query="{name}" (`symptomine fetch`) gets more.'
    ] * profile.is_thin


def notes_on(profile: DiseaseProfile, left_out: LeftOut | None = None) -> list[str]:
    """An answer on part of the disease says what was left out of that part."""
    notes = on_namesakes(profile.disease, profile.namesakes) + on_thinness(profile)
    left_out = left_out or profile.left_out()
    for reason, documents in sorted(left_out.documents.items()):
        notes.append(_LEFT_OUT[reason].format(count(documents, "supporting paper")))
    return notes + on_rejections(left_out.rejections)


def on_unused_packs(
    library: Library, scope: Scope, disease: Concept | None, work: str
) -> list[str]:
    """For work that needs the sentences, where packs in the scope have more to offer."""
    if not (scope.packs and installed_packs(library.index)):
        return []
    if disease is None:
        return [f"{work} needs stored text, so it leaves out the papers that packs only cite."]
    cited = DiseaseProfile(library, disease, scope.of_packs, True).counts.supporting()
    return [
        f"{work} needs stored text, so it leaves out {count(cited, 'document')} that packs only "
        "cite. add_literature (`symptomine fetch`) gets the papers among them first."
    ] * bool(cited)


def on_rejections(reviews: Collection[Review]) -> list[str]:
    named = [
        f"{_rejected(review)} (review {review.id}, by {review.history[-1].by})"
        for review in sorted(reviews, key=lambda review: (review.subject, review.id))
    ]
    more = f"; and {len(named) - _NAMED} more" if named[_NAMED:] else ""
    return [f"Left out as rejected by a person: {'; '.join(named[:_NAMED])}{more}."] * bool(named)


def _rejected(review: Review) -> str:
    if review.subject == "quote":
        return f"a quote from {review.document}"
    return review.document or review.text


def paging(shown: int, offset: int, total: int, noun: str, at_least: bool = False) -> list[str]:
    if offset + shown < total:
        found = count(total, noun, at_least)
        return [f"Showing {shown} of {found}; offset={offset + shown} gives the next."]
    if total and not shown:
        return [f"The offset is past the end: there are {count(total, noun)}."]
    return []
