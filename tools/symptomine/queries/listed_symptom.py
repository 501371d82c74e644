"""One line of a list of symptoms, with what backs it."""

from typing import NamedTuple, Self

from pydantic import BaseModel, Field

from symptomine.conditions.pooling import studies_of
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence, Judgement, Named, cite
from symptomine.queries.curated_sources import CuratedSource
from symptomine.queries.details import PooledFrequency
from symptomine.ranking.association_rules import Measures
from symptomine.ranking.learned import Candidate
from symptomine.ranking.profile import ByFinding, DiseaseProfile
from symptomine.ranking.related_share import SAMPLE
from symptomine.ranking.subsets import Subset
from symptomine.vocabulary.roles import Role, usual_role

# A line with no quote cites this many documents, since a reader has to open them.
_CITED_ALONE = 3


class RuleMeasures(BaseModel):
    support: int = Field(description="Sentences that name both.")
    confidence: float
    lift: float
    pmi: float

    @classmethod
    def of(cls, measures: Measures | None) -> Self | None:
        if measures is None:
            return None
        return cls(
            support=measures.support,
            confidence=round(measures.confidence, 5),
            lift=round(measures.lift, 2),
            pmi=round(measures.pmi, 2),
        )


class RelatedShare(BaseModel):
    related: int
    examined: int = Field(description=f"Sentences that name both; a sample of {SAMPLE} at most.")


class Symptom(Named):
    role: Role
    score: float
    papers: int = Field(
        description="Papers that support it or a narrower form; with another method, co-mention it."
    )
    inherited_papers: int = Field(
        default=0, description="Of those, the ones that name only a subtype."
    )
    curated: bool = Field(
        description="HPO's annotations list it, or a narrower term, for the disease."
    )
    curated_in: list[CuratedSource] = Field(default=[], description="HPO's annotations of it.")
    also_as: list[str] = Field(default=[], description="Near-duplicates folded into this entry.")
    doubtful: bool = Field(default=False, description="None of its quotes is clear.")
    one_patient: bool = Field(default=False, description="One case report is all that backs it.")
    pooled_frequency: PooledFrequency | None = Field(
        default=None,
        description="Among the disease's patients. explain_association cites each study.",
    )
    seed: bool = Field(default=False, description="With expansion: one of the seeds.")
    rule: RuleMeasures | None = None
    brc: RelatedShare | None = None
    review: Judgement | None = None
    evidence: list[Evidence] = Field(description="Empty if only a pack or a curator backs it.")
    sentence_stored: bool = True
    cited: list[Cited] = Field(default=[], description="From packs, with no sentence.")

    @classmethod
    def ranked(
        cls,
        library: Library,
        profile: DiseaseProfile,
        candidate: Candidate,
        quotes: int,
        subset: Subset | None = None,
        cited_alone: int = _CITED_ALONE,
    ) -> Self:
        id, source = candidate.finding.finding_id, subset or profile
        rows = source.quotes(id, quotes) if candidate.is_quoted and quotes else []
        symptom = cls.quoting(library, profile, candidate, rows)
        symptom.sentence_stored = candidate.is_quoted
        if quotes:
            symptom.cited = [
                Cited.of(library, row, profile.disease.id)
                for row in source.citations(id, quotes if rows else max(quotes, cited_alone))
                if candidate.is_doubtful or profile.is_sure(row)
            ]
        if subset:
            # These are of all the disease's patients.
            symptom.pooled_frequency, symptom.curated_in = None, []
        elif not quotes:
            symptom.curated_in = []
        return symptom

    @classmethod
    def quoting(
        cls,
        library: Library,
        profile: DiseaseProfile,
        candidate: Candidate,
        rows: list[Association],
    ) -> Self:
        finding, id = candidate.finding, candidate.finding.finding_id
        return cls(
            **Named.finding(finding).model_dump(),
            role=usual_role(library.vocabulary, id),
            score=round(candidate.score, 3),
            papers=candidate.papers,
            inherited_papers=candidate.inherited_papers,
            curated=library.vocabulary.is_curated(profile.disease, finding),
            curated_in=CuratedSource.of(profile, id),
            one_patient=candidate.is_anecdote,
            also_as=[other.finding_name for other in candidate.folded[:3]],
            doubtful=candidate.is_doubtful,
            pooled_frequency=PooledFrequency.of(studies_of(profile, id)),
            review=Judgement.of(profile.decisions.on_pair(profile.disease.id, id)),
            evidence=cite(library, rows),
            sentence_stored=bool(rows),
        )


class Listing(NamedTuple):
    """What a method of ranking gives."""

    page: list[Symptom]
    # The ids of the findings on all pages.
    findings: list[str]
    caveats: list[str]
    # The rows that may be quoted for each; with None, the supporting ones.
    quotable: ByFinding | None = None
