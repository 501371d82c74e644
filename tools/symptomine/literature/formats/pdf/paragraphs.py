"""Blocks as paragraphs: tables are set aside, and broken words and sentences are mended."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import simplemma

from symptomine.literature.formats.pdf.layout import Block, is_long, is_prose, same_size
from symptomine.literature.formats.pdf.lines import BULLET
from symptomine.literature.formats.pdf.words import Span
from symptomine.literature.sections import is_sentence, section_opened_by

# "Table 2 shows" opens a sentence, and "Table 2 Findings" a caption. Some set it as "T A B L E".
_AFTER_LABEL = r"\s?(?P<number>[A-Z]?\d{1,2}|[IVX]{1,4})\b(?:\s*[.:|–—-]|\s+[^a-z\s]|$)"
TABLE_CAPTION = re.compile(rf"(?:Table|T ?A ?B ?L ?E){_AFTER_LABEL}")
_FIGURE_CAPTION = re.compile(rf"(?:Fig(?:ure|\.)?|FIG\.?|F ?I ?G ?U ?R ?E){_AFTER_LABEL}")
_ITEM = re.compile(r"[-*–]\s|\[?\d{1,3}[.\])]\s+[A-Z]")
_FULL_LINE = 0.75
_BROKEN_WORD = re.compile(r"(\w{1,40})[-‐\u00ad]$")
_FIRST_LETTERS = re.compile(r"\w*")
# So many captions, footnotes and labels may stand between the two parts of a sentence.
_MOST_BETWEEN = 60
_SHORTEST_CUT_PARAGRAPH = 60


@dataclass
class _Paragraph:
    # Its text in each column that it runs through.
    parts: list[str]
    size: float
    # The page on which it breaks off in the middle of a sentence, if it does.
    cut_on: int | None = None


def with_tables_marked(blocks: Sequence[Block], body_size: float) -> Iterator[Block]:
    """Mark all from a table's caption to the next running text, since cells may hold prose too."""
    page_of_table = None
    for block in blocks:
        if TABLE_CAPTION.match(block.lines[0].text) and _is_only_a_caption(block, body_size):
            page_of_table = block.page
        elif block.page != page_of_table or (not block.is_table and _ends_table(block, body_size)):
            page_of_table = None
        yield block if page_of_table is None else replace(block, is_table=True)


def _is_only_a_caption(block: Block, body_size: float) -> bool:
    """A column can also open with the end of a sentence, as in "... see / Table 2. He had"."""
    return not same_size(block.size, body_size) or sum(map(is_prose, block.lines)) < 5


def _ends_table(block: Block, body_size: float) -> bool:
    if _FIGURE_CAPTION.match(block.text) or section_opened_by(block.text) == "references":
        return True
    if block.size < body_size and not same_size(block.size, body_size):
        return False
    has_prose = any(map(is_prose, block.lines)) or block.text.endswith(".")
    return has_prose or bool(section_opened_by(block.text))


def paragraphs_of(blocks: Sequence[Block], body_size: float) -> list[str]:
    paragraphs: list[_Paragraph] = []
    for block in blocks:
        first, *rest = map(mended, _lines_by_paragraph(block.lines))
        start = _cut_paragraph(block, paragraphs)
        if start and _continues(first, start, is_body=same_size(block.size, body_size)):
            start.parts.append(first)
            start.cut_on = None
        else:
            paragraphs.append(start := _Paragraph([first], block.size))
        paragraphs += (_Paragraph([text], block.size) for text in rest)
        last = paragraphs[-1] if rest else start
        is_unfinished = not is_sentence(last.parts[-1][-40:].capitalize())
        last.cut_on = block.page if is_unfinished and is_long(block.lines[-1]) else None
    return [mended(paragraph.parts) for paragraph in paragraphs]


def _lines_by_paragraph(lines: Sequence[Span]) -> Iterator[list[str]]:
    """A paragraph ends at a line that stops short, and before a heading or a list's item."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    texts = [lines[0].text]
    for above, line in pairwise(lines):
        is_full = above.right - left >= _FULL_LINE * (right - left)
        goes_on = is_full or line.text[0].islower() or above.text.endswith(("-", ","))
        # A wrapped sentence can put "307. This" at a line's start, but not after a full stop.
        is_item = BULLET.match(line.text) or (
            _ITEM.match(line.text) and not (is_full and above.text[-1].islower())
        )
        is_heading = line.text[0].isupper() and section_opened_by(line.text)
        follows_heading = not texts[1:] and section_opened_by(above.text)
        if is_item or is_heading or follows_heading or not goes_on:
            yield texts
            texts = []
        texts.append(line.text)
    yield texts


def _is_figure_caption(text: str) -> bool:
    # A panel's letter, such as "a)", may come before the label.
    return bool(_FIGURE_CAPTION.match(re.sub(r"^\(?\w\) ?", "", text[:40])))


def _cut_paragraph(block: Block, earlier: list[_Paragraph]) -> _Paragraph | None:
    """Find the last paragraph of this block's size, if it broke off on this page or just before."""
    for paragraph in reversed(earlier[-_MOST_BETWEEN:]):
        if same_size(paragraph.size, block.size) and not _is_figure_caption(paragraph.parts[0]):
            # A table or a figure may fill the page between.
            is_near = paragraph.cut_on is not None and block.page - paragraph.cut_on <= 2
            return paragraph if is_near else None
    return None


def _continues(text: str, start: _Paragraph, is_body: bool) -> bool:
    if section_opened_by(text) or _is_figure_caption(text) or BULLET.match(text):
        return False
    # Headings and affiliations end without a stop too, so a capital follows only running text.
    is_running = is_body and len(start.parts[-1]) >= _SHORTEST_CUT_PARAGRAPH
    is_prose_too = len(text) >= _SHORTEST_CUT_PARAGRAPH or is_sentence(text)
    return text[0].islower() or (is_running and is_prose_too and not _ITEM.match(text))


def mended(lines: Sequence[str]) -> str:
    """Join lines, and the words that are broken across them. Every bullet is written alike."""
    parts = [f"• {lines[0][1:].lstrip()}" if BULLET.match(lines[0]) else lines[0]]
    for line in lines[1:]:
        if broken := _BROKEN_WORD.search(parts[-1][-41:]):
            parts[-1] = parts[-1][:-1] + _joint(broken[1], line)
        else:
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _joint(first: str, ending: str) -> str:
    """Keep the hyphen of "X-linked" or "late-onset", and drop that of "weak-ness"."""
    second = found[0] if (found := _FIRST_LETTERS.match(ending)) else ""
    is_known_word = simplemma.is_known(first + second, "en")
    if second in ("and", "or") and not is_known_word:
        return "- "
    is_compound = all(simplemma.is_known(part, "en") for part in (first, second) if part)
    is_syllable = first[1:] and first[-1].islower() and second[:1].islower()
    return "" if is_syllable and (is_known_word or not is_compound) else "-"
