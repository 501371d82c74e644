"""Make a concept of each cluster of terms: its kind, and whether it is a disease or a finding."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symptomine.vocabulary import hpo
from symptomine.vocabulary.concept import Concept, Kind, Term
from symptomine.vocabulary.corrections import Corrections
from symptomine.vocabulary.merging import Cluster, labels, synonyms
from symptomine.vocabulary.names import cached_forms, natural_order, without_remarks
from symptomine.vocabulary.own_findings import broader_term
from symptomine.vocabulary.sources import Ancestry
from symptomine.vocabulary.spelling import name_key

_SIGNS_AND_SYMPTOMS = "C23.888."
_DISEASE_LIKE = re.compile(
    r"(?i)(?:syndrome|disease|infection|itis|oma|(?<!ade)(?<!aden)opathy|embolism|infarction"
    r"|occlusion|hernia|fracture|tear|abscess|hemorrhage|failure|fistula|impingement|thrombosis"
    r"|ischemia|stenosis|aneurysm|dissection|obstruction|perforation|rupture|torsion|poisoning"
    r"|cancer|shock|pneumothorax|stricture)s?$"
)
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


def is_clinical(term: Term) -> bool:
    return any(tree[0] in "CF" for tree in term.trees)


def concepts_of(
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
    not_rare = set(map(name_key, corrections.not_rare))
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
        is_catalogued = any(xref.startswith(catalogues) for xref in xrefs)
        concept = Concept(
            id=first.id,
            name=name,
            kind=_kind(cluster, is_disease, sign, above),
            finding_id=(phenotype or first).id,
            finding_name=phenotype.name if phenotype else name[0].upper() + name[1:],
            xrefs=tuple(sorted(xrefs)),
            is_disease=has_symptoms and (cluster.mesh is None or is_clinical(cluster.mesh)),
            is_sign_or_symptom=sign,
            is_vague=bool(keys & vague) or _is_organ_system(phenotype),
            is_rare=is_catalogued and not sign and name_key(name) not in not_rare,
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
    if cluster.mesh and not is_clinical(cluster.mesh):
        return "anatomy" if cluster.mesh.trees[0][0] == "A" else "drug"
    return "disease" if is_disease and not sign else "symptom"
