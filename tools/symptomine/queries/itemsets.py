"""The symptoms that come together."""

from pydantic import BaseModel

from symptomine.library import Library
from symptomine.queries.citations import Evidence, Named, cite
from symptomine.queries.listed_symptom import Listing
from symptomine.ranking import association_rules
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of

_ITEMSETS = 5


class Itemset(BaseModel):
    symptoms: list[Named]
    papers: int
    sentences: int
    evidence: list[Evidence]


def together(library: Library, profile: DiseaseProfile, ranked: Listing) -> list[Itemset]:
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
