"""The names that each concept is given, and the phrases that the matcher looks for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter

from symptomine.vocabulary.corrections import Corrections
from symptomine.vocabulary.merging import Cluster
from symptomine.vocabulary.misplaced_names import reassigned, without_foreign
from symptomine.vocabulary.names import (
    Name,
    Rank,
    cached_forms,
    is_abbreviation,
    natural_order,
    without_remarks,
)
from symptomine.vocabulary.sources import Ancestry, Sources
from symptomine.vocabulary.spelling import NameForms, name_key

_MEASURED = re.compile(r"(?:Elevated|Increased|Decreased|Reduced|Low|High) ")
# A pair of surnames names a disease even without "syndrome": "Guillain-Barre".
_EPONYM = re.compile(r"((?:von )?[A-Z]\w{2,}(?:-[A-Z]\w{2,})+) (?:disease|syndrome)")


def corrected_names(
    clusters: list[Cluster],
    sources: Sources,
    corrections: Corrections,
    owner: dict[str, str],
    annotated: dict[str, str],
) -> list[Name]:
    """`owner` has the concept of each term, and `annotated` the names in HPO's annotations."""
    listed = [name for cluster in clusters for name in _names(cluster, sources.supplementary)]
    foreign = {owner[id]: names for id, names in corrections.foreign_names.items() if id in owner}
    same = sources.links.same
    catalogued = [(n, owner[same[id]]) for id, n in annotated.items() if same.get(id) in owner]
    names = list(reassigned(without_foreign(listed, foreign), catalogued))
    # Our own finding is narrower than the HPO term that another table gives the same words.
    own = {name_key(name): id for id in corrections.findings for name in corrections.synonyms[id]}
    for id in filter(owner.__contains__, corrections.synonyms):
        names += [
            (name, Rank.CORRECTION, owner[id])
            for name in corrections.synonyms[id]
            if own.get(cached_forms(name).key, id) == id
        ]
    return names


def _names(cluster: Cluster, supplementary: dict[str, list[str]]) -> Iterator[Name]:
    id = cluster.id
    for term in cluster.terms:
        capitals = {name.lower() for name in term.synonyms if is_abbreviation(name)}
        loose = [name for xref in term.xrefs for name in supplementary.get(xref, [])]
        for rank, names in (
            (Rank.MESH_LABEL if term is cluster.mesh else Rank.LABEL, [term.name]),
            (Rank.MONDO_SYNONYM if term is cluster.mondo else Rank.SYNONYM, term.synonyms),
            (Rank.LOOSE if term is cluster.hpo else Rank.ENTRY_TERM, term.loose_synonyms + loose),
        ):
            for name in map(without_remarks, names):
                # Mondo repeats many abbreviations in lower case: "cold" for COPD.
                short = len(name) <= 4 and term is cluster.mondo and not is_abbreviation(name)
                if rank > Rank.MESH_LABEL and (name in capitals or short):
                    continue
                # Skip a name whose key is one word only because of fillers: "HIS deficiency".
                if " " in name.strip() and " " not in cached_forms(name).key:
                    continue
                yield natural_order(name), rank, id
                if term is cluster.hpo and (bare := _without_measure(name)) != name:
                    yield bare, max(rank, Rank.SYNONYM), id
                if term is cluster.mondo and (eponym := _EPONYM.fullmatch(name)):
                    yield eponym[1], Rank.ENTRY_TERM, id
                if term is not cluster.mesh and ", " in name:
                    yield name, rank, id
                    yield name.replace(",", ""), rank, id


def _without_measure(name: str) -> str:
    """Text says "high creatine kinase" for "Elevated circulating creatine kinase concentration"."""
    if not _MEASURED.match(name) or name.count(" ") < 2:
        return name
    return re.sub(r" (?:circulating|concentration)\b", "", name)


def phrases_of(
    names: list[Name], above: Ancestry, corrections: Corrections
) -> list[tuple[int, str, int, str | None, str, str]]:
    """One meaning for each spelling that the matcher looks for; None where it is no concept."""

    def breadth(id: str) -> tuple[bool, int, str]:
        # Of equal claims the broadest is the safest, and HPO's name beats a rare disease's alias.
        return not id.startswith("HP"), len(above[id]) if id in above else 99, id

    claims: dict[str, tuple[int, str, NameForms]] = {}
    fillers: dict[str, set[str]] = defaultdict(set)
    blocked = [(name, -1, "") for name in corrections.everyday + corrections.not_findings]
    for name, rank, id in (*names, *blocked):
        forms = cached_forms(name)
        if forms.fillers:
            fillers[forms.spelling].update(forms.fillers)
        best = claims.get(forms.spelling)
        if (
            best is None
            or rank < best[0]
            or (rank == best[0] and id != best[1] and breadth(id) < breadth(best[1]))
        ):
            claims[forms.spelling] = rank, id, forms
    decoys = {cached_forms(name).spelling for name in corrections.not_findings}
    phrases = [
        (
            forms.signature,
            spelling,
            int(rank),
            id or ("" if spelling in decoys else None),
            forms.roots,
            " ".join(sorted(fillers[spelling])) if spelling in fillers else "",
        )
        for spelling, (rank, id, forms) in claims.items()
        if len(spelling) > 2
    ]
    return sorted(phrases, key=itemgetter(0))
