"""BioC, in XML or JSON. Its annotations are not read."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from lxml import etree

from symptomine.literature.document import Document
from symptomine.literature.formats.fields import document_from
from symptomine.literature.formats.table_markup import TableWriter
from symptomine.literature.identifiers import as_pmcid, as_pmid
from symptomine.literature.markup import all_texts, first_text, text_of
from symptomine.literature.sections import body_of
from symptomine.literature.table_text import left_out, title_of

_NOT_EVIDENCE = {"ref", "table", "ack_fund", "auth_cont", "comp_int", "abbr", "review_info"}
# These sources' ids are PMIDs. Elsewhere a bare number may be anything.
_OF_PUBMED = ("pubmed", "pubtator", "gnormplus", "medline", "ncbi")

# A passage's infons and its text.
Passage = tuple[dict[str, str], str]


def bioc_from_xml(document: etree._Element, collection: str) -> Document:
    passages = [
        (
            {infon.get("key", ""): text_of(infon) for infon in passage.iterfind("infon")},
            first_text(passage, "text") or " ".join(all_texts(passage, "sentence/text")),
        )
        for passage in document.iterfind("passage")
    ]
    named = collection.lower().replace("unknown", "").strip()
    is_pubmed = any(name in named for name in _OF_PUBMED) if named else None
    return _document(first_text(document, "id"), passages, is_pubmed)


def bioc_from_json(document: dict[str, Any]) -> Document:
    passages = [
        (
            {key: str(value) for key, value in (passage.get("infons") or {}).items() if value},
            passage.get("text") or " ".join(s["text"] for s in passage.get("sentences") or ()),
        )
        for passage in document["passages"]
    ]
    return _document(
        str(document.get("pmid") or document.get("id", "")), passages, "_id" in document or None
    )


def _document(id: str, passages: list[Passage], is_pubmed: bool | None) -> Document:
    title, abstract, body = "", [], []
    for infons, text in passages:
        kind, section = (infons.get(key, "").lower() for key in ("type", "section_type"))
        if kind in ("title", "front") and not title:
            title = text
        elif "abstract" in (kind, section):
            abstract.append(f"{text}:" if "title" in kind else f"{text}\n")
        elif _NOT_EVIDENCE.isdisjoint((kind, section)):
            body.append(text)
    about = passages[0][0] if passages else {}
    # A full text's id is its PMC number. Read as a PMID, it would cite another paper.
    is_full_text = about.get("type") == "front"
    if is_pubmed is None:
        is_pubmed = bool(title and abstract) and not body and len(id) >= 7
    is_pmid = as_pmid(id) and not is_full_text and is_pubmed
    pmcid = about.get("article-id_pmc") or (id if is_full_text or id.startswith("PMC") else "")
    return document_from(
        {
            "pmid": about.get("article-id_pmid") or (id if is_pmid else ""),
            "id": "" if as_pmcid(pmcid) else id,
            "pmcid": pmcid,
            "doi": about.get("article-id_doi", ""),
            "title": title,
            "abstract": " ".join(abstract).replace("\n ", "\n"),
            "body": body_of([*body, *_tables(passages)]),
            "date": about.get("year"),
        }
    )


def _tables(passages: list[Passage]) -> Iterator[str]:
    """PMC's BioC gives a table's cells as markup in an infon. Its passages share an id."""
    texts: dict[tuple[str, bool], list[str]] = defaultdict(list)
    for infons, text in passages:
        if (kind := infons.get("type", "")).startswith("table_"):
            texts[infons.get("id", ""), "foot" in kind].append(" ".join(text.split()))
    writer = TableWriter()
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8", recover=True)
    for infons in (infons for infons, _ in passages if infons.get("type") == "table"):
        id = infons.get("id", "")
        number = re.search(r"[1-9]\d{0,2}$", id)
        title = title_of(f"Table {number[0]}" if number else "", " ".join(texts[id, False]))
        markup = infons.get("xml", "").strip().encode()
        if markup and (table := etree.fromstring(markup, parser)) is not None:
            yield writer.paragraph(table, title, texts[id, True])
        else:
            yield left_out(title, "its cells are not given")
