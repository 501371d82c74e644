"""From symptoms to diseases, ranked and cited."""

from typing import Self

from pydantic import BaseModel, Field, field_validator

from symptomine.differential.ranking import Suggestion, differential
from symptomine.errors import SymptomineError
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence, Named, cite
from symptomine.queries.corpus_status import census_of
from symptomine.queries.notes import NOT_STORED, paging
from symptomine.queries.tool import Name, Result, Sourced, Tool
from symptomine.store.rows import Citation
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import candidates, resolve_finding

_NO_DIAGNOSIS = (
    "This is literature, not a diagnosis. Scores are not probabilities and ignore how common a "
    "disease is, and a disease that is not listed is not ruled out."
)


class FindDiseases(Sourced):
    symptoms: list[Name] = Field(min_length=1, max_length=20, description="Present; one in each.")
    absent: list[Name] = Field(default=[], max_length=20)
    require_quote: bool = Field(default=False, description="Leave out the packs' citations.")
    limit: int = Field(default=10, ge=1, le=50)
    offset: int = Field(default=0, ge=0, le=1_000_000)

    @field_validator("symptoms", "absent", mode="before")
    @classmethod
    def _one_is_a_list(cls, given: object) -> object:
        return [given] if isinstance(given, str) else given


class _ForSymptom(BaseModel):
    symptom: str = Field(description="As asked. The sentence may name a narrower form of it.")
    papers: int = Field(description="That support it for this disease.")
    absent: bool = Field(
        default=False, description="It was given as absent, so this counts against."
    )


class SymptomEvidence(_ForSymptom, Evidence):
    pass


class SymptomCitation(_ForSymptom, Cited):
    pass


class Disease(Named):
    score: float
    matched: list[str] = Field(description="Each has a quote or a citation.")
    not_matched: list[str] = Field(description="No sentence here clearly gives it these.")
    near: list[str] = Field(
        default=[], description="Of those, the ones with doubtful support, or a related finding's."
    )
    against: list[str] = Field(
        default=[], description="Given as absent, but reported in this disease."
    )
    evidence: list[SymptomEvidence]
    cited: list[SymptomCitation] = Field(default=[], description="From packs, with no sentence.")

    @classmethod
    def suggested(cls, library: Library, found: Suggestion, present: list[Concept]) -> Self:
        evidence, cited = [], []
        for finding, support in (found.matched | found.against).items():
            assert support.quote
            about = dict(
                _ForSymptom(
                    symptom=finding.finding_name,
                    papers=support.papers,
                    absent=finding in found.against,
                )
            )
            if isinstance(row := support.quote, Citation):
                cited.append(SymptomCitation(**dict(Cited.of(library, row, row.disease)), **about))
            else:
                # The entry says which disease it is, and ten of them are long enough.
                brief = {"disease_id": None, "cue": None, "symptom_start": None}
                evidence.append(SymptomEvidence(**dict(cite(library, [row])[0]) | brief, **about))
        return cls(
            **Named.disease(found.disease).model_dump(),
            score=found.score,
            matched=[finding.finding_name for finding in found.matched],
            not_matched=[f.finding_name for f in present if f not in found.matched],
            near=[finding.finding_name for finding in found.near],
            against=[finding.finding_name for finding in found.against],
            evidence=evidence,
            cited=cited,
        )


class Diseases(Result):
    paged = ("diseases",)

    symptoms: list[Named]
    absent: list[Named] = Field(default=[])
    unrecognized: list[str] = Field(default=[], description="Left out; the notes say why.")
    total: int
    diseases: list[Disease]
    notes: list[str]


def find_diseases(library: Library, arguments: FindDiseases) -> Diseases:
    vocabulary, problems = library.vocabulary, dict[str, str]()
    present = _findings(vocabulary, arguments.symptoms, problems)
    if not present:
        raise SymptomineError(" ".join(list(problems.values())[:3]))
    absent = _findings(vocabulary, arguments.absent, problems)
    for lacking in absent:
        for finding in present:
            if lacking.finding_id in {
                finding.finding_id,
                *vocabulary.ancestors(finding.finding_id),
            }:
                raise SymptomineError(
                    f"{finding.finding_name} is present, so {lacking.finding_name} "
                    "cannot be absent."
                )
    # "Cough" beside "productive cough" would count one complaint twice.
    implied = {id for finding in present for id in vocabulary.ancestors(finding.finding_id)}
    notes = [f"Left out: {problem}" for problem in problems.values()]
    notes += [
        f"{finding.finding_name} is covered by a narrower symptom."
        for finding in present
        if finding.finding_id in implied
    ]
    present = [finding for finding in present if finding.finding_id not in implied]
    scope = arguments.scope if arguments.require_quote else arguments.scope_with_packs
    found = differential(library, present, absent, scope)
    page = found[arguments.offset :][: arguments.limit]
    notes += paging(len(page), arguments.offset, len(found), "candidate")
    if not found:
        notes.append("No sentence here clearly gives a disease any of these.")
    diseases = [Disease.suggested(library, suggestion, present) for suggestion in page]
    if any(disease.cited for disease in diseases):
        notes.append(NOT_STORED)
    elif not census_of(library).documents:
        notes.append("No paper is stored. add_literature gets papers.")
    return Diseases(
        symptoms=list(map(Named.finding, present)),
        absent=list(map(Named.finding, absent)),
        unrecognized=list(problems),
        total=len(found),
        diseases=diseases,
        notes=[*notes, _NO_DIAGNOSIS],
    )


def _findings(vocabulary: Vocabulary, names: list[str], problems: dict[str, str]) -> list[Concept]:
    found = {}
    for given in names:
        # Some names have a comma of their own.
        is_list = not candidates(vocabulary, given)
        parts = given.replace(";", ",").split(",") if is_list else [given]
        for name in filter(None, map(str.strip, parts[:20])):
            try:
                finding = resolve_finding(vocabulary, name)
                found[finding.finding_id] = finding
            except SymptomineError as error:
                problems[name] = str(error)
    if not (found or problems) and names:
        raise SymptomineError("A symptom needs a name.")
    return list(found.values())


TOOL = Tool(
    find_diseases,
    FindDiseases,
    Diseases,
    "Find diseases by their symptoms",
    "Use for 'what causes these symptoms?'. Ranks common and rare diseases, with a quote or a "
    "citation for each matched symptom. It is literature, not a diagnosis.",
)
