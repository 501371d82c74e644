"""Compile the sources into the SQLite file that `Vocabulary` reads."""

import gc
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from operator import attrgetter, itemgetter
from pathlib import Path

import numpy as np

from symptomine.progress import Progress
from symptomine.vocabulary import hpo
from symptomine.vocabulary.concept import Concept, Kind, Term
from symptomine.vocabulary.corrections import Corrections, read_abbreviations, read_corrections
from symptomine.vocabulary.extension import Tables, extend
from symptomine.vocabulary.genes import Gene, read_genes
from symptomine.vocabulary.merging import Cluster, labels, merge, synonyms
from symptomine.vocabulary.misplaced_names import reassigned, without_foreign
from symptomine.vocabulary.names import (
    Name,
    Rank,
    cached_forms,
    is_abbreviation,
    natural_order,
    without_remarks,
)
from symptomine.vocabulary.obsolescence import current_id
from symptomine.vocabulary.own_findings import broader_term
from symptomine.vocabulary.refusals import refusals
from symptomine.vocabulary.release import Release
from symptomine.vocabulary.sources import Ancestry, Sources, read_sources
from symptomine.vocabulary.spelling import NameForms, forget_words, name_key
from symptomine.vocabulary.writer import Rows, table_writer

_SIGNS_AND_SYMPTOMS = "C23.888."
_DISEASE_LIKE = re.compile(
    r"(?i)(?:syndrome|disease|infection|itis|oma|(?<!ade)(?<!aden)opathy|embolism|infarction"
    r"|occlusion|hernia|fracture|tear|abscess|hemorrhage|failure|fistula|impingement|thrombosis"
    r"|ischemia|stenosis|aneurysm|dissection|obstruction|perforation|rupture|torsion|poisoning"
    r"|cancer|shock|pneumothorax|stricture)s?$"
)
_MEASURED = re.compile(r"(?:Elevated|Increased|Decreased|Reduced|Low|High) ")
# A pair of surnames names a disease even without "syndrome": "Guillain-Barre".
_EPONYM = re.compile(r"((?:von )?[A-Z]\w{2,}(?:-[A-Z]\w{2,})+) (?:disease|syndrome)")
_LAB_BRANCHES = {
    "HP:0001939",  # metabolism and homeostasis
    "HP:0025354",  # cellular phenotype
    "HP:0003117",  # hormone levels
    "HP:0001877",  # erythrocytes
    "HP:0001881",  # leukocytes
    "HP:0001872",  # platelets
    "HP:0003256",  # coagulation cascade
    "HP:0005368",  # humoral immunity
    "HP:0030057",  # autoantibodies
    "HP:0025454",  # CSF metabolites
    "HP:0012145",  # bone marrow cell lineages
}
# These are seen at the bedside, though HPO files them under metabolism.
_BEDSIDE_BRANCHES = {"HP:0011032", "HP:0004370", "HP:0001541"}  # fluid, temperature, ascites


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
    clinical = [term for term in sources.mesh if _is_clinical(term)]
    clusters = merge(sources.diseases, sources.phenotypes, clinical, corrections)
    clusters += [Cluster(mesh=term) for term in sources.mesh if not _is_clinical(term)]
    concepts = list(_concepts(clusters, sources.above, corrections))

    progress("Indexing names")
    owner = {term.id: cluster.id for cluster in clusters for term in cluster.terms}
    replaced = {id: owner[term] for id, term in current.items() if term in owner}
    # A newer release may have merged or retired a term that our own tables name.
    owner |= replaced
    same = sources.links.same
    replaced |= {id: owner[same[id]] for id in sources.links.withdrawn if same.get(id) in owner}
    linked = replaced | {id: owner[term] for id, term in same.items() if term in owner}
    names = _corrected_names(clusters, sources, corrections, owner, annotated)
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
    phrases = _phrases(rows.names, sources.above, corrections)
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


def _is_clinical(term: Term) -> bool:
    return any(tree[0] in "CF" for tree in term.trees)


