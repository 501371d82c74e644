"""A document as a pack holds it: its facts, and none of its text."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import Field

from symptomine.extraction.qualifiers.stages import Stage
from symptomine.extraction.relations.statement import Stance
from symptomine.extraction.study import Study
from symptomine.literature.document import Document, Source
from symptomine.literature.editions import aliases_of, is_title
from symptomine.store.facts import DocumentFacts, Holding
from symptomine.store.rows import Citation

ConceptId = Annotated[str, Field(pattern=r"^\S{1,100}$")]
Thousandths = Annotated[int, Field(ge=0, le=1000)]
Number = Annotated[int, Field(ge=0, lt=2**20)]
Patients = Annotated[int, Field(ge=0, lt=2**40)]
Digest = Annotated[int, Field(ge=0, lt=2**48)]
# From the weakest record of a document to the strongest. The last two have no facts.
Status = Literal["title", "text", "retracted", "deleted"]


class PackedClaim(NamedTuple):
    disease: ConceptId
    finding: ConceptId
    stance: Stance
    probability: Thousandths
    confidence: Thousandths
    # These four decide how clear a quote the sentence would be.
    sentence: Number
    named_in: Number
    sentence_length: Number
    in_body: bool
    describes: bool = True
    groups: Number = 0
    stage: Stage = ""
    in_table: bool = False
    n: Patients = 0
    total: Patients = 0


class PackedDocument(NamedTuple):
    id: Annotated[str, Field(min_length=1, max_length=2000)]
    status: Status
    revised: str = ""
    source: Source = "literature"
    year: Annotated[int, Field(ge=1, le=9999)] | None = None
    study: Study = "other"
    # Digests by which a copy of the paper without this id is known; 0 for none.
    doi: Digest = 0
    title: Digest = 0
    # The diseases that it names.
    named: tuple[ConceptId, ...] = ()
    claims: tuple[PackedClaim, ...] = ()
    # The finding of each pair that merely co-occurs.
    unrelated: tuple[ConceptId, ...] = ()

    @property
    def is_withdrawn(self) -> bool:
        return self.status in ("retracted", "deleted")

    @property
    def rank(self) -> tuple[int, str]:
        """Of two records of a document, the one with the higher rank counts."""
        return get_args(Status).index(self.status), self.revised

    @property
    def has_facts(self) -> bool:
        return bool(self.named or self.claims or self.unrelated)

    def citations(self) -> list[Citation]:
        return [
            Citation(
                claim.disease, claim.finding, self.id, claim.stance,
                claim.probability / 1000, claim.confidence / 1000,
                self.year, self.source, self.study, "human",
                claim.sentence, claim.sentence_length, 0, 0, claim.named_in, None, None,
                claim.in_body, claim.describes, claim.groups, claim.stage,
                0, 0, claim.in_table, claim.n, claim.total,
            )
            for claim in self.claims
        ]  # fmt: skip

    def facts(self) -> DocumentFacts:
        return DocumentFacts(
            Holding(self.source, is_pack=True),
            self.year,
            self.study,
            "human",
            0,
            self.citations(),
            [(disease, 0, "human") for disease in self.named],
            self.unrelated,
        )


def restored(values: list[Any]) -> PackedDocument:
    """From the JSON that an index has stored, which needs no checking."""
    *about, named, claims, unrelated = values
    facts = tuple(named), tuple(PackedClaim(*claim) for claim in claims), tuple(unrelated)
    return PackedDocument._make((*about, *facts))


def packed_document(
    document: Document, facts: DocumentFacts, named: Iterable[str]
) -> PackedDocument:
    """Animal and cell work is left out, and so are preprints, whose papers may be elsewhere."""
    status: Status = "text" if document.abstract or document.body else "title"
    about = document.id, status, document.revised, document.source, document.year, facts.study
    bare = PackedDocument(*about, *digests_of(document))
    if facts.standing == "retracted":
        return PackedDocument(document.id, "retracted")
    if document.is_preprint:
        return bare._replace(doi=0, title=0)
    rows = sorted(row for row in facts.claims if row.standing == "human")
    claims = [
        PackedClaim(
            row.disease, row.finding, row.stance,
            round(1000 * row.probability), round(1000 * row.confidence),
            row.sentence, row.named_in, row.sentence_length, bool(row.in_body),
            bool(row.describes), row.groups, row.stage, bool(row.in_table), row.n, row.total,
        )
        for row in rows
        if row.stance != "unrelated"
    ]  # fmt: skip
    unrelated = sorted(row.finding for row in rows if row.stance == "unrelated")
    return bare._replace(
        named=tuple(sorted(named)), claims=tuple(claims), unrelated=tuple(unrelated)
    )


def digests_of(document: Document) -> tuple[int, int]:
    """Of its DOI and of its title and year, with 0 for one that it lacks."""
    aliases = aliases_of(document)
    doi, title = (a for a in aliases if a.startswith("DOI:")), filter(is_title, aliases)
    return _digest(doi), _digest(title)


def digests_of_copies(documents: Iterable[Document]) -> set[int]:
    """Those by which a pack may know papers that have come here without their PMID."""
    papers = (d for d in documents if d.source == "literature" and not d.id.startswith("PMID:"))
    return {digest for paper in papers for digest in digests_of(paper) if digest}


def _digest(aliases: Iterable[str]) -> int:
    alias = next(iter(aliases), None)
    return int.from_bytes(blake2b(alias.encode(), digest_size=6).digest()) if alias else 0
