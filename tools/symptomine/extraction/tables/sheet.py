"""A stored table, with its rows labelled and its columns' headings gathered."""

import re
from collections.abc import Iterable

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import plain, read_count
from symptomine.extraction.tables.labels import LabelReader
from symptomine.extraction.tables.rows import FindingRow, Row, label_columns, rows_of
from symptomine.literature.table_text import StoredTable
from symptomine.vocabulary.concept import Concept

# A row this near the top may go on with the header, and name the patients or their sources.
_TOP_ROWS = 4


class Sheet:
    def __init__(self, table: StoredTable, labels: LabelReader) -> None:
        self.labels, self.caption = labels, plain(table.caption)
        self.footnotes = " ".join(line.text for line in table.footnotes)
        width, headings = label_columns(table), table.headings()
        self.columns = range(width, len(headings))
        self.rows = list(rows_of(table, width, labels))
        self.findings = [row for row in self.rows if isinstance(row, FindingRow)]
        self._labelled: dict[re.Pattern[str], list[Row]] = {}
        naming = [
            row
            for place, row in enumerate(self.rows)
            if (wording.IDENTITY.match(row.label) and place < _TOP_ROWS)
            or wording.SOURCE.fullmatch(row.label)
            or (place == 0 and not row.label)
        ]
        self.headings = [
            ", ".join(filter(None, [plain(heading), *(_name(row, column) for row in naming)]))
            for column, heading in enumerate(headings)
        ]
        # Whether the caption says that other papers' patients are in the table.
        self.is_review = wording.OF_EARLIER_REPORTS.search(self.caption) is not None

    def is_own(self, column: int) -> bool:
        """Whether the heading says that the column has this paper's patients."""
        heading = self.headings[column]
        return bool(wording.THIS_PAPER.search(heading)) and not wording.CITATION.search(heading)

    def is_earlier(self, column: int) -> bool:
        heading = self.headings[column]
        cites = wording.CITATION.search(heading) or wording.OF_EARLIER_REPORTS.search(heading)
        return bool(cites) and not self.is_own(column)

    def has_earlier_reports(self, columns: Iterable[int]) -> bool:
        return self.is_review or any(map(self.is_earlier, columns))

    def cells(self, label: re.Pattern[str], column: int) -> list[str]:
        """The column's cells in the rows with such a label, but for blank ones."""
        if label not in self._labelled:
            self._labelled[label] = [row for row in self.rows if label.search(row.label)]
        return [row.cells[column] for row in self._labelled[label] if row.cells[column]]

    def counts(self, column: int) -> int:
        """How many findings have a count in the column. A 0 or a 1 may be one patient's mark."""
        cells = (row.cells[column] for row in self.findings)
        return sum(cell not in ("0", "1") and read_count(cell) is not None for cell in cells)

    def is_same(self, named: Concept, disease: Concept) -> bool:
        return self.labels.vocabulary.are_kin(named, disease)


def _name(row: Row, column: int) -> str:
    """In a row of references, a bare number is a citation and not a patient's number."""
    cell = row.cells[column]
    return f"[{cell}]" if cell[:1].isdigit() and wording.SOURCE.fullmatch(row.label) else cell
