"""A stored document, whole."""

from pydantic import Field

from symptomine.acquisition.removal import stored_id
from symptomine.errors import SymptomineError
from symptomine.extraction.study import Study
from symptomine.library import Library, storage_errors
from symptomine.literature.document import Source
from symptomine.literature.identifiers import document_id
from symptomine.queries.tool import Result
from symptomine.store.rows import Stored


class StoredDocument(Result):
    document: str
    url: str | None
    source: Source
    title: str
    year: int | None
    journal: str
    doi: str
    publication_types: list[str]
    study: Study
    retracted: bool
    text: str = Field(
        description="The title, the abstract and any full text. Offsets count in this."
    )


def find_stored(library: Library, id: str) -> Stored:
    """The document that has any of a paper's ids, or an error that says how to get it."""
    stored = library.index.document(stored_id(library.index, id) or id)
    if stored is None and library.index.cited([document_id(id)]):
        raise SymptomineError(
            f"A pack cites {id[:200]}, but its text is not stored. Open its url, or get a "
            "paper with add_literature."
        )
    if stored is None:
        raise SymptomineError(f"No document '{id[:200]}' is stored.")
    return stored


def stored_document(library: Library, id: str) -> StoredDocument:
    with storage_errors(), library.index.snapshot():
        stored = find_stored(library, id)
    document = stored.document
    return StoredDocument(
        document=document.id,
        url=document.url,
        source=document.source,
        title=document.title,
        year=document.year,
        journal=document.journal,
        doi=document.doi,
        publication_types=list(document.publication_types),
        study=stored.study,
        retracted=stored.retracted,
        text=document.text,
    )
