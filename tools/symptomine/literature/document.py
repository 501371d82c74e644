"""A paper, a user's text or a definition."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

Source = Literal["literature", "reference", "web"]

# The longest PubMed abstracts have about 30,000 characters and a long full text 300,000.
MAX_TEXT = 1_000_000

_RETRACTION_TYPES = {"retracted publication", "retraction of publication", "retraction notice"}
_RETRACTION_TITLE = re.compile(
    r"\[?(?:withdrawn|retracted(?: article)?|retraction(?: note| notice)?(?: to| for)?"
    r"|(?:notice|statement) of retraction)\s*[:.\]]|retraction (?:note|notice) (?:to|for)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    title: str = ""
    abstract: str = ""
    source: Source = "literature"
    year: int | None = None
    journal: str = ""
    doi: str = ""
    publication_types: tuple[str, ...] = ()
    mesh: tuple[str, ...] = ()
    # The record links to its retraction notice, or is such a notice.
    retraction_link: bool = False
    # For a notice, the papers that it retracts.
    retracts: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """What offsets count in: the title, a line break and the abstract."""
        return f"{self.title}\n{self.abstract}"

    @property
    def is_retracted(self) -> bool:
        """True of a retracted paper and of a retraction notice: neither is evidence."""
        return (
            self.retraction_link
            or any(kind.lower() in _RETRACTION_TYPES for kind in self.publication_types)
            or _RETRACTION_TITLE.match(self.title) is not None
        )


@dataclass(frozen=True, slots=True)
class Deletion:
    """PubMed has withdrawn this record."""

    id: str


@dataclass(frozen=True, slots=True)
class Broken:
    """A record, or the rest of a file, that could not be read."""

    file: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.reason}"


Record = Document | Deletion | Broken


def url_of(id: str) -> str | None:
    prefix, _, local = id.partition(":")
    if prefix == "PMID":
        return f"https://pubmed.ncbi.nlm.nih.gov/{quote(local)}/"
    if prefix == "DOI":
        return f"https://doi.org/{quote(local)}"
    if prefix == "MONDO":
        return f"https://monarchinitiative.org/MONDO:{quote(local)}"
    return None
