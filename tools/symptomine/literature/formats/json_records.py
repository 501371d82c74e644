"""JSON Lines: one document on each line."""

import json
import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any, TextIO

from symptomine.literature.document import MAX_TEXT, Broken, Document, Record
from symptomine.literature.identifiers import as_doi, as_pmid, document_id

# Room for the longest text with every character escaped.
MAX_LINE = 8 * MAX_TEXT
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|2[01]\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_NO_VALUE = ("", "na", "n/a", "nan", "null", "none")


def read_jsonl(lines: TextIO, file: str) -> Iterator[Record]:
    number = 0
    while line := lines.readline(MAX_LINE):
        number += 1
        if len(line) == MAX_LINE and not line.endswith("\n"):
            yield Broken(
                file, number, f"over {MAX_LINE:,} characters; the rest of the file is unread"
            )
            return
        if line.strip():
            try:
                yield _document(json.loads(line.lstrip("\ufeff")))
            except json.JSONDecodeError as error:
                yield Broken(file, number, f"not one JSON object on a line: {error.msg}")
            except RecursionError:
                yield Broken(file, number, "JSON nested too deeply")
            except UnicodeEncodeError:
                yield Broken(file, number, "not valid UTF-8 text; save the file as UTF-8")
            except ValueError as error:
                yield Broken(file, number, str(error))


def _document(record: object) -> Document:
    if not isinstance(record, dict):
        raise ValueError("not a JSON object")
    fields = {
        key.strip().lower().replace(" ", "_"): value
        for key, value in record.items()
        # NaN is how data frames write a missing value.
        if value is not None and value == value
    }
    title, abstract = _text(fields, "title"), _text(fields, "abstract") or _text(fields, "text")
    if not title and not abstract:
        raise ValueError('no "title", "abstract" or "text"')
    doi = as_doi(_text(fields, "doi"))
    return Document(
        id=_id(fields, doi, f"{title}\n{abstract}"),
        title=title,
        abstract=abstract,
        year=_year(fields),
        journal=_text(fields, "journal"),
        doi=doi,
        publication_types=_names(fields, "publication_types"),
        mesh=_names(fields, "mesh"),
    )


def _id(fields: dict[str, Any], doi: str, text: str) -> str:
    if (given := _text(fields, "pmid")).lower() not in _NO_VALUE:
        if pmid := as_pmid(given):
            return pmid
        raise ValueError(f'"pmid" is not a PubMed id: {given[:40]!r}')
    if own := _text(fields, "id"):
        if own.upper().startswith("MONDO:") or len(own) > 200:
            raise ValueError('"id" must be at most 200 characters and must not be a Mondo id')
        # A bare number may be a row number, and must not become a link to a stranger's paper.
        return f"ID:{own}" if as_pmid(own) and own[0].isdigit() else document_id(own)
    return f"DOI:{doi}" if doi else f"TEXT:{sha256(text.encode()).hexdigest()[:16]}"


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key, "")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f'"{key}" must be text')
    text = str(value).strip()
    text.encode()  # refuses the stand-ins for undecodable bytes
    return text


def _year(fields: dict[str, Any]) -> int | None:
    given = _text(fields, "year")
    if found := _YEAR.search(given):
        return int(found[1])
    if given.lower() in _NO_VALUE:
        return None
    raise ValueError(f'"year" holds no four-digit year: {given[:40]!r}')


def _names(fields: dict[str, Any], key: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    names = value.split(";") if isinstance(value, str) else value
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise ValueError(f'"{key}" must be a list of names')
    "".join(names).encode()
    return tuple(name.strip() for name in names if name.strip())
