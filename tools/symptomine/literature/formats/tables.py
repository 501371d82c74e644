"""Tables with a row for each paper: CSV, TSV and xlsx."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from symptomine.literature.document import Broken, Record
from symptomine.literature.formats.fields import document_from, field_named, reason_for, recognised
from symptomine.literature.markup import without_markup
from symptomine.spreadsheets import (
    HEADER_WITHIN,
    OVERFLOW,
    Layout,
    Table,
    delimited_table,
    find_layout,
    workbook_tables,
)

NO_HEADER = f"no column is headed Title, Abstract or Text in the first {HEADER_WITHIN} rows"
_A_ROW = re.compile(r"[\r\n]\d{3,9}[,;\t]\D[^\r\n]*[,;\t]")
_TEXT_FIELDS = {"title", "abstract", "text", "body"}


def _fields(row: Sequence[str]) -> set[str]:
    return {found[0] for cell in row if len(cell) < 40 and (found := field_named(cell))}


def _rating(row: Sequence[str]) -> int:
    return len(fields) if (fields := _fields(row)) & _TEXT_FIELDS else 0


def find_header(opening: str, may_be_one_column: bool) -> Layout | None:
    layout = find_layout(opening.split("\n"), _rating)
    return layout if layout and (may_be_one_column or _rating(layout.header) > 1) else None


def read_delimited(lines: Iterable[str], file: str, layout: Layout) -> Iterator[Record]:
    # Web of Science quotes nothing, so a title may open with a quotation mark.
    is_unquoted = layout.delimiter == "\t" and {"PT", "TI", "UT"} <= set(layout.header)
    return _documents(delimited_table(lines, layout, not is_unquoted), file)


def read_workbook(stream: BinaryIO, file: str) -> Iterator[Record]:
    """Read every sheet that has a header row."""
    has_header = False
    for table in workbook_tables(stream, _rating):
        if table.header:
            has_header = True
            yield from _documents(table, f"{file} [{table.sheet}]")
    if not has_header:
        raise ValueError(NO_HEADER)


def _documents(table: Table, file: str) -> Iterator[Record]:
    names = table.header
    if "TI" in names:
        # In the tags of Web of Science and Ovid, PM is the PMID and ID the keywords.
        names = [
            {"PM": "pmid", "ID": "", "DO": "doi", "YR": "year"}.get(name, name) for name in names
        ]
    if any(name.startswith(("CENTRAL ID", "Cochrane Review")) for name in names):
        # Elsewhere "Source" names the database, but in Cochrane's export the journal.
        names = [{"Source": "journal"}.get(name, name) for name in names]
    is_numbered = bool(_fields(names[:1]) & {"pmid", "id"})
    funding = [place for place, name in enumerate(names) if name.startswith("Funding Text")]
    for number, row, fault in table.rows:
        if funding and len(row) > len(names):
            # Scopus writes further funding texts in columns that have no heading.
            row = [*row[: funding[-1]], *row[funding[-1] + len(row) - len(names) :]]
        try:
            if fault or table.overflows(row):
                raise ValueError(fault or OVERFLOW)
            if is_numbered and any(_A_ROW.search(cell) for cell in row):
                raise ValueError("a quotation mark is not closed, and the cell takes in other rows")
            fields = recognised(zip(names, row, strict=False))
            if pmid := _ovid_pmid(names, row):
                fields.setdefault("pmid", pmid)
            # Row numbers are not used as ids, since the next table's rows would replace these
            # papers.
            own = fields.get("id", "").strip().removesuffix(".0")
            if own.isdigit() or "doi" in fields:
                fields.pop("id", None)
            fields |= {key: without_markup(fields[key]) for key in _TEXT_FIELDS & fields.keys()}
            yield document_from(fields)
        except ValueError as error:
            yield Broken(file, number, reason_for(error))


def _ovid_pmid(names: Sequence[str], row: Sequence[str]) -> str:
    """Ovid's "UI" is a PMID in MEDLINE alone, and another number in Embase or PsycInfo."""
    cells = dict(zip(names, row, strict=False)) if "UI" in names else {}
    return cells["UI"] if "UI" in cells and "medline" in cells.get("DB", "").lower() else ""
