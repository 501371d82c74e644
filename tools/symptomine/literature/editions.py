"""Records of one paper from several sources or dates, and the one record that they make."""

import re
from dataclasses import replace
from hashlib import blake2b
from typing import Literal

from symptomine.literature.document import RETRACTION_IN_TITLE, Document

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
    letters = _letters(RETRACTION_IN_TITLE.sub("", document.title))
    if document.year and len(letters) >= _SHORTEST_TITLE:
        digest = blake2b(f"{letters} {document.year}".encode(), digest_size=8).hexdigest()
        aliases.append(_TITLE + digest)
    return aliases


def may_be_one(document: Document, alias: str, other: str, other_doi: str) -> bool:
    """By their ids alone. Two ids of one kind are two papers, unless they are mere digests."""
    kinds = id_rank(document.id)[0], id_rank(other)[0]
    if (kinds[0] == kinds[1] and not other.startswith("TEXT:")) or len(_ID_KINDS) in kinds:
        return False
    return not is_title(alias) or len({document.doi, other_doi} - {""}) < 2


def is_title(alias: str) -> bool:
    return alias.startswith(_TITLE)


def contradicts(stored: Document, alias: str, document: Document) -> bool:
    """Whether the stored text shows that the alias which the two share is no proof."""
    if alias.startswith("DOI:") and stored.doi not in ("", document.doi):
        return True  # PubMed has corrected it since
    if not is_title(alias):
        return are_unrelated(stored, document)
    if stored.id.startswith("TEXT:") and document.id.startswith("TEXT:"):
        return len({_letters(d.abstract or d.body) for d in (stored, document)} - {""}) > 1
    return _differ(stored.abstract, document.abstract)


def are_unrelated(one: Document, other: Document) -> bool:
    """As the abstracts of a meeting are, which share their supplement's DOI."""
    for first, second in ((one, other), (other, one)):
        # A PDF's title is a guess, but the real one is on its first page.
        if first.title and _letters(first.title) in _letters(second.text[:3000]):
            return False
    is_translation = one.abstract and other.abstract and not _differ(one.abstract, other.abstract)
    return _differ(one.title, other.title) and not is_translation


def _differ(one: str, other: str) -> bool:
    """Under half of the shorter text's words are in the other. A blank differs from nothing."""
    ours, theirs = (set(re.findall(r"\w{4,}", text.casefold())) for text in (one, other))
    return 2 * len(ours & theirs) < min(len(ours), len(theirs))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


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
