"""What an index stores and returns, whatever its back end."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from symptomine.extraction.claims import AnalysedDocument, Association, QualifierRow, Standing
from symptomine.extraction.relations.statement import Stance
from symptomine.extraction.study import Study
from symptomine.literature.document import Document, Source

Outcome = Literal[
    "added",
    # Added, beside an unrelated text that has its id or came from its file.
    "kept_apart",
    "updated",
    "unchanged",
    "removed",
    # The reasons for skipping a record.
    "deleted",
    "superseded",
    "published",
    # Its own id belongs to another text.
    "refused",
]
# What is remembered of an id, whether or not its paper is stored. A retraction is "official" if
# PubMed or a notice has said so, and not only a user's file. "closed" means no open full text.
Mark = Literal["retracted", "official", "deleted", "closed"]


class Held(NamedTuple):
    """Enough of a stored document to tell whether a record changes it."""

    digest: str
    revised: str


class Passage(NamedTuple):
    """A sentence, by its document and its number there."""

    document: str
    sentence: int


@dataclass(frozen=True, slots=True)
class Stored:
    document: Document
    study: Study
    retracted: bool
    sentences: list[tuple[int, int]]

    def sentence(self, number: int) -> str:
        return self.document.text[slice(*self.sentences[number])]


class Citation(Association):
    """A pack's claim. Its sentence is not stored, so its offsets are 0."""

    __slots__ = ()


class Filed(NamedTuple):
    """All that an index holds of one document."""

    entry: AnalysedDocument
    retracted: bool
    # When it first came into the index, in seconds since 1970.
    added: float


def grouped_details(
    details: Iterable[QualifierRow],
) -> dict[tuple[str, bool, str], list[QualifierRow]]:
    """As they are looked up: by disease, by whether they are frequencies, and by finding."""
    groups: dict[tuple[str, bool, str], list[QualifierRow]] = {}
    for detail in details:
        key = detail.quote.disease, detail.type == "frequency", detail.quote.finding
        groups.setdefault(key, []).append(detail)
    return groups


def checksum_of(digest: str) -> int:
    """Of a document's content. It is small enough for a cluster's floats to sum exactly."""
    return zlib.crc32(digest.rpartition(":")[2].encode()) >> 8


@dataclass(frozen=True, slots=True)
class Scope:
    """Which documents count. A year bound leaves out those with no year."""

    sources: tuple[Source, ...] = ("literature", "reference")
    from_year: int | None = None
    to_year: int | None = None
    standings: tuple[Standing, ...] = ("human",)
    # The sources that count among the packs' documents, whose text is not stored.
    packs: tuple[Source, ...] = ()
    # Whether HPO's annotations count too.
    curated: bool = False

    def admits(self, row: Association) -> bool:
        return self.has_source_of(row) and row.standing in self.standings and self.spans(row.year)

    def has_source_of(self, row: Association) -> bool:
        return row.source in (self.packs if isinstance(row, Citation) else self.sources)

    @property
    def stored(self) -> "Scope":
        return replace(self, packs=())

    @property
    def of_packs(self) -> "Scope":
        return replace(self, sources=())

    @property
    def cited(self) -> "Scope":
        """The packs' part, as a scope over their documents."""
        return replace(self, sources=self.packs, packs=())

    @property
    def has_years(self) -> bool:
        return self.from_year is not None or self.to_year is not None

    def spans(self, year: int | None) -> bool:
        if year is None:
            return not self.has_years
        return (self.from_year or year) <= year <= (self.to_year or year)


EVERYTHING = Scope(get_args(Source), standings=get_args(Standing), packs=get_args(Source))


class Clause(NamedTuple):
    """Part of a query. A sentence meets it with all of its phrases, or with any one synonym."""

    phrases: tuple[str, ...]
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Search:
    """Sentences must meet every clause. With a disease and a finding, or a stance, they are the
    quotes of matching associations; otherwise any sentences that name the concepts."""

    clauses: tuple[Clause, ...]
    diseases: tuple[str, ...]
    findings: tuple[str, ...]
    stance: Stance | None
    scope: Scope
    limit: int
    offset: int
    # One phrase or synonym of any clause will do.
    loosely: bool = False
    # Look at every document, however long that takes.
    exhaustive: bool = False
    # Pairs to leave out, as (disease, finding, document); with no document, in all of them.
    without: tuple[tuple[str, str, str], ...] = ()

    @property
    def wants_pairs(self) -> bool:
        return bool(self.stance or (self.diseases and self.findings))


class Found(NamedTuple):
    total: int
    # One page, best first.
    rows: list[Passage | Association]
    # Matches that a year filter left out for having no year.
    undated: int = 0
    # The search stopped after very many matches, so the counts are lower bounds.
    is_partial: bool = False


@dataclass(frozen=True, slots=True)
class Census:
    documents: int
    definitions: int
    sentences: int
    retracted: int
    preclinical: int
    without_year: int
    first_year: int | None
    last_year: int | None
    # Analysed by another version of the vocabulary or the model than `version`.
    outdated: int
    checksum: int
