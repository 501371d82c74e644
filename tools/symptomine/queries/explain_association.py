"""The case for and against one disease having one symptom."""

from pydantic import BaseModel, Field

from symptomine.conditions.pooling import studies_with_groups
from symptomine.conditions.triples import triples_of
from symptomine.errors import SymptomineError
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence, Judgement, Named, cite
from symptomine.queries.curated_sources import CuratedSource
from symptomine.queries.details import Condition, Frequency, PooledFrequency, on_frequencies
from symptomine.queries.listed_symptom import RuleMeasures
from symptomine.queries.notes import NOT_PROBABILITIES, NOT_STORED, count, notes_on
from symptomine.queries.tool import Filters, Name, Result, Tool
from symptomine.ranking import association_rules, verdicts
from symptomine.ranking.learned import Ranking
from symptomine.ranking.pair import PairEvidence
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.ranking.verdicts import Verdict
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding
from symptomine.vocabulary.roles import Role, usual_role

_MAX_QUOTES = 20


class ExplainAssociation(Filters):
    disease: Name
    symptom: Name
    quotes: int = Field(
        default=4,
        ge=1,
        le=_MAX_QUOTES,
        description="Quotes for; half as many of each other stance.",
    )
    offset: int = Field(default=0, ge=0, le=1_000_000, description="Only as a note says.")


class Score(BaseModel):
    value: float
    rank: int = Field(
        description="Its place in find_symptoms, or that of the entry it is folded into."
    )
    parts: dict[str, float] = Field(
        description="Terms of the log-odds; the score is their logistic."
    )


class Explanation(Result):
    paged = ("evidence", "cited", "frequencies", "conditions")

    disease: Named
    symptom: Named
    verdict: Verdict
    reason: str
    papers: dict[Stance, int] = Field(description="Each paper once, under its strongest stance.")
    inherited_papers: int = Field(description="Supporting papers that name only a subtype.")
    disease_papers: int
    thin: bool
    role: Role
    curated: bool
    curated_in: list[CuratedSource] = Field(default=[], description="With curators' frequencies.")
    review: Judgement | None = None
    score: Score | None
    rule: RuleMeasures | None
    papers_by_year: dict[str, int] = Field(description="Supporting papers.")
    frequencies: list[Frequency] = Field(description="By study, the largest first; subgroups last.")
    pooled_frequency: PooledFrequency | None
    conditions: list[Condition]
    evidence: list[Evidence] = Field(description="For, then against, hedged and treatment effects.")
    cited: list[Cited] = Field(default=[], description="The same from packs, with no sentence.")
    notes: list[str]


def explain_association(library: Library, arguments: ExplainAssociation) -> Explanation:
    vocabulary, offset = library.vocabulary, arguments.offset
    disease = resolve_disease(vocabulary, arguments.disease)
    finding = resolve_finding(vocabulary, arguments.symptom)
    if finding.is_vague:
        raise SymptomineError(
            f"{finding.finding_name} is too general to be judged as a symptom. Name a narrower "
            "finding, or use search_evidence with the disease and a query."
        )
    profile = DiseaseProfile(
        library, disease, arguments.scope_with_packs, arguments.include_subtypes
    )
    pair = PairEvidence(library, profile, finding)
    verdict, reason = _verdict(profile, pair)
    score, notes = _score(library, profile, finding)
    if (review := pair.review) and not review.accepts:
        verdict, reason = "rejected", f"A person has rejected it. The papers alone: {reason}"
        notes = [f"`symptomine review undo {review.id}` lists it again."]
    if added := pair.papers_on_narrower_forms:
        notes.append(f"Support includes {count(added, 'paper')} on a narrower form of the symptom.")
    years = pair.papers_by_year
    quotes = pair.best(profile.scope.stored, arguments.quotes)
    citations = pair.best(profile.scope.of_packs, arguments.quotes)
    notes += [NOT_STORED] * bool(citations)
    if len(quotes) < pair.stored_documents:
        notes.append(
            "search_evidence with this disease, symptom and a stance gives the other quotes."
        )
    studies = studies_with_groups(profile, finding.finding_id)
    of_all = [study for study in studies if not study.label]
    triples = triples_of(vocabulary, profile, profile.conditions(finding.finding_id))
    if len(studies) > 2 * arguments.quotes:
        more = "; raise quotes for more" * (arguments.quotes < _MAX_QUOTES)
        notes.append(
            f"Only the first {2 * arguments.quotes} of {len(studies)} frequencies are quoted{more}."
        )
    notes += on_frequencies(len(of_all), len(studies) - len(of_all))
    if len(triples) > arguments.quotes:
        notes.append(f"find_conditions gives all {len(triples)} conditions.")
    return Explanation(
        disease=Named.disease(disease),
        symptom=Named.finding(finding),
        verdict=verdict,
        reason=reason,
        papers=pair.papers,
        inherited_papers=pair.inherited_papers,
        disease_papers=profile.papers,
        thin=profile.is_thin,
        curated=vocabulary.is_curated(disease, finding),
        curated_in=CuratedSource.of(profile, finding.finding_id),
        role=usual_role(vocabulary, finding.finding_id),
        review=Judgement.of(review),
        score=score,
        rule=RuleMeasures.of(association_rules.measure(library, profile, finding)),
        papers_by_year={
            str(year or "unknown"): years[year] for year in sorted(years, key=lambda y: y or 9999)
        },
        frequencies=[
            Frequency.of(library, study) for study in studies[offset : 2 * arguments.quotes]
        ],
        pooled_frequency=PooledFrequency.of(of_all),
        conditions=[
            Condition.of(library, triple, 1) for triple in triples[offset : arguments.quotes]
        ],
        evidence=cite(library, quotes[offset:]),
        cited=[Cited.of(library, row, disease.id) for row in citations[offset:]],
        notes=[*notes_on(profile, pair.left_out), *notes, NOT_PROBABILITIES],
    )


