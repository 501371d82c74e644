"""A review as an index stores it, and what the confirmed ones amount to."""

from collections.abc import Iterable
from typing import Literal

from pydantic import BaseModel, Field

from symptomine.vocabulary.own_terms import OwnTerm
from symptomine.vocabulary.spelling import name_key

Decision = Literal["accept", "reject"]
Status = Literal["proposed", "confirmed", "undone"]


class Event(BaseModel):
    status: Status
    by: str
    at: str


class Review(BaseModel):
    id: int
    subject: Literal["term", "pattern"]
    text: str = Field(description="The term, or the pattern's items between spaces.")
    decision: Decision
    kind: Literal["symptom", "disease", "lab"] | None = None
    synonym_of: str | None = None
    note: str | None = None
    status: Status = Field(description="Only a confirmed review changes answers.")
    history: list[Event]

    @property
    def key(self) -> tuple[str, str]:
        return self.subject, name_key(self.text) if self.subject == "term" else self.text


def standing(reviews: Iterable[Review], subject: str) -> list[Review]:
    """Of the confirmed reviews of one thing, the last confirmed stands."""
    confirmed = [r for r in reviews if r.status == "confirmed" and r.subject == subject]
    return list(
        {r.key: r for r in sorted(confirmed, key=lambda r: (r.history[-1].at, r.id))}.values()
    )


def accepted_terms(reviews: Iterable[Review]) -> tuple[OwnTerm, ...]:
    return tuple(
        OwnTerm(review.text, review.kind or "symptom", review.synonym_of)
        for review in standing(reviews, "term")
        if review.decision == "accept"
    )
