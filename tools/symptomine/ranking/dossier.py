"""Everything that an index holds on one disease, sorted by finding."""

from collections import defaultdict
from dataclasses import dataclass, field

from symptomine.index.protocol import Index
from symptomine.index.rows import Association, Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

# A subtype that this share of the family's papers name is the disease as most people meet it.
_MAJOR_SHARE = 0.15


@dataclass(frozen=True)
class Dossier:
    disease: Concept
    # The disease and its subtypes; and of those, the ones that can speak for it alone.
    family: set[str]
    major: set[str]
    scope: Scope
    papers: int
    rows: dict[str, list[Association]]
    # Supporting documents that the scope leaves out, by reason.
    left_out: dict[str, set[str]] = field(default_factory=dict)

    def is_direct(self, row: Association) -> bool:
        return row.disease == self.disease.id

    def has_own_support(self, rows: list[Association]) -> bool:
        """A minor subtype adds weight to its parent's symptoms, but cannot give it new ones."""
        return any(row.stance == "supports" and row.disease in self.major for row in rows)


def family_of(vocabulary: Vocabulary, disease: Concept, include_subtypes: bool) -> set[str]:
    below = vocabulary.descendants(disease.id) if include_subtypes else frozenset()
    return {disease.id, *below}


def gather(
    index: Index, vocabulary: Vocabulary, disease: Concept, scope: Scope, include_subtypes: bool
) -> Dossier:
    family = family_of(vocabulary, disease, include_subtypes)
    papers = index.coverage(family, scope).papers
    named = index.papers_by_concept(family, scope)
    major = {disease.id} | {
        id
        for id, count in named.items()
        if count >= max(1, _MAJOR_SHARE * papers) and _resembles(vocabulary.concept(id), disease)
    }
    rows, left_out = defaultdict(list), defaultdict(set)
    for row in index.associations(family):
        if scope.admits(row):
            rows[row.finding].append(row)
        elif row.stance == "supports" and row.source in scope.sources:
            if row.standing not in scope.standings and scope.spans(row.year):
                left_out[row.standing].add(row.document)
            elif row.standing in scope.standings and row.year is None:
                left_out[row.source if row.source == "reference" else "undated"].add(row.document)
    return Dossier(disease, family, major, scope, papers, dict(rows), dict(left_out))


def _resembles(subtype: Concept, disease: Concept) -> bool:
    """A corpus can be full of a rare subtype without its being typical of a common disease."""
    return disease.is_rare or not subtype.is_rare
