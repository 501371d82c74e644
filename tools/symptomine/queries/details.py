"""Conditions and frequencies as results show them."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field

from symptomine.conditions.pooling import pool
from symptomine.conditions.triples import Triple
from symptomine.extraction.claims import QualifierRow
from symptomine.extraction.qualifiers.terms import QualifierType
from symptomine.library import Library
from symptomine.queries.citations import Evidence, Named, cite


class Condition(BaseModel):
    symptom: Named
    condition: str = Field(description="As the first quote words it.")
    type: QualifierType
    id: str | None = Field(default=None, description="HPO's modifier, or MeSH's body part.")
    papers: int
    evidence: list[Evidence]

    @classmethod
    def of(cls, library: Library, triple: Triple, quotes: int) -> Self:
        first = triple.details[0]
        evidence = cite(library, [detail.quote for detail in triple.details[:quotes]])
        assert first.type != "frequency"
        return cls(
            symptom=Named.finding(triple.finding),
            condition=_phrase(first, evidence[0]),
            type=first.type,
            id=first.term,
            papers=triple.papers,
            evidence=evidence,
        )


class Frequency(BaseModel):
    percent: float = Field(description="Of the disease's patients, those with the symptom.")
    n: int | None = None
    total: int | None = None
    group: str | None = Field(default=None, description="It counts only these. Never pooled.")
    text: str
    document: str
    evidence: list[Evidence]

    @classmethod
    def of(cls, library: Library, study: QualifierRow) -> Self:
        [evidence] = cite(library, [study.quote])
        assert study.percent is not None
        return cls(
            percent=study.percent,
            n=study.n,
            total=study.total,
            group=study.label or None,
            text=_phrase(study, evidence),
            document=evidence.document,
            evidence=[evidence],
        )


class PooledFrequency(BaseModel):
    percent: float = Field(description="n of total if they are given, or else the studies' median.")
    low: float
    high: float
    studies: int = Field(description="If 1, nothing is pooled: this is that study's figure.")
    n: int | None = None
    total: int | None = None

    @classmethod
    def of(cls, studies: Sequence[QualifierRow] | None) -> Self | None:
        return cls(**pool(studies)._asdict()) if studies else None


def on_frequencies(of_all: int, of_groups: int) -> list[str]:
    """Notes for so many studies of all the disease's patients, and of only some of them."""
    notes = ["The frequency is one study's own figure."] * (of_all == 1)
    return notes + ["A frequency with a group holds for that group only."] * bool(of_groups)


def _phrase(detail: QualifierRow, evidence: Evidence) -> str:
    phrase = evidence.sentence[detail.start - evidence.start : detail.end - evidence.start].strip()
    # A capital that only opens the sentence is not part of the phrase.
    opens = evidence.sentence.startswith(phrase) or f": {phrase}" in evidence.sentence
    return phrase[0].lower() + phrase[1:] if opens and phrase[1:2].islower() else phrase
