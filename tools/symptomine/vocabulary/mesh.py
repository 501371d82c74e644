"""MeSH: which branches we use, and NLM's XML of descriptors and supplementary records."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from symptomine.vocabulary.concept import Term

# Diseases, mental disorders and behavioural symptoms. C22 is animal diseases.
CLINICAL = (*(f"C{n:02}" for n in range(1, 27) if n != 22), "F03", "F01.145.126")
# Body regions, organ systems and sense organs; not cells, fluids, animals or plants.
_ANATOMY = (*(f"A{n:02}" for n in range(1, 10)), "A14", "A17")
_DRUG_CLASSES = ("D27.505.696", "D27.505.954", "D27.505.519")
# Elements, enzymes, lipids, amino acids and proteins are mostly measured, not given.
_BODY_CHEMISTRY = ("D01", "D08", "D10", "D12.125", "D12.776", "D04.210.500.247")
_RARE_DISEASE = "3"  # a class of supplementary record


def useful_trees(trees: list[str], is_drug: bool) -> list[str]:
    """The tree numbers that make a descriptor one of our kinds, if any do."""
    for branches in (CLINICAL, _ANATOMY + _DRUG_CLASSES):
        if kept := [tree for tree in trees if tree.startswith(branches)]:
            return kept
    if is_drug and not any(tree.startswith(_BODY_CHEMISTRY) for tree in trees):
        return [tree for tree in trees if tree.startswith("D")]
    return []


def read_mesh(stream: BinaryIO) -> Iterator[Term]:
    """A descriptor that we can use has trees, and a supplementary record a role."""
    for _, record in etree.iterparse(
        stream,
        tag=("DescriptorRecord", "SupplementalRecord"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
    ):
        yield _term(record)
        record.clear()


def _term(record: etree._Element) -> Term:
    def texts(*paths: str) -> list[str]:
        return [text for path in paths for e in record.iterfind(path) if (text := e.text)]

    ids = texts("DescriptorUI", "SupplementalRecordUI")
    names = texts("DescriptorName/String", "SupplementalRecordName/String")
    if not (ids and names):
        raise ValueError(f"the record at line {record.sourceline} has no id or no name")
    exact, loose = (
        texts(
            f"ConceptList/Concept[@PreferredConceptYN='{flag}']"
            "/TermList/Term[@IsPermutedTermYN='N']/String"
        )
        for flag in "YN"
    )
    term = Term(f"MESH:{ids[0].strip()}", names[0].strip(), exact, loose)
    is_drug = record.find("PharmacologicalActionList") is not None
    if record.tag == "DescriptorRecord":
        term.trees = useful_trees(texts("TreeNumberList/TreeNumber"), is_drug)
    elif record.get("SCRClass") == _RARE_DISEASE:
        term.role = "disease"
    elif is_drug:
        term.role = "drug"
    return term
