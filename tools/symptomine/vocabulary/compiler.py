"""Compile the sources into the SQLite file that `Vocabulary` reads."""

import gc
import json
from collections.abc import Iterator, Sequence
from dataclasses import fields
from operator import attrgetter
from pathlib import Path

import numpy as np

from symptomine.progress import Progress
from symptomine.vocabulary import hpo
from symptomine.vocabulary.classification import concepts_of, is_clinical
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.corrections import read_abbreviations, read_corrections
from symptomine.vocabulary.extension import Tables, extend
from symptomine.vocabulary.genes import Gene, read_genes
from symptomine.vocabulary.merging import Cluster, labels, merge, synonyms
from symptomine.vocabulary.name_tables import corrected_names, phrases_of
from symptomine.vocabulary.names import Rank, cached_forms, is_abbreviation
from symptomine.vocabulary.obsolescence import current_id
from symptomine.vocabulary.refusals import refusals
from symptomine.vocabulary.release import Release
from symptomine.vocabulary.sources import read_sources
from symptomine.vocabulary.spelling import forget_words, name_key
from symptomine.vocabulary.writer import Rows, table_writer


def compile_vocabulary(
    path: Path, version: str, releases: Sequence[Release], progress: Progress
) -> None:
    # Compiling makes millions of objects and no cycles, so collecting meanwhile only costs time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with table_writer(path) as write:
            write("version", [(version,)])
            for table, rows in _tables(releases, progress):
                write(table, rows)
    finally:
        # Whatever stays in these caches would keep a server from giving the memory back.
        for forget in (
            labels.cache_clear,
            synonyms.cache_clear,
            cached_forms.cache_clear,
            forget_words,
        ):
            forget()
        gc.collect()
        if was_collecting:
            gc.enable()


def _tables(releases: Sequence[Release], progress: Progress) -> Iterator[tuple[str, Rows]]:
    """Each table as soon as it is known, so that it is written while the next is worked out."""
    progress("Reading HPO, Mondo and MeSH")
    corrections = read_corrections()
    sources = read_sources(releases, corrections)
    current = {id: current_id(id, sources.obsolete) for id in sources.obsolete}
    annotated, curated = hpo.read_annotations(current)
    yield "curated", curated.items()
    yield "definitions", ((t.id, t.definition) for t in sources.diseases if t.definition)

    progress("Merging the vocabularies")
    clinical = [term for term in sources.mesh if is_clinical(term)]
    clusters = merge(sources.diseases, sources.phenotypes, clinical, corrections)
    clusters += [Cluster(mesh=term) for term in sources.mesh if not is_clinical(term)]
    concepts = list(concepts_of(clusters, sources.above, corrections))

    progress("Indexing names")
    owner = {term.id: cluster.id for cluster in clusters for term in cluster.terms}
    replaced = {id: owner[term] for id, term in current.items() if term in owner}
    # A newer release may have merged or retired a term that our own tables name.
    owner |= replaced
    same = sources.links.same
    replaced |= {id: owner[same[id]] for id in sources.links.withdrawn if same.get(id) in owner}
    linked = replaced | {id: owner[term] for id, term in same.items() if term in owner}
    names = corrected_names(clusters, sources, corrections, owner, annotated)
    listed = [name for name in names if is_abbreviation(name[0])]
    shorts = {(name, id): 0.0 for name, _, id in listed}
    shorts |= {(short, owner[id]): x for short, id, x in read_abbreviations() if id in owner}
    shorts |= {(name, id): 1.0 for name, rank, id in listed if rank <= Rank.LABEL}
    rows = Tables(
        {concept.id: concept for concept in concepts},
        [name for name in names if not is_abbreviation(name[0])],
        [*_ids(clusters), *((id, 1, concept) for id, concept in linked.items())],
        _without(corrections.not_subtypes, list(_parents(clusters, concepts))),
    )
    extend(rows, sources.others)
    genes = list(read_genes(sources, rows.concepts))
    _add_genes(rows, genes)
    yield "genes", ((g.symbol, g.subject, " ".join(sorted(g.linked))) for g in genes)
    everyday = {name_key(name) for name in corrections.everyday}
    yield (
        "names",
        (
            (key, int(rank), id, name)
            for name, rank, id in (*rows.names, *rows.unmatched)
            if (key := cached_forms(name).key) not in everyday or rank <= Rank.MESH_LABEL
        ),
    )
    yield "ids", rows.ids
    yield "parents", rows.parents
    phrases = phrases_of(rows.names, sources.above, corrections)
    yield "phrases", phrases
    signatures = np.array(list(dict.fromkeys(phrase[0] for phrase in phrases)), np.int64)
    yield "signatures", [(signatures.tobytes(),)]
    values_of = attrgetter(*(field.name for field in fields(Concept)))
    yield (
        "concepts",
        (
            # With no finding, a gene is never counted as the broader form of one of its diseases.
            (c.id, None if c.gene else c.finding_id, json.dumps(values_of(c)))
            for c in rows.concepts.values()
        ),
    )
    yield "replaced", replaced.items()
    answered = {id for id, _, _ in rows.ids}
    refused = refusals(sources.links, sources.obsolete, sources.out_of_scope, annotated)
    yield "refusals", ((id, json.dumps(why)) for id, why in refused if id not in answered)
    yield "abbreviations", ((*pair, share) for pair, share in shorts.items())


def _add_genes(rows: Tables, genes: list[Gene]) -> None:
    for gene in genes:
        is_group = gene.subject == gene.id
        rows.ids.append((gene.id, 0 if is_group else 2, gene.subject))
        if is_group:
            rows.concepts[gene.id] = gene.concept
            rows.parents += [(disease, gene.id) for disease in sorted(gene.own)]
            rows.unmatched += [(name, Rank.IMPORTED, gene.id) for name in gene.names]


def _ids(clusters: list[Cluster]) -> Iterator[tuple[str, int, str]]:
    for cluster in clusters:
        for term in cluster.terms:
            yield term.id, 0, cluster.id
            for other in term.xrefs:
                if not other.startswith("HP:"):
                    yield other, 1 if term is cluster.mondo else 2, cluster.id


def _parents(clusters: list[Cluster], concepts: list[Concept]) -> Iterator[tuple[str, str]]:
    """Mondo's and HPO's hierarchies stay apart. MeSH places only what neither of them has."""
    known = {term.id for cluster in clusters for term in cluster.terms}
    by_mesh = {k.mesh.id: c for k, c in zip(clusters, concepts, strict=True) if k.mesh}
    for cluster, concept in zip(clusters, concepts, strict=True):
        for term in cluster.terms:
            for parent in (parent for parent in term.parents if parent in known):
                if term is not cluster.mesh:
                    yield term.id, parent
                elif term.id == concept.id:
                    above = by_mesh[parent]
                    yield term.id, above.id if concept.is_disease else above.finding_id


def _without(children: dict[str, list[str]], links: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Cut these children from each parent. One with no other parent goes to the parent's own."""
    cut = {(child, parent) for parent, ids in children.items() for child in ids}
    kept = [link for link in links if link not in cut]
    placed = {child for child, _ in kept}
    orphans = [link for link in sorted(cut) if link[0] not in placed]
    above = {parent: [up for id, up in kept if id == parent] for _, parent in orphans}
    return kept + sorted({(child, up) for child, parent in orphans for up in above[parent]})
