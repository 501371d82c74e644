"""Terms that HPO files apart, but that authors use for one finding."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import name_key

# Words have one root if they begin alike, as "arthr-", or end alike, as "-hidrosis".
_SHARED_START, _SHARED_END = 6, 7


class Table(NamedTuple):
    """data/kindred_terms.toml explains the fields."""

    general_words: frozenset[str]
    opposites: list[list[str]]
    alike: list[list[str]]


@cache
def table() -> Table:
    read = tomllib.loads((Path(__file__).parent / "data" / "kindred_terms.toml").read_text("utf-8"))
    words = frozenset(name_key(read["general_words"]).split())
    return Table(words, read["opposites"], [line.split("; ") for line in read["alike"]])


class KindredTerms:
    def __init__(self, vocabulary: Vocabulary, terms: Collection[str]) -> None:
        self._vocabulary = vocabulary
        self._words = {term: self._telling_words(term) for term in terms}
        # For each term of the table, the given terms on its lines, or else narrower than those.
        self._listed: dict[str, set[str]] = {}
        for names in table().alike:
            ids = {concept.finding_id for name in names for concept in vocabulary.by_name(name)}
            found = ids.intersection(terms) or {t for t in terms if ids & vocabulary.ancestors(t)}
            for id in ids:
                self._listed.setdefault(id, set()).update(found)

    def of(self, id: str) -> set[str]:
        """Those of the given terms that may mean the same as this one."""
        words = self._telling_words(id)
        worded = {term for term in self._words if self._is_worded_alike(id, words, term)}
        return self._listed.get(id, set()) | worded

    def _telling_words(self, id: str) -> frozenset[str]:
        return self._vocabulary.name_words(id) - table().general_words

    def _is_worded_alike(self, id: str, words: frozenset[str], term: str) -> bool:
        """One name holds the other in one part of the body, or two siblings share a root."""
        vocabulary, theirs = self._vocabulary, self._words[term]
        if words and theirs and (words <= theirs or theirs <= words):
            shared = vocabulary.ancestors(id) & vocabulary.ancestors(term)
            # Only a whole organ system has no parent.
            is_alike = any(map(vocabulary.parents, shared))
        else:
            are_siblings = not set(vocabulary.parents(id)).isdisjoint(vocabulary.parents(term))
            is_alike = are_siblings and any(_share_a_root(a, b) for a in words for b in theirs)
        return is_alike and not _are_opposite(
            vocabulary.name_words(id), vocabulary.name_words(term)
        )


def _share_a_root(one: str, other: str) -> bool:
    start, end = slice(_SHARED_START), slice(-_SHARED_END, None)
    return one[start] == other[start] or one[end] == other[end]


def _are_opposite(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return any(
        any(word.startswith(one) for word in ours - theirs)
        and any(word.startswith(other) for word in theirs - ours)
        for pair in table().opposites
        for one, other in (pair, pair[::-1])
    )
