"""How well one of a patient's findings matches each disease's profile."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from symptomine.differential.links import Origin
from symptomine.differential.profiles import Flags, Floats, Profiles, sums
from symptomine.vocabulary.lexicon import Vocabulary

# The share of all findings that is assumed for one that no disease is linked to.
RAREST = 3e-6
# A class with a larger share, such as the nervous system's, does not make its members alike.
_WIDEST_CLASS = 0.06
# A match in a class counts as this power of the finding's share of that class.
_CLOSENESS = 0.8
# Pain and a localized skin lesion. Texts mostly go on to say where, in words that were not matched.
TOO_GENERAL = frozenset({"HP:0012531", "HP:0011355"})


class Relation(IntEnum):
    """What a disease's finding is to the patient's."""

    SAME = 0
    NARROWER = 1
    BROADER = 2
    SIBLING = 3


# How much each relation counts in what a disease passes on to those that are like it.
_PASSED_ON = np.array([1, 0.7, 0.7, 0.3])
INDIRECT = ("parent", "subtypes", "siblings")
WAYS = len(Relation) * len(Origin) + len(INDIRECT)


class Match(NamedTuple):
    # For each relation and origin, and then each of `INDIRECT`, a strength for each disease.
    ways: Floats
    # The diseases that can be cited for the finding or a narrower form, and for a broader form.
    has: Flags
    has_broader: Flags


def match(profiles: Profiles, vocabulary: Vocabulary, id: str) -> Match:
    closeness = np.zeros(len(profiles.finding_ids))
    relation = np.full(len(closeness), Relation.SIBLING)
    own, share = profiles.findings.get(id), share_of(profiles, profiles.background, id)
    above = [profiles.findings[a] for a in vocabulary.ancestors(id) if a in profiles.findings]
    # The narrowest class that a finding shares with the patient's comes last, and so counts.
    for broader in sorted(above, key=lambda each: -profiles.background[each]):
        width = profiles.background[broader] + RAREST
        alike = profiles.below(broader) if width <= _WIDEST_CLASS else broader
        closeness[alike] = (share / width) ** _CLOSENESS
    broader_ids = broader_forms(vocabulary, id) & profiles.findings.keys()
    relation[[profiles.findings[each] for each in broader_ids]] = Relation.BROADER
    if own is not None:
        closeness[profiles.below(own)], relation[profiles.below(own)] = 1, Relation.NARROWER
        relation[own] = Relation.SAME
    links = profiles.links_of(np.flatnonzero(closeness))
    disease, finding = profiles.disease[links], profiles.finding[links]
    related, count = relation[finding], len(profiles)
    strength = profiles.weight[links] * closeness[finding]
    way = related * len(Origin) + profiles.origin[links]
    ways = sums(way * count + disease, strength, WAYS * count).reshape(WAYS, count)
    ways[-len(INDIRECT) :] = _indirect(
        profiles, sums(disease, strength * _PASSED_ON[related], count)
    )
    cited = np.zeros((len(Relation), count), np.bool_)
    is_citable = profiles.is_citable[links]
    cited[related[is_citable], disease[is_citable]] = True
    return Match(ways, cited[Relation.SAME] | cited[Relation.NARROWER], cited[Relation.BROADER])


def broader_forms(vocabulary: Vocabulary, id: str) -> set[str]:
    """The classes above a finding that still say something of it."""
    known = ((each, vocabulary.known(each)) for each in vocabulary.ancestors(id) - TOO_GENERAL)
    return {each for each, concept in known if concept and not concept.is_vague}


def share_of(profiles: Profiles, background: Floats, id: str) -> float:
    number = profiles.findings.get(id)
    return RAREST + (0 if number is None else float(background[number]))


def _indirect(profiles: Profiles, own: Floats) -> list[Floats]:
    """No profile is complete, so a disease borrows the mean match of each kind of its kin."""
    children, parents, count = profiles.children, profiles.parents, len(profiles)
    # These divide the sums. The 1 draws the mean of a few relatives towards no match.
    of_children, of_parents = (
        np.bincount(each, minlength=count) + 1 for each in (parents, children)
    )
    below = sums(parents, own[children], count)
    beside = (below[parents] - own[children]).clip(0) / of_children[parents]
    return [
        sums(children, own[parents], count) / of_parents,
        below / of_children,
        sums(children, beside, count) / of_parents,
    ]


def frequencies(profiles: Profiles, id: str) -> Floats:
    """How often each disease has the finding or a narrower form, by what can be cited."""
    found = np.zeros(len(profiles))
    if (number := profiles.findings.get(id)) is not None:
        links = profiles.links_of(profiles.below(number))
        links = links[profiles.is_citable[links]]
        np.maximum.at(found, profiles.disease[links], profiles.frequency[links])
    return found
