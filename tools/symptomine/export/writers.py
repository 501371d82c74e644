"""Rows and papers as files. A document's text stays text in each of them."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from symptomine.curation.annotations import COLUMNS
from symptomine.errors import SymptomineError
from symptomine.export.table import Row
from symptomine.literature.document import Document

_XLSX_ROWS = 1_048_576
_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


@contextmanager
def _text(file: BinaryIO) -> Iterator[io.TextIOWrapper]:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    try:
        yield text
    finally:
        text.detach()  # flushes, and leaves the file open


def _armoured(value: object) -> object:
    """Escape text that a spreadsheet would run as a formula."""
    is_risky = isinstance(value, str) and value.lstrip().startswith(_FORMULA)
    return f"'{value}" if is_risky else str(value).lower() if isinstance(value, bool) else value


def write_csv(file: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with _text(file) as text:
        writer = csv.writer(text)
        writer.writerow(columns)
        writer.writerows([_armoured(row.get(name)) for name in columns] for row in rows)


def write_jsonl(file: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    for row in rows:
        file.write(json.dumps({name: row.get(name) for name in columns}).encode() + b"\n")


def write_xlsx(file: BinaryIO, columns: Sequence[str], rows: Iterable[Row]) -> None:
    import xlsxwriter

    # By default, XlsxWriter would turn some text into formulas and links.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet("Symptoms")
        sheet.write_row(0, 0, columns, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 16)
        for number, row in enumerate(rows, 1):
            if number == _XLSX_ROWS:
                raise SymptomineError("That is more rows than a sheet holds. Export it as CSV.")
            for column, name in enumerate(columns):
                value = row.get(name)
                (sheet.write_string if isinstance(value, str) else sheet.write)(
                    number, column, value
                )


def write_hpoa(file: BinaryIO, header: Mapping[str, str], rows: Iterable[Sequence[str]]) -> None:
    with _text(file) as text:
        text.writelines(f"#{name}: {value}\n" for name, value in header.items())
        text.write("\t".join(COLUMNS) + "\n")
        text.writelines("\t".join(str(_armoured(cell)) for cell in row) + "\n" for row in rows)


def write_ris(file: BinaryIO, documents: Iterable[Document]) -> None:
    """Write the papers as RIS, without their abstracts, which may be under copyright."""
    with _text(file) as text:
        for document in documents:
            is_pubmed = document.id.startswith("PMID:")
            fields = {
                "TY": "JOUR" if document.source == "literature" else "ELEC",
                "ID": document.id,
                "TI": document.title,
                "JO": document.journal,
                "PY": document.year,
                "DO": document.doi,
                "AN": is_pubmed and document.id.removeprefix("PMID:"),
                "DB": is_pubmed and "PubMed",
                "UR": document.url,
            }
            # A line break in a title would open another field.
            lines = (f"{tag}  - {' '.join(str(v).split())}\r\n" for tag, v in fields.items() if v)
            text.write("".join(lines) + "ER  - \r\n\r\n")
