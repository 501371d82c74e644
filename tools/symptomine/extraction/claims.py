"""What analysis finds in a document."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from symptomine.extraction.qualifiers.groups import Group
from symptomine.extraction.qualifiers.stages import Stage
from symptomine.extraction.qualifiers.terms import QualifierType
from symptomine.extraction.relations.statement import Stance
from symptomine.extraction.study import Study
from symptomine.literature.document import Document, Source

# Why a row is, or is not, evidence by default.
Standing = Literal["human", "preclinical", "retracted"]
GROUPS: tuple[Group, ...] = get_args(Group)


def group_bits(groups: Iterable[Group]) -> int:
    return sum(1 << GROUPS.index(group) for group in groups)


class Association(NamedTuple):
    """What one document says of one disease and one finding, with its clearest sentence."""

    disease: str
    finding: str
    document: str
    stance: Stance
    probability: float
    confidence: float
    year: int | None
    source: Source
    study: Study
    standing: Standing
    sentence: int
    sentence_length: int
    finding_start: int
    finding_end: int
    # The number of the sentence that names the disease. It differs if the disease is carried over.
    named_in: int
    cue_start: int | None
    cue_end: int | None
    # Whether the sentence is in the body of a full text, and not in its title or abstract.
    in_body: bool
    # The defaults below are for the rows of format 3, which has none of these.
    # Whether a supporting sentence describes the disease, and does not only presuppose the pair.
    describes: bool = True
    # The patients that it is about: one bit for each of `GROUPS`.
    groups: int = 0
    stage: Stage = ""
    # The drug or procedure of a treatment effect. Both are 0 if none is named.
    treatment_start: int = 0
    treatment_end: int = 0
    # Whether the sentence is a table's row.
    in_table: bool = False
    # A table's count of the paper's own patients, whichever sentence is quoted. Both are 0 if none.
    n: int = 0
    total: int = 0

    @property
    def is_carried(self) -> bool:
        return self.named_in != self.sentence

    @property
    def patient_groups(self) -> list[Group]:
        return [group for group in GROUPS if self.groups & group_bits([group])]


class QualifierRow(NamedTuple):
    """A condition or a frequency that one sentence gives a pair."""

    quote: Association
    type: QualifierType | Literal["frequency"]
    start: int
    end: int
    label: str
    term: str | None
    percent: float | None = None
    n: int | None = None
    total: int | None = None

    @classmethod
    def from_json(cls, values: list[Any]) -> "QualifierRow":
        return cls(Association(*values[0]), *values[1:])


class Comention(NamedTuple):
    """A sentence that names a disease and a sign or symptom: what the paper's BRC counts."""

    disease: str
    finding: str
    document: str
    sentence: int
    disease_start: int
    disease_end: int
    finding_start: int
    finding_end: int
    # Whether the default stance model finds support in the sentence.
    supports: bool
    # The name and the verdict of a trained classifier, if one has re-scored the sentence.
    classifier: str | None = None
    related: bool | None = None


@dataclass(frozen=True, slots=True)
class AnalysedDocument:
    """A document, analysed and ready to store."""

    document: Document
    study: Study
    digest: str
    sentences: list[tuple[int, int]]
    preclinical: set[int]
    # (concept id, sentence number)
    mentions: list[tuple[str, int]]
    associations: list[Association]
    details: list[QualifierRow]
    comentions: list[Comention]

    def standing(self, retracted: bool, sentence: int | None = None) -> Standing:
        if retracted:
            return "retracted"
        is_preclinical = self.study == "preclinical" or sentence in self.preclinical
        return "preclinical" if is_preclinical else "human"
