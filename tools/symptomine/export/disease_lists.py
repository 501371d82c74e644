"""A list of diseases, as people type one or save it from a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from symptomine.errors import SymptomineError
from symptomine.literature.formats.tables import sheets_of
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import candidates

MAX_BYTES, MAX_DISEASES = 20_000_000, 30_000
_HEADER_WITHIN = 30
_DISEASE = "(?:disease|disorder|diagnos[ie]|condition)s?"
# The better a heading, the earlier. An id is surer than a name, but a bare "id" is a row's.
_HEADINGS = [
    re.compile(heading)
    for heading in (
        f"{_DISEASE}(?:names?|label)?|query",
        f"(?:mondo|{_DISEASE}|database)id|mondo",
        "names?|label|terms?",
    )
]
_NUMBERING = re.compile(r"^(?:[-*•–]|\d{1,5}[.)])\s+")
_DELIMITERS = "\t;,|"

Row = Sequence[str]


def read_list(content: bytes, vocabulary: Vocabulary) -> list[str]:
    if len(content) > MAX_BYTES:
        raise SymptomineError(f"A list of diseases has at most {MAX_BYTES // 10**6} MB.")
    try:
        names = _from_workbook if content.startswith(b"PK\3\4") else _from_text
        return list(islice(filter(None, names(content, vocabulary)), MAX_DISEASES + 1))
    except UnicodeDecodeError as error:
        raise SymptomineError(
            'The list is not UTF-8 text. Save it as "CSV UTF-8" or xlsx.'
        ) from error
    except (ValueError, csv.Error) as error:
        raise SymptomineError(f"The list cannot be read: {error}.") from error


def _from_workbook(content: bytes, vocabulary: Vocabulary) -> Iterator[str]:
    """The sheets that have a heading for diseases; if none has, the first that holds anything."""
    sheets = [list(islice(rows, 10 * MAX_DISEASES)) for _, rows in sheets_of(io.BytesIO(content))]
    filled = [[row for _, row in rows] for rows in sheets if any(any(row) for _, row in rows)]
    for rows in [rows for rows in filled if _header(rows)] or filled[:1]:
        yield from _column(rows, vocabulary)


def _from_text(content: bytes, vocabulary: Vocabulary) -> Iterator[str]:
    text = content.decode(json.detect_encoding(content))
    lines = [line for line in io.StringIO(text, None) if not re.match(r'#\s|"?sep=.?"?$', line)]
    tables = [
        list(csv.reader(lines[:_HEADER_WITHIN], delimiter=delimiter, skipinitialspace=True))
        for delimiter in _DELIMITERS
    ]
    headed = [
        (len(rows[found[0]]), -number)
        for number, rows in enumerate(tables)
        if (found := _header(rows))
    ]
    if headed and max(headed)[0] > 1:
        delimiter = _DELIMITERS[-max(headed)[1]]
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        yield from _column(rows, vocabulary)
        return
    heading = _header(tables[0])
    for line in lines[heading[0] + 1 if heading else 0 :]:
        if not _header([[line]]):
            yield from _in_a_line(line, vocabulary)


def _header(rows: Sequence[Row]) -> tuple[int, int] | None:
    """Its row and the diseases' column. Rows above it are a title or notes."""
    found = [
        (-sum(map(bool, row)), rank, number, column)
        for number, row in enumerate(rows[:_HEADER_WITHIN])
        for column, cell in enumerate(row)
        for rank, heading in enumerate(_HEADINGS)
        if heading.fullmatch(re.sub(r"[\W_]+", "", cell.lower()))
    ]
    return min(found, key=lambda f: (f[0], f[2], f[1], f[3]))[2:] if found else None


def _column(rows: Sequence[Row], vocabulary: Vocabulary) -> Iterator[str]:
    if header := _header(rows):
        number, column = header
        heading, rows = rows[number], rows[number + 1 :]
        if any(any(row[len(heading) :]) for row in rows):
            raise ValueError(
                "a row has more cells than the header; put its name in quotation marks"
            )
        rows = [row for row in rows if row != heading]
    else:
        known = [
            sum(_is_disease(row[n], vocabulary) for row in rows[:50] if n < len(row))
            for n in range(max(map(len, rows)))
        ]
        column = known.index(max(known))
    return (_tidy(row[column]) for row in rows if column < len(row))


def _in_a_line(line: str, vocabulary: Vocabulary) -> list[str]:
    """One name, which may have a comma of its own, unless the line's parts are all diseases."""
    whole = _tidy(line.strip().strip(_DELIMITERS))
    if not _is_disease(whole, vocabulary):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True), [])
            words = [cell for cell in map(_tidy, cells) if re.search(r"[^\W\d]", cell)]
            known = [cell for cell in words if _is_disease(cell, vocabulary)]
            # "Diabetes, 2" is one name.
            is_typed = delimiter == "," and len(words) == 1 and f"{words[0]}, " in line
            if known and known == words and not is_typed:
                return known
            if len(cells) > 1 and len(words) > 1 and (delimiter != "," or len(known) > 1):
                return words
    return [whole]


def _tidy(cell: str) -> str:
    name = _NUMBERING.sub("", " ".join(cell.split()))
    quoted = re.fullmatch(r'=?"([^"]*)"|“(.*)”', name)
    return (quoted[1] or quoted[2] or "").strip() if quoted else name


def _is_disease(name: str, vocabulary: Vocabulary) -> bool:
    return 0 < len(name) <= 300 and any(c.is_disease for c in candidates(vocabulary, name))
