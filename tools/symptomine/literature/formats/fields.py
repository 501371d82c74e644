"""A document from named fields: a JSON object, a table's row or a tagged record."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from symptomine.decoding import UNDECODABLE
from symptomine.literature.document import Document
from symptomine.literature.identifiers import (
    as_doi,
    as_pmcid,
    as_pmid,
    best_id,
    document_id,
    year_in,
)
from symptomine.spreadsheets import heading, is_missing

# Each field's names in exports from PubMed, Scopus, Web of Science, Embase, Springer and Zotero.
_NAMES = {
    "title": "title articletitle documenttitle papertitle primarytitle studytitle itemtitle "
    "titles ti",
    "abstract": "abstract abstracts abstracttext abstractnote ab",
    "text": "text",
    "body": "body fulltext",
    "pmid": "pmid pmids pubmedid medlinepmid entrezuid",
    "pmcid": "pmcid pmc",
    "doi": "doi doilink itemdoi di",
    "id": "id",
    "year": "year publicationyear yearofpublication yearpublished pubyear py",
    "date": "publicationdate issued date shortdetails",
    "journal": "journal journaltitle journalbook sourcetitle publicationtitle containertitle so",
    "publication_types": "publicationtypes documenttype dt publicationtype",
    "mesh": "mesh meshterms meshheadings",
}
_FIELDS = {
    name: (field, place)
    for field, names in _NAMES.items()
    for place, name in enumerate(names.split())
}
_PLACEHOLDERS = {"n.d", "[no abstract available]", "no abstract available"}


@lru_cache(1000)
def field_named(name: str) -> tuple[str, int] | None:
    """Find the field that a heading names, and the heading's rank. Rank 0 is preferred."""
    return _FIELDS.get(heading(name))


def recognised(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Map headings to fields.

    Texts and lists are merged from all their headings. Any other field takes the value of its
    best-ranked heading that has one.
    """
    known = [(named, value) for name, value in pairs if (named := field_named(name))]
    found = defaultdict(list)
    for (field, _), value in sorted(known, key=lambda pair: pair[0][1]):
        if _is_given(value):
            found[field].append(value)
    if texts := found.pop("text", None):
        found["body" if "abstract" in found else "abstract"] += texts
    return {field: _merged(field, values) for field, values in found.items()}


def _is_given(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) >= 30 or not (
            is_missing(value) or value.strip().lower().rstrip(".") in _PLACEHOLDERS
        )
    # NaN is how data frames write a missing value.
    return value is not None and value == value


def _merged(field: str, values: list[Any]) -> Any:
    if values[1:] and field in ("abstract", "body") and isinstance(values[0], str):
        return joined([value for value in values if isinstance(value, str)], "\n\n")
    if values[1:] and field in ("publication_types", "mesh"):
        names = (name for value in values for name in _names({field: value}, field))
        # Web of Science's publication type is a letter, such as J for a journal.
        return [name for name in dict.fromkeys(names) if name[1:]]
    return values[0]


def joined(texts: Iterable[str], separator: str = "\n") -> str:
    """Join the texts, leaving out blanks and repeats."""
    return separator.join(dict.fromkeys(filter(None, texts)))


def document_from(fields: Mapping[str, Any]) -> Document:
    title, abstract, body = (_text(fields, key) for key in ("title", "abstract", "body"))
    if not (title or abstract or body):
        raise ValueError('no "title", "abstract" or "text"')
    doi, pmcid = as_doi(_text(fields, "doi")), as_pmcid(_text(fields, "pmcid"))
    return Document(
        id=_given_id(fields) or best_id(doi, pmcid, f"{title}\n{abstract}{body}"),
        title=title,
        abstract=abstract,
        body=body,
        year=_year(fields),
        journal=_text(fields, "journal"),
        doi=doi,
        pmcid=pmcid,
        publication_types=_names(fields, "publication_types"),
        mesh=_names(fields, "mesh"),
    )


def _given_id(fields: Mapping[str, Any]) -> str | None:
    # Web of Science and some databases write 0 for no PMID, and Cochrane "PUBMED 123".
    if (given := _text(fields, "pmid")) not in ("", "0"):
        if pmid := as_pmid(given.removeprefix("PUBMED ")):
            return pmid
        raise ValueError(f'"pmid" is not a PubMed id: {given[:40]!r}')
    if own := _text(fields, "id"):
        if own.upper().startswith("MONDO:") or len(own) > 200:
            raise ValueError('"id" must be at most 200 characters and must not be a Mondo id')
        # A bare number may be a row number, and must not be linked to the paper with that PMID.
        return f"ID:{own}" if as_pmid(own) and own[0].isdigit() else document_id(own)
    return None


def _text(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f'"{key}" must be text')
    text = str(value).strip()
    text.encode()  # raises UnicodeError if the text holds undecodable bytes
    return text


def _year(fields: Mapping[str, Any]) -> int | None:
    given = _text(fields, "year")
    if year := year_in(given) or year_in(re.sub(r"^([12])[,.\s'](\d{3})$", r"\1\2", given)):
        return year
    if re.search(r"[1-9]", given):
        raise ValueError(f'"year" holds no four-digit year: {given[:40]!r}')
    return year_in(str(fields.get("date", "")))


def _names(fields: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    names = value.split(";") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f'"{key}" must be a list of names')
    "".join(names).encode()
    # MEDLINE stars a major heading, and puts its subheadings after slashes.
    bare = (name.partition("/")[0].strip("* ") if key == "mesh" else name.strip() for name in names)
    return tuple(filter(None, bare))


def reason_for(error: ValueError) -> str:
    return UNDECODABLE if isinstance(error, UnicodeError) else str(error)
