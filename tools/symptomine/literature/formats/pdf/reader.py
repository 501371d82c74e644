"""A PDF as a document, with a list of what had to be left out of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import BinaryIO, NamedTuple

from symptomine.literature.document import Document
from symptomine.literature.formats.labelled import refuse_many_records
from symptomine.literature.formats.pdf import titles
from symptomine.literature.formats.pdf.imprint import Imprint
from symptomine.literature.formats.pdf.layout import Block, blocks_of, is_prose
from symptomine.literature.formats.pdf.lines import runs_of, split_running_heads
from symptomine.literature.formats.pdf.paragraphs import (
    TABLE_CAPTION,
    paragraphs_of,
    with_tables_marked,
)
from symptomine.literature.formats.pdf.words import Page, read_pages
from symptomine.literature.formats.prose import may_be_title, prose_document

# A stamp along the edge is shorter than this, and a table that lies on its side is longer.
_LONGEST_STAMP = 500


class Omission(NamedTuple):
    """The parts of a file that are not in its document, besides references and running heads."""

    file: str
    parts: Sequence[str]

    def __str__(self) -> str:
        return f"{self.file}: left out {'; '.join(self.parts)}."


def read_pdf(stream: BinaryIO, file: str) -> Iterator[Document | Omission]:
    metadata, pages = read_pages(stream)
    runs, heads = split_running_heads([runs_of(page.words) for page in pages])
    blocks = [block for number, page in enumerate(runs) for block in blocks_of(page, number)]
    if not blocks:
        raise ValueError("the PDF has no text layer; run OCR on it first")
    refuse_many_records([line.text for block in blocks for line in block.lines])
    heads += [page.sideways for page in pages[:1] if len(page.sideways) <= _LONGEST_STAMP]
    body_size = _body_size(blocks)

    found = titles.find_title(blocks, metadata["Title"], [*heads, metadata["Subject"]], body_size)
    own, text, foreign = _own_blocks(blocks, found, body_size)
    text = list(with_tables_marked(text, body_size))
    paragraphs = paragraphs_of([block for block in text if not block.is_table], body_size)
    title = found.text if found else ""
    # Where all is set in one size, a first line that stands alone is the title.
    if not found and paragraphs[1:] and may_be_title(paragraphs[0]):
        title = paragraphs.pop(0)

    tables = [block for block in text if block.is_table]
    if tables and not paragraphs:
        raise ValueError("its only text is in tables, which are not read from a PDF")
    imprint = Imprint.of(own, title, metadata, heads, body_size)
    name, year = PurePath(file).name, str(imprint.year() or "")
    yield prose_document(title, paragraphs, name, doi=imprint.doi(), year=year)
    if parts := list(_left_out(pages, tables, foreign)):
        yield Omission(file, parts)


def _body_size(blocks: Sequence[Block]) -> float:
    """Find the size of the running text. Smaller references may be somewhat longer than it."""
    lengths = Counter[float]()
    for block in blocks:
        prose = (line for line in block.lines if is_prose(line) and not block.is_table)
        lengths[round(block.size, 1)] += sum(len(line.text) for line in prose)
    most = max(lengths.values())
    return max(size for size in lengths if lengths[size] >= 0.6 * most) if most else min(lengths)


def _own_blocks(
    blocks: list[Block], title: titles.Title | None, body_size: float
) -> tuple[list[Block], list[Block], list[Block]]:
    """Return all of this paper's blocks, those that are its text, and those of other articles."""
    if title is None:
        return blocks, blocks, []
    end = titles.start_of_next_article(blocks, title, body_size)
    before, after = blocks[: title.start], blocks[title.end : end]
    if titles.follows_another_article(blocks, title, body_size):
        # The page's head names the journal and the year of both articles.
        head = [block for block in before[:2] if len(block.lines) == 1]
        return head + blocks[title.start : end], after, before + blocks[end:]
    # Banners and the journal's name stand before the title, but so may a summary in a side column.
    kept = [block for block in before if block.lines[3:] or block.text.endswith(".")]
    return blocks[:end], kept + after, blocks[end:]


def _left_out(pages: list[Page], tables: list[Block], foreign: list[Block]) -> Iterator[str]:
    if foreign:
        yield f"{_length(foreign)} of other articles that share its first or last page"
    if tables:
        captions = (TABLE_CAPTION.match(line.text) for block in tables for line in block.lines)
        names = ", ".join(dict.fromkeys(f"Table {found['number']}" for found in captions if found))
        yield f"{_length(tables)} of tables and charts" + f" ({names})" * bool(names)
    numbered = list(enumerate(pages, 1))
    if turned := [n for n, page in numbered if len(page.sideways) > _LONGEST_STAMP]:
        yield f"the text that lies on its side on {_pages(turned)}"
    if blank := [n for n, page in numbered if not page.words]:
        yield f"{_pages(blank)}, with no text layer"


def _length(blocks: list[Block]) -> str:
    return f"{sum(len(block.text) for block in blocks):,} characters"


def _pages(numbers: list[int]) -> str:
    more = f" and {len(numbers) - 10:,} more" * (len(numbers) > 10)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:10]))}{more}"
