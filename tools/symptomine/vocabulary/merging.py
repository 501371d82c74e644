"""Join the HPO, Mondo and MeSH terms that stand for one idea."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import filterfalse

from symptomine.vocabulary.concept import Term
from symptomine.vocabulary.corrections import Corrections
from symptomine.vocabulary.names import cached_forms, is_abbreviation, natural_order, unordered


@dataclass(eq=False, slots=True)
class Cluster:
    """The terms of one concept. One from each source at most, so a bad link cannot fuse two."""

    mondo: Term | None = None
    hpo: Term | None = None
    mesh: Term | None = None

    @property
    def terms(self) -> list[Term]:
        return [term for term in (self.mondo, self.hpo, self.mesh) if term]

    @property
    def id(self) -> str:
        return self.terms[0].id


Keys = Callable[[Term], list[str]]


@cache
def labels(term: Term) -> list[str]:
    return [cached_forms(natural_order(term.name)).key]


@cache
def synonyms(term: Term) -> list[str]:
    names = filterfalse(is_abbreviation, term.synonyms)
    return [cached_forms(natural_order(name)).key for name in names]


def _disease_labels(term: Term) -> list[str]:
    return labels(term) if term.id.startswith("MONDO:") else []


def _unordered_labels(term: Term) -> list[str]:
    return [unordered(key) for key in labels(term)]


def _ids(term: Term) -> list[str]:
    return [term.id]


def _xrefs(term: Term) -> list[str]:
    return term.xrefs


def _synonyms_with_xref(term: Term) -> list[str]:
    ids = [term.id, *term.xrefs]
    return [f"{name} {id}" for name in synonyms(term) for id in ids]


# A term joins a cluster if these two functions give a common key. The surest links come first.
_LINKS: list[tuple[Keys, Keys]] = [
    (labels, _disease_labels),
    (labels, labels),
    (_unordered_labels, _unordered_labels),
    (labels, synonyms),
    (synonyms, labels),
    (_ids, _xrefs),
    (_synonyms_with_xref, _synonyms_with_xref),
]


def merge(
    mondo: list[Term], hpo: list[Term], mesh: list[Term], corrections: Corrections
) -> list[Cluster]:
    """Clusters that hold every term once."""
    clusters = [Cluster(mondo=term) for term in mondo]
    apart = {*corrections.apart, *corrections.findings}

    def corrected(term: Term) -> list[str]:
        return [corrections.same[term.id]] if term.id in corrections.same else []

    for source, terms in (("hpo", hpo), ("mesh", mesh)):
        waiting = [term for term in terms if term.id not in apart]
        members = [(member, cluster) for cluster in clusters for member in cluster.terms]
        for term_keys, cluster_keys in [(corrected, _ids), *_LINKS]:
            waiting = _join(waiting, members, source, term_keys, cluster_keys)
        alone = waiting + [term for term in terms if term.id in apart]
        clusters += [Cluster(**{source: term}) for term in alone]
    return clusters


def _join(
    terms: list[Term],
    members: list[tuple[Term, Cluster]],
    source: str,
    term_keys: Keys,
    cluster_keys: Keys,
) -> list[Term]:
    """Add each term to the one free cluster that shares a key with it; return the others."""
    keyed = [(term, term_keys(term)) for term in terms]
    wanted = {key for _, keys in keyed for key in keys}
    by_key: dict[str, set[Cluster]] = defaultdict(set)
    for member, cluster in members:
        for key in cluster_keys(member):
            if key in wanted:
                by_key[key].add(cluster)
    left = []
    for term, keys in keyed:
        found = {cluster for key in keys if key in by_key for cluster in by_key[key]}
        free = [cluster for cluster in found if getattr(cluster, source) is None]
        # Sources point many narrow terms at one broad id, so a link by id must be the only one.
        if len(free) == 1:
            setattr(free[0], source, term)
        elif free and cluster_keys is not _xrefs:
            setattr(max(free, key=lambda cluster: _affinity(term, cluster)), source, term)
        else:
            left.append(term)
    return left


def _affinity(term: Term, cluster: Cluster) -> tuple[int, int, str]:
    """Rank the clusters that a term could join: by shared names and ids, then by a short name."""
    own = {term.id, *term.xrefs, *labels(term), *synonyms(term)}
    theirs = {key for t in cluster.terms for key in (*t.xrefs, *labels(t), *synonyms(t))}
    return len(own & theirs), -len(cluster.terms[0].name), cluster.id
