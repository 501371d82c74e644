"""A disease's symptoms, ranked and cited."""

from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, Field, model_validator

from symptomine.conditions import published
from symptomine.conditions.expansion import Importance, Relatedness
from symptomine.conditions.pooling import studies_of
from symptomine.conditions.seeds import SeedSource
from symptomine.extraction.claims import Association
from symptomine.extraction.qualifiers.groups import Group
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.queries.citations import Cited, Evidence, Judgement, Named, cite
from symptomine.queries.curated_sources import CuratedSource
from symptomine.queries.details import PooledFrequency
from symptomine.queries.notes import (
    NOT_PROBABILITIES,
    NOT_STORED,
    count,
    notes_on,
    on_unused_packs,
    paging,
)
from symptomine.queries.tool import Filters, LongTool, Name, Result
from symptomine.ranking import association_rules, related_share
from symptomine.ranking.association_rules import Measures, Rule
from symptomine.ranking.learned import Candidate, Ranking
from symptomine.ranking.profile import ByFinding, DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES, papers_of
from symptomine.ranking.related_share import SAMPLE, Share
from symptomine.ranking.subsets import Subset
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import resolve_disease
from symptomine.vocabulary.roles import Role, usual_role

Method = Literal["default", "arm", "brc", "arm_brc", "expansion"]
_ITEMSETS = 5
# A line with no quote cites this many documents, since a reader has to open them.
_CITED_ALONE = 3
_ONLY_CURATED = "A line with only `curated_in` is from HPO's curators. No sentence here gives it."
_ARM_NOTE = "This method counts co-mentions, whatever they say: check each quote's stance."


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


class Itemset(BaseModel):
    symptoms: list[Named]
    papers: int
    sentences: int
    evidence: list[Evidence]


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


class _Ranked(NamedTuple):
    page: list[Symptom]
    # The ids of all of them.
    findings: list[str]
    caveats: list[str]
    # The rows that may be quoted for each; with None, the supporting ones.
    quotable: ByFinding | None = None


def find_symptoms(library: Library, arguments: FindSymptoms, job: Job) -> Symptoms:
    disease = resolve_disease(library.vocabulary, arguments.disease)
    scope = arguments.scope_with_packs if arguments.method == "default" else arguments.scope
    profile = DiseaseProfile(library, disease, scope, arguments.include_subtypes)
    if arguments.method == "expansion":
        ranked = _by_expansion(library, profile, arguments, job)
    else:
        ranking = _by_default if arguments.method == "default" else _by_rules
        ranked = ranking(library, profile, arguments)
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
        together=_together(library, profile, ranked) if arguments.together else None,
        notes=[*notes, *ranked.caveats, NOT_PROBABILITIES],
    )


def _by_default(library: Library, profile: DiseaseProfile, arguments: FindSymptoms) -> _Ranked:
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
    return _Ranked(page, [candidate.finding.finding_id for candidate in listed], caveats)


def _on_the_subset(subset: Subset, arguments: FindSymptoms) -> str:
    wanted = {"group": arguments.group, "stage": arguments.stage}
    named = " and ".join(f"{name} {value}" for name, value in wanted.items() if value)
    return (
        f"Only the {count(subset.papers, 'paper')} that state the {named} are counted. Most papers "
        "state none, so a finding that is missing here may still occur: ask without the filter too."
    )


