"""A table's rows, each with its label, its section and the finding that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import Legend, plain, read_count
from symptomine.extraction.tables.labels import Finding, LabelReader
from symptomine.literature.table_text import Line, StoredTable

_MOST_LABEL_COLUMNS = 3
_P_VALUE = re.compile(r"[<>]? ?0?\.\d+$")


@dataclass(frozen=True, slots=True)
class Row:
    line: Line
    # Every cell, the label's too, without footnote marks.
    cells: list[str]
    label: str


@dataclass(frozen=True, slots=True)
class FindingRow(Row):
    finding: Finding
    label_column: int
    section: str


def label_columns(table: StoredTable) -> int:
    """How many columns on the left hold labels, such as an organ and then a finding."""
    headings, legend = table.headings(), Legend((), "")
    columns = list(zip(*(line.cells for line in table.rows), strict=True))
    for place in range(1, min(_MOST_LABEL_COLUMNS, len(columns))):
        heading, cells = headings[place], [plain(cell) for cell in columns[place] if cell]
        values = sum(bool(read_count(c)) or legend.mark(c) != "other" for c in cells)
        is_unnamed = heading in ("", headings[place - 1]) or wording.LABEL_HEADING.search(heading)
        if not is_unnamed or values > len(cells) / 5:
            return place
    return min(_MOST_LABEL_COLUMNS, len(columns))


def rows_of(table: StoredTable, width: int, labels: LabelReader) -> Iterator[Row]:
    """Yield the rows that have values. `width` is the number of label columns."""
    section = group = plain(table.headings()[0])
    for line in table.rows:
        cells = list(map(plain, line.cells))
        column = max((place for place in range(width) if cells[place]), default=0)
        label = cells[column]
        # A label may span into the columns of values.
        cells[width:] = [cell * (cell != label) for cell in cells[width:]]
        # A heading may have a p-value at the end of its row.
        if not any(cell and not _P_VALUE.match(cell) for cell in cells[width:]):
            section = group = label
            continue
        if width > 1 and cells[0]:
            group = cells[0] if cells[0] != label else section
        # "Any comorbidity" has a count of its own, and also heads the rows below it.
        if wording.OF_COMORBIDITY.search(label):
            section = group = label
        if not _is_of_other_things(group) and (finding := labels.finding(label, group)):
            yield FindingRow(line, cells, label, finding, column, group)
        else:
            yield Row(line, cells, label)


def _is_of_other_things(section: str) -> bool:
    if wording.OTHER_SUBJECT.search(section):
        return True
    return bool(wording.OTHER_SECTION.search(section)) and not wording.OF_FINDINGS.search(section)
