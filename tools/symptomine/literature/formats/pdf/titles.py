"""Find a paper's title among its blocks, and with it where the paper starts and ends."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from symptomine.literature.editions import letters_of
from symptomine.literature.formats.pdf.layout import Block, is_prose, same_size
from symptomine.literature.formats.pdf.paragraphs import mended
from symptomine.literature.sections import section_opened_by

_LONGEST_TITLE = 350
# A repository's cover sheet or a graphical abstract may come before the title's page.
FRONT_PAGES = 3
# These are matched against letters alone, because banners are often set with spaces between them.
_BANNER = re.compile(
    r"(?:original|research|review|articles?|papers?|cases?|reports?|series|study|short|brief|rapid"
    r"|communications?|clinical|letters?|totheeditors?|correspondence|editorial|commentary|open"
    r"|access|public|hhs|nih|authors?|manuscripts?|accepted|europepmcfundersgroup|inpress|preproof"
    r"|journal|sciencedirect|elsevier|biomedcentral|info|investigation|contribution|and|full|length"
    r"|highlights|graphical|abstract|keywords|contents|checkforupdates|crossmark|uncorrected|proof)+"
)
_JOURNAL = re.compile(
    r"(?i)\bjournal\b|^(?:the )?(?:annals|archives|acta|bmc|plos|frontiers in|case reports in)\b"
    r"|www\.|https?:|\bdoi\b|©|\buniversity\b.{0,30}$|\brepository\b"
)
_NAME = r"[A-ZÀ-Þ][\w'’.-]*(?: (?:[a-z]{2,3} )?[A-ZÀ-Þ][\w'’.-]*){1,3}"
_AUTHORS = re.compile(
    rf"(?:By )?{_NAME} ?(?:[,;·•|*∗†¹²³]|[a-e1-9],|(?:and|AND|&) {_NAME} ?(?:$|[,*†¹²³]))"
)
_FOOTNOTE_MARKS = "*∗†‡§☆★✩⋆¹²³ "
_REFERENCE = re.compile(r"\b(?:19|20)\d\d[;,] ?\d+(?: ?\(\d+\))?: ?\w?\d")


class Title(NamedTuple):
    text: str
    # Its place among the blocks.
    start: int
    end: int


def find_title(
    blocks: Sequence[Block], stated: str, citations: Sequence[str], body_size: float
) -> Title | None:
    """Take the metadata's title if the page bears it out, or else the most prominent block.

    `citations` are the running heads and the like, which give away the journal's name.
    """
    cited = [letters_of(line) for line in citations if re.search(r"(?:19|20)\d\d", line)]
    front = [block for block in blocks if block.page < blocks[0].page + FRONT_PAGES]
    scores = {}
    for place, block in enumerate(front):
        if _may_be_title(block):
            scores[place] = _prominence(blocks, place, cited) / body_size
    confirmed = [found for place in scores if (found := _as_stated(blocks, place, stated))]
    best = max(scores, key=scores.__getitem__, default=None)
    if title := max(confirmed, key=lambda title: scores[title.start], default=None):
        # The metadata may hold the journal's name or a running head, which are on the page too.
        is_long = len(title.text.split()) > 6 and not _JOURNAL.search(title.text)
        if is_long or best == title.start:
            return title
    if best is None or scores[best] < 1.05 or blocks[best].size < 0.95 * body_size:
        return None
    text = _text_of(blocks[best])
    if text.endswith(":") and blocks[best + 1 :] and _is_subtitle(blocks, best + 1, body_size):
        return Title(f"{text} {blocks[best + 1].text}", best, best + 2)
    return Title(text, best, best + 1)


def _text_of(block: Block) -> str:
    """Leave off a first line that names the kind of article, and any footnote's mark."""
    first, *rest = lines = [line.text for line in block.lines]
    has_banner = rest and _BANNER.fullmatch(letters_of(first)) and not rest[0][0].islower()
    is_own = first.endswith(":") or first.lower().endswith(" and")
    return mended(rest if has_banner and not is_own else lines).rstrip(_FOOTNOTE_MARKS)


def _may_be_title(block: Block) -> bool:
    letters = letters_of(block.text)
    if len(block.text) > _LONGEST_TITLE or len(re.sub(r"\d", "", letters)) < 4:
        return False
    return not (_BANNER.fullmatch(letters) or section_opened_by(block.text))


def _prominence(blocks: Sequence[Block], place: int, cited: list[str]) -> float:
    """Weigh a block's size by the other signs. The weights are set by judgement, not fitted."""
    block, letters = blocks[place], letters_of(blocks[place].text)
    words = len(block.text.split())
    has_authors = _has_authors_below(blocks, place)
    is_cited = words < 8 and not has_authors and any(letters in line for line in cited)
    weight = 0.4 if is_cited or _JOURNAL.search(block.text) else 1.0
    if words < 4 and block.text.isascii():
        weight *= 0.75
    if has_authors:
        weight *= 1.3 if block.size > blocks[place + 1].size else 1.1
    if _AUTHORS.match(block.text) and re.search("[¹²³*]|,.*,", block.text):
        weight *= 0.7
    return block.size * weight * (1 if block.page == blocks[0].page else 0.7)


def _has_authors_below(blocks: Sequence[Block], place: int) -> bool:
    """A subtitle or a logo may stand between a title and its authors."""
    for below in blocks[place + 1 : place + 3]:
        if _AUTHORS.match(below.text) and below.size <= blocks[place].size:
            return True
        if len(below.text) > 30 and below.size > 0.85 * blocks[place].size:
            break
    return False


def _is_subtitle(blocks: Sequence[Block], place: int, body_size: float) -> bool:
    block = blocks[place]
    return block.size > body_size and _may_be_title(block) and not _AUTHORS.match(block.text)


def _as_stated(blocks: Sequence[Block], place: int, stated: str) -> Title | None:
    """Match the stated title to the blocks from here on. One that is cut short does not match."""
    wanted, letters = letters_of(stated), ""
    for end, block in enumerate(blocks[place : place + 4], place + 1):
        letters += letters_of(_text_of(block))
        if letters == wanted:
            return Title(stated, place, end)
    return None


def follows_another_article(blocks: Sequence[Block], title: Title, body_size: float) -> bool:
    """Whether the text before the title is the end of the article before, as in a printed issue."""
    before = [block for block in blocks[: title.start] if block.page == blocks[title.start].page]
    prose = [block for block in before if is_body_text(block, body_size)]
    has_references = (
        any(section_opened_by(block.lines[0].text) == "references" for block in before)
        or len(_REFERENCE.findall(" ".join(block.text for block in before))) > 2
    )
    return has_references or bool(
        prose and (prose[0].text[0].islower() or _has_authors_below(blocks, title.start))
    )


def is_body_text(block: Block, body_size: float) -> bool:
    return same_size(block.size, body_size) and sum(map(is_prose, block.lines)) > 1


def start_of_next_article(blocks: Sequence[Block], title: Title, body_size: float) -> int:
    """Find a second title, with its authors, on the last page. Without one, return the end."""
    first = blocks[title.start]
    for place in range(title.end, len(blocks)):
        block = blocks[place]
        if (
            first.page < block.page == blocks[-1].page
            and block.size > 1.15 * body_size
            and same_size(block.size, first.size, 0.02)
            and _may_be_title(block)
            and letters_of(block.text) not in letters_of(title.text)
            and _has_authors_below(blocks, place)
        ):
            return place
    return len(blocks)