def _verdict(profile: DiseaseProfile, pair: PairEvidence) -> tuple[Verdict, str]:
    papers, documents = pair.papers["supports"], pair.supporting_documents
    support = (
        f"{count(papers, 'paper')}{' and a definition' if documents > papers else ''} in support"
    )
    if verdicts.is_disputed(objections := pair.objections, papers):
        against = len(papers_of(objections))
        return "disputed", f"{support}; {count(against, 'paper')} report its absence in a group."
    if documents and not pair.has_own_support:
        return "weak", "Supported only for minor subtypes, which may not be typical of the disease."
    if documents and not pair.has_a_clear_row:
        return "weak", f"{support}, but no sentence says so clearly."
    if pair.is_usually_a_treatment_effect:
        return "weak", f"{support}, only in passing; more give it as the effect of a treatment."
    if papers and documents >= 2:
        return "supported", f"{support}."
    if documents:
        return "weak", f"Only {support}." if papers else "Only a definition is in support."
    if pair.is_curated:
        return "weak", "Curators list it, but no sentence here supports it."
    if pair.is_raised:
        return "weak", "Raised only as a possibility."
    return "no_evidence", (
        f"No support among the {count(profile.papers, 'indexed paper')} on the disease. "
        "This does not show that the symptom is absent."
    )


def _score(
    library: Library, profile: DiseaseProfile, finding: Concept
) -> tuple[Score | None, list[str]]:
    ranking, id = Ranking(library, profile), finding.finding_id
    own = next((c for c in ranking.candidates if c.finding.finding_id == id), None)
    if own is None:
        reason = "no sentence supports it in these very words"
        if id in profile.counts.findings:
            reason = "it is the disease itself, its class or its subtype"
        return None, [f"find_symptoms does not list it: {reason}."]
    listed = ranking.listed(include_doubtful=ranking.is_left_out(own))
    place, line = next(
        (n, c) for n, c in enumerate(listed, 1) if own.finding in (c.finding, *c.folded)
    )
    # The list may have lifted its score.
    own = line if line.finding == own.finding else own
    parts = {group: round(term, 2) for group, term in ranking.contributions(own).items()}
    doubt = "No quote is clear" if own.is_doubtful else "It was seen in one case only"
    notes = [f"{doubt}, so find_symptoms lists it only with include_doubtful."]
    score = Score(value=round(own.score, 3), rank=place, parts=parts)
    return score, notes if ranking.is_left_out(own) else []


TOOL = Tool(
    explain_association,
    ExplainAssociation,
    Explanation,
    "Check one disease and symptom",
    "Use for 'is this really a symptom of that disease?'. Gives a verdict, papers by stance and by "
    "year, how often and when, and quotes for and against. no_evidence never means absent.",
)
