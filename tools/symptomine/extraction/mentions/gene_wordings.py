"""The words that show whether a gene's symbol names an inherited disorder."""

from symptomine.extraction.mentions.tokens import word_set

# These name the change in the gene: "STXBP1 variants", "a deletion of SHOX".
CHANGES = word_set(
    """mutation variant haploinsufficiency deletion microdeletion duplication expansion defect
    deficiency"""
)
# After a symbol, these name the disorder or its patients.
DISORDERS = word_set(
    """disorder disease syndrome encephalopathy myopathy neuropathy retinopathy cardiomyopathy
    dystrophy condition phenotype spectrum carrier heterozygote homozygote patient mutated"""
)
RELATED = word_set("related associated linked")
# These may stand between a symbol and one of the words above.
MODIFIERS = word_set(
    """gene ) pathogenic likely missense nonsense frameshift truncating splice splicing site de novo
    germline biallelic monoallelic heterozygous homozygous hemizygous compound loss gain of function
    null repeat point"""
)
LINKS = word_set("in of within affecting involving")
LIST_JOINS = word_set(", and or /")
# After the change, these speak of a test, or of the people who lack it.
NO_PATIENTS = word_set(
    "analysis screening testing test status detection rate frequency negative noncarrier database"
)
# After a symbol, these make it part of another name: "IL10 receptor".
OTHER_HEADS = word_set("receptor ligand pathway signaling binding interacting")

# A text with one of these may speak of changes that cause no inherited disorder.
NOT_INHERITED = word_set(
    """somatic tumor cancer carcinoma adenocarcinoma leukemia lymphoma melanoma glioma glioblastoma
    sarcoma myeloma neoplasm metastatic myeloproliferative myelodysplastic clonal oncogenic AML
    NSCLC polymorphism SNP haplotype susceptibility GWAS pharmacogenetic pharmacogenomic
    acquired autoantibody association odds genotyped noncoding CRISPR"""
)
# Unless it also has one of these.
INHERITED = word_set(
    """germline constitutional hereditary inherited autosomal biallelic congenital proband
    consanguineous haploinsufficiency neurodevelopmental"""
)
# In the symbol's own sentence, these settle the matter.
NEVER_INHERITED = word_set("somatic polymorphism SNP haplotype GWAS acquired")
RISK_VARIANTS = word_set("risk common")
# A symbol that could be any abbreviation counts only in a text that has one of these.
GENETIC = word_set("gene genetic mutation variant haploinsufficiency biallelic heterozygous")
