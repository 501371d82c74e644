"""XML of any kind that we read, one record at a time. No DTD is loaded and no entity resolved."""

from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from symptomine.literature.document import Broken, Record
from symptomine.literature.formats.bioc import bioc_from_xml
from symptomine.literature.formats.endnote_xml import endnote_document, is_endnote
from symptomine.literature.formats.jats import book_chapter, jats_document
from symptomine.literature.formats.pubmed_xml import PUBMED_RECORDS, pubmed_records
from symptomine.literature.markup import first_text, text_of

_MAY_BE_EMPTY = ("PubmedArticleSet", "PubmedBookArticleSet", "pmc-articleset", "collection")


def read_xml(stream: BinaryIO, file: str) -> Iterator[Record]:
    parser = etree.iterparse(
        stream,
        tag=(*PUBMED_RECORDS, "{*}article", "{*}book-part", "document", "record"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
    )
    collection, found = "", False
    try:
        for _, element in parser:
            if element.tag == "record" and not is_endnote(element):
                continue
            parent, found = element.getparent(), True
            try:
                if element.tag in PUBMED_RECORDS:
                    yield from pubmed_records(element, file)
                elif element.tag == "document":
                    if parent is not None and not collection:
                        collection = f"{first_text(parent, 'source')} {first_text(parent, 'key')}"
                    yield bioc_from_xml(element, collection)
                elif element.tag == "record":
                    yield endnote_document(element)
                elif etree.QName(element).localname == "book-part":
                    yield book_chapter(element)
                else:
                    yield jats_document(element)
            except ValueError as error:
                yield Broken(file, element.sourceline, str(error))
            element.clear()
            while parent is not None and element.getprevious() is not None:
                del parent[0]
    except etree.XMLSyntaxError as error:
        reason = f"broken XML; the rest of the file is unread: {error.msg}"
        yield Broken(file, error.lineno, reason, ends_file=True)
    else:
        root = parser.root
        if not found and root is not None and root.tag not in _MAY_BE_EMPTY:
            reason = (
                f"not PubMed XML, JATS, BioC or EndNote XML: its root is <{root.tag!s}>; "
                "export RIS instead"
            )
            if message := text_of(root.find("ERROR")):
                reason = f"it holds an error, not papers: {message[:300]}"
            yield Broken(file, None, reason, ends_file=True)
