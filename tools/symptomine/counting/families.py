"""Which families the concepts of some facts count for."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from symptomine.counting.records import CORPUS, Numbering
from symptomine.store.facts import Facts, Integers
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.roles import BEDSIDE, usual_role
from symptomine.vocabulary.spelling import name_key

_NEOPLASM = "MONDO:0005070"
_HEAD_WORDS = frozenset("disease disorder syndrome infection infectious".split())


def subtypes_of(vocabulary: Vocabulary, disease: str) -> set[str]:
    """Those whose papers count for the disease."""
    return {id for id in vocabulary.descendants(disease) if _counts_for(vocabulary, id, disease)}


def _counts_for(vocabulary: Vocabulary, subtype: str, disease: str) -> bool:
    """A rare disease is a form of a common one only if it bears its name.

    Swine influenza is influenza, but Dravet syndrome says little of epilepsy.
    """
    if not _is_rare(vocabulary, subtype) or _has_rare_forms(vocabulary, disease):
        return True
    return _telling_words(vocabulary, disease) <= _telling_words(vocabulary, subtype)


@lru_cache(100_000)
def _telling_words(vocabulary: Vocabulary, id: str) -> frozenset[str]:
    concept = vocabulary.known(id)
    return frozenset(name_key(concept.name).split() if concept else ()) - _HEAD_WORDS


def typical_subtypes(vocabulary: Vocabulary, disease: str, subtypes: Iterable[str]) -> set[str]:
    """A corpus can be full of sickle cell disease without its being typical of anemia."""
    if _has_rare_forms(vocabulary, disease):
        return set(subtypes)
    return {id for id in subtypes if not _is_rare(vocabulary, id)}


def _is_rare(vocabulary: Vocabulary, id: str) -> bool:
    return (concept := vocabulary.known(id)) is not None and concept.is_rare


@lru_cache(100_000)
def _has_rare_forms(vocabulary: Vocabulary, id: str) -> bool:
    """Orphanet lists most tumours as rare, hepatocellular carcinoma included."""
    return _is_rare(vocabulary, id) or id == _NEOPLASM or _NEOPLASM in vocabulary.ancestors(id)


class Lists(NamedTuple):
    """A list of integers for each of some things, end to end."""

    starts: Integers
    lengths: Integers
    items: Integers

    @classmethod
    def of(cls, lists: Sequence[Collection[int]]) -> Self:
        lengths = np.fromiter(map(len, lists), np.int64)
        return cls(lengths.cumsum() - lengths, lengths, np.fromiter(chain(*lists), np.int64))

    def expand(self, things: Integers) -> tuple[Integers, Integers]:
        """A row for each item of each thing's list: the thing's place here, and the item."""
        lengths = self.lengths[things]
        rows = np.repeat(np.arange(len(things)), lengths)
        shift = np.repeat(self.starts[things] - (lengths.cumsum() - lengths), lengths)
        return rows, self.items[np.arange(len(rows)) + shift]


class Concepts:
    """What counting needs to know of the concepts in some facts, by their places there."""

    def __init__(self, facts: Facts, vocabulary: Vocabulary, numbering: Numbering) -> None:
        self.ids, number = facts.ids, numbering.assign
        known = [vocabulary.known(id) for id in self.ids]
        self.numbers = np.array(list(map(number, self.ids)), np.int64)
        as_findings = (c.finding_id if c else id for c, id in zip(known, self.ids, strict=True))
        self.findings = np.array(list(map(number, as_findings)), np.int64)
        self.is_rare = np.array([bool(concept and concept.is_rare) for concept in known], np.bool_)

        @cache
        def is_listable(id: str) -> bool:
            """Most of the upper hierarchy is too vague to be listed, and so needs no counts."""
            concepts = map(vocabulary.concept, vocabulary.concepts_for_finding(id))
            return not all(concept.is_vague for concept in concepts)

        implied: list[Collection[int]] = [()] * len(self.ids)
        self.is_bedside = np.zeros(len(self.ids), np.bool_)
        for place in np.unique(facts.support[:, 2]).tolist():
            broader = filter(is_listable, sorted(vocabulary.ancestors(self.ids[place])))
            implied[place] = list(map(number, [self.ids[place], *broader]))
            self.is_bedside[place] = usual_role(vocabulary, self.ids[place]) in BEDSIDE
        # The numbers of each supported finding and of its broader forms.
        self.implied = Lists.of(implied)


class Family(NamedTuple):
    disease: str
    with_subtypes: bool = True


class Families:
    """Some families, and the ones that each concept is a member of. The first is the corpus."""

    def __init__(
        self, vocabulary: Vocabulary, concepts: Concepts, memberships: Iterable[Iterable[Family]]
    ) -> None:
        places = {Family(CORPUS): 0}
        self.of_concept = Lists.of(
            [[places.setdefault(family, len(places)) for family in each] for each in memberships]
        )
        self.families = list(places)
        place_of = {id: place for place, id in enumerate(concepts.ids)}
        # The place of each family's own disease among the concepts, or -1.
        self.heads = np.array([place_of.get(disease, -1) for disease, _ in places], np.int64)
        self.has_rare_forms: NDArray[np.bool_] = np.array(
            [_has_rare_forms(vocabulary, disease) for disease, _ in places]
        )

    @classmethod
    def every(cls, vocabulary: Vocabulary, concepts: Concepts) -> Self:
        """Those that are stored: each disease with its subtypes and, if it has any, alone."""

        @cache
        def headed_by(id: str) -> tuple[Family, ...]:
            """A user's own term heads one always, so that undoing it changes no other count."""
            concept = vocabulary.known(id)
            is_disease = concept is not None and concept.is_disease and concept.id == id
            return (Family(id),) * (is_disease or id.startswith("TERM:"))

        def families_of(id: str) -> list[Family]:
            above = (up for up in vocabulary.ancestors(id) if _counts_for(vocabulary, id, up))
            found = list(chain(headed_by(id), *map(headed_by, above)))
            has_both = headed_by(id) and vocabulary.children(id)
            return [*found, Family(id, with_subtypes=False)] if has_both else found

        return cls(vocabulary, concepts, map(families_of, concepts.ids))

    @classmethod
    def one(
        cls, vocabulary: Vocabulary, concepts: Concepts, disease: str, members: Collection[str]
    ) -> Self:
        family = (Family(disease),)
        return cls(vocabulary, concepts, (family * (id in members) for id in concepts.ids))
