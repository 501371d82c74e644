"""Tables in XHTML's markup, which JATS and BioC also use, or in the OASIS (CALS) model."""

import re
from collections.abc import Sequence

from lxml import etree

from symptomine.literature import limits
from symptomine.literature.markup import mark_superscripts, text_of
from symptomine.literature.table_layout import with_findings_in_rows
from symptomine.literature.table_text import Grid, left_out, title_of, written

_ROWS = "(*|*/*|*/*/*)[local-name() = 'tr' or local-name() = 'row']"
_BREAKS = ("br", "break", "p", "div", "li", "title", "label", "td", "th")
_LABELLED = re.compile(r"(?i)(tab(?:le|\.) ?[A-Z]?[\dIVX]+[a-z]?)\b[\s.:|–—-]*(.*)")
_LONGEST_NOTE = 2000


class _Refused(Exception):
    """A table is past a limit, which the message names."""


class TableWriter:
    """Writes the tables of one document, which share a limit of size."""

    def __init__(self) -> None:
        self._used = 0

    def paragraph(self, table: etree._Element, title: str, footnotes: Sequence[str]) -> str:
        """The table's plain form, or a line that says why it is left out."""
        start = self._used
        try:
            self._use(len(title) + sum(map(len, footnotes)), start)
            header, rows = self._grid(table, start)
        except _Refused as refusal:
            return left_out(title, str(refusal))
        return written(title, *with_findings_in_rows(header, rows), footnotes)

    def _use(self, characters: int, start: int) -> None:
        self._used += characters
        if self._used - start > limits.MAX_TABLE_TEXT:
            self._used = start + limits.MAX_TABLE_TEXT
            raise _Refused(f"it has over {limits.MAX_TABLE_TEXT:,} characters")
        if self._used > limits.MAX_TEXT_OF_TABLES:
            raise _Refused(f"the tables have over {limits.MAX_TEXT_OF_TABLES:,} characters in all")

    def _grid(self, table: etree._Element, start: int) -> tuple[Grid, Grid]:
        # A footer may stand before the body in the markup.
        elements = sorted(table.xpath(_ROWS), key=lambda row: _name(row.getparent()) == "tfoot")
        if len(elements) > limits.MAX_TABLE_ROWS:
            raise _Refused(f"it has over {limits.MAX_TABLE_ROWS:,} rows")
        columns = {c.get("colname"): n for n, c in enumerate(table.iterfind("*/{*}colspec"))}
        grid: Grid = []
        # For each column, the text of a cell that spans downwards and the row at which it stops.
        above: dict[int, tuple[str, int]] = {}
        header = 0
        for number, element in enumerate(elements):
            if element.getprevious() is None:
                above.clear()  # No cell spans from a table's head into its body.
            row = _row(element, number, above, columns)
            self._use(sum(len(text) + 3 for text in row), start)
            if grid[header:] and _goes_on(grid[-1], row, len(element)):
                pairs = zip(grid[-1], row, strict=True)
                grid[-1] = [old if old == new else f"{old} {new}".strip() for old, new in pairs]
            elif any(row):
                header += header == len(grid) and _is_header(element)
                grid.append(row)
        width = max(map(len, grid), default=0)
        if len(grid) < 2:
            raise _Refused("its cells are not given")
        self._use(sum(3 * (width - len(row)) for row in grid), start)
        header = header if 0 < header < len(grid) else 1
        # A cell across the whole body is a heading of the rows below it.
        grid[header:] = [row[:1] if len(set(row)) == 1 else row for row in grid[header:]]
        grid = [row + [""] * (width - len(row)) for row in grid]
        return grid[:header], grid[header:]


def _goes_on(above: list[str], row: list[str], own_cells: int) -> bool:
    """Whether a row only adds lines to a few cells above. As a row, it would repeat a patient."""
    if len(row) != len(above) or not row or row[0] != above[0] or 2 * own_cells >= len(row):
        return False
    return sum(old != new for old, new in zip(above, row, strict=True)) <= own_cells


