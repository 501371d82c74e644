"""The body of a paper: its paragraphs, and what the headings say of them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

# What a section is about: the paper's own patients or disease, other things, or other papers.
Section = Literal["findings", "context", "references"]

_HEADINGS: dict[Section, str] = {
    "references": r"""references?(?:\ cited|\ and\ notes|\ list)?|notes\ and\ references
        |bibliography|(?:literature|works)\ cited|cited\ literature|literature|further\ reading
        |citations|cited\ by|(?:similar|related)\ (?:articles|links)|see\ also|external\ links
        |参考文献|参考资料""",
    "findings": r"""abstract|summary|results?|findings|symptoms|cases?(?:\ \w{1,5})?|patient\ \d+
        |(?:case|patient|clinical)s?\ (?:report|presentation|description|history|summary|series
        |feature|finding|manifestation|characteristic|picture|course|detail)s?(?:\ \d+)?
        |(?:report|presentation|description)\ of\ (?:an?\ |the\ |\w+\ )?cases?|presentation
        |signs\ and\ symptoms|symptoms\ and\ signs|observations?""",
    "context": r"""introduction|background|(?:\w+\ and\ )?(?:methods?|methodology|discussion)
        |(?:discussion|methods)\ and\ \w+|conclusions?|comments?|limitations|literature\ review
        |(?:differential\ )?diagnos[ie]s|treatments?|management|therapy|causes|a?etiology
        |risk\ factors|prevention|epidemiology|pathophysiology|pathogenesis|side\ effects
        |acknowledge?ments?|funding|abbreviations|appendix(?:\ \w)?""",
}
_HEADING = re.compile(
    r"[#*\s]*(?:(?:\d+(?:\.\d+)*|[IVX]+)[.)]?\s*\|?\s*)?(?:"
    + "|".join(f"(?P<{section}>{names})" for section, names in _HEADINGS.items())
    + r")[\s:.*]*",
    re.IGNORECASE | re.VERBOSE,
)
# "12. Smith AB, ..." or "[3] Smith, A. B.", for lists that have no heading.
_CITATION = re.compile(
    r"\[?\d{1,3}[.\])]\s*(?:[a-z]+ )*[A-Z][\w'’-]+(?: [A-Z]{1,3}[,.]|, [A-Z]\.)"
    r".*\b(?:19|20)\d\d[;:.,)]"
)
_LIST_ITEM = re.compile(r"[-•*–]\s|\[?\d{1,3}[.\])]\s+[A-Z]")
_LONGEST_HEADING = 60
_FULL_LINE = 0.7


def section_opened_by(paragraph: str) -> Section | None:
    found = len(paragraph) <= _LONGEST_HEADING and _HEADING.fullmatch(paragraph)
    return next((section for section in _HEADINGS if found and found[section]), None)


def body_of(paragraphs: Iterable[str]) -> str:
    """Paragraphs between blank lines. The titles in a reference list are not this paper's word."""
    texts = [text for paragraph in paragraphs if (text := " ".join(paragraph.split()))]
    opened = [section_opened_by(text) for text in texts]
    kept, is_listing = [], False
    for number, (text, section) in enumerate(zip(texts, opened, strict=True)):
        if section:
            # A table of contents names the references too, straight after other headings.
            is_contents = 1 < number < len(texts) // 2 and all(opened[number - 2 : number])
            is_listing = section == "references" and not is_contents
        if not is_listing and not _CITATION.match(text):
            kept.append(text)
    return "\n\n".join(kept)


def unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """Paragraphs, from lines that may have been broken to fit a page."""
    lengths = sorted(len(line.strip()) for line in lines if line.strip())
    width = lengths[len(lengths) * 3 // 4] if lengths else 0
    paragraph: list[str] = []
    for line in (*map(str.strip, lines), ""):
        last = paragraph[-1] if paragraph else ""
        goes_on = len(last) >= _FULL_LINE * width or line[:1].islower()
        is_apart = _LIST_ITEM.match(line) or (line[:1].isupper() and section_opened_by(line))
        follows_heading = len(paragraph) == 1 and section_opened_by(last)
        if paragraph and (not line or not goes_on or is_apart or follows_heading):
            yield " ".join(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)
