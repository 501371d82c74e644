"""Names that begin as a user has begun."""

from bisect import bisect_left
from functools import lru_cache
from heapq import nsmallest

from symptomine.vocabulary.commonness import common_labels, commonness
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import can_be, meanings
from symptomine.vocabulary.spelling import name_key
from symptomine.vocabulary.typed_names import Role, typed_names

_CONSIDERED = 300


@lru_cache(1)
def _keys(vocabulary: Vocabulary) -> list[str]:
    return sorted(vocabulary.name_keys)


def complete(vocabulary: Vocabulary, typed: str, diseases: bool, limit: int = 20) -> list[str]:
    """The commonest first, each concept once, under a name that leads back to it."""
    if not (start := name_key(typed[:300])):
        return []
    role: Role = "disease" if diseases else "symptom"
    found = []
    for concept in _begun(vocabulary, start, role):
        own = concept.name if diseases else concept.finding_name
        informal = (name for name, id in typed_names(role).values() if id in concept.xrefs)
        names = (own, *sorted((*vocabulary.names_of(concept), *informal), key=len))
        begun = (name for name in names if name_key(name).startswith(start))
        if name := next((n for n in begun if meanings(vocabulary, n, role) == [concept]), None):
            found.append(name)
        if len(found) == limit:
            break
    return found


def _begun(vocabulary: Vocabulary, start: str, role: Role) -> list[Concept]:
    """The concepts with a name that begins so. The one that has this very name comes first."""
    keys, labels = _keys(vocabulary), common_labels(vocabulary)
    begun = keys[bisect_left(keys, start) : bisect_left(keys, start + "\U0010ffff")]
    considered = nsmallest(_CONSIDERED, begun, key=lambda key: (-labels.get(key, 0), len(key)))
    informal = (name.id for key, name in typed_names(role).items() if key.startswith(start))
    concepts = [concept for key in considered for concept in vocabulary.by_key(key)]
    concepts += filter(None, map(vocabulary.replacement, informal))
    exact = vocabulary.by_key(start)

    def rank(concept: Concept) -> tuple[bool, bool, int]:
        # A label that begins so is likelier than a synonym: "he" is not for "heavy periods".
        own = concept.name if role == "disease" else concept.finding_name
        return concept not in exact, not name_key(own).startswith(start), -commonness(concept)

    return sorted((c for c in dict.fromkeys(concepts) if can_be(c, role)), key=rank)
