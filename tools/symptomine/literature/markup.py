"""Text without the markup that its source put in it."""

import html
import re

from lxml import etree

# Only known tags are removed: abstracts also hold a bare "<", as in "P<0.01" and "<b.i.d.".
_INLINE = re.compile(
    r"</?(?:jats:|mml:)?(?:[abiu]|em|strong|sub|sup|inf|italic|bold|sc|underline|span|ext-link"
    r"""|math|m[inos]|mrow|msu[bp])(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'))*\s*/?>""",
    re.IGNORECASE,
)
_HEADING = re.compile(r"<(h\d|(?:jats:)?title)>\s*([^<>]{0,200}?):?\s*</\1>\s*(?:<(?:jats:)?p>)?")
_BREAK = re.compile(r"</?(?:jats:)?(?:p|br|sec|div|li|ul|ol|h\d|title)\s*/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w{2,10});")
_NUMBERS = re.compile(r"\[?([-−]?\d{1,3}(?:[,–−-]\d{1,3})*)\]?,?")
_RAISED = str.maketrans("0123456789-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")
_FOOTNOTE_MARK = re.compile(r"(?!st|nd|rd|th)(?:[a-z]|[A-Z]{1,2}|[*†‡§¶#]+\d*)(?:,\S{1,3})*")


def without_markup(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text
    # Entities are resolved first, because some sources escape their own tags.
    text = _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    text = _HEADING.sub(r"\n\2: ", _INLINE.sub("", text))
    return "\n".join(filter(None, map(str.strip, _BREAK.sub("\n", text).split("\n"))))


def text_of(element: etree._Element | None) -> str:
    """Return an element's text, including the words in inline tags, which `.text` would lose."""
    if element is None:
        return ""
    if not len(element):
        return " ".join((element.text or "").split())
    # With no DTD loaded, "&nbsp;" and its like stay as references.
    for entity in list(element.iter(etree.Entity)):
        entity.tail = html.unescape(entity.text or "") + (entity.tail or "")
    etree.strip_elements(element, etree.Entity, etree.Comment, etree.PI, with_tail=False)
    return " ".join("".join(element.itertext()).split())


def mark_superscripts(root: etree._Element) -> None:
    """Keep superscripts from joining the word before them: "pain⁴", "10⁹" and "fever^a"."""
    for raised in list(root.iter("sup")):
        text = text_of(raised).replace(" ", "")
        if numbers := _NUMBERS.fullmatch(text):
            text = numbers[1].translate(_RAISED)
        elif _FOOTNOTE_MARK.fullmatch(text):
            text = f"^{text}"
        else:
            continue
        raised.clear(keep_tail=True)
        raised.text = text
    etree.strip_tags(root, "sup")


def first_text(record: etree._Element, *paths: str) -> str:
    return next((text for path in paths if (text := text_of(record.find(path)))), "")


def all_texts(record: etree._Element, path: str) -> tuple[str, ...]:
    return tuple(text_of(element) for element in record.iterfind(path))