def _by_rules(library: Library, profile: DiseaseProfile, arguments: FindSymptoms) -> _Ranked:
    index, vocabulary = library.index, library.vocabulary
    rules = association_rules.mine_rules(index, vocabulary, profile)
    ranked, notes = association_rules.rank_rules(rules, profile), [_ARM_NOTE]
    alpha, shares = 0.0, dict[str, Share]()
    if arguments.method != "arm":
        alpha = 1.0 if arguments.method == "brc" else related_share.alpha_of(index)
        found = related_share.related_shares(index, profile, rules)
        ids = [rule.finding.finding_id for rule, _ in ranked]
        shares = {id: found.get(id, Share()) for id in ids}
        notes += _on_the_classifier(library, list(shares.values()))

    def score(rule: Rule) -> float:
        share = shares.get(rule.finding.finding_id, Share())
        return related_share.blend(alpha, share.value, rule.confidence)

    ranked.sort(key=lambda pair: -score(pair[0]))  # stable: ties keep the rules' order
    page = []
    for rule, rows in ranked[arguments.offset :][: arguments.limit]:
        symptom = _from_rows(library, profile, rule.finding, rows, arguments.quotes)
        symptom.rule = RuleMeasures.of(association_rules.measure(library, profile, rule.finding))
        symptom.score = round(score(rule), 5)
        if share := shares.get(symptom.id):
            symptom.brc = RelatedShare(related=share.related, examined=share.examined)
        page.append(symptom)
    quotable = {rule.finding.finding_id: rows for rule, rows in ranked}
    return _Ranked(page, list(quotable), notes, quotable)


def _by_expansion(
    library: Library, profile: DiseaseProfile, arguments: FindSymptoms, job: Job
) -> _Ranked:
    method = published.Method(library, profile, arguments.seeds, job)
    scores = method.scores(arguments.importance, arguments.relatedness)
    # A symptom that no sentence pairs with the disease could not be cited.
    quotable, page = {id: profile.rows[id] for id in scores if id in profile.rows}, []
    for id in list(quotable)[arguments.offset :][: arguments.limit]:
        finding = library.vocabulary.concept(id)
        symptom = _from_rows(library, profile, finding, quotable[id], arguments.quotes)
        symptom.score, symptom.seed = round(scores[id], 4), id in method.retrieval.seeds
        page.append(symptom)
    basis = f"{count(len(method.seeds), 'seed')}, in "
    basis += count(len(method.retrieval.documents), "document")
    if method.borrowed:
        basis += f". For want of others, {method.borrowed} seeds are from the default ranking"
    notes = [f"From {basis}. `symptomine fetch --expand` gets more.", _ARM_NOTE]
    return _Ranked(page, list(quotable), notes, quotable)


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


def _from_rows(
    library: Library,
    profile: DiseaseProfile,
    finding: Concept,
    rows: list[Association],
    quotes: int,
) -> Symptom:
    papers = papers_of(rows)
    inherited = papers - papers_of(filter(profile.is_direct, rows))
    candidate = Candidate(finding, 0, 0, len(papers), len(inherited), is_doubtful=False)
    return Symptom.quoting(library, profile, candidate, profile.clearest(rows, quotes))


def _together(library: Library, profile: DiseaseProfile, ranked: _Ranked) -> list[Itemset]:
    """Sets of the listed symptoms that two or more documents quote in one sentence."""
    quotable = ranked.quotable or {
        id: [row for row in profile.rows.get(id, ()) if row.stance == "supports"]
        for id in ranked.findings
    }
    sentences = {
        id: {(r.document, r.sentence): r for r in sorted(rows, key=lambda r: r.disease)}
        for id, rows in quotable.items()
    }
    occurrences = {id: set(found) for id, found in sentences.items()}
    itemsets = []
    for ids, shared in association_rules.frequent_itemsets(occurrences, 2, _ITEMSETS):
        rows = [sentences[ids[0]][place] for place in shared]
        itemsets.append(
            Itemset(
                symptoms=[Named.finding(library.vocabulary.concept(id)) for id in ids],
                papers=len(papers_of(rows)),
                sentences=len(shared),
                evidence=cite(library, profile.clearest(rows, 1)),
            )
        )
    return itemsets


TOOL = LongTool(
    find_symptoms,
    FindSymptoms,
    Symptoms,
    "Find a disease's symptoms",
    "Start here for 'what does this disease look like?', also in children or early on. Ranks its "
    "symptoms, signs, tests and complications, each with a quote or a citation. To check one "
    "pair, or for how common it is, use explain_association.",
)
