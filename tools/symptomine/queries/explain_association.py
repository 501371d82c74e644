"""The case for and against one disease having one symptom."""

from collections import Counter
from typing import Literal, get_args

from pydantic import BaseModel, Field

from symptomine.conditions.pooling import studies_of
from symptomine.conditions.triples import triples_of
from symptomine.errors import SymptomineError
from symptomine.index.rows import Association
from symptomine.library import Library
from symptomine.queries.citations import Evidence, Named, cite
from symptomine.queries.details import Condition, Frequency, PooledFrequency
from symptomine.queries.find_symptoms import RuleMeasures
from symptomine.queries.notes import NOT_PROBABILITIES, count, notes_on
from symptomine.queries.tool import Filters, Name, Result, Tool
from symptomine.ranking import association_rules, learned
from symptomine.ranking.dossier import Dossier, gather
from symptomine.ranking.quotes import clearest, is_clear, papers_of
from symptomine.relations.statement import Stance
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease, resolve_finding

Verdict = Literal["supported", "weak", "disputed", "no_evidence"]
_STANCES: tuple[Stance, ...] = get_args(Stance)
# A doubtful negation is shown, but moves no verdict.
_DISPUTES_AT = 0.5


class ExplainAssociation(Filters):
    disease: Name = Field(description="A name, synonym or id.")
    symptom: Name = Field(description="A name, synonym or id.")
    quotes: int = Field(
        4, ge=1, le=20, description="Quotes for; half as many of each other stance."
    )


class Score(BaseModel):
    value: float
    rank: int = Field(
        description="Its place in find_symptoms, or that of the entry it is folded into."
    )
    parts: dict[str, float] = Field(
        description="Terms of the log-odds; the score is their logistic."
    )


class Explanation(Result):
    disease: Named
    symptom: Named
    verdict: Verdict
    reason: str
    papers: dict[Stance, int] = Field(description="Each paper once, under its strongest stance.")
    inherited_papers: int = Field(description="Supporting papers that name only a subtype.")
    disease_papers: int
    thin: bool
    curated: bool
    score: Score | None
    rule: RuleMeasures | None
    papers_by_year: dict[str, int] = Field(description="Supporting papers.")
    frequencies: list[Frequency] = Field(description="One for each study, the largest first.")
    pooled_frequency: PooledFrequency | None
    conditions: list[Condition]
    evidence: list[Evidence] = Field(description="For, then against, hedged and treatment effects.")
    notes: list[str]


def explain_association(library: Library, arguments: ExplainAssociation) -> Explanation:
    index, vocabulary = library.index, library.vocabulary
    disease = resolve_disease(vocabulary, arguments.disease)
    finding = resolve_finding(vocabulary, arguments.symptom)
    if finding.is_vague:
        raise SymptomineError(
            f"{finding.finding_name} is too general to be judged as a symptom. Name a narrower "
            "finding, or use search_evidence with the disease and a query."
        )
    dossier = gather(index, vocabulary, disease, arguments.scope, arguments.include_subtypes)
    own = dossier.rows.get(finding.finding_id, [])
    # A focal seizure is a seizure, but its absence says nothing about seizures.
    narrower = [
        row
        for id in vocabulary.descendants(finding.finding_id) - {disease.finding_id} - dossier.family
        for row in dossier.rows.get(id, [])
        if row.stance == "supports"
    ]
    by_stance = _by_stance(own + narrower)
    supporting = by_stance["supports"]
    verdict, reason = _verdict(dossier, by_stance)
    score, notes = _score(library, dossier, finding)
    if added := papers_of(narrower) - papers_of(r for r in own if r.stance == "supports"):
        notes.append(
            f"Support includes {count(len(added), 'paper')} on a narrower form of the symptom, "
            "which find_symptoms counts apart."
        )
    rule = association_rules.mine_rules(index, vocabulary, dossier).get(finding.finding_id)
    measures = association_rules.measure(index, vocabulary, dossier, [rule] if rule else [])
    years = Counter(
        {row.document: row.year for row in supporting if row.source != "reference"}.values()
    )
    quotes = _quotes(dossier, finding, by_stance, arguments.quotes)
    if len(quotes) < len({row.document for row in own + narrower}):
        notes.append(
            "search_evidence with this disease, symptom and a stance gives the other quotes."
        )
    studies = studies_of(dossier, index.details(dossier.major, True)).get(finding.finding_id, [])
    details = [d for d in index.details(dossier.family) if d.quote.finding == finding.finding_id]
    triples = triples_of(vocabulary, dossier, details)
    if len(studies) > 2 * arguments.quotes:
        notes.append(
            f"Showing {2 * arguments.quotes} of {len(studies)} frequencies; raise quotes for more."
        )
    if len(triples) > arguments.quotes:
        notes.append(f"find_conditions gives all {len(triples)} conditions.")
    return Explanation(
        disease=Named.disease(disease),
        symptom=Named.finding(finding),
        verdict=verdict,
        reason=reason,
        papers={stance: len(papers_of(rows)) for stance, rows in by_stance.items()},
        inherited_papers=len(
            papers_of(supporting) - papers_of(filter(dossier.is_direct, supporting))
        ),
        disease_papers=dossier.papers,
        thin=dossier.is_thin,
        curated=vocabulary.is_curated(disease, finding),
        score=score,
        rule=RuleMeasures.of(measures[0]) if measures else None,
        papers_by_year={
            str(year or "unknown"): years[year] for year in sorted(years, key=lambda y: y or 9999)
        },
        frequencies=[Frequency.of(library, study) for study in studies[: 2 * arguments.quotes]],
        pooled_frequency=PooledFrequency.of(studies),
        conditions=[Condition.of(library, triple, 1) for triple in triples[: arguments.quotes]],
        evidence=cite(library, quotes),
        notes=[*notes_on(dossier), *notes, NOT_PROBABILITIES],
    )


