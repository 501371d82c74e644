"""The terms of the source vocabularies, and the concepts that they are merged into."""

from dataclasses import dataclass, field
from typing import Literal

Kind = Literal["disease", "symptom", "lab", "anatomy", "drug"]
# What an imported term is. A finding or a translation only adds to a concept that exists.
Role = Literal["disease", "symptom", "finding", "anatomy", "drug", "translation"]

# The prefix of the findings that HPO lacks and data/findings.toml adds.
OWN_PREFIX = "SMN:"
# The ids that have a place in HPO's hierarchy.
PHENOTYPE_PREFIXES = ("HP:", OWN_PREFIX)
GENE_PREFIX = "NCBIGene:"


@dataclass(slots=True, eq=False)
class Term:
    """An entry of one source vocabulary, before merging."""

    id: str
    name: str
    synonyms: list[str] = field(default_factory=list)
    # Broader, narrower or related names: they match only where no other concept claims them.
    loose_synonyms: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    xrefs: list[str] = field(default_factory=list)
    former_ids: list[str] = field(default_factory=list)
    trees: list[str] = field(default_factory=list)
    definition: str = ""
    is_obsolete: bool = False
    # A term that was split has several ids here, between spaces.
    replaced_by: str = ""
    # Terms that may suit in place of an obsolete one that has no single replacement.
    consider: list[str] = field(default_factory=list)
    # This is set only for terms from outside HPO, Mondo and MeSH's descriptors.
    role: Role | None = None
    # Whether it is from a user's term list, whose names are kept without the usual filters.
    is_users_own: bool = False
    # UMLS semantic types.
    types: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Concept:
    """A merged concept.

    Anemia is both a disease and a finding of other diseases. `id` and `name` serve the first
    role (Mondo's where it has them), `finding_id` and `finding_name` the second (HPO's).
    """

    id: str
    name: str
    kind: Kind
    finding_id: str
    finding_name: str
    xrefs: tuple[str, ...]
    is_disease: bool = False
    # Whether it has the UMLS type Sign or Symptom. MeSH C23.888 stands in until UMLS is imported.
    is_sign_or_symptom: bool = False
    # Whether it says too little to list as a symptom, like "Neurologic Manifestations".
    is_vague: bool = False
    is_rare: bool = False
    # What a layperson would call the finding. It is None where `finding_name` is plain enough.
    plain_name: str | None = None
    # The symbol of the gene that stands for this disease. Such a concept is never a finding.
    gene: str | None = None

    @property
    def is_clinical(self) -> bool:
        return self.kind in ("disease", "symptom", "lab")
