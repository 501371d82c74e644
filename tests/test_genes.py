import pytest

from symptomine.literature.document import Document
from symptomine.queries.citations import Named

MARFAN = "MONDO:0007947"


def gene_mentions(annotator, text):
    annotation = annotator.annotate(Document("", abstract=text))
    return [m for sentence in annotation.sentences for m in sentence.mentions if m.concept.gene]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("Children with KCNQ2 variants had tremor.", ["KCNQ2"]),
        ("De novo mutations in the SCN2A gene cause hypotonia.", ["SCN2A"]),
        ("Carriers of pathogenic C9orf72 repeat expansions were apathetic.", ["C9orf72"]),
        ("Chorea is usual in NKX2-1 haploinsufficiency.", ["NKX2-1"]),
        ("In CACNA1A-related early-onset ataxia, nystagmus is usual.", ["CACNA1A"]),
        ("Variants in SCN2A, SCN8A and KCNT1 cause seizures.", ["SCN2A", "SCN8A", "KCNT1"]),
        ("SCN2A and SCN8A missense variants cause seizures.", ["SCN2A", "SCN8A"]),
        ("Germline PTEN mutations cause macrocephaly and cancer.", ["PTEN"]),
        ("SCN2A is expressed in the brain.", []),
        ("Children with Scn2a variants had tremor.", []),
        ("SCN2A mutation analysis was done for tremor.", []),
        ("Lung cancer was studied. Those with KRAS mutations had cough.", []),
        ("Somatic PIK3CA mutations cause congenital overgrowth.", []),
        ("A common polymorphism, the MTHFR variant, goes with headache.", []),
        ("In childhood apraxia of talking (CAT), a gene is at fault. CAT patients drool.", []),
        ("Mutations in the IL10 receptor cause colitis.", []),
        ("AR patients had dyspnea.", []),
        ("Marfan syndrome is caused by FBN1 mutations.", []),
    ],
)
def test_a_symbol_is_a_mention_only_where_it_names_an_inherited_disorder(annotator, text, symbols):
    assert [mention.concept.gene for mention in gene_mentions(annotator, text)] == symbols


def test_a_gene_is_no_rival_topic_for_its_disease(annotator):
    text = "We studied Marfan syndrome. Patients with FBN1 deletions had scoliosis."
    assert [mention.assumed for mention in gene_mentions(annotator, text)] == [True]


def test_a_gene_with_several_diseases_is_their_parent(vocabulary):
    gene = vocabulary.by_gene("fbn1")
    assert (gene.id, gene.name) == ("NCBIGene:2200", "FBN1-related disorder")
    assert MARFAN in vocabulary.descendants(gene.id)
    assert vocabulary.by_id(gene.id) == vocabulary.by_name("FBN1 mutations") == [gene]
    assert Named.of(gene).kind == "gene"
    assert vocabulary.concepts_for_finding(gene.id) == ()


def test_a_gene_with_one_disease_stands_for_it(vocabulary):
    gene = vocabulary.by_gene("HGD")
    assert (gene.name, gene.gene) == ("alkaptonuria", "HGD")
    assert vocabulary.concept(gene.id).gene is None
    assert vocabulary.by_gene("NOSUCHGENE") is None


def test_a_disease_belongs_to_its_cause_and_not_to_its_modifiers(vocabulary):
    [fibrosis] = vocabulary.by_name("cystic fibrosis")
    assert vocabulary.by_gene("CFTR").id in vocabulary.parents(fibrosis.id)
    assert not vocabulary.are_kin(vocabulary.by_gene("TGFB1"), fibrosis)
