"""A list of symptoms by a published method: association rules, BRC or seed expansion."""

from typing import Literal

from symptomine.conditions import published
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.queries.listed_symptom import Listing, RelatedShare, RuleMeasures, Symptom
from symptomine.queries.notes import count
from symptomine.ranking import association_rules, related_share
from symptomine.ranking.association_rules import Rule
from symptomine.ranking.learned import Candidate
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.ranking.related_share import Share
from symptomine.vocabulary.concept import Concept

_ARM_NOTE = "This method counts co-mentions, whatever they say: check each quote's stance."


def by_rules(
    library: Library,
    profile: DiseaseProfile,
    method: Literal["arm", "brc", "arm_brc"],
    wanted: slice,
    quotes: int,
) -> Listing:
    index, vocabulary = library.index, library.vocabulary
    rules = association_rules.mine_rules(index, vocabulary, profile)
    ranked, notes = association_rules.rank_rules(rules, profile), [_ARM_NOTE]
    alpha, shares = 0.0, dict[str, Share]()
    if method != "arm":
        alpha = 1.0 if method == "brc" else related_share.alpha_of(index)
        found = related_share.related_shares(index, profile, rules)
        ids = [rule.finding.finding_id for rule, _ in ranked]
        shares = {id: found.get(id, Share()) for id in ids}
        notes += _on_the_classifier(library, list(shares.values()))

    def score(rule: Rule) -> float:
        share = shares.get(rule.finding.finding_id, Share())
        return related_share.blend(alpha, share.value, rule.confidence)

    ranked.sort(key=lambda pair: -score(pair[0]))  # stable: ties keep the rules' order
    page = []
    for rule, rows in ranked[wanted]:
        symptom = _from_rows(library, profile, rule.finding, rows, quotes)
        symptom.rule = RuleMeasures.of(association_rules.measure(library, profile, rule.finding))
        symptom.score = round(score(rule), 5)
        if share := shares.get(symptom.id):
            symptom.brc = RelatedShare(related=share.related, examined=share.examined)
        page.append(symptom)
    quotable = {rule.finding.finding_id: rows for rule, rows in ranked}
    return Listing(page, list(quotable), notes, quotable)


def by_expansion(
    library: Library,
    profile: DiseaseProfile,
    method: published.Method,
    scores: dict[str, float],
    wanted: slice,
    quotes: int,
) -> Listing:
    # A symptom that no sentence pairs with the disease could not be cited.
    quotable, page = {id: profile.rows[id] for id in scores if id in profile.rows}, []
    for id in list(quotable)[wanted]:
        finding = library.vocabulary.concept(id)
        symptom = _from_rows(library, profile, finding, quotable[id], quotes)
        symptom.score, symptom.seed = round(scores[id], 4), id in method.retrieval.seeds
        page.append(symptom)
    basis = f"{count(len(method.seeds), 'seed')}, in "
    basis += count(len(method.retrieval.documents), "document")
    if method.borrowed:
        basis += f". For want of others, {method.borrowed} seeds are from the default ranking"
    notes = [f"From {basis}. `symptomine fetch --expand` gets more.", _ARM_NOTE]
    return Listing(page, list(quotable), notes, quotable)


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
