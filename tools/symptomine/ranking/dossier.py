"""Everything that an index holds on one disease, sorted by finding."""

from collections import defaultdict
from dataclasses import dataclass

from symptomine.index.protocol import Index
from symptomine.index.rows import Association, Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key

# Below this many papers on a disease, its list of symptoms is mostly chance.
THIN_BELOW = 10
# A subtype that this share of the family's papers name is the disease as most people meet it.
_MAJOR_SHARE = 0.15
# A finding of this many different subtypes is the family's, not one member's.
_SHARED_BY = 3
_NEOPLASM = "MONDO:0005070"


@dataclass(frozen=True)
class Dossier:
    disease: Concept
    # The disease, its subtypes and its namesakes; and of those, the ones that speak for it alone.
    family: set[str]
    major: set[str]
    namesakes: list[Concept]
    scope: Scope
    papers: int
    rows: dict[str, list[Association]]
    # Supporting documents that the scope leaves out, by reason.
    left_out: dict[str, set[str]]
    # Subtypes that are never typical of the disease, however many papers they have.
    atypical: set[str]

    @property
    def is_thin(self) -> bool:
        return self.papers < THIN_BELOW

    def is_direct(self, row: Association) -> bool:
        return row.disease == self.disease.id

    def has_own_support(self, rows: list[Association]) -> bool:
        """A minor subtype adds weight to its parent's symptoms, but cannot give it new ones."""
        supporting = [row for row in rows if row.stance == "supports"]
        if any(row.disease in self.major for row in supporting):
            return True
        shared = [
            r for r in supporting if r.source != "reference" and r.disease not in self.atypical
        ]
        return (
            min(len({r.disease for r in shared}), len({r.document for r in shared})) >= _SHARED_BY
        )


def family_of(
    index: Index, vocabulary: Vocabulary, disease: Concept, include_subtypes: bool
) -> tuple[set[str], list[Concept]]:
    """The ids whose rows count for the disease, and the namesakes among them."""
    if not include_subtypes:
        return {disease.id}, []
    family = {disease.id, *vocabulary.descendants(disease.id)}
    namesakes = _namesakes(vocabulary, disease, family)
    if namesakes and index.coverage(family, Scope()).papers >= THIN_BELOW:
        namesakes = []
    return family | {namesake.id for namesake in namesakes}, namesakes


def _namesakes(vocabulary: Vocabulary, disease: Concept, family: set[str]) -> list[Concept]:
    """Broader diseases that own one of this disease's listed names.

    "Meckel syndrome" is a synonym of "Meckel syndrome, type 1" and the name of its parent, so
    every paper that uses it is filed under the parent.
    """
    words = set(name_key(disease.name).split())
    return [
        owner
        for owner in vocabulary.synonymous(disease)
        if owner.is_disease
        and not owner.is_vague
        and owner.id not in family
        and (
            owner.id in vocabulary.parents(disease.id) or set(name_key(owner.name).split()) < words
        )
    ]


def gather(
    index: Index, vocabulary: Vocabulary, disease: Concept, scope: Scope, include_subtypes: bool
) -> Dossier:
    family, namesakes = family_of(index, vocabulary, disease, include_subtypes)
    papers = index.coverage(family, scope).papers
    named = index.papers_by_concept(family, scope)
    atypical = {id for id in named if _is_atypical(vocabulary, vocabulary.concept(id), disease)}
    major = {disease.id, *(namesake.id for namesake in namesakes)}
    major |= {
        id for id, count in named.items() if count >= max(1, _MAJOR_SHARE * papers)
    } - atypical
    rows, left_out = defaultdict(list), defaultdict(set)
    for row in index.associations(family):
        if scope.admits(row):
            rows[row.finding].append(row)
        elif row.stance == "supports" and row.source in scope.sources:
            if row.standing not in scope.standings and scope.spans(row.year):
                left_out[str(row.standing)].add(row.document)
            elif row.standing in scope.standings and row.year is None:
                left_out["reference" if row.source == "reference" else "undated"].add(row.document)
    return Dossier(
        disease, family, major, namesakes, scope, papers, dict(rows), dict(left_out), atypical
    )


def _is_atypical(vocabulary: Vocabulary, subtype: Concept, disease: Concept) -> bool:
    """A corpus can be full of sickle cell disease without its being typical of anemia.

    Tumours are exempt: Orphanet lists most of them, hepatocellular carcinoma included.
    """
    is_tumour = _NEOPLASM in {disease.id, *vocabulary.ancestors(disease.id)}
    return subtype.is_rare and not disease.is_rare and not is_tumour
