"""A disease's symptoms, ranked and cited."""

from typing import Literal

from pydantic import BaseModel, Field

from symptomine.conditions import published
from symptomine.conditions.expansion import Importance, Relatedness
from symptomine.conditions.pooling import studies_of
from symptomine.conditions.seeds import SeedSource
from symptomine.index.rows import Association
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.queries.citations import Evidence, Named, cite
from symptomine.queries.details import PooledFrequency
from symptomine.queries.notes import NOT_PROBABILITIES, count, notes_on, paging
from symptomine.queries.tool import Filters, LongTool, Name, Result
from symptomine.ranking import association_rules, learned, related_share
from symptomine.ranking.association_rules import Measures, Rule
from symptomine.ranking.dossier import Dossier, gather
from symptomine.ranking.quotes import clearest, papers_of
from symptomine.ranking.related_share import SAMPLE, Share
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease

Method = Literal["default", "arm", "brc", "arm_brc", "expansion"]
_ITEMSETS = 5
_ARM_NOTE = "This method counts co-mentions, whatever they say: check each quote's stance."


class FindSymptoms(Filters):
    disease: Name = Field(description="A name, synonym or id (MONDO, MESH, OMIM, ORPHA, UMLS).")
    limit: int = Field(10, ge=1, le=100)
    offset: int = Field(0, ge=0, le=1_000_000)
    quotes: int = Field(1, ge=1, le=5, description="Quotes for each symptom.")
    method: Method = Field(
        "default", description="The others are published methods, for comparison."
    )
    include_doubtful: bool = Field(
        False, description="Also list symptoms with no clear quote. Nearly half of those are wrong."
    )
    together: bool = Field(False, description="Also give the symptoms that come together.")
    seeds: SeedSource = Field("both", description="For expansion.")
    importance: Importance = Field("RW_C", description="For expansion.")
    relatedness: Relatedness = Field("CP", description="For expansion.")


class RuleMeasures(BaseModel):
    support: int = Field(description="Sentences that name both.")
    confidence: float
    lift: float
    pmi: float

    @classmethod
    def of(cls, measures: Measures) -> "RuleMeasures":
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
    score: float
    papers: int = Field(description="Papers that support it, or with another method co-mention it.")
    inherited_papers: int = Field(0, description="Of those, the ones that name only a subtype.")
    curated: bool = Field(
        description="HPO's annotations list it, or a narrower term, for the disease."
    )
    also_as: list[str] = Field([], description="Near-duplicates folded into this entry.")
    doubtful: bool = Field(False, description="None of its quotes is clear.")
    pooled_frequency: PooledFrequency | None = Field(
        None, description="Among the disease's patients. explain_association cites each study."
    )
    seed: bool = Field(False, description="With expansion: one of the seeds.")
    rule: RuleMeasures | None = None
    brc: RelatedShare | None = None
    evidence: list[Evidence]


class Itemset(BaseModel):
    symptoms: list[Named]
    papers: int
    sentences: int
    evidence: list[Evidence]


class Symptoms(Result):
    disease: Named
    method: Method
    papers: int = Field(description="Papers that name the disease.")
    thin: bool = Field(description="Too few papers to trust what is missing.")
    total: int
    symptoms: list[Symptom]
    together: list[Itemset] | None = None
    notes: list[str]


def find_symptoms(library: Library, arguments: FindSymptoms, job: Job) -> Symptoms:
    disease = resolve_disease(library.vocabulary, arguments.disease)
    dossier = gather(
        library.index, library.vocabulary, disease, arguments.scope, arguments.include_subtypes
    )
    if arguments.method == "expansion":
        symptoms, quotable, caveats = _by_expansion(library, dossier, arguments, job)
    else:
        ranking = _by_default if arguments.method == "default" else _by_rules
        symptoms, quotable, caveats = ranking(library, dossier, arguments)
    studies = studies_of(dossier, library.index.details(dossier.major, frequencies=True))
    for symptom in symptoms:
        symptom.pooled_frequency = PooledFrequency.of(studies.get(symptom.id))
    notes = notes_on(dossier) + paging(len(symptoms), arguments.offset, len(quotable), "symptom")
    if not quotable:
        notes.append(
            "No sentence here clearly gives it a symptom. That is no evidence that it has none."
        )
    return Symptoms(
        disease=Named.disease(disease),
        method=arguments.method,
        papers=dossier.papers,
        thin=dossier.is_thin,
        total=len(quotable),
        symptoms=symptoms,
        together=_together(library, dossier, quotable) if arguments.together else None,
        notes=[*notes, *caveats, NOT_PROBABILITIES],
    )


# For every ranked finding, the rows that may be quoted for it.
Quotable = dict[str, list[Association]]


def _by_default(
    library: Library, dossier: Dossier, arguments: FindSymptoms
) -> tuple[list[Symptom], Quotable, list[str]]:
    candidates, caveats = learned.candidates_of(library.index, library.vocabulary, dossier), []
    if not arguments.include_doubtful and (doubtful := sum(c.is_doubtful for c in candidates)):
        candidates = [candidate for candidate in candidates if not candidate.is_doubtful]
        caveats.append(
            f"Left out for want of a clear quote: {count(doubtful, 'finding')} "
            "(include_doubtful adds them)."
        )
    ranked = learned.rank(library.vocabulary, dossier, candidates, learned.shipped_weights())
    page = []
    for candidate in ranked[arguments.offset :][: arguments.limit]:
        symptom = _symptom(
            library, dossier, candidate.finding, candidate.supporting, arguments.quotes
        )
        symptom.score = round(candidate.score, 3)
        symptom.doubtful = candidate.is_doubtful
        symptom.also_as = [finding.finding_name for finding in candidate.folded[:3]]
        page.append(symptom)
    return (
        page,
        {candidate.finding.finding_id: candidate.supporting for candidate in ranked},
        caveats,
    )


