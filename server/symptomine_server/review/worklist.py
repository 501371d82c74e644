"""A disease's findings as a queue to work through, grouped by how they compare with HPO."""

from collections import defaultdict

from symptomine.curation.attested import Attested, attested_findings
from symptomine.curation.comparison import Comparison, Difference
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.queries.tool import Sourced
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.store.rows import Citation
from symptomine.vocabulary.concept import Concept
from symptomine_server.review.call import Call, Json
from symptomine_server.review.names import disease_of, term_of

_DOUBTS = {
    "unclear": "No sentence says so clearly.",
    "subtype": "Only papers on minor subtypes report it.",
    "itself": "It is the disease itself, its class or one of its subtypes.",
}


def profile_of(library: Library, disease: Concept) -> DiseaseProfile:
    return DiseaseProfile(library, disease, Sourced().scope_with_packs, include_subtypes=True)


def worklist(call: Call) -> Json:
    """A finding keeps its place whatever is decided, so that nothing moves under the pointer."""
    library = call.library
    profile = profile_of(library, disease_of(call))
    comparison = Comparison(library, profile)
    attested = attested_findings(library, profile, with_rejected=True)
    changes = {change.finding.finding_id: change for change in comparison.changes_to_judged()}
    # A disputed or changed finding may have no support left.
    known = {each.finding.finding_id for each in attested}
    others = comparison.disputed | changes
    attested += [Attested(d.finding, [], 0) for id, d in others.items() if id not in known]
    groups = defaultdict(list)
    for each in attested:
        id = each.finding.finding_id
        difference = changes.get(id) or comparison.place(each)
        groups[_group(each, difference)].append(_line(library, profile, each, difference))
    cited = (row for each in attested for row in each.rows if _can_be_fetched(row))
    return {
        "disease": {"id": profile.disease.id, "name": profile.disease.name},
        "papers": profile.papers,
        "unfetched": len(papers_of(cited)),
        "annotations": comparison.curated.version,
        "curated_ids": comparison.curated.ids,
        "groups": groups,
        "not_found": [finding.finding_name for finding in comparison.not_found],
    }


def _group(attested: Attested, difference: Difference) -> str:
    if difference.group == "changed" or difference.rows:
        return difference.group
    if attested.doubt:
        return "doubtful"
    if not attested.finding.finding_id.startswith("HP:"):
        return "no_term"
    if _is_only_cited(attested) and not papers_of(attested.rows):
        return "no_paper"
    return "related" if difference.group == "less_specific" else difference.group


def _line(
    library: Library, profile: DiseaseProfile, attested: Attested, difference: Difference
) -> Json:
    id, decisions = attested.finding.finding_id, profile.decisions
    review = decisions.on_pair(profile.disease.id, id)
    in_part = "accept_quote" if id in decisions.accepted(profile.disease.id) else None
    return {
        "id": id,
        "name": attested.finding.finding_name,
        "papers": len(papers_of(attested.rows)),
        "is_only_cited": _is_only_cited(attested),
        # A finding that has changed since its review is to be decided again.
        "state": None if difference.group == "changed" else review.decision if review else in_part,
        "reasons": list(filter(None, [difference.reason, _DOUBTS.get(attested.doubt or "")])),
        "curated": [
            term_of(library.vocabulary, row.finding)
            | {"source": row.disease, "frequency": row.frequency, "is_absent": row.is_absent}
            | {"references": row.references.split(";")}
            for row in difference.curated
        ],
    }


def _is_only_cited(attested: Attested) -> bool:
    return set(map(type, attested.rows)) == {Citation}


def _can_be_fetched(row: Association) -> bool:
    return isinstance(row, Citation) and row.document.startswith("PMID:")
