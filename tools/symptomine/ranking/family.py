"""The diseases whose papers count for a disease."""

from typing import NamedTuple

from symptomine.counting.families import subtypes_of
from symptomine.counting.reading import within
from symptomine.library import Library
from symptomine.literature.document import Source
from symptomine.ranking.finding_counts import FindingCounts
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.roles import usual_role
from symptomine.vocabulary.spelling import name_key

# A disease that fewer papers name borrows those of its namesakes.
_BORROWS_BELOW = 10


class Members(NamedTuple):
    # The disease, its subtypes and its namesakes.
    ids: set[str]
    namesakes: list[Concept]


def family_of(
    library: Library, disease: Concept, include_subtypes: bool, packs: tuple[Source, ...] = ()
) -> Members:
    """The diseases whose rows count for this one. With `packs`, their papers make it less thin."""
    if not include_subtypes:
        return Members({disease.id}, [])
    family = {disease.id, *subtypes_of(library.vocabulary, disease.id)}
    if namesakes := _namesakes(library.vocabulary, disease, family):
        stored, scope = library.counts, Scope(packs=packs)
        parts = [*stored.stored(disease.id, True, scope), *stored.pending(disease.id, family)]
        papers, _ = FindingCounts(stored.numbering, within(scope, parts)).papers_naming(1)
        namesakes = namesakes if papers < _BORROWS_BELOW else []
    return Members(family | {namesake.id for namesake in namesakes}, namesakes)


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


class Kin:
    """The findings that are a disease itself, its class or its subtype."""

    def __init__(self, vocabulary: Vocabulary, disease: Concept, family: set[str]) -> None:
        self._vocabulary, self._disease, self._family = vocabulary, disease, family
        self._subtypes = vocabulary.descendants(disease.id)
        self._synonyms = {concept.id for concept in vocabulary.synonymous(disease)}
        is_its_own_finding = vocabulary.concept(disease.finding_id) == disease
        self._forms = vocabulary.descendants(disease.finding_id) if is_its_own_finding else set()
        self._classes = vocabulary.ancestors(disease.id)

    def __contains__(self, finding: Concept) -> bool:
        disease, id = self._disease, finding.finding_id
        if finding.id in self._family or finding.id in self._subtypes:
            return True
        is_only_a_disease = finding.is_disease and not finding.is_sign_or_symptom
        if is_only_a_disease and finding.id in self._synonyms:
            return True
        # Heart failure is HPO's congestive heart failure, but epilepsy is more than a seizure.
        if id == disease.finding_id:
            return is_only_a_disease
        if id in self._forms:
            return True
        # Headache is filed above migraine, and is its symptom all the same.
        is_a_diagnosis = usual_role(self._vocabulary, id) == "complication"
        if finding.id not in self._classes or finding.is_sign_or_symptom or not is_a_diagnosis:
            return False
        # Mondo files a syndrome under its features (Barth syndrome under neutropenia).
        is_feature = disease.is_rare and id.startswith("HP:")
        return not is_feature or finding.id in self._vocabulary.parents(disease.id)
