"""Propose a decision on a pair, a quote, a paper, a term or a pattern."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, field_validator, model_validator

from symptomine.curation import subjects
from symptomine.curation.corrections import correction_of
from symptomine.curation.reviewing import event, propose
from symptomine.errors import SymptomineError, describe_invalid
from symptomine.library import Library
from symptomine.patterns.words import SYMPTOM
from symptomine.queries.tool import Arguments, Name, Result, Tool
from symptomine.store.reviews import Decision, Review, Sex
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding
from symptomine.vocabulary.spelling import HAN, name_key, words_of

ASSISTANT = "assistant"
_MAX_WORDS = 8


class RecordReview(Arguments):
    decision: Decision
    disease: Name | None = None
    symptom: Name | None = None
    document: Name | None = Field(default=None, description="Its quote; with no symptom, all.")
    term: Name | None = Field(default=None, description="Or a term, as mine_patterns gives it.")
    pattern: Name | None = Field(default=None, description="Or a pattern's items, between spaces.")
    synonym_of: Name | None = Field(
        default=None, description="The known concept that the term names."
    )
    kind: Literal["symptom", "disease", "lab"] = Field(
        default="symptom", description="Of a new concept."
    )
    note: str | None = Field(default=None, max_length=2000, description="Why.")

    @field_validator("pattern", mode="before")
    @classmethod
    def _items_as_text(cls, given: object) -> object:
        return " ".join(map(str, given)) if isinstance(given, list) else given

    @model_validator(mode="after")
    def _judges_one_thing(self) -> Self:
        is_pair = bool(self.disease or self.symptom or self.document)
        if is_pair + bool(self.term) + bool(self.pattern) != 1:
            raise ValueError("Give one of these: a disease and a symptom, a term, or a pattern")
        if is_pair and not (self.disease and (self.symptom or self.document)):
            raise ValueError("Give both the disease and the symptom")
        if self.document and not self.symptom and self.decision == "accept":
            raise ValueError("A whole paper can only be rejected. To accept, give the symptom")
        if self.synonym_of and not (self.term and self.decision == "accept"):
            raise ValueError("synonym_of goes with accepting a term")
        return self


class PersonsReview(RecordReview):
    """What only the command line and the page offer: a figure of a quote, and corrections."""

    sentence: str | None = Field(default=None, description="Refuse unless this is the sentence.")
    frequency: Name | None = Field(
        default=None, description="Judge this figure of the paper: 3/40."
    )
    condition: Name | None = Field(default=None, description="Judge this condition: nocturnal.")
    store_as: Name | None = Field(default=None, description="Correct the HPO term.")
    count: Name | None = Field(default=None, description="Correct the patients: 3/45.")
    onset: Name | None = Field(default=None, description="Give the onset: infantile, HP:0003593.")
    sex: Sex | None = Field(default=None, description="Only in this sex: female, male.")

    @model_validator(mode="after")
    def _has_what_it_refers_to(self) -> Self:
        if self.frequency and self.condition:
            raise ValueError("Give a frequency or a condition, not both")
        of_a_quote = self.sentence or self.frequency or self.condition or self.count
        if of_a_quote and not (self.symptom and self.document):
            raise ValueError("A sentence, a figure or a condition needs its symptom and document")
        corrects = self.store_as or self.count or self.onset or self.sex
        if corrects and not (self.symptom and self.decision == "accept"):
            raise ValueError("A correction goes with accepting a symptom or its quote")
        return self


class Recorded(Result):
    review: Review
    notes: list[str]


def record_review(library: Library, arguments: RecordReview) -> Recorded:
    review = propose(library.index, review_from(library, arguments, ASSISTANT))
    command = f"`symptomine review confirm {review.id}`"
    return Recorded(review=review, notes=[f"This changes nothing until a person runs {command}."])


def persons_review(library: Library, given: Mapping[str, Any], by: str) -> Review:
    try:
        return review_from(library, PersonsReview.model_validate(given), by)
    except ValidationError as error:
        known = PersonsReview.model_fields
        raise SymptomineError(describe_invalid(error, known, "argument")) from error


def review_from(library: Library, given: RecordReview, by: str) -> Review:
    arguments = PersonsReview(**dict(given))
    text = " ".join((arguments.term or arguments.pattern or "").split())
    review = Review(
        id=0,
        subject="term" if arguments.term else "pattern",
        text=text,
        decision=arguments.decision,
        note=arguments.note,
        status="proposed",
        history=[event("proposed", by)],
    )
    if arguments.disease:
        review.correction = correction_of(
            library.vocabulary, arguments.store_as, arguments.count, arguments.onset, arguments.sex
        )
        with library.index.snapshot():
            disease = resolve_disease(library.vocabulary, arguments.disease)
            return review.model_copy(update=_subject(library, disease, arguments))
    if arguments.pattern:
        if SYMPTOM not in text.split() or " " not in text:
            raise SymptomineError(
                f"A pattern has {SYMPTOM} and other items: 'present with {SYMPTOM}'."
            )
        return review
    if len(name_key(text)) < 3 or len(words_of(text)) > _MAX_WORDS or HAN.search(text):
        raise SymptomineError(f"A term is English, from three letters to {_MAX_WORDS} words long.")
    known = Vocabulary(library.vocabulary.path).by_name(text)
    if known:
        raise SymptomineError(f"'{text}' is already a name of {known[0].name} ({known[0].id}).")
    if arguments.synonym_of:
        review.synonym_of = resolve_finding(library.vocabulary, arguments.synonym_of).id
    elif arguments.decision == "accept":
        review.kind = arguments.kind
    return review


def _subject(library: Library, disease: Concept, given: PersonsReview) -> subjects.Fields:
    if not given.symptom:
        return subjects.paper(library, disease, given.document or "")
    pair = subjects.Pair(library, disease, resolve_finding(library.vocabulary, given.symptom))
    if not given.document:
        return pair.association()
    if detail := given.frequency or given.condition:
        return pair.detail(given.document, given.sentence, bool(given.frequency), detail)
    return pair.quote(given.document, given.sentence)


TOOL = Tool(
    record_review,
    RecordReview,
    Recorded,
    "Propose a review",
    "Use to propose accepting or rejecting a disease's symptom, one quote, a term or a pattern. A "
    "person must confirm it before it changes any answer.",
    writes=True,
)
