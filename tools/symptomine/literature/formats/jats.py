"""JATS, the XML of PMC's full texts, and BITS, that of GeneReviews and other NCBI books."""

from dataclasses import replace

from lxml import etree

from symptomine.literature.document import Document
from symptomine.literature.formats.fields import document_from
from symptomine.literature.formats.jats_text import abstract_and_body, without_namespaces
from symptomine.literature.identifiers import as_pmid, year_in
from symptomine.literature.markup import all_texts, first_text, text_of

_TYPES = {
    "case-report": "Case Reports", "review-article": "Review", "retraction": "Retraction Notice",
    "systematic-review": "Systematic Review",
}  # fmt: skip


def jats_document(article: etree._Element) -> Document:
    without_namespaces(article)
    meta = article.find("front/article-meta")
    if meta is None:
        raise ValueError("the article has no <article-meta>")
    ids = {element.get("pub-id-type"): text_of(element) for element in meta.iterfind("article-id")}
    abstract, body = abstract_and_body(article, meta)
    years = [year for text in all_texts(meta, "pub-date/year") if (year := year_in(text))]
    document = document_from(
        {
            "pmid": ids.get("pmid", ""),
            "pmcid": ids.get("pmcid") or ids.get("pmc", ""),
            "doi": ids.get("doi", ""),
            "title": first_text(meta, "title-group/article-title"),
            "abstract": abstract,
            "body": body,
            "date": max(years, default=""),
            "journal": first_text(article, "front/journal-meta//journal-title"),
            "publication_types": _TYPES.get(article.get("article-type", ""), ""),
        }
    )
    links = {
        kind: meta.findall(f"related-article[@related-article-type='{kind}']")
        for kind in ("retracted-article", "retraction-forward")
    }
    retracted = (
        as_pmid(link.get("{http://www.w3.org/1999/xlink}href"))
        for link in links["retracted-article"]
        if link.get("ext-link-type") == "pubmed"
    )
    return replace(
        document, retraction_link=any(links.values()), retracts=tuple(filter(None, retracted))
    )


def book_chapter(part: etree._Element) -> Document:
    """A <book-part>. Without a PMID it is a reference page, which never counts as a paper."""
    whole = part.getroottree().getroot()
    without_namespaces(part)
    meta = part.find("book-part-meta")
    if meta is None:
        raise ValueError("the chapter has no <book-part-meta>")
    ids = {
        element.get("book-part-id-type") or element.get("pub-id-type"): text_of(element)
        for element in meta.iterfind("book-part-id")
    }
    accession = next((id for id in ids.values() if id.startswith("NBK")), "")
    abstract, body = abstract_and_body(part, meta)
    # A chapter is rewritten in place, so its text is as recent as its last revision.
    dates = (*all_texts(meta, ".//date/year"), *all_texts(meta, ".//pub-date/year"))
    document = document_from(
        {
            "pmid": ids.get("pmid", ""),
            "doi": ids.get("doi", ""),
            "title": first_text(meta, "title-group/title"),
            "abstract": abstract,
            "body": body,
            "date": max(filter(None, map(year_in, dates)), default=""),
            "journal": first_text(whole, "{*}book-meta//{*}book-title"),
            "publication_types": "Review",
        }
    )
    if document.id.startswith("PMID:"):
        return document
    id = f"https://www.ncbi.nlm.nih.gov/books/{accession}/" if accession.isalnum() else document.id
    return replace(document, id=id, source="reference")
