"""What the literature adds to HPO's annotations of a disease, and where the two disagree."""

from datetime import UTC, date, datetime, time
from typing import get_args

from pydantic import BaseModel, Field

from symptomine.curation.comparison import Comparison, Difference, Group
from symptomine.library import Library
from symptomine.queries.citations import Named
from symptomine.queries.find_symptoms import Symptom
from symptomine.queries.notes import count, notes_on, on_unused_packs
from symptomine.queries.tool import Name, Result, Sourced, Tool
from symptomine.ranking.learned import Candidate, Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.vocabulary.resolution import resolve_disease

_NAMED = 20
_ONLY_IF_ASKED = ("less_specific", "related", "anecdotal")


class CompareWithCurated(Sourced):
    disease: Name
    include_subtypes: bool = True
    group: Group | None = Field(default=None, description="List only this one.")
    since: date | None = Field(default=None, description="For changed. Default: the last review.")
    limit: int = Field(default=5, ge=1, le=200, description="For each group.")
    offset: int = Field(default=0, ge=0, le=1_000_000)


class Curated(BaseModel):
    id: str
    name: str
    source: str = Field(description="The disease's id in the annotations.")
    frequency: str | None = None
    absent: bool = False


class Compared(Symptom):
    curated_as: list[Curated] = Field(default=[])
    reason: str | None = None


class Differences(Result):
    paged = get_args(Group)

    disease: Named
    papers: int
    annotations: str = Field(description="The version of phenotype.hpoa.")
    curated_ids: list[str] = Field(description="The disease's ids that have annotations there.")
    totals: dict[str, int] = Field(description="The size of each group, and of not_found.")
    new: list[Compared] = Field(description="Nothing like it is curated. The best attested first.")
    more_specific: list[Compared] = Field(description="Only a broader term is curated.")
    contradicted: list[Compared] = Field(
        description="Curated as present and disputed, or as absent and supported."
    )
    confirmed: list[Compared]
    less_specific: list[Compared] = Field(
        default=[], description="A narrower term is. Only with group."
    )
    related: list[Compared] = Field(
        default=[], description="A term like it is, or a subtype has it. Only with group."
    )
    anecdotal: list[Compared] = Field(
        default=[], description="New, but too few papers have it. Only with group."
    )
    since: str | None = None
    changed: list[Compared] = Field(default=[], description="Since then, in papers or in HPO.")
    not_found: list[str] = Field(description=f"Curated, with no clear quote here; up to {_NAMED}.")
    notes: list[str]


def compare_with_curated(library: Library, arguments: CompareWithCurated) -> Differences:
    disease = resolve_disease(library.vocabulary, arguments.disease)
    profile = DiseaseProfile(library, disease, arguments.scope, arguments.include_subtypes)
    comparison, notes = Comparison(library, profile), notes_on(profile)
    curated, groups = comparison.curated, comparison.groups()
    notes += on_unused_packs(library, arguments.scope_with_packs, disease, "A comparison")
    if since := _since(profile, arguments.since):
        groups["changed"] = comparison.changes(since, by_own_review=not arguments.since)
    elif arguments.group == "changed":
        notes.append("This disease has no confirmed review. Give a date as since.")
    if not curated.ids:
        notes.append("HPO has no annotations under this disease's own ids.")
    if curated.unknown:
        notes.append(
            f"Not compared: {count(len(curated.unknown), 'curated term')} that this index's HPO "
            "lacks. `symptomine vocabulary` imports a newer hp.obo."
        )
    if groups["anecdotal"] and arguments.group in (None, "new"):
        notes.append("group=anecdotal lists new findings that one patient or one paper has.")
    if comparison.outside_hpo:
        notes.append(f"Not compared: {count(comparison.outside_hpo, 'finding')} with no HPO term.")
    page, pages = (
        slice(arguments.offset, arguments.offset + arguments.limit),
        dict[str, list[Compared]](),
    )
    ranked = {c.finding.finding_id: c for c in Ranking(library, profile).candidates}
    for group, found in groups.items():
        is_wanted = group == arguments.group if arguments.group else group not in _ONLY_IF_ASKED
        pages[group] = [_compared(library, profile, ranked, d) for d in found[page] if is_wanted]
    totals: dict[str, int] = {group: len(found) for group, found in groups.items()}
    if any(pages[group] and page.stop < totals[group] for group in pages):
        notes.append(f"totals counts them all; offset={page.stop} gives the next.")
    return Differences(
        disease=Named.disease(disease),
        papers=profile.papers,
        annotations=curated.version,
        curated_ids=curated.ids,
        totals=totals | {"not_found": len(comparison.not_found)},
        since=since and since.isoformat(timespec="seconds"),
        not_found=[finding.finding_name for finding in comparison.not_found[:_NAMED]],
        notes=[*notes, "not_found means too little literature here, never that it is absent."],
        **pages,
    )


def _since(profile: DiseaseProfile, given: date | None) -> datetime | None:
    if given:
        return datetime.combine(given, time(), UTC)
    reviews = [r for r in profile.decisions.reviews if r.disease == profile.disease.id]
    return datetime.fromisoformat(reviews[-1].history[-1].at) if reviews else None


def _compared(
    library: Library, profile: DiseaseProfile, ranked: dict[str, Candidate], difference: Difference
) -> Compared:
    finding, vocabulary = difference.finding, library.vocabulary
    candidate = ranked.get(finding.finding_id) or Candidate(finding, 0, 0, 0, 0, is_doubtful=False)
    if difference.rows:
        compared = Compared.quoting(
            library, profile, candidate, profile.clearest(difference.rows, 2)
        )
    else:
        compared = Compared.ranked(library, profile, candidate, 1)
    compared.reason = difference.reason
    compared.curated_as = [
        Curated(
            id=row.finding,
            name=vocabulary.by_id(row.finding)[0].finding_name,
            source=row.disease,
            frequency=row.frequency or None,
            absent=row.is_absent,
        )
        for row in difference.curated[:4]
    ]
    # By the file that was compared, which may be newer than the installed one.
    own = {finding.finding_id, *vocabulary.descendants(finding.finding_id)}
    compared.curated = any(
        row.finding in own and not row.is_absent and row.disease in profile.disease.xrefs
        for row in difference.curated
    )
    return compared


TOOL = Tool(
    compare_with_curated,
    CompareWithCurated,
    Differences,
    "Compare with HPO's annotations",
    "Use to curate a disease: findings that the literature adds to HPO's annotations, makes more "
    "specific, contradicts or confirms, and what has changed since the last review.",
)