def _name(element: etree._Element | None) -> str:
    return "" if element is None else str(element.tag).rpartition("}")[2]


def _is_header(row: etree._Element) -> bool:
    return _name(row.getparent()) == "thead" or {_name(cell) for cell in row} == {"th"}


def _row(
    element: etree._Element,
    number: int,
    above: dict[int, tuple[str, int]],
    columns: dict[str | None, int],
) -> list[str]:
    """A row's texts, with a spanning cell's text in each place that it fills."""
    row: list[str] = []

    def fill_from_above() -> None:
        while above.get(len(row), ("", 0))[1] > number:
            row.append(above[len(row)][0])

    for cell in (c for c in element if _name(c) in ("td", "th", "entry")):
        fill_from_above()
        named = columns.get(cell.get("nameend", ""), 0) - columns.get(cell.get("namest", ""), 0)
        wide = max(_number(cell, "colspan"), named + 1, 1)
        high = max(_number(cell, "rowspan"), _number(cell, "morerows") + 1)
        if len(row) + wide > limits.MAX_TABLE_COLUMNS:
            raise _Refused(f"it has over {limits.MAX_TABLE_COLUMNS} columns")
        if high > limits.MAX_TABLE_ROWS:
            raise _Refused(f"a cell spans over {limits.MAX_TABLE_ROWS:,} rows")
        text = cell_text(cell)
        if high > 1:
            above.update(dict.fromkeys(range(len(row), len(row) + wide), (text, number + high)))
        row += [text] * wide
    fill_from_above()
    return row


def _number(cell: etree._Element, attribute: str) -> int:
    given = cell.get(attribute, "").strip()
    return int(given[:9]) if given.isascii() and given.isdigit() else 0


def cell_text(cell: etree._Element | None) -> str:
    """The text on one line. Citations stay, since they tell earlier reports from new patients."""
    if cell is not None and len(cell):
        for element in cell.iter(*_BREAKS):
            if element is not cell:
                element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"
        has_brackets = "[" in "".join(cell.itertext())
        for link in list(cell.iter("xref")):
            text, kind = text_of(link), link.get("ref-type")
            if kind == "table-fn" and _name(link.getparent()) != "sup":
                link.tag = "sup"
            elif kind == "bibr" and text.isdigit() and not has_brackets:
                link.clear(keep_tail=True)
                link.text = f" [{text}]"
        mark_superscripts(cell)
    return text_of(cell)


def html_tables(page: etree._Element) -> list[str]:
    """The paragraphs of a page's tables of data. Those that only lay out the page are skipped."""
    writer, paragraphs = TableWriter(), []
    for table in page.xpath("//table[not(.//table or ancestor::nav or ancestor::footer)]"):
        caption = _caption(table)
        if caption or table.xpath("thead|tr/th|*/tr/th"):
            named = _LABELLED.match(caption)
            title = title_of(*named.groups()) if named else title_of("", caption)
            paragraphs.append(writer.paragraph(table, title, _footnotes(table)))
    return paragraphs


def _caption(table: etree._Element) -> str:
    """Its own caption, or what stands before it from the words "Table 1" on."""
    for caption in table.xpath("caption|ancestor::figure[1]/figcaption"):
        return cell_text(caption)
    for element in (table, *list(table.iterancestors())[:2]):
        caption = ""
        for before in element.xpath("preceding-sibling::*[position() < 3]")[::-1]:
            caption = f"{_nearby_text(before)} {caption}".strip()
            if _LABELLED.match(caption):
                return caption
    return ""


def _footnotes(table: etree._Element) -> list[str]:
    following = "(.|..)/following-sibling::*[1][contains(@class, 'foot') or self::small]"
    return [_nearby_text(note) for note in table.xpath(following)]


def _nearby_text(element: etree._Element) -> str:
    return "" if element.find(".//tr") is not None else text_of(element)[:_LONGEST_NOTE]
