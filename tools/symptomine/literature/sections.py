"""The body of a paper: its paragraphs, its sections and its reference lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, pairwise
from operator import not_
from typing import Literal

from symptomine.literature.table_text import is_table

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
        |signs\ and\ symptoms|symptoms\ and\ signs|observations?|suggestive\ findings""",
    "context": r"""introduction|background|(?:\w+\ and\ )?(?:methods?|methodology|discussion)
        |(?:discussion|methods)\ and\ \w+|conclusions?|comments?|limitations|literature\ review
        |(?:differential\ )?diagnos[ie]s|treatments?|management|therapy|causes|a?etiology
        |risk\ factors|prevention|epidemiology|pathophysiology|pathogenesis|side\ effects
        |genetic\ counsell?ing|molecular\ genetics|genetically\ related\ (?:\(allelic\)\ )?disorders
        |establishing\ the\ diagnosis|nomenclature|resources|chapter\ notes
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
_MAY_HEAD_PROSE = re.compile(r"(?i)(?<!cited )literature(?! cited)|further reading")
_HEADS_LINKS = re.compile(r"(?i)similar|related|see also|links|cited by")
_NUMBER = r"(?:[-•*–]\s|\[?\d{1,3}[.\])]?\s*)"
_SURNAME = r"(?:[a-z]{1,3} )*[A-ZÀ-Þ][^\W\d][\w'’-]*(?: [A-Z][a-z]+)?"
# "Roe AB, Doe", "Roe, A. B." or "A. B. Roe, ", but not "Hepatitis A. It" or "Vitamin D, which".
_AUTHORS = re.compile(
    rf"{_NUMBER}?(?:{_SURNAME} [A-Z][A-Z.-]{{0,4}},? (?:{_SURNAME} [A-Z]{{1,3}}\b|et al)"
    rf"|{_SURNAME}, [A-Z]\.|(?:[A-Z]\.[ -]?)+{_SURNAME}, (?:[A-Z]\.|et al))"
)
_ENTRY_START = re.compile(rf"{_NUMBER}\w|{_SURNAME},? (?:[A-Z]{{1,3}}\b|\(?\d{{4}}|et al)")
_YEAR = r"(?:1[89]|20)\d\d[a-z]?"
_VOLUME_AND_PAGES = re.compile(
    rf"""{_YEAR}(?:\ [A-Z][a-z]{{2}}(?:\ \d+)?)?\ ?[;,\ ]\ ?\d+(?:\ ?[(:,.]|\ \d)  # 2001;3:4
    |\d\)?\ ?:\ ?[A-Za-z]?\d+\ ?[-–]\ ?[A-Za-z]?\d+[.,]?(?:$|\ [A-Z(\[\d])  # 3:45-67.
    |\d\)?,\ \w?\d+(?:[-–]\w?\d+\.|(?:[-–]\w?\d+)?\ \({_YEAR}\))  # 3, 45-67 (2001)
    |\[[JMDC](?:/OL)?\]  # the kind of source, in Chinese lists""",
    re.VERBOSE,
)
_LINK = r"https?://|www\.|\b(?i:doi)\b|PMID|PMC\d|PubMed|Cross[Rr]ef|Google Scholar"
_DATE_OR_LINK = re.compile(rf"\b{_YEAR}\b|{_LINK}")
_ENDS_IN_SOURCE = re.compile(rf"\. [^.]{{0,80}}\b{_YEAR}\)?\.?$|(?:^|[.,:;] \[?)(?:{_LINK})")
# These words mark a sentence of prose, since the titles in references seldom have them.
_VERB = re.compile(
    r"\b(?:is|are|was|were|ha[sd]|have|[Ww]e|[Oo]ur|causes|found|showed|reported|described|saw)\b"
)
_ASIDE = re.compile(r" \((?=[^()]*[A-Za-z]{3})[^()]*\)")
_SENTENCE_END = re.compile(r"[.!?。！？][\"”)*]?(?: ?\[?[\d,–-]+\]?)?$")
_MOST_PIECES, _LONGEST_ENTRY = 4, 600
_LONGEST_HEADING = 60
_FULL_LINE = 0.7


def section_opened_by(paragraph: str) -> Section | None:
    found = len(paragraph) <= _LONGEST_HEADING and _HEADING.fullmatch(paragraph)
    return next((section for section in _HEADINGS if found and found[section]), None)


def body_of(paragraphs: Iterable[str]) -> str:
    """Join paragraphs with blank lines, without references, whose titles are others' claims."""
    sections: list[list[str]] = [[]]
    for text in filter(None, (p if is_table(p) else " ".join(p.split()) for p in paragraphs)):
        if section_opened_by(text) or text.startswith("#") or is_table(text):
            sections.append([])
        sections[-1].append(text)
    kept: list[str] = []
    for texts in filter(None, sections):
        if section_opened_by(texts[0]) == "references":
            heading, *texts = texts
            texts = list(compress(texts, map(not_, reference_entries(heading, texts))))
        kept += (text for text in texts if not _CITATION.match(text))
    return "\n\n".join(kept)


def reference_entries(heading: str, texts: Sequence[str]) -> list[bool]:
    """Which paragraphs under such a heading are a list's entries, or pieces of them.

    The heading alone proves nothing: people also write their own review under "Literature".
    """
    if _MAY_HEAD_PROSE.search(heading):
        is_entry = [_cites(text, _ENDS_IN_SOURCE) for text in texts]
    else:
        is_entry = [_cites(text, _DATE_OR_LINK) for text in texts]
        # Under these headings, a leading run of bare titles or links also counts as entries.
        for number, text in enumerate(texts):
            is_link = _HEADS_LINKS.search(heading) and not is_sentence(text)
            if not (is_entry[number] or is_link or _LIST_ITEM.match(text)):
                break
            is_entry[number] = True
    # A page's lines and columns break entries into pieces, and not every piece has a date.
    entries = [number for number, found in enumerate(is_entry) if found]
    for before, after in pairwise([-1, *entries]):
        gap = texts[before + 1 : after]
        is_cut = before >= 0 and not _ENTRY_START.match(texts[after])
        if len(gap) <= _MOST_PIECES and sum(map(len, gap)) <= _LONGEST_ENTRY:
            for number, text in enumerate(gap, before + 1):
                is_entry[number] = is_cut or not is_sentence(text) or bool(_AUTHORS.match(text))
    return is_entry


def is_sentence(text: str) -> bool:
    return not text[:1].islower() and _SENTENCE_END.search(text) is not None


def _cites(text: str, source: re.Pattern[str]) -> bool:
    """Whether the text is an entry of a reference list.

    A sentence that cites its source in brackets, or opens with "Roe et al. found", is not one.
    """
    text = _ASIDE.sub("", text)
    has_authors, has_source = _AUTHORS.match(text), source.search(text)
    return bool(
        _VOLUME_AND_PAGES.search(text)
        or (has_authors and has_source)
        or ((has_authors or has_source) and not _VERB.search(text))
    )


def unwrapped(lines: Sequence[str]) -> Iterator[str]:
    """Join lines that were broken to fit a page into paragraphs."""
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
