"""What the rest of the package asks of an index. Every argument and result is plain data."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from symptomine.index.rows import (
    Association,
    Census,
    Coverage,
    Entry,
    Outcome,
    Passage,
    Scope,
    Search,
    Stored,
    Totals,
)
from symptomine.literature.document import Deletion

FORMAT_VERSION = 1


class Index(Protocol):
    def write(self, changes: Sequence[Entry | Deletion]) -> list[Outcome]:
        """Apply the changes in order. Writing the same ones again changes nothing."""

    def digests(self, ids: Collection[str]) -> dict[str, str]:
        """The digests of those documents that are stored."""

    def setting(self, name: str) -> str | None: ...

    def set_setting(self, name: str, value: str) -> None: ...

    def snapshot(self) -> AbstractContextManager[None]:
        """Within it, this thread's reads see one state of the index."""

    def document(self, id: str) -> Stored | None: ...

    def associations(self, diseases: Collection[str]) -> list[Association]:
        """Every row for these diseases, whether or not it counts by default."""

    def papers_by_concept(self, concepts: Collection[str], scope: Scope) -> dict[str, int]: ...

    def coverage(self, concepts: Collection[str] | None, scope: Scope) -> Coverage:
        """Of the sentences that name any of the concepts; with None, of all sentences."""

    def cooccurrences(
        self, concepts: Collection[str], scope: Scope
    ) -> list[tuple[Passage, list[str]]]:
        """Each sentence that names any of the concepts, with all the concepts that it names."""

    def totals(self, findings: Collection[str]) -> dict[str, Totals]: ...

    def search(self, search: Search) -> tuple[int, list[Passage | Association]]:
        """The number of matches, and one page of them, best first."""

    def census(self, version: str) -> Census: ...