def _concepts(
    clusters: list[Cluster], above: Ancestry, corrections: Corrections
) -> Iterator[Concept]:
    # Mondo splits some ideas that HPO keeps whole: "heart failure" is HPO's "Congestive heart
    # failure". As a finding, such a disease takes the HPO term that has its name as a synonym.
    by_synonym = {name_key(n): c.hpo for c in clusters if c.hpo for n in c.hpo.loose_synonyms}
    by_synonym |= {k: c.hpo for c in clusters if c.hpo for k in (*synonyms(c.hpo), *labels(c.hpo))}
    disease_names = {key for c in clusters if c.mondo for key in synonyms(c.mondo)}
    phenotypes = {c.hpo.id: c.hpo for c in clusters if c.hpo}
    vague, not_diseases, also_diseases = (
        {name_key(name) for name in names}
        for names in (corrections.vague, corrections.not_diseases, corrections.also_diseases)
    )
    plain_names = hpo.read_plain_names() | corrections.plain_names
    for cluster in clusters:
        first, keys = cluster.terms[0], {key for term in cluster.terms for key in labels(term)}
        trees = cluster.mesh.trees if cluster.mesh else []
        sign = any(tree.startswith(_SIGNS_AND_SYMPTOMS) for tree in trees)
        phenotype = cluster.hpo
        if corrections.as_finding.get(first.id) in phenotypes:
            phenotype = phenotypes[corrections.as_finding[first.id]]
        elif first.id in corrections.own_finding:
            phenotype = None
        elif phenotype is None and (cluster.mondo or (trees and trees[0][0] in "CF" and not sign)):
            phenotype = next((by_synonym[key] for key in sorted(keys) if key in by_synonym), None)
        in_disease_tree = any(t.startswith(("C", "F03")) and t[:3] != "C23" for t in trees)
        is_disease = bool(cluster.mondo or (in_disease_tree and not sign))
        is_disease = is_disease and not keys & not_diseases
        name = (
            without_remarks(first.name) if first is not cluster.mesh else natural_order(first.name)
        )
        # Hernia and rotator cuff tear are findings to their sources, yet have symptoms too.
        is_disease_like = bool(_DISEASE_LIKE.search(name) or keys & disease_names)
        has_symptoms = is_disease or bool(keys & also_diseases)
        has_symptoms |= is_disease_like and not sign and not keys & not_diseases
        xrefs = _equivalents(cluster) | {(phenotype or first).id}
        # OMIM also lists susceptibilities to common diseases, which MeSH or HPO then knows too.
        catalogues = ("ORPHA:",) if cluster.mesh or cluster.hpo else ("ORPHA:", "OMIM:")
        concept = Concept(
            id=first.id,
            name=name,
            kind=_kind(cluster, is_disease, sign, above),
            finding_id=(phenotype or first).id,
            finding_name=phenotype.name if phenotype else name[0].upper() + name[1:],
            xrefs=tuple(sorted(xrefs)),
            is_disease=has_symptoms and (cluster.mesh is None or _is_clinical(cluster.mesh)),
            is_sign_or_symptom=sign,
            is_vague=bool(keys & vague) or _is_organ_system(phenotype),
            is_rare=not sign and any(xref.startswith(catalogues) for xref in xrefs),
            plain_name=_plain_name(phenotype, plain_names) if phenotype else None,
        )
        if own := corrections.findings.get(first.id):
            broader = broader_term(first, phenotypes)
            concept = replace(
                concept,
                kind="lab" if own.kind == "lab" else "symptom",
                xrefs=(broader, first.id) if broader else (first.id,),
                is_disease=False,
                is_sign_or_symptom=own.kind in ("symptom", "sign"),
                is_vague=False,
            )
        yield concept


def _plain_name(phenotype: Term, plain_names: dict[str, str]) -> str | None:
    """The plain label, unless it only rearranges the term's own."""
    plain = plain_names.get(phenotype.id)
    return plain if plain and _roots(plain) != _roots(phenotype.name) else None


def _roots(name: str) -> set[str]:
    return set(cached_forms(name).roots.split()) - {",", "morphology"}


def _is_organ_system(phenotype: Term | None) -> bool:
    return phenotype is not None and hpo.PHENOTYPIC_ABNORMALITY in phenotype.parents


def _equivalents(cluster: Cluster) -> set[str]:
    """A concept's ids. The sources' own links to HPO and MeSH are too loose to include."""
    linked = {xref for term in cluster.terms for xref in term.xrefs}
    return {term.id for term in cluster.terms} | {
        xref for xref in linked if not xref.startswith(("HP:", "MESH:D"))
    }


def _kind(cluster: Cluster, is_disease: bool, sign: bool, above: Ancestry) -> Kind:
    if cluster.mondo and is_disease and not sign:
        return "disease"
    if cluster.hpo:
        branches = {cluster.hpo.id, *above[cluster.hpo.id]}
        is_lab = branches & _LAB_BRANCHES and not branches & _BEDSIDE_BRANCHES
        return "lab" if is_lab else "symptom"
    if cluster.mesh and not _is_clinical(cluster.mesh):
        return "anatomy" if cluster.mesh.trees[0][0] == "A" else "drug"
    return "disease" if is_disease and not sign else "symptom"


def _corrected_names(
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


def _phrases(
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
