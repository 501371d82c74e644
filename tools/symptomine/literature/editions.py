"""Records of one paper from several sources or dates, and the one record that they make."""

import re
from dataclasses import replace
from hashlib import blake2b
from typing import Literal

from symptomine.literature.document import Document

# On one date, the fuller source counts as the newer.
_SOURCES = ("europepmc", "nbib", "xml")
# The better an id, the earlier it stands. A user's own id is none of these, and is never merged.
_ID_KINDS = ("PMID:", "DOI:", "PMCID:", "TEXT:")
_FILLED = ("body", "year", "journal", "doi", "pmcid", "publication_types", "mesh")
_TITLE = "title:"
_SHORTEST_TITLE = 30


def revision(
    date: str, source: Literal["europepmc", "nbib", "xml"], version: int = 1, file: str = ""
) -> str:
    """Sorts by age. NLM can change a record and not its date, so its files' numbers break ties."""
    stamp = re.search(r"pubmed(\d\dn\d{4})", file)
    digits = re.sub(r"\D", "", date)[:8]
    return f"{version:02}.{digits:0<8}.{_SOURCES.index(source)}{stamp[1] if stamp else ''}"


def id_rank(id: str) -> tuple[int, int, str]:
    kind = next((n for n, kind in enumerate(_ID_KINDS) if id.startswith(kind)), len(_ID_KINDS))
    return kind, len(id), id


def aliases_of(document: Document) -> list[str]:
    """What another source's record of this paper may share with it."""
    aliases = [f"DOI:{document.doi}"] * bool(document.doi)
    aliases += [f"PMCID:{document.pmcid}"] * bool(document.pmcid)
    letters = re.sub(r"[\W_]+", "", document.title.casefold())
    if document.year and len(letters) >= _SHORTEST_TITLE:
        digest = blake2b(f"{letters} {document.year}".encode(), digest_size=8).hexdigest()
        aliases.append(_TITLE + digest)
    return aliases


def is_same_paper(document: Document, alias: str, other: str, other_doi: str) -> bool:
    """Two ids of one kind are two papers, whatever else they share."""
    kinds = id_rank(document.id)[0], id_rank(other)[0]
    if kinds[0] == kinds[1] or len(_ID_KINDS) in kinds:
        return False
    return not alias.startswith(_TITLE) or len({document.doi, other_doi} - {""}) < 2


def combined(earlier: Document, later: Document) -> Document:
    """The better record, with the other's fields where it has none.

    An abstract counts first, then PubMed's own date, and then the order of reading.
    """
    is_paper = id_rank(later.id)[0] < len(_ID_KINDS)
    other, best = sorted(
        (earlier, later), key=lambda d: (bool(d.abstract or (d.body and not is_paper)), d.revised)
    )
    if not is_paper:
        return best
    blank = {name: getattr(other, name) for name in ("title", *_FILLED) if not getattr(best, name)}
    return replace(best, **blank)
