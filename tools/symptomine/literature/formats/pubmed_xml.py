"""PubMed's XML, from the baseline files or from EFetch."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from symptomine.literature.document import Broken, Deletion, Document, Record
from symptomine.literature.identifiers import as_doi, as_pmid

_RECORDS = ("PubmedArticle", "PubmedBookArticle", "DeleteCitation")
_ROOTS = ("PubmedArticleSet", "PubmedBookArticleSet", *_RECORDS)


def read_pubmed_xml(stream: BinaryIO, file: str) -> Iterator[Record]:
    parser = etree.iterparse(
        stream, tag=_RECORDS, resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        for _, element in parser:
            try:
                yield from _records(element)
            except ValueError as error:
                yield Broken(file, element.sourceline, str(error))
            element.clear()
            while element.getprevious() is not None and (parent := element.getparent()) is not None:
                del parent[0]
    except etree.XMLSyntaxError as error:
        yield Broken(file, error.lineno, f"broken XML; the rest of the file is unread: {error.msg}")
    else:
        if parser.root is not None and parser.root.tag not in _ROOTS:
            yield Broken(file, None, f"not PubMed XML: its root is <{parser.root.tag!s}>")


def _records(element: etree._Element) -> Iterator[Record]:
    if element.tag == "DeleteCitation":
        yield from (Deletion(_pmid(pmid)) for pmid in element.iterfind("PMID"))
    elif element.tag == "PubmedArticle":
        yield _article(element)
    else:
        yield _book(element)


def _article(record: etree._Element) -> Document:
    article = "MedlineCitation/Article"
    links = "MedlineCitation/CommentsCorrectionsList/CommentsCorrections"
    retracts = record.findall(f"{links}[@RefType='RetractionOf']")
    return Document(
        id=_pmid(record.find("MedlineCitation/PMID")),
        title=_first(record, f"{article}/ArticleTitle", f"{article}/VernacularTitle"),
        abstract=_abstract(record, f"{article}/Abstract")
        or _abstract(record, "MedlineCitation/OtherAbstract[@Language='eng']"),
        year=_year(record, f"{article}/Journal/JournalIssue/PubDate", f"{article}/ArticleDate"),
        journal=_first(record, f"{article}/Journal/Title"),
        doi=as_doi(
            _first(
                record,
                "PubmedData/ArticleIdList/ArticleId[@IdType='doi']",
                f"{article}/ELocationID[@EIdType='doi']",
            )
        ),
        publication_types=_all(record, f"{article}/PublicationTypeList/PublicationType"),
        mesh=_all(record, "MedlineCitation/MeshHeadingList/MeshHeading/DescriptorName"),
        retraction_link=bool(retracts or record.findall(f"{links}[@RefType='RetractionIn']")),
        retracts=tuple(id for link in retracts if (id := as_pmid(_first(link, "PMID")))),
    )


def _book(record: etree._Element) -> Document:
    return Document(
        id=_pmid(record.find("BookDocument/PMID")),
        title=_first(record, "BookDocument/ArticleTitle", "BookDocument/Book/BookTitle"),
        abstract=_abstract(record, "BookDocument/Abstract"),
        year=_year(record, "BookDocument/ContributionDate", "BookDocument/Book/PubDate"),
        journal=_first(record, "BookDocument/Book/BookTitle"),
        publication_types=_all(record, "BookDocument/PublicationType"),
    )


def _pmid(element: etree._Element | None) -> str:
    if pmid := as_pmid(_text(element)):
        return pmid
    raise ValueError("the record has no valid PMID")


def _text(element: etree._Element | None) -> str:
    """With the words of inline markup, which `.text` would lose."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _first(record: etree._Element, *paths: str) -> str:
    return next((text for path in paths if (text := _text(record.find(path)))), "")


def _all(record: etree._Element, path: str) -> tuple[str, ...]:
    return tuple(_text(element) for element in record.iterfind(path))


def _abstract(record: etree._Element, path: str) -> str:
    parts = []
    for part in record.iterfind(f"{path}/AbstractText"):
        label = part.get("Label", "UNLABELLED")
        if text := _text(part):
            parts.append(text if label == "UNLABELLED" else f"{label}: {text}")
    return "\n".join(parts)


def _year(record: etree._Element, *dates: str) -> int | None:
    text = _first(record, *(f"{date}/{tag}" for date in dates for tag in ("Year", "MedlineDate")))
    found = re.search(r"\d{4}", text)
    return int(found[0]) if found else None
