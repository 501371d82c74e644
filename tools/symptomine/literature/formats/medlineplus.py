"""MedlinePlus's XML: its health topics, and its summaries of genetic conditions.

Both are in the public domain. A page's id is its address, as in the built-in pack.
"""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from lxml import etree, html

from symptomine.literature.document import Document
from symptomine.literature.markup import all_texts, first_text, text_of

_ROOTS = ("health-topics", "nlmSearchResult", "summaries")
_BLOCK_TAGS = ("p", "div", "br", "ul", "ol", "table", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
_BREAK = "\u2029"


class ReferencePage(NamedTuple):
    document: Document
    other_names: tuple[str, ...]
    # The ids of its subject, such as MESH:D006073 or OMIM:154700.
    ids: tuple[str, ...]


def read_pages(stream: BinaryIO) -> Iterator[ReferencePage]:
    """Read one of NLM's two files, or a search's reply. Raises ValueError if it is broken."""
    parser = etree.iterparse(
        stream,
        tag=("health-topic", "{*}health-condition-summary", "{*}gene-summary"),
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
    )
    try:
        for _, element in parser:
            page = _topic(element) if element.tag == "health-topic" else _condition(element)
            if page and page.document.abstract and page.document.id.startswith("https://"):
                yield page
            element.clear()
    except etree.XMLSyntaxError as error:
        raise ValueError("it is not whole XML") from error
    if parser.root is None or etree.QName(parser.root).localname not in _ROOTS:
        raise ValueError("it is not MedlinePlus's XML")


def _topic(topic: etree._Element) -> ReferencePage | None:
    if topic.get("language", "English") != "English":
        return None
    headings = topic.iterfind("mesh-heading/descriptor")
    return ReferencePage(
        _page(topic.get("url", ""), topic.get("title", ""), _prose(topic.find("full-summary"))),
        all_texts(topic, "also-called"),
        tuple(f"MESH:{heading.get('id')}" for heading in headings),
    )


def _condition(summary: etree._Element) -> ReferencePage | None:
    if etree.QName(summary).localname != "health-condition-summary":
        return None
    texts = map(_prose, summary.iterfind("{*}text-list/{*}text/{*}html"))
    # The file leaves off the slash that ends the page's own address.
    url = first_text(summary, "{*}ghr-page").rstrip("/") + "/"
    # Its MeSH ids are often those of a whole group of diseases, so only OMIM's are kept.
    keys = summary.iterfind("{*}db-key-list/{*}db-key")
    return ReferencePage(
        _page(url, first_text(summary, "{*}name"), "\n\n".join(filter(None, texts))),
        all_texts(summary, "{*}synonym-list/{*}synonym"),
        tuple(f"OMIM:{first_text(k, '{*}key')}" for k in keys if first_text(k, "{*}db") == "OMIM"),
    )


def _page(url: str, title: str, text: str) -> Document:
    return Document(url.strip(), title.strip(), text, "reference", journal="MedlinePlus")


def _prose(holder: etree._Element | None) -> str:
    """Write HTML, whether it is escaped or not, as paragraphs. A list's items get a line each."""
    if holder is None or not (len(holder) or text_of(holder)):
        return ""
    if not len(holder):
        holder = html.fragment_fromstring(holder.text or "", create_parent=True)
    for element in holder.iter(etree.Element):
        tag = str(element.tag).rpartition("}")[2]
        if tag == "li" or tag in _BLOCK_TAGS:
            element.text = _BREAK + f"- {_BREAK}" * (tag == "li") + (element.text or "")
            element.tail = _BREAK + (element.tail or "")
    lines = (" ".join(line.split()) for line in "".join(holder.itertext()).split(_BREAK))
    text = re.sub(r"(?m)^-(?:\n\n-$)*\n\n", "- ", "\n\n".join(filter(None, lines)))
    return text.replace("\n\n- ", "\n- ")
