"""Files that are one document each: HTML and plain text."""

import re
from collections.abc import Iterable
from itertools import compress, takewhile

from lxml import etree, html

from symptomine.decoding import decoded
from symptomine.literature.document import Document
from symptomine.literature.formats.fields import document_from
from symptomine.literature.formats.labelled import refuse_many_records
from symptomine.literature.formats.table_markup import html_tables
from symptomine.literature.identifiers import as_pmid
from symptomine.literature.markup import mark_superscripts
from symptomine.literature.sections import (
    body_of,
    is_sentence,
    reference_entries,
    section_opened_by,
    unwrapped,
)

_LONGEST_TITLE = 300
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_REFERENCE_LISTS = re.compile(
    r"(?i)(?:^|\s)(?:(?:article|doc|c)[_-]+)*(?:ref-?list|references?|bibliography|citedby"
    r"|similar-articles)(?:$|[\s_-])"
)


def text_document(text: str, name: str) -> Document:
    refuse_many_records(text.split("\n"))
    first, _, rest = text.strip().partition("\n")
    # A first line that is no sentence, and does not run on, is the title.
    if may_be_title(first) and rest.strip() and not rest.lstrip(" \t")[:1].islower():
        return prose_document(first.strip("# "), list(unwrapped(rest.split("\n"))), name)
    return prose_document("", list(unwrapped(text.split("\n"))), name)


def may_be_title(line: str) -> bool:
    return len(line) <= _LONGEST_TITLE and ". " not in line and not section_opened_by(line)


def html_document(content: bytes, name: str) -> Document:
    import trafilatura

    page = trafilatura.load_html(decoded(content, "replace"))
    if page is None:
        raise ValueError("the page is not HTML that can be read")
    meta = {
        (tag.get("name") or tag.get("property") or "").lower(): tag.get("content", "").strip()
        for tag in page.iter("meta")
    }
    headings = [" ".join(tag.text_content().split()) for tag in page.xpath("//h1|//title")]
    title = meta.get("citation_title") or next(filter(None, headings[1:2] + headings[:1]), "")
    _drop_reference_lists(page)
    tables = html_tables(page)
    mark_superscripts(page)
    text = trafilatura.extract(page, include_comments=False, include_tables=False) or ""
    refuse_many_records(text.split("\n"))
    return prose_document(
        title,
        [line for line in text.split("\n") if line != title] + tables,
        meta.get("citation_journal_title") or name,
        pmid=as_pmid(meta.get("citation_pmid")) or "",
        doi=meta.get("citation_doi", ""),
        date=meta.get("citation_publication_date") or meta.get("citation_date", ""),
    )


def _drop_reference_lists(page: html.HtmlElement) -> None:
    """Remove reference lists first: trafilatura may drop the heading and keep the entries."""
    for heading in list(page.iter(*_HEADINGS)):
        if section_opened_by(name := heading.text_content().strip()) == "references":
            below = takewhile(lambda e: e.tag not in _HEADINGS, heading.itersiblings(etree.Element))
            _drop_entries(name, below)
    for element in page.xpath("//body//*[@class or @id or @role]"):
        if _REFERENCE_LISTS.search(" ".join(element.get(a, "") for a in ("class", "id", "role"))):
            # Some sites give such a class to a whole article, so an element with prose is kept.
            _drop_entries("References", [element])
            if not any(is_sentence(p.text_content().strip()) for p in element.iter("p")):
                element.drop_tree()


def _drop_entries(heading: str, elements: Iterable[html.HtmlElement]) -> None:
    blocks = [
        block
        for element in elements
        for block in element.xpath("descendant::li|descendant::p[not(ancestor::li)]") or [element]
    ]
    texts = ["- " * (b.tag == "li") + " ".join(b.text_content().split()) for b in blocks]
    for block in compress(blocks, reference_entries(heading, texts)):
        block.clear(keep_tail=True)


def prose_document(title: str, paragraphs: list[str], origin: str, **fields: str) -> Document:
    if not (body := body_of(paragraphs)):
        raise ValueError("it holds no text")
    return document_from({"title": title, "body": body, "journal": origin, **fields})
