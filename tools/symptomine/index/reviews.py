"""A review as an index stores it, and what the confirmed ones amount to."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from symptomine.index.rows import Association
from symptomine.relations.statement import Stance
from symptomine.vocabulary.own_terms import OwnTerm
from symptomine.vocabulary.spelling import name_key

Decision = Literal["accept", "reject"]
Status = Literal["proposed", "confirmed", "undone"]
Subject = Literal["association", "quote", "term", "pattern"]


class Event(BaseModel):
    status: Status
    by: str
    at: str


class Review(BaseModel):
    id: int
    subject: Subject
    text: str = Field(description="The pair, the quote, the term, or the pattern's items.")
    decision: Decision
    disease: str | None = None
    symptom: str | None = None
    document: str | None = None
    stance: Stance | None = Field(None, description="The quote's.")
    subtypes: list[str] = Field([], description="Those that the quote's paper names.")
    papers: int | None = Field(None, description="In support of the pair, when it was judged.")
    kind: Literal["symptom", "disease", "lab"] | None = None
    synonym_of: str | None = None
    note: str | None = None
    status: Status = Field(description="Only a confirmed review changes answers.")
    history: list[Event]

    @property
    def key(self) -> tuple[str, str]:
        if self.disease:
            return self.subject, f"{self.disease} {self.symptom} {self.document}"
        return self.subject, name_key(self.text) if self.subject == "term" else self.text

    @property
    def accepts(self) -> bool:
        return self.decision == "accept"


def standing(reviews: Iterable[Review], subject: Subject | None = None) -> list[Review]:
    """Of the confirmed reviews of one thing, the last confirmed stands. The latest comes last."""
    confirmed = [r for r in reviews if r.status == "confirmed" and subject in (None, r.subject)]
    confirmed.sort(key=lambda review: (review.history[-1].at, review.id))
    last = {review.key: review for review in confirmed}
    return [review for review in confirmed if last[review.key] is review]


def accepted_terms(reviews: Iterable[Review]) -> tuple[OwnTerm, ...]:
    return tuple(
        OwnTerm(review.text, review.kind or "symptom", review.synonym_of)
        for review in standing(reviews, "term")
        if review.accepts
    )


class Decisions:
    """What people have decided of pairs and quotes. `asked` is the disease of the question."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self.reviews = [review for review in standing(reviews) if review.disease]
        self._by_key = {
            (disease, review.symptom, review.document): review
            for review in self.reviews
            for disease in (review.disease, *review.subtypes)
        }
        self._accepted: dict[str | None, set[str | None]] = {}
        for review in self.reviews:
            if review.accepts and review.stance in (None, "supports"):
                self._accepted.setdefault(review.disease, set()).add(review.symptom)

    def on_pair(self, disease: str, finding: str) -> Review | None:
        return self._by_key.get((disease, finding, None))

    def accepted(self, disease: str) -> set[str | None]:
        """The findings of which a person has accepted the pair or a quote in its support."""
        return self._accepted.get(disease, set())

    def on_quote(self, row: Association, asked: str) -> Review | None:
        if not self._by_key:
            return None
        found = self._by_key.get((row.disease, row.finding, row.document))
        # A quote on a namesake may be judged for the narrower disease alone.
        if not found and (found := self._by_key.get((asked, row.finding, row.document))):
            return found if found.disease == asked else None
        return found

    def rejection_of(self, row: Association, asked: str) -> Review | None:
        """A pair that is rejected for a disease stays with its subtypes, which may have it."""
        if not self._by_key:
            return None
        pairs = (self.on_pair(disease, row.finding) for disease in (asked, row.disease))
        reviews = (self.on_quote(row, asked), *pairs)
        return next((review for review in reviews if review and not review.accepts), None)

    def rejected(self, asked: str | None, family: Iterable[str]) -> set[tuple[str, str, str]]:
        """As (disease, finding, document), with no document for a whole pair."""
        return {
            (each, finding or "", document or "")
            for (disease, finding, document), review in self._by_key.items()
            if not review.accepts
            for each in (family if disease == asked == review.disease else [disease])
            if each
        }
