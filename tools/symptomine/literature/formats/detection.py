"""Tell a file's format by its content, and read it."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import PurePath
from typing import BinaryIO, TextIO

from symptomine.decoding import decoded, open_text
from symptomine.literature.document import MAX_TEXT, Record
from symptomine.literature.formats import json_records, labelled, prose, tables, tagged
from symptomine.literature.formats.bibtex import BIBTEX_START, read_bibtex
from symptomine.literature.formats.pdf.reader import Omission, read_pdf
from symptomine.literature.formats.pubtator import PUBTATOR_START, read_pubtator
from symptomine.literature.formats.xml_records import read_xml
from symptomine.spreadsheets import OLD_WORKBOOK_START, WORKBOOK_START

HEAD = 65_536
_MARKUP = re.compile(r"<[?!A-Za-z_]")
_HTML = re.compile(r"(?is)<(?:!doctype\s+html|html|head|body|meta|div|h1|p)[\s>]")
_FIRST_TAG = re.compile(r"(?s)(?:<\?.*?\?>|<!--.*?-->|\s)*")
_JSON = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
# NoteExpress's records open with "{Reference Type}:".
_JSON_LINES = re.compile(r'(?:.*\n){0,20}?\{\s*"|\{(?![\w ]+\}:)')
_A_ROW = re.compile(r'(?:[^\t]*\t){2}|(?:[^|]*\|){3}|"?\d+"?([,;|])\D.*\1')
# Plain text has no signature, so only its name tells it from a script or a damaged export.
_MARKDOWN = (".md", ".markdown")
_TEXT_SUFFIXES = ("", ".txt", ".text", *_MARKDOWN)
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
# These are refused: read as one text, their papers would share one citation and one another's
# diseases.
_OTHER_EXPORTS = {
    r'\A(?:```|//|#).*\n\[?\s*\{\s*"': "JSON under a comment or a code fence; remove that line",
    r"(?m)^%0 \w": "EndNote's tagged format; export RIS instead",
    r"\AFN .*\s+VR \d": "Web of Science's plain text; export it tab-delimited or as RIS",
    r"(?ms)\A\d+[.:] .*PMID: \d+|^PMID: \d[^\n]*\n\n\n\d+\. ": (
        "PubMed's summary or abstract text; save it in PubMed format"
    ),
    r"(?i)\A(?:pmids?:?|[\d\s,;])+\Z": "a list of PMIDs; `symptomine fetch --pmids FILE` gets them",
}


def is_random_access(head: bytes) -> bool:
    return head.startswith(WORKBOOK_START) or head.lstrip().startswith(b"%PDF-")


def read_whole(stream: BinaryIO, head: bytes, file: str) -> Iterator[Record | Omission]:
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        if head.startswith(WORKBOOK_START):
            yield from tables.read_workbook(copy, file)
        else:
            yield from read_pdf(copy, file)


def read_stream(stream: BinaryIO, head: bytes, file: str) -> Iterator[Record]:
    """Raises ValueError for a fault that ends the file."""
    name = PurePath(file).name
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    start = decoded(head, "replace")
    opening = start.lstrip()

    def text(newline: str | None = None) -> TextIO:
        # Undecodable bytes spoil only their own record, which is then reported.
        return open_text(stream, "surrogateescape", newline)

    if not opening:
        raise ValueError("the file is empty")
    if head.startswith(OLD_WORKBOOK_START):
        raise ValueError("an old or protected Office file; save it as xlsx, CSV or PDF")
    if "\0" in opening:
        raise ValueError("a binary file of no format that is read, or text with a NUL character")
    if opening.startswith("{\\rtf"):
        raise ValueError("it is RTF; save it as plain text, or export RIS")
    if _MARKUP.match(opening):
        prolog = _FIRST_TAG.match(opening)
        if _HTML.match(opening, prolog.end() if prolog else 0):
            yield prose.html_document(stream.read(), name)
        else:
            stream.read(len(head) - len(head.lstrip()))  # XML forbids space before its declaration
            yield from read_xml(stream, file)
    elif _JSON.match(opening) and not json_records.is_json_lines(opening):
        yield from json_records.read_json(text(), file)
    elif _JSON_LINES.match(opening):
        yield from json_records.read_json_lines(text(), file)
    elif tagged.NBIB_START.search(opening, 0, 2000):
        yield from tagged.read_nbib(text(), file)
    elif tagged.RIS_START.match(opening):
        yield from tagged.read_ris(text(), file)
    elif suffix == ".bib" or (suffix not in _MARKDOWN and BIBTEX_START.search(opening, 0, 2000)):
        yield from read_bibtex(text(), file)
    elif PUBTATOR_START.search(opening, 0, 2000):
        yield from read_pubtator(text(), file)
    elif suffix not in _MARKDOWN and (
        layout := tables.find_header(start, suffix in _TABLE_SUFFIXES)
    ):
        yield from tables.read_delimited(text(""), file, layout)
    elif (label := labelled.record_start(opening)) is not None:
        yield from labelled.read_labelled(text(), file, label)
    else:
        _refuse_unless_prose(opening, suffix)
        yield prose.text_document(text().read(2 * MAX_TEXT), name)


def _refuse_unless_prose(opening: str, suffix: str) -> None:
    for pattern, what in _OTHER_EXPORTS.items():
        if re.search(pattern, opening):
            raise ValueError(f"it is {what}")
    lines = [line for line in opening.split("\n") if line.strip()]
    is_table = sum(bool(_A_ROW.match(line)) for line in lines) > len(lines) / 2
    if is_table or suffix in _TABLE_SUFFIXES:
        raise ValueError(tables.NO_HEADER)
    if suffix not in _TEXT_SUFFIXES:
        labelled.refuse_many_records(lines)
        raise ValueError("its content is of no format that is read; name plain text .txt")
