"""Which findings of a list say the same thing, and which of them is the most telling."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from symptomine.vocabulary.alike_findings import read_alike
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.roles import is_general


class Ranked(Protocol):
    finding: Concept
    # With those of its narrower forms.
    papers: int


R = TypeVar("R", bound=Ranked)
# A narrower finding with this share of its parent's papers, or with so many, has its own line.
_TELLING, _MANY = 0.3, 50


def grouped(vocabulary: Vocabulary, ordered: Iterable[R]) -> list[list[R]]:
    """Each group has the place of its best member, and starts with the one to show.

    "Chronic cough" joins a "Cough" that ranks above it, or the other way round, and so does a
    parent with a minor child, or a finding that is listed as alike. A general finding such as
    "Pain" joins the best of its narrower forms, and never stands for them.
    """
    groups: list[list[R]] = []
    by_member: dict[str, list[R]] = {}
    by_broader: dict[str, list[R]] = {}
    general = []
    for candidate in ordered:
        id = candidate.finding.finding_id
        if is_general(candidate.finding):
            general.append((len(groups), candidate))
            continue
        broader = same_in_general(vocabulary, id)
        same = (*broader, *read_alike().get(id, ()))
        group = by_broader.get(id) or next(filter(None, map(by_member.get, same)), None)
        if not group:
            parents = filter(None, map(by_member.get, vocabulary.parents(id)))
            group = next(
                (g for g in parents if candidate.papers < min(_MANY, _TELLING * g[0].papers)), None
            )
        if group:
            group.append(candidate)
        else:
            groups.append(group := [candidate])
            by_member[id] = group
            for other in (*broader, *vocabulary.parents(id)):
                by_broader.setdefault(other, group)
    return _with_the_general(vocabulary, groups, general)


def _with_the_general(
    vocabulary: Vocabulary, groups: list[list[R]], general: list[tuple[int, R]]
) -> list[list[R]]:
    """Each general finding comes with the number of groups that rank above it."""
    wanted = {candidate.finding.finding_id for _, candidate in general}
    narrower: dict[str, list[R]] = {}
    for group in groups:
        for id in wanted & vocabulary.ancestors(group[0].finding.finding_id):
            narrower.setdefault(id, group)
    for place, candidate in reversed(general):
        if group := narrower.get(candidate.finding.finding_id, []):
            group.append(candidate)
        else:
            groups.insert(place, [candidate])
    return groups


@lru_cache(50_000)
def same_in_general(vocabulary: Vocabulary, id: str) -> list[str]:
    """The ancestors whose whole name is in this one's."""
    words = vocabulary.name_words(id)
    return sorted(o for o in vocabulary.ancestors(id) if vocabulary.name_words(o) < words)
