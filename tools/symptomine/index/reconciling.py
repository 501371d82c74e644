"""What an incoming record does to the index: the same rules for every back end."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from symptomine.errors import SymptomineError
from symptomine.index.analysis import Analysis
from symptomine.index.protocol import Index, Ledger
from symptomine.index.rows import Entry, Outcome
from symptomine.literature.document import MAX_TEXT, Deletion, Document
from symptomine.literature.editions import (
    aliases_of,
    are_unrelated,
    combined,
    contradicts,
    id_rank,
    is_title,
    may_be_one,
)
from symptomine.literature.identifiers import best_id, document_id


class Reconciler:
    def __init__(
        self, ledger: Ledger, analysis: Analysis, entry_for: Callable[[Document, str], Entry]
    ) -> None:
        """`entry_for` gets a document and its digest."""
        self._ledger, self._analysis, self._entry_for = ledger, analysis, entry_for

    def apply(self, change: Document | Deletion, only_if_stored: bool = False) -> Outcome:
        ledger = self._ledger
        if isinstance(change, Deletion):
            ledger.mark(change.id, "deleted")
            return "removed" if ledger.remove(change.id) else "unchanged"
        digest = self._analysis.digest(change)
        if ledger.held(change.id) == (digest, change.revised):
            return "unchanged"
        # Read from the index a moment ago, it must not undo another writer's work since.
        if only_if_stored and ledger.read(change.id) != change:
            return "superseded"
        if self._has_anothers_id(change):
            return self.apply(replace(change, id=best_id("", "", change.text)))
        for id in change.retracts:
            self._retract(id)
        id, *others = self._ids_of(change)
        ledger.add_aliases(id, change.doi, aliases_of(change))
        marks = {mark for each in (id, *others) for mark in ledger.marks(each)}
        stored = [document for each in (*others, id) if (document := ledger.read(each))]
        for document in stored:
            if document.id != id:
                ledger.add_aliases(id, document.doi, aliases_of(document))
                ledger.remove(document.id)
        if "deleted" in marks:
            return "deleted"
        is_retracted = (
            change.is_retracted or "retracted" in marks or self._shares_a_retraction(change)
        )
        newly_retracted = is_retracted and "retracted" not in ledger.marks(id)
        outcome = self._store(id, stored, change, digest)
        if is_retracted:
            self._retract(id)
        return "updated" if newly_retracted and stored else outcome

    def _has_anothers_id(self, document: Document) -> bool:
        """A shared DOI, a row number or a mistyped PMID must not replace an unrelated paper."""
        stored = None if document.revised else self._ledger.read(document.id)
        if stored is None or not (stored.revised or document.id.startswith(("DOI:", "ID:"))):
            return False
        return are_unrelated(stored, document)

    def _ids_of(self, document: Document) -> list[str]:
        """The ids that this paper has had, the best first."""
        ids = {document.id}
        for alias in aliases_of(document):
            others = {
                other
                for other, doi in self._ledger.owners(alias)
                if other not in ids
                and may_be_one(document, alias, other, doi)
                and not (
                    (stored := self._ledger.read(other)) and contradicts(stored, alias, document)
                )
            }
            # A title comes last, and decides only where it leads to a single PMID.
            if not is_title(alias) or sum(id.startswith("PMID:") for id in ids | others) < 2:
                ids |= others
        best, *rest = sorted(ids, key=id_rank)
        # Two PMIDs can share a DOI, and stay two papers.
        return [best, *(id for id in rest if not id.startswith("PMID:"))]

    def _store(self, id: str, stored: list[Document], change: Document, digest: str) -> Outcome:
        ledger, document = self._ledger, change
        for earlier in reversed(stored):
            document = combined(earlier, document)
        if document is not change or id != change.id:
            document = replace(document, id=id)
            if len(document.text) > MAX_TEXT:
                document = replace(document, body="")
            digest = self._analysis.digest(document)
        held = ledger.held(id)
        if held and held.digest == digest:
            ledger.redate(id, document.revised)
            is_kept = (change.title, change.abstract) == (document.title, document.abstract)
            return "unchanged" if is_kept else "superseded"
        entry = self._entry_for(document, digest)
        if held:
            ledger.remove(id)
        ledger.insert(entry, "retracted" in ledger.marks(id))
        if any(are_unrelated(earlier, document) for earlier in stored) and not document.revised:
            return "replaced"
        return "updated" if stored else "added"

    def _copies(self, document: Document) -> list[str]:
        return [id for id, _ in self._ledger.owners(f"DOI:{document.doi}")] if document.doi else []

    def _shares_a_retraction(self, document: Document) -> bool:
        """A user's copy of a paper keeps its own id, but is retracted with the paper."""
        return not document.id.startswith("PMID:") and any(
            "retracted" in self._ledger.marks(id) for id in self._copies(document)
        )

    def _retract(self, id: str) -> None:
        self._ledger.mark(id, "retracted")
        if document := self._ledger.read(id):
            for copy in self._copies(document):
                if not copy.startswith("PMID:"):
                    self._ledger.mark(copy, "retracted")


def stored_id(index: Index, typed: str) -> str | None:
    """The id under which a paper is stored, from any of its ids."""
    id = document_id(typed)
    ids = [typed, id, *sorted(index.owners(id), key=id_rank)]
    held = index.held(ids)
    return next((each for each in ids if each in held), None)


def remove_documents(index: Index, typed: Iterable[str]) -> int:
    """All of them or, if one is unknown, none."""
    ids = {each: stored_id(index, each) for each in typed}
    if unknown := [each for each, id in ids.items() if id is None or id.startswith("MONDO:")]:
        raise SymptomineError(
            f"Nothing was removed, because these are no stored papers: {', '.join(unknown[:10])}."
        )
    with index.writing() as ledger:
        return sum(ledger.remove(id) for id in ids.values() if id)
