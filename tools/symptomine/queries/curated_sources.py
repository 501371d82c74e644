"""Curators' annotations as results show them."""

from typing import Self

from pydantic import BaseModel, Field

from symptomine.ranking.profile import DiseaseProfile

_REFERENCES = 3


class CuratedSource(BaseModel):
    id: str = Field(description="The OMIM, ORPHA or DECIPHER entry in HPO's annotations.")
    references: list[str]
    frequency: str | None = Field(default=None, description="As curators give it.")

    @classmethod
    def of(cls, profile: DiseaseProfile, finding: str) -> list[Self]:
        return [
            cls(
                id=a.source,
                references=list(a.references[:_REFERENCES]),
                frequency=a.frequency or None,
            )
            for a in profile.curated.get(finding, ())
        ]
