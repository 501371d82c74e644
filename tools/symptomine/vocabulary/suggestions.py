"""The concepts that a user may have meant by a name that is not known."""

from heapq import nsmallest
from math import log10

from rapidfuzz import fuzz, process

from symptomine.vocabulary.commonness import common_labels, commonness
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key
from symptomine.vocabulary.typed_names import typed_names

# Likeness runs from 0 to 100. From `_SLIP` up, the difference is probably a slip of the finger.
_ALIKE, _SLIP = 72, 88
# A name that holds all the query's words stands between a slip and a name that is only alike.
_HOLDING, _PER_EXTRA_WORD, _ONLY_ALIKE = 80, 2, -12
# A concept gains this much likeness for being named ten times as often.
_PER_TENFOLD = 5


def suggestions(vocabulary: Vocabulary, query: str, limit: int) -> list[Concept]:
    """Concepts with a name that is spelled like the query or holds its words, likeliest first."""
    if not (key := name_key(query)):
        return []
    scores: dict[Concept, float] = {}
    for other, likeness in _alike(vocabulary, key, 3 * limit).items():
        for concept in _named(vocabulary, other):
            score = likeness + _PER_TENFOLD * log10(1 + commonness(concept))
            scores[concept] = max(score, scores.get(concept, 0))
    return sorted(scores, key=lambda concept: (-scores[concept], concept.id))[:limit]


def _alike(vocabulary: Vocabulary, key: str, limit: int) -> dict[str, float]:
    keys = [*vocabulary.name_keys, *typed_names("disease"), *typed_names("symptom")]
    close = process.extract(key, keys, scorer=fuzz.ratio, limit=limit, score_cutoff=_ALIKE)
    likeness = {other: ratio + _ONLY_ALIKE * (ratio < _SLIP) for other, ratio, _ in close}
    words, labels = [f" {word} " for word in key.split()], common_labels(vocabulary)
    # The last word may be unfinished, as in "pneumo".
    words[-1] = words[-1].rstrip()
    holding = (k for k in keys if key[:4] in k and all(word in f" {k} " for word in words))
    for other in nsmallest(limit, holding, key=lambda k: (-labels.get(k, 0), len(k))):
        extra = other.count(" ") - key.count(" ") + 2 * (f"{words[-1]} " not in f" {other} ")
        likeness[other] = max(_HOLDING - _PER_EXTRA_WORD * extra, likeness.get(other, 0))
    return likeness


def _named(vocabulary: Vocabulary, key: str) -> list[Concept]:
    tables = typed_names("disease"), typed_names("symptom")
    typed = (vocabulary.replacement(table[key].id) for table in tables if key in table)
    return [*filter(None, typed), *vocabulary.by_key(key)]
