"""The text of a JATS article or a BITS chapter: paragraphs, lists, boxes and tables."""

import re
from collections.abc import Iterator

from lxml import etree

from symptomine.literature.formats.table_markup import TableWriter, cell_text
from symptomine.literature.markup import mark_superscripts, text_of
from symptomine.literature.sections import body_of, unwrapped
from symptomine.literature.table_text import left_out, title_of

_NOT_PROSE = ("table", "fn-group", "ack", "glossary", "label")
_NOT_TEXT = ("ref-list", "tex-math", "citation", "element-citation", "mixed-citation")
_BLOCKS = ("p", "title", "preformat", "table-wrap")
_EMPTIED = re.compile(r" ?[\[(][ ,;–-]*[\])]")

# The tag of a heading or a paragraph, and its text.
Block = tuple[object, str]


def without_namespaces(root: etree._Element) -> None:
    if str(root.tag).startswith("{"):
        for element in root.iter(etree.Element):
            element.tag = etree.QName(element).localname


def abstract_and_body(root: etree._Element, meta: etree._Element) -> tuple[str, str]:
    """Read the two texts, and empty the tree of them."""
    etree.strip_elements(root, *_NOT_TEXT, with_tail=False)
    abstracts = sorted(meta.iterfind("abstract"), key=lambda a: "abstract-type" in a.attrib)
    # Further abstracts, such as key points and lay summaries, go at the start of the body.
    bodies = [*abstracts[1:], *root.iterfind("body")]
    # Some publishers keep their tables and boxes apart from the body.
    bodies += root.xpath(
        "(floats-group|floats-wrap|back)//*[self::table-wrap or self::boxed-text]"
        "[not(ancestor::boxed-text or ancestor::table-wrap)]"
    )
    _write_tables(bodies)
    for reference in root.findall(".//xref[@ref-type='bibr']"):
        if not any(character.isalpha() for character in text_of(reference)):
            parent = reference.getparent()
            (parent if parent is not None and parent.tag == "sup" else reference).clear(
                keep_tail=True
            )
    mark_superscripts(root)
    etree.strip_elements(root, *_NOT_PROSE, with_tail=False)
    abstract = "".join(
        f"{text.rstrip(':')}: " if tag == "title" else f"{text}\n"
        for element in abstracts[:1]
        for tag, text in _blocks(element)
    )
    return abstract, body_of(text for body in bodies for _, text in _blocks(body))


def _write_tables(bodies: list[etree._Element]) -> None:
    """Replace the content of each <table-wrap> with the table's plain form."""
    writer = TableWriter()
    for wrap in [wrap for body in bodies for wrap in body.iter("table-wrap")]:
        title = title_of(text_of(wrap.find("label")), cell_text(wrap.find("caption")))
        feet = wrap.xpath("table-wrap-foot/*[not(self::fn-group)]|table-wrap-foot/fn-group/*")
        footnotes = list(map(cell_text, feet))
        tables = [*wrap.iterfind("{*}table"), *wrap.iterfind("alternatives/{*}table")]
        paragraphs = [writer.paragraph(table, title, footnotes) for table in tables]
        wrap.clear(keep_tail=True)
        wrap.text = "\n\n".join(paragraphs or [title, left_out(title, "its cells are not given")])


def _blocks(parent: etree._Element) -> Iterator[Block]:
    """Yield headings and paragraphs. A caption or a list inside a paragraph comes after it."""
    found: list[Block] = []
    for block in reversed(list(parent.iter(*_BLOCKS))):
        found += ((block.tag, text) for text in reversed(_paragraphs(block)))
        block.clear(keep_tail=True)
    return (block for block in reversed(found) if block[1])


def _paragraphs(block: etree._Element) -> list[str]:
    if block.tag == "table-wrap":
        return (block.text or "").split("\n\n")
    if block.tag == "preformat":
        return list(unwrapped("".join(block.itertext()).split("\n")))
    text, parent = _EMPTIED.sub("", text_of(block)), block.getparent()
    if text and parent is not None and parent.tag == "list-item" and parent.find("p") is block:
        return [f"• {text}"]
    return [text]