def _by_rules(
    library: Library, dossier: Dossier, arguments: FindSymptoms
) -> tuple[list[Symptom], Quotable, list[str]]:
    index, vocabulary = library.index, library.vocabulary
    rules = association_rules.mine_rules(index, vocabulary, dossier)
    ranked, notes = association_rules.rank_rules(rules, dossier), [_ARM_NOTE]
    alpha, shares = 0.0, dict[str, Share]()
    if arguments.method != "arm":
        alpha = 1.0 if arguments.method == "brc" else related_share.alpha_of(index)
        found = related_share.related_shares(index, dossier, rules)
        ids = [rule.finding.finding_id for rule, _ in ranked]
        shares = {id: found.get(id, Share()) for id in ids}
        notes += _on_the_classifier(library, list(shares.values()))

    def score(rule: Rule) -> float:
        share = shares.get(rule.finding.finding_id, Share())
        return related_share.blend(alpha, share.value, rule.confidence)

    ranked.sort(key=lambda pair: -score(pair[0]))  # stable: ties keep the rules' order
    shown, page = ranked[arguments.offset :][: arguments.limit], []
    measured = association_rules.measure(index, vocabulary, dossier, [rule for rule, _ in shown])
    for (rule, rows), measures in zip(shown, measured, strict=True):
        symptom = _symptom(library, dossier, rule.finding, rows, arguments.quotes)
        symptom.rule = RuleMeasures.of(measures)
        symptom.score = round(score(rule), 5)
        if share := shares.get(symptom.id):
            symptom.brc = RelatedShare(related=share.related, examined=share.examined)
        page.append(symptom)
    return page, {rule.finding.finding_id: rows for rule, rows in ranked}, notes


def _by_expansion(
    library: Library, dossier: Dossier, arguments: FindSymptoms, job: Job
) -> tuple[list[Symptom], Quotable, list[str]]:
    method = published.Method(library, dossier, arguments.seeds, job)
    scores = method.scores(arguments.importance, arguments.relatedness)
    # A symptom that no sentence pairs with the disease could not be cited.
    quotable, page = {id: dossier.rows[id] for id in scores if id in dossier.rows}, []
    for id in list(quotable)[arguments.offset :][: arguments.limit]:
        finding = library.vocabulary.concept(id)
        symptom = _symptom(library, dossier, finding, quotable[id], arguments.quotes)
        symptom.score, symptom.seed = round(scores[id], 4), id in method.retrieval.seeds
        page.append(symptom)
    basis = f"{count(len(method.seeds), 'seed')}, in "
    basis += count(len(method.retrieval.documents), "document")
    if method.borrowed:
        basis += f". For want of others, {method.borrowed} seeds are from the default ranking"
    return page, quotable, [f"From {basis}. `symptomine fetch --expand` gets more.", _ARM_NOTE]


def _on_the_classifier(library: Library, shares: list[Share]) -> list[str]:
    classifier = related_share.trained_classifier(library.index)
    examined, rescored = sum(s.examined for s in shares), sum(s.rescored for s in shares)
    if shares and not examined:
        return ["No sentence has a BRC verdict yet. `symptomine reindex` makes them."]
    if classifier is None:
        return ["No trained model has re-scored this index, so BRC uses the default stance model."]
    notes = [f"BRC uses the model {classifier}; the quotes' stances are the default model's."]
    if rescored < examined:
        notes.append(
            f"It has not seen {examined - rescored:,} of these {count(examined, 'sentence')}, "
            "which the default model judged. `symptomine rescore` catches up."
        )
    return notes


def _symptom(
    library: Library, dossier: Dossier, finding: Concept, rows: list[Association], quotes: int
) -> Symptom:
    papers = papers_of(rows)
    return Symptom(
        **Named.finding(finding).model_dump(),
        score=0,
        papers=len(papers),
        inherited_papers=len(papers - papers_of(filter(dossier.is_direct, rows))),
        curated=library.vocabulary.is_curated(dossier.disease, finding),
        evidence=cite(library, clearest(rows, dossier.disease.id, quotes)),
    )


def _together(library: Library, dossier: Dossier, quotable: Quotable) -> list[Itemset]:
    """Sets of the listed symptoms that two or more documents quote in one sentence."""
    sentences = {id: {(r.document, r.sentence): r for r in rows} for id, rows in quotable.items()}
    occurrences = {id: set(found) for id, found in sentences.items()}
    itemsets = []
    for ids, shared in association_rules.frequent_itemsets(occurrences, 2, _ITEMSETS):
        rows = [sentences[ids[0]][place] for place in shared]
        itemsets.append(
            Itemset(
                symptoms=[Named.finding(library.vocabulary.concept(id)) for id in ids],
                papers=len(papers_of(rows)),
                sentences=len(shared),
                evidence=cite(library, clearest(rows, dossier.disease.id, 1)),
            )
        )
    return itemsets


TOOL = LongTool(
    find_symptoms,
    FindSymptoms,
    Symptoms,
    "Find a disease's symptoms",
    "Start here for 'what does this disease look like?'. Ranks the disease's symptoms, signs and "
    "lab findings from the indexed literature, each with a verbatim quote and its PMID. To check "
    "one pair, or to see who disagrees, use explain_association.",
)
