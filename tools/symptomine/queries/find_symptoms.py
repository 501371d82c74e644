"""A disease's symptoms, ranked and cited."""

from typing import Literal, Self

from pydantic import Field, model_validator

from symptomine.conditions import published
from symptomine.conditions.expansion import Importance, Relatedness
from symptomine.conditions.seeds import SeedSource
from symptomine.extraction.qualifiers.groups import Group
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.queries.citations import Named
from symptomine.queries.itemsets import Itemset, together
from symptomine.queries.listed_symptom import Listing, Symptom
from symptomine.queries.notes import (
    NOT_PROBABILITIES,
    NOT_STORED,
    count,
    notes_on,
    on_unused_packs,
    paging,
)
from symptomine.queries.published_rankings import by_expansion, by_rules
from symptomine.queries.tool import Filters, LongTool, Name, Result
from symptomine.ranking.learned import Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES
from symptomine.ranking.subsets import Subset
from symptomine.vocabulary.resolution import resolve_disease
from symptomine.vocabulary.roles import Role, usual_role

__all__ = ["TOOL", "FindSymptoms", "Itemset", "Method", "Symptom", "Symptoms", "find_symptoms"]

Method = Literal["default", "arm", "brc", "arm_brc", "expansion"]
_ONLY_CURATED = "A line with only `curated_in` is from HPO's curators. No sentence here gives it."


class FindSymptoms(Filters):
    disease: Name = Field(description="A name, gene symbol or id (MONDO, MESH, OMIM, ORPHA, UMLS).")
    limit: int = Field(default=10, ge=1, le=100)
    offset: int = Field(default=0, ge=0, le=1_000_000)
    quotes: int = Field(
        default=1, ge=0, le=MAX_QUOTES, description="For each symptom. 0 gives a cheap scan."
    )
    role: Role | None = None
    group: Group | None = Field(default=None, description="Only what is said of these patients.")
    stage: Literal["early", "late"] | None = None
    method: Method = Field(
        default="default", description="The others are published methods, for comparison."
    )
    include_doubtful: bool = Field(
        default=False,
        description="Also list symptoms with no clear quote, or seen in one case only.",
    )
    require_quote: bool = Field(default=False, description="Only symptoms with a stored sentence.")
    together: bool = Field(default=False, description="Also give the symptoms that come together.")
    seeds: SeedSource = Field(default="both", description="For expansion.")
    importance: Importance = Field(default="RW_C", description="For expansion.")
    relatedness: Relatedness = Field(default="CP", description="For expansion.")

    @model_validator(mode="after")
    def _filters_fit_the_method(self) -> Self:
        if self.method != "default" and (self.role or self.group or self.stage):
            raise ValueError("role, group and stage need the default method")
        return self


class Symptoms(Result):
    paged = ("symptoms",)

    disease: Named
    method: Method
    papers: int = Field(description="Papers that name the disease.")
    thin: bool = Field(description="Too few papers describe it to trust what is missing.")
    total: int
    symptoms: list[Symptom]
    together: list[Itemset] | None = None
    notes: list[str]


def find_symptoms(library: Library, arguments: FindSymptoms, job: Job) -> Symptoms:
    disease = resolve_disease(library.vocabulary, arguments.disease)
    scope = arguments.scope_with_packs if arguments.method == "default" else arguments.scope
    profile = DiseaseProfile(library, disease, scope, arguments.include_subtypes)
    ranked = _listing(library, profile, arguments, job)
    total = len(ranked.findings)
    notes = notes_on(profile) + paging(len(ranked.page), arguments.offset, total, "symptom")
    notes += [NOT_STORED] * any(symptom.cited for symptom in ranked.page)
    notes += [_ONLY_CURATED] * any(
        s.curated_in and not (s.evidence or s.cited) for s in ranked.page
    )
    if disease.is_sign_or_symptom:
        notes.append(f"{disease.name} is itself a symptom. For what causes it, use find_diseases.")
    if arguments.method != "default" or arguments.together:
        work = "together" if arguments.method == "default" else "This method"
        notes += on_unused_packs(library, arguments.scope_with_packs, disease, work)
    if not total:
        notes.append(
            "No sentence here clearly gives it a symptom. That is no evidence that it has none."
        )
    return Symptoms(
        disease=Named.disease(disease),
        method=arguments.method,
        papers=profile.papers,
        thin=profile.is_thin,
        total=total,
        symptoms=ranked.page,
        together=together(library, profile, ranked) if arguments.together else None,
        notes=[*notes, *ranked.caveats, NOT_PROBABILITIES],
    )


def _listing(
    library: Library, profile: DiseaseProfile, arguments: FindSymptoms, job: Job
) -> Listing:
    if arguments.method == "default":
        return _by_default(library, profile, arguments)
    wanted = slice(arguments.offset, arguments.offset + arguments.limit)
    if arguments.method != "expansion":
        return by_rules(library, profile, arguments.method, wanted, arguments.quotes)
    method = published.Method(library, profile, arguments.seeds, job)
    scores = method.scores(arguments.importance, arguments.relatedness)
    return by_expansion(library, profile, method, scores, wanted, arguments.quotes)


def _by_default(library: Library, profile: DiseaseProfile, arguments: FindSymptoms) -> Listing:
    ranking, caveats, subset = Ranking(library, profile), [], None
    if arguments.group or arguments.stage:
        subset = Subset(library, profile, arguments.group, arguments.stage)
        ranking.candidates = subset.ranked(ranking.candidates)
        caveats.append(_on_the_subset(subset, arguments))
    left_out = [c for c in ranking.candidates if ranking.is_left_out(c)]
    if left_out and not arguments.include_doubtful:
        doubtful = sum(candidate.is_doubtful for candidate in left_out)
        reasons = (
            ("for want of a clear quote", doubtful),
            ("as seen in one case", len(left_out) - doubtful),
        )
        caveats += [
            f"Left out {reason}: {count(findings, 'finding')} (include_doubtful adds them)."
            for reason, findings in reasons
            if findings
        ]
    if arguments.require_quote:
        wanted = (
            c
            for c in ranking.candidates
            if arguments.include_doubtful or not ranking.is_left_out(c)
        )
        if unquoted := sum(not candidate.is_quoted for candidate in wanted):
            caveats.append(f"Left out for want of a stored sentence: {count(unquoted, 'finding')}.")
    listed = [
        candidate
        for candidate in ranking.listed(arguments.include_doubtful, arguments.require_quote)
        if not arguments.role
        or usual_role(library.vocabulary, candidate.finding.finding_id) == arguments.role
    ]
    page = [
        Symptom.ranked(library, profile, candidate, arguments.quotes, subset)
        for candidate in listed[arguments.offset :][: arguments.limit]
    ]
    return Listing(page, [candidate.finding.finding_id for candidate in listed], caveats)


def _on_the_subset(subset: Subset, arguments: FindSymptoms) -> str:
    wanted = {"group": arguments.group, "stage": arguments.stage}
    named = " and ".join(f"{name} {value}" for name, value in wanted.items() if value)
    return (
        f"Only the {count(subset.papers, 'paper')} that state the {named} are counted. Most papers "
        "state none, so a finding that is missing here may still occur: ask without the filter too."
    )


TOOL = LongTool(
    find_symptoms,
    FindSymptoms,
    Symptoms,
    "Find a disease's symptoms",
    "Start here for 'what does this disease look like?', also in children or early on. Ranks its "
    "symptoms, signs, tests and complications, each with a quote or a citation. To check one "
    "pair, or for how common it is, use explain_association.",
)
