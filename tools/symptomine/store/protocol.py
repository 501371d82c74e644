"""What the rest of the package asks of an index. Every argument and result is plain data."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from secrets import token_hex
from typing import Protocol

from symptomine.errors import SymptomineError
from symptomine.extraction.claims import AnalysedDocument, Association, Comention, QualifierRow
from symptomine.extraction.relations.statement import Stance
from symptomine.literature.document import Document
from symptomine.store.facts import DocumentFacts
from symptomine.store.packed_document import PackedDocument
from symptomine.store.reviews import Review
from symptomine.store.rows import (
    Census,
    Found,
    Held,
    Mark,
    Passage,
    Scope,
    Search,
    Stored,
)

FORMAT_VERSION = 5
# The first that was released. It is migrated on opening.
OLDEST_FORMAT = 3
# A setting that has a value while an index is being copied to this one.
UNFINISHED_COPY = "unfinished copy"


def check_format(found: int, oldest: int = FORMAT_VERSION) -> None:
    if not oldest <= found <= FORMAT_VERSION:
        remedy = "Upgrade symptomine" if found > FORMAT_VERSION else "Build it again"
        raise SymptomineError(
            f"This index has format {found}, and this release reads format {FORMAT_VERSION}. "
            f"{remedy}, or choose another with --index."
        )


def new_state() -> str:
    return f"{datetime.now(UTC):%Y-%m-%d} {token_hex(8)}"


class CountsReader(Protocol):
    def counts(self, keys: Collection[str]) -> dict[str, bytes]:
        """The records of stored counts that exist. `counting.records` has their form."""


class WriteTransaction(CountsReader, Protocol):
    """It notes the facts of every change in the journal.

    It reads its own changes, and they are stored together or not at all.
    """

    def held(self, id: str) -> Held | None: ...

    def read(self, id: str) -> Document | None: ...

    def insert(self, entry: AnalysedDocument, retracted: bool) -> None: ...

    def remove(self, id: str) -> bool:
        """Whether it was stored."""

    def redate(self, id: str, revised: str) -> None: ...

    def outdate(self, ids: Collection[str]) -> None:
        """Have these documents count as analysed by another version."""

    def reviews(self) -> list[Review]: ...

    def put_review(self, review: Review) -> None: ...

    def marks(self, id: str) -> set[Mark]: ...

    def mark(self, id: str, reason: Mark) -> None:
        """A retraction also takes the stored document out of every count."""

    def unmark(self, id: str) -> None:
        """Forget every mark of an id that has no stored document."""

    def owners(self, alias: str) -> list[tuple[str, str]]:
        """The id and the DOI of each paper that has had this alias."""

    def add_aliases(self, id: str, doi: str, aliases: Iterable[str]) -> None: ...

    def drop_aliases(self, id: str, aliases: Iterable[str]) -> None: ...

    def cite(self, pack: str, documents: Sequence[PackedDocument]) -> None:
        """Add a pack's documents, none of which is cited yet."""

    def uncite(self, ids: Collection[str], digests: Collection[int] = ()) -> None:
        """Drop the packs' documents that have one of these ids, DOIs or titles."""

    def put_counts(self, records: Mapping[str, bytes | None]) -> None:
        """None deletes a record."""

    def clear_counts(self) -> None: ...


class Index(CountsReader, Protocol):
    def writing(
        self, ids: Collection[str] = (), aliases: Iterable[str] = ()
    ) -> AbstractContextManager[WriteTransaction]:
        """These ids and aliases will be asked about, so they may be looked up all at once."""

    def erase_removed(self) -> None:
        """Clear what is left of removed documents from the disk. It may rewrite the whole index."""

    def state(self) -> str:
        """Changes with every write. It opens with the date of the last one."""

    def added_since(self, ids: Collection[str], seconds: float) -> set[str]: ...

    def held(self, ids: Collection[str]) -> dict[str, Held]: ...

    def marked(self, ids: Collection[str] | None, reason: Mark) -> set[str]:
        """Of these ids, or of all."""

    def cited(self, ids: Collection[str]) -> dict[str, PackedDocument]:
        """The packs' documents. None of them is also a stored document."""

    def cited_ids(self, pack: str | None = None) -> Iterator[str]: ...

    def facts(self, ids: Collection[str]) -> dict[str, DocumentFacts]:
        """Of stored documents, and of the packs'."""

    def owners(self, alias: str) -> list[str]: ...

    def reviews(self) -> list[Review]: ...

    def setting(self, name: str) -> str | None: ...

    def set_setting(self, name: str, value: str) -> None: ...

    def attachment(self, name: str) -> bytes | None: ...

    def set_attachment(self, name: str, content: bytes | None) -> None: ...

    def connected(self) -> AbstractContextManager[None]:
        """What this thread opens within it is closed at its end. A snapshot is such a block too."""

    def snapshot(self) -> AbstractContextManager[None]:
        """Within it, this thread's reads see one state of the index."""

    def document(self, id: str) -> Stored | None: ...

    def stored(self, ids: Collection[str]) -> dict[str, Stored]: ...

    def documents(self) -> Iterator[Document]:
        """Every stored document. The index may be written to meanwhile."""

    def comentions(self, diseases: Collection[str] | None) -> Iterator[Comention]:
        """Those of these diseases, or all. The index may be written to meanwhile."""

    def rescore(self, comentions: Sequence[Comention], digests: Mapping[str, str]) -> None:
        """Store the rows' classifier and verdict, unless their document has changed meanwhile."""

    def associations(
        self,
        diseases: Collection[str] | None,
        findings: Collection[str] | None = None,
        stances: Collection[Stance] | None = None,
        packs: bool = False,
    ) -> list[Association]:
        """The rows of these diseases, findings and stances, whether or not they count by default.
        With `packs`, their citations too."""

    def claims(self, documents: Collection[str]) -> list[Association]:
        """Every row of these documents, stored or cited."""

    def clearest(
        self, diseases: Collection[str], finding: str, stance: Stance, scope: Scope, limit: int
    ) -> list[Association]:
        """Up to the limit of stored rows, and again of citations. The stance is not unrelated."""

    def support_counts(self, diseases: Collection[str], scope: Scope) -> dict[str, int]:
        """How many supporting rows each has."""

    def details(
        self, diseases: Collection[str], frequencies: bool, finding: str | None = None
    ) -> list[QualifierRow]:
        """Their frequencies or their conditions, in the papers that are not retracted."""

    def frequencies_in(self, documents: Collection[str]) -> list[QualifierRow]:
        """The frequencies that these stored documents state. Those of one pair keep their order."""

    def documents_naming(self, concepts: Collection[str] | None, scope: Scope) -> Iterator[str]:
        """With None, every document in the scope."""

    def papers_naming(self, concept: str) -> int:
        """How many stored papers on people name it."""

    def cooccurrences(
        self, concepts: Collection[str], scope: Scope
    ) -> list[tuple[Passage, list[str]]]:
        """Each sentence that names any of the concepts, with all the concepts that it names."""

    def search(self, search: Search) -> Found: ...

    def census(self, version: str) -> Census: ...
