"""Concepts and quotes as results show them."""

from collections.abc import Iterable
from typing import Literal, Self

from pydantic import BaseModel, Field

from symptomine.extraction.claims import Association
from symptomine.extraction.qualifiers.groups import Group
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.literature.document import url_of
from symptomine.store.decisions import Decisions
from symptomine.store.reviews import Decision, Review
from symptomine.store.rows import Passage, Stored
from symptomine.vocabulary.concept import Concept, Kind


class Named(BaseModel):
    id: str
    name: str
    kind: Kind | Literal["gene"]
    plain_name: str | None = None

    @classmethod
    def of(cls, concept: Concept) -> Self:
        """In the role that its kind suggests."""
        return cls.disease(concept) if concept.kind == "disease" else cls.finding(concept)

    @classmethod
    def disease(cls, concept: Concept) -> Self:
        return cls(id=concept.id, name=concept.name, kind="gene" if concept.gene else concept.kind)

    @classmethod
    def finding(cls, concept: Concept) -> Self:
        return cls(
            id=concept.finding_id,
            name=concept.finding_name,
            kind=concept.kind,
            plain_name=concept.plain_name,
        )


class Judgement(BaseModel):
    """A review that a person has confirmed."""

    id: int
    decision: Decision
    by: str
    date: str
    note: str | None = None

    @classmethod
    def of(cls, review: Review | None) -> Self | None:
        if review is None:
            return None
        last = review.history[-1]
        return cls(
            id=review.id, decision=review.decision, by=last.by, date=last.at[:10], note=review.note
        )


class Evidence(BaseModel):
    document: str
    url: str | None
    title: str
    year: int | None
    sentence: str = Field(description="A verbatim slice of the stored text.")
    start: int = Field(description="The sentence's offset in the stored text.")
    disease: str | None = Field(description="The disease that the text names, perhaps a subtype.")
    stance: Stance | None
    disease_id: str | None = None
    symptom_text: str | None = Field(
        default=None, description="The finding, as the sentence words it."
    )
    symptom_start: int | None = Field(default=None, description="Its offset in the stored text.")
    probability: float | None = Field(
        default=None, description="That the sentence supports the pair."
    )
    cue: str | None = Field(
        default=None, description="Words in the sentence that signal the stance."
    )
    disease_named_in: str | None = Field(
        default=None,
        description="The title or sentence that names the disease, if this one does not.",
    )
    presupposes: bool = Field(
        default=False, description="It takes the pair for granted, and does not describe it."
    )
    groups: list[Group] = Field(default=[], description="All its patients are in these.")
    treatment: str | None = Field(default=None, description="What caused a treatment_effect.")
    preclinical: bool = False
    review: Judgement | None = None


class Cited(BaseModel):
    """A pack's document. Its sentence is not stored."""

    document: str
    url: str | None
    year: int | None
    disease: str | None = Field(default=None, description="The subtype that it is about, if any.")
    stance: Stance = "supports"
    groups: list[Group] = []

    @classmethod
    def of(cls, library: Library, row: Association, asked: str) -> Self:
        subtype = library.vocabulary.known(row.disease) if row.disease != asked else None
        return cls(
            document=row.document,
            url=url_of(row.document),
            year=row.year,
            disease=subtype and subtype.name,
            stance=row.stance,
            groups=row.patient_groups,
        )


def cite(library: Library, rows: Iterable[Association | Passage]) -> list[Evidence]:
    rows, decisions = list(rows), library.decisions
    stored = library.index.stored({row.document for row in rows})
    return [_evidence(library, decisions, row, stored[row.document]) for row in rows]


def _evidence(
    library: Library, decisions: Decisions, row: Association | Passage, stored: Stored
) -> Evidence:
    document = stored.document
    evidence = Evidence(
        document=document.id,
        url=document.url,
        title=document.title,
        year=document.year,
        sentence=stored.sentence(row.sentence),
        start=stored.sentences[row.sentence][0],
        disease=None,
        stance=None,
        preclinical=stored.study == "preclinical",
    )
    if isinstance(row, Association):
        disease = library.vocabulary.known(row.disease)
        evidence.disease = disease.name if disease else row.disease
        evidence.disease_id = row.disease
        evidence.stance, evidence.probability = row.stance, round(row.probability, 2)
        evidence.symptom_text = document.text[row.finding_start : row.finding_end]
        evidence.preclinical = row.standing == "preclinical"
        evidence.symptom_start = row.finding_start
        evidence.review = Judgement.of(decisions.on_quote(row, row.disease))
        evidence.presupposes = row.stance == "supports" and not row.describes
        evidence.groups = row.patient_groups
        evidence.treatment = document.text[row.treatment_start : row.treatment_end] or None
        if row.cue_start is not None:
            evidence.cue = document.text[row.cue_start : row.cue_end]
        if row.is_carried:
            evidence.disease_named_in = stored.sentence(row.named_in)
    return evidence