def _by_stance(rows: list[Association]) -> dict[Stance, list[Association]]:
    """A paper with several rows, for several subtypes, goes under the first of its stances."""
    grouped: dict[Stance, list[Association]] = {}
    placed: set[str] = set()
    for stance in _STANCES:
        grouped[stance] = [r for r in rows if r.stance == stance and r.document not in placed]
        placed.update(row.document for row in grouped[stance])
    return grouped


def _verdict(dossier: Dossier, by_stance: dict[Stance, list[Association]]) -> tuple[Verdict, str]:
    supporting = by_stance["supports"]
    # One patient without a symptom disputes nothing, and neither does a minor subtype.
    against = len(
        papers_of(
            r
            for r in by_stance["negated"]
            if r.confidence >= _DISPUTES_AT
            and r.study != "case_report"
            and r.disease in dossier.major
        )
    )
    papers = len(papers_of(supporting))
    documents = len({row.document for row in supporting})
    support = (
        f"{count(papers, 'paper')}{' and a definition' if documents > papers else ''} in support"
    )
    if against >= 2 and 2 * against >= papers:
        return "disputed", f"{support}; {count(against, 'paper')} report its absence in a group."
    if supporting and not dossier.has_own_support(supporting):
        return "weak", "Supported only for minor subtypes, which may not be typical of the disease."
    if supporting and not any(map(is_clear, supporting)):
        return "weak", f"{support}, but no sentence says so clearly."
    if papers and documents >= 2:
        return "supported", f"{support}."
    if supporting:
        return "weak", f"Only {support}." if papers else "Only a definition is in support."
    if by_stance["hedged"]:
        return "weak", "Raised only as a possibility."
    return "no_evidence", (
        f"No support among the {count(dossier.papers, 'indexed paper')} on the disease. "
        "This does not show that the symptom is absent."
    )


def _score(library: Library, dossier: Dossier, finding: Concept) -> tuple[Score | None, list[str]]:
    vocabulary, id = library.vocabulary, finding.finding_id
    candidates = learned.candidates_of(library.index, vocabulary, dossier)
    own = next((c for c in candidates if c.finding.finding_id == id), None)
    if own is None:
        reason = learned.exclusion(vocabulary, dossier, vocabulary.concept(id))
        return None, [f"find_symptoms does not list it: {reason}."]
    notes = []
    if own.is_doubtful:
        notes.append("No quote is clear, so find_symptoms lists it only with include_doubtful.")
    else:
        candidates = [candidate for candidate in candidates if not candidate.is_doubtful]
    ranked = learned.rank(vocabulary, dossier, candidates, learned.shipped_weights())
    place = next(n for n, c in enumerate(ranked, 1) if c is own or own.finding in c.folded)
    parts = {group: round(term, 2) for group, term in own.contributions.items()}
    return Score(value=round(own.score, 3), rank=place, parts=parts), notes


def _quotes(
    dossier: Dossier, finding: Concept, by_stance: dict[Stance, list[Association]], limit: int
) -> list[Association]:
    disease = dossier.disease.id
    exact = [row for row in by_stance["supports"] if row.finding == finding.finding_id]
    quotes = clearest(exact, disease, limit)
    quoted = {row.document for row in quotes}
    rest = [row for row in by_stance["supports"] if row.document not in quoted]
    quotes += clearest(rest, disease, limit - len(quotes))
    for stance in ("negated", "hedged", "treatment_effect"):
        quotes += clearest(by_stance[stance], disease, max(1, limit // 2))
    return quotes


TOOL = Tool(
    explain_association,
    ExplainAssociation,
    Explanation,
    "Check one disease and symptom",
    "Use for 'is this really a symptom of that disease?'. Gives a verdict, papers by stance and by "
    "year, how often and when, and quotes for and against. no_evidence never means absent.",
)
