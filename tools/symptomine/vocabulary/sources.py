"""The built-in sources, brought up to date by the releases that a user has imported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from symptomine.vocabulary import hpo, mondo
from symptomine.vocabulary.catalogues import CATALOGUES, Links, current_links
from symptomine.vocabulary.concept import PHENOTYPE_PREFIXES, Term
from symptomine.vocabulary.corrections import Corrections
from symptomine.vocabulary.crosswalk import Crosswalk, read_crosswalk
from symptomine.vocabulary.obsolescence import Obsolete, obsolete_ids
from symptomine.vocabulary.own_findings import own_terms
from symptomine.vocabulary.release import Release
from symptomine.vocabulary.semantic_network import USUAL_ROLES, role_of

_PREFIXES = ("MONDO:", "HP:", "MESH:")

Ancestry = dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Sources:
    diseases: list[Term]
    # HPO's terms, and our own findings.
    phenotypes: list[Term]
    mesh: list[Term]
    # Names of the MeSH supplementary records that Mondo diseases point to.
    supplementary: dict[str, list[str]]
    # Terms of every other vocabulary.
    others: list[Term]
    # The ancestors of each disease and phenotype.
    above: Ancestry
    obsolete: dict[str, Obsolete]
    links: Links
    # The names of current HPO and Mondo terms that are no phenotype and no human disease.
    out_of_scope: dict[str, str]


def read_sources(releases: Sequence[Release], corrections: Corrections) -> Sources:
    crosswalk = read_crosswalk()
    imported = [term for release in releases for term in release.terms]
    newer = [t for t in imported if not t.role and t.id.startswith(_PREFIXES)]
    own = own_terms(corrections.findings, newer)
    terms = _updated([*mondo.read_terms(), *hpo.read_terms(), *own, *crosswalk.mesh], newer)
    obsolete = obsolete_ids(terms)
    links = current_links(crosswalk, newer, corrections, obsolete)
    _set_xrefs(terms, crosswalk, links)
    mondo_terms, hpo_terms, mesh = (
        [term for id, term in terms.items() if id.startswith(prefix) and not term.is_obsolete]
        for prefix in ("MONDO:", PHENOTYPE_PREFIXES, "MESH:")
    )
    by_tree = {tree: term.id for term in mesh for tree in term.trees}
    for term in mesh:
        upper = (tree.rpartition(".")[0] for tree in term.trees)
        term.parents = sorted({by_tree[tree] for tree in upper if tree in by_tree})
    roles = next((release.roles for release in releases if release.roles), USUAL_ROLES)
    for term in imported:
        if term.types:
            term.role = role_of(term.types, roles)
    above = _ancestry([*mondo_terms, *hpo_terms])
    diseases = [t for t in mondo_terms if not mondo.ROOTS.isdisjoint({t.id, *above[t.id]})]
    phenotypes = [t for t in hpo_terms if hpo.PHENOTYPIC_ABNORMALITY in above[t.id]]
    kept = {term.id for term in (*diseases, *phenotypes)}
    return Sources(
        diseases,
        phenotypes,
        mesh,
        crosswalk.supplementary,
        [term for term in imported if term.role],
        above,
        obsolete,
        links,
        {term.id: term.name for term in (*mondo_terms, *hpo_terms) if term.id not in kept},
    )


def _set_xrefs(terms: dict[str, Term], crosswalk: Crosswalk, links: Links) -> None:
    """Set the cross-references. OMIM and Orphanet ids come from `links` alone, one term each."""
    for term in terms.values():
        term.xrefs = [xref for xref in term.xrefs if not xref.startswith(CATALOGUES)]
        term.xrefs += crosswalk.xrefs.get(term.id, [])
    for xref, id in links.same.items():
        if id in terms:
            terms[id].xrefs.append(xref)


def _updated(built_in: Iterable[Term], newer: list[Term]) -> dict[str, Term]:
    """Replace built-in terms one by one, so that part of a release updates only that part."""
    terms = {term.id: term for term in built_in}
    restated = {term.id for term in newer}
    for term in newer:
        if old := terms.get(term.id):
            term.former_ids += old.former_ids
            term.parents = term.parents or old.parents
        terms[term.id] = term
    for term in newer:
        for id in set(term.former_ids).intersection(terms) - restated:
            terms[id].is_obsolete, terms[id].replaced_by = True, term.id
    # Children that the release does not restate keep their place under a retired parent's own.
    retired = {id for id, term in terms.items() if term.is_obsolete}
    for term in terms.values():
        if not retired.isdisjoint(term.parents):
            term.parents = [
                p for id in term.parents for p in (terms[id].parents if id in retired else [id])
            ]
    return terms


def _ancestry(terms: list[Term]) -> Ancestry:
    parents = {term.id: term.parents for term in terms}
    above: Ancestry = {}

    def climb(id: str) -> tuple[str, ...]:
        if id not in above:
            above[id] = ()  # This ends the climb if a mix of releases has made a cycle.
            own = parents.get(id, ())
            above[id] = tuple(set(own).union(*map(climb, own)))
        return above[id]

    for id in parents:
        climb(id)
    return above
