"""Terms that HPO files apart, but that authors use for one finding."""

import tomllib
from collections.abc import Collection
from functools import cache, lru_cache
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
    # The names of some findings, and the names of the terms that cover each of them.
    lines: list[tuple[list[str], list[str]]]


@cache
def table() -> Table:
    read = tomllib.loads((Path(__file__).parent / "data" / "kindred_terms.toml").read_text("utf-8"))
    words = frozenset(name_key(read["general_words"]).split())
    pairs = [(line, line) for line in read["alike"]] + read["covered"]
    return Table(words, read["opposites"], [(a.split("; "), b.split("; ")) for a, b in pairs])


@lru_cache(maxsize=1)
def _covering_terms(vocabulary: Vocabulary) -> dict[str, set[str]]:
    """For each finding of the table, the terms that cover it."""

    def ids(names: list[str]) -> set[str]:
        return {concept.finding_id for name in names for concept in vocabulary.by_name(name)}

    covering: dict[str, set[str]] = {}
    for findings, terms in table().lines:
        found = ids(terms)
        for id in ids(findings):
            covering.setdefault(id, set()).update(found)
    return covering


class KindredTerms:
    def __init__(self, vocabulary: Vocabulary, terms: Collection[str]) -> None:
        self._vocabulary = vocabulary
        self._words = {term: self._telling_words(term) for term in terms}

    def of(self, id: str) -> set[str]:
        """Those of the given terms that may mean the same as this one."""
        words = self._telling_words(id)
        worded = {term for term in self._words if self._is_worded_alike(id, words, term)}
        return self._listed(id, words) | worded

    def _listed(self, id: str, words: frozenset[str]) -> set[str]:
        """The given terms that the table has for this one, or else those narrower than them."""
        vocabulary, covering = self._vocabulary, _covering_terms(self._vocabulary)
        # Severe global developmental delay is on the lines of global developmental delay.
        above = vocabulary.ancestors(id) & covering.keys()
        forms = {id, *(each for each in above if words and self._telling_words(each) == words)}
        ids = {term for form in forms for term in covering.get(form, ())}
        return ids & self._words.keys() or {t for t in self._words if ids & vocabulary.ancestors(t)}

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
