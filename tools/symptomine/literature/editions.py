"""Decide whether records from several sources or dates are one paper, and merge them."""

import re
import unicodedata
from collections.abc import Iterable, Set
from dataclasses import replace
from hashlib import blake2b
from itertools import pairwise
from typing import Literal

from symptomine.literature.document import RETRACTION_IN_TITLE, Document
from symptomine.vocabulary.spelling import HAN

# Of two records with one date, the one from the later, fuller source counts as the newer.
_SOURCES = ("europepmc", "nbib", "xml")
# The preferred kinds of id come first. A user's own id is of none of them, and is never merged.
_ID_KINDS = ("PMID:", "DOI:", "PMCID:", "TEXT:")
_FILLED = ("body", "year", "journal", "doi", "pmcid", "publication_types", "mesh")
_TITLE = "title:"
_SHORTEST_TITLE = 30
# Two sources' copies of one abstract differ only in labels, symbols and a copyright line.
_SAME_ABSTRACT = 0.95
_FILE_NAME = re.compile(r"(?i)\.(?:pdf|html?|txt|md)(?:\.gz)?$")


def revision(
    date: str, source: Literal["europepmc", "nbib", "xml"], version: int = 1, file: str = ""
) -> str:
    """Make a key that sorts a paper's records by age.

    NLM can change a record and not its date, so the numbers of its files break ties.
    """
    stamp = re.search(r"pubmed(\d\dn\d{4})", file)
    digits = re.sub(r"\D", "", date)[:8]
    return f"{version:02}.{digits:0<8}.{_SOURCES.index(source)}{stamp[1] if stamp else ''}"


def id_rank(id: str) -> tuple[int, int, str]:
    kind = next((n for n, kind in enumerate(_ID_KINDS) if id.startswith(kind)), len(_ID_KINDS))
    return kind, len(id), id


def is_own_id(id: str) -> bool:
    """Whether the user chose the id, which is then no PMID, DOI, PMCID or digest of the text."""
    return not id.startswith(_ID_KINDS)


def aliases_of(document: Document) -> list[str]:
    """List the keys by which another source's record of this paper can be recognised."""
    aliases = [f"DOI:{document.doi}"] * bool(document.doi)
    aliases += [f"PMCID:{document.pmcid}"] * bool(document.pmcid)
    if not document.year:
        return aliases
    # A PDF may show the year in which it went online, and its record the year of the issue.
    slack = int(_is_read_off_the_page(document))
    years = range(document.year - slack, document.year + slack + 1)
    return aliases + title_aliases(document, years)


def _is_read_off_the_page(document: Document) -> bool:
    """Whether its title and year are guesses. Such a text has its file's name as its journal."""
    return bool(document.body and not document.abstract and _FILE_NAME.search(document.journal))


def title_aliases(document: Document, years: Iterable[int]) -> list[str]:
    """Make an alias for each year, if the title is long enough to tell papers apart."""
    letters = letters_of(RETRACTION_IN_TITLE.sub("", document.title))
    return [
        _TITLE + blake2b(f"{letters} {year}".encode(), digest_size=8).hexdigest()
        for year in (years if len(letters) >= _SHORTEST_TITLE else ())
    ]


def may_be_one(document: Document, alias: str, other: str, other_doi: str) -> bool:
    """Whether the ids of two records that share an alias allow them to be one paper.

    Two PMIDs, or two other ids of one kind, are two papers. Digests of the text are exempt.
    """
    if is_own_id(document.id) or is_own_id(other):
        return False
    if id_rank(document.id)[0] == id_rank(other)[0] and not other.startswith("TEXT:"):
        return False
    return not is_title(alias) or len({document.doi, other_doi} - {""}) < 2


def is_title(alias: str) -> bool:
    return alias.startswith(_TITLE)


def contradicts(stored: Document, alias: str, document: Document) -> bool:
    """Whether the stored record is a different paper, although it shares the alias."""
    if alias.startswith("DOI:") and stored.doi not in ("", document.doi):
        return True  # PubMed has corrected the DOI since the alias was stored
    if not is_title(alias):
        return are_two_papers(stored, document)
    if all(each.id.startswith("TEXT:") and not each.doi for each in (stored, document)):
        return len({letters_of(d.abstract or d.body) for d in (stored, document)} - {""}) > 1
    for page, record in ((stored, document), (document, stored)):
        # Reviews of one disease often share a title, but a paper's abstract is in its own PDF.
        if _is_read_off_the_page(page) and (record.abstract or record.body):
            return not shares_its_wording(
                page, replace(record, body=record.abstract or record.body)
            )
    return differ(stored.abstract, document.abstract)


def are_unrelated(one: Document, other: Document) -> bool:
    """Whether the titles and abstracts have so little in common that a shared PMID is wrong."""
    for first, second in ((one, other), (other, one)):
        # A PDF's title is a guess, but the real one is on its first page.
        if first.title and letters_of(first.title) in letters_of(second.text[:3000]):
            return False
    is_translation = one.abstract and other.abstract and not differ(one.abstract, other.abstract)
    return differ(one.title, other.title) and not is_translation


def are_two_papers(one: Document, other: Document) -> bool:
    """Whether records with one DOI are different works. A meeting's abstracts share their
    supplement's DOI, and their titles may differ in no more than the disease."""
    if any(document.body and not document.abstract for document in (one, other)):
        return are_unrelated(one, other)
    if set(title_aliases(one, [0])) & set(title_aliases(other, [0])):
        return False
    ours, theirs = (set(_words(document.title)) for document in (one, other))
    titles_conflict = bool(ours - theirs and theirs - ours)
    if not (one.abstract and other.abstract):
        return titles_conflict
    if titles_conflict:
        return _overlap(*(set(_words(d.abstract)) for d in (one, other))) < _SAME_ABSTRACT
    return differ(one.abstract, other.abstract)


def shares_its_wording(one: Document, other: Document) -> bool:
    """Whether half of the shorter text's word pairs are in the other, as they are after an edit."""
    texts = [f"{document.abstract} {document.body}".strip() for document in (one, other)]
    words = [_words(text) for text in (texts if all(texts) else (one.text, other.text))]
    # A text of one word has no pair.
    return _overlap(*(set(pairwise(each if each[1:] else 2 * each)) for each in words)) >= 0.5


def differ(one: str, other: str) -> bool:
    """Whether under half of the shorter text's words are in the other. False if one is blank."""
    return _overlap(*(set(re.findall(r"\w{4,}", text.casefold())) for text in (one, other))) < 0.5


def _overlap(ours: Set[object], theirs: Set[object]) -> float:
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 1


def _words(text: str) -> list[str]:
    """Split into words without accents, which some exports drop. A Chinese character is a word."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", HAN.sub(r" \g<0> ", bare))


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())


def combined(earlier: Document, later: Document) -> Document:
    """Take the better record, and fill its blank fields from the other.

    A record with an abstract wins, then the one that PubMed revised later, then any record over a
    PDF, then the one read later.
    """
    is_paper = not is_own_id(later.id)

    def merit(document: Document) -> tuple[bool, str, bool]:
        has_text = bool(document.abstract or (document.body and not is_paper))
        return has_text, document.revised, not (is_paper and _is_read_off_the_page(document))

    other, best = sorted((earlier, later), key=merit)
    if not is_paper:
        return best
    blank = {name: getattr(other, name) for name in ("title", *_FILLED) if not getattr(best, name)}
    if _is_read_off_the_page(other):
        blank.pop("journal", None)
    if best.revised:
        blank.pop("publication_types", None)  # only PubMed may mark its own record as retracted
    return replace(best, **blank)
