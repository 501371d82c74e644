"""A review as an index stores it, and which of them are in force."""

import unicodedata
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from operator import attrgetter
from typing import Literal

from pydantic import BaseModel, Field

from symptomine.extraction.claims import QualifierRow
from symptomine.extraction.relations.statement import Stance
from symptomine.vocabulary.own_terms import OwnTerm
from symptomine.vocabulary.spelling import name_key

Decision = Literal["accept", "reject"]
# What a person or an assistant last did with a review.
Status = Literal["proposed", "confirmed", "undone"]
# Why a review does not apply to the index as it is now. These are worked out, and never stored.
Lapse = Literal["outdated", "dormant"]
Subject = Literal["association", "quote", "frequency", "condition", "paper", "term", "pattern"]
Sex = Literal["female", "male"]

_TYPOGRAPHY = str.maketrans("‘’“”‐–—−", "''\"\"----")


class Event(BaseModel):
    status: Status
    by: str
    at: str
    note: str | None = None


class Correction(BaseModel, frozen=True):
    """What a person would have in phenotype.hpoa, in place of what was mined."""

    hpo_id: str | None = Field(default=None, pattern=r"^HP:\d{7}$")
    n: int | None = Field(default=None, ge=0)
    total: int | None = Field(default=None, ge=1)
    onset: str | None = Field(default=None, pattern=r"^HP:\d{7}$")
    sex: Sex | None = None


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
    detail: str | None = Field(default=None, description="The frequency or the condition.")
    correction: Correction | None = None
    papers: int | None = Field(None, description="In support of the pair, when it was judged.")
    kind: Literal["symptom", "disease", "lab"] | None = None
    synonym_of: str | None = None
    note: str | None = None
    status: Status | Lapse = Field(description="Only a confirmed review changes answers.")
    reason: str | None = Field(default=None, description="Why it is outdated or dormant.")
    history: list[Event] = Field(min_length=1)
    # These find the review's terms and paper again once their ids have changed.
    names: dict[str, str] = {}
    document_aliases: list[str] = []
    is_detached: bool = Field(default=False, description="It waits for its paper to come back.")
    quote_digest: str | None = Field(
        default=None, description="Stands for the quote, whose words leave with their paper."
    )

    @property
    def key(self) -> tuple[str, str]:
        if self.disease:
            # A detached review is not about the text that has its paper's id now.
            paper = f"{self.document} {self.digest * (self.is_detached or bool(self.detail))}"
            return self.subject, f"{self.disease} {self.symptom} {paper} {self.detail}"
        return self.subject, name_key(self.text) if self.subject == "term" else self.text

    @property
    def digest(self) -> str:
        return self.quote_digest or sentence_digest(self.text)

    @property
    def accepts(self) -> bool:
        return self.decision == "accept"

    @property
    def verdict(self) -> tuple[object, ...]:
        """Two reviews of one thing agree if this is equal."""
        return self.decision, self.kind, self.synonym_of, self.correction


def detail_of(row: QualifierRow) -> str:
    """A frequency or a condition, as a review names it: "30/40", "15% in girls", "nocturnal"."""
    if row.type != "frequency":
        return row.label
    figure = f"{row.percent:g}%" if row.n is None or not row.total else f"{row.n}/{row.total}"
    return f"{figure} in {row.label}" if row.label else figure


def sentence_digest(sentence: str) -> str:
    """The same for two sources' copies of a sentence, which differ in spacing and typography."""
    plain = unicodedata.normalize("NFKC", sentence).casefold().translate(_TYPOGRAPHY)
    return blake2b("".join(plain.split()).encode(), digest_size=8).hexdigest()


def confirmed_in_order(reviews: Iterable[Review]) -> list[Review]:
    """The latest comes last."""
    confirmed = [review for review in reviews if review.history[-1].status == "confirmed"]
    return sorted(confirmed, key=lambda review: (review.history[-1].at, review.id))


def _last_words(reviews: Iterable[Review]) -> list[Review]:
    """The last confirmed review of each thing, even if it has lapsed. The latest comes last."""
    confirmed = confirmed_in_order(reviews)
    last = {review.key: review for review in confirmed}
    return [review for review in confirmed if last[review.key] is review]


def in_force(reviews: Iterable[Review], subject: Subject | None = None) -> list[Review]:
    """A lapsed review leaves its thing undecided: an earlier one does not come back."""
    return [
        review
        for review in _last_words(reviews)
        if review.status == "confirmed" and subject in (None, review.subject)
    ]


def waiting(reviews: Sequence[Review]) -> list[Review]:
    """The proposals, and the decisions that a person has to make again."""
    words = _last_words(reviews)
    # An outdated review is settled by a decision on what its paper's id has to say now.
    place = attrgetter("subject", "disease", "symptom", "document")
    settled = {place(r) for r in words if r.status == "confirmed"}
    outdated = {r.id for r in words if r.status == "outdated" and place(r) not in settled}
    return [r for r in reviews if r.history[-1].status == "proposed" or r.id in outdated]


def accepted_terms(reviews: Iterable[Review]) -> tuple[OwnTerm, ...]:
    return tuple(
        OwnTerm(review.text, review.kind or "symptom", review.synonym_of)
        for review in in_force(reviews, "term")
        if review.accepts
    )
