"""Names that begin as a user has begun."""

from bisect import bisect_left
from functools import lru_cache
from heapq import nsmallest

from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import candidates
from symptomine.vocabulary.spelling import name_key

_CONSIDERED = 300


@lru_cache(1)
def _keys(vocabulary: Vocabulary) -> list[str]:
    return sorted(vocabulary.name_keys)


def complete(vocabulary: Vocabulary, typed: str, diseases: bool, limit: int = 20) -> list[str]:
    """The shortest first, each concept once, under a name that leads back to it."""
    if not (start := name_key(typed[:300])):
        return []
    keys, found = _keys(vocabulary), dict[str, str]()
    begun = keys[bisect_left(keys, start) : bisect_left(keys, start + "\U0010ffff")]
    for key in nsmallest(_CONSIDERED, begun, key=len):
        for concept in vocabulary.by_key(key):
            is_wanted = concept.is_disease if diseases else concept.is_clinical
            if is_wanted and concept.id not in found:
                own = concept.name if diseases else concept.finding_name
                names = (
                    n for n in (own, *vocabulary.names_of(concept)) if name_key(n).startswith(start)
                )
                if name := next((n for n in names if candidates(vocabulary, n) == [concept]), None):
                    found[concept.id] = name
        if len(found) >= limit:
            break
    return list(found.values())[:limit]
