"""Tables with a column for each patient, whose marks are counted."""

from collections.abc import Iterator, Sequence

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import Count, Legend, Mark, share
from symptomine.extraction.tables.figure import WITH_EARLIER_REPORTS, Figure
from symptomine.extraction.tables.persons import has_the_disease, person_columns
from symptomine.extraction.tables.rows import FindingRow
from symptomine.extraction.tables.sheet import Sheet
from symptomine.vocabulary.concept import Concept

_FEWEST_PATIENTS, _MANY_KINDS = 2, 10
# The share of a table's findings that a healthy person may have by chance.
_SIGNS_OF_THE_HEALTHY = 0.1
_FEWEST_TO_TELL_HEALTH = 4


class PatientColumns:
    def __init__(self, sheet: Sheet, disease: Concept) -> None:
        self._sheet, self._disease = sheet, disease
        persons = person_columns(sheet)
        cells = (row.cells[column] for row in sheet.findings for column in persons)
        self._legend = Legend(cells, sheet.footnotes)
        self.columns = [column for column in persons if has_the_disease(sheet, column, disease)]
        if len(self.columns) < _FEWEST_PATIENTS or self._takes_in_the_healthy():
            self.columns = []

    def _takes_in_the_healthy(self) -> bool:
        """A family's table may show its healthy members without saying who they are."""
        rows = self._sheet.findings
        if len(rows) < _FEWEST_TO_TELL_HEALTH or not wording.OF_A_FAMILY.match(self._sheet.caption):
            return False
        healthy = sum(
            sum(self._legend.mark(row.cells[column]) in ("present", "other") for row in rows)
            <= len(rows) * _SIGNS_OF_THE_HEALTHY
            for column in self.columns
        )
        return healthy > len(self.columns) / 4

    def figures(self) -> Iterator[Figure]:
        own = self._own_patients()
        groups = {"": own}
        if own != self.columns:
            groups = {WITH_EARLIER_REPORTS: self.columns} | groups
        for row in self._sheet.findings:
            for group, columns in groups.items():
                if (count := self._count(row, columns)) is None:
                    break
                yield Figure(self._disease, row, count, (columns[0], columns[-1]), group)

    def _own_patients(self) -> list[int]:
        sheet, columns = self._sheet, self.columns
        own = [column for column in columns if sheet.is_own(column)]
        uncited = [column for column in columns if not sheet.is_earlier(column)]
        if not sheet.is_review:
            return uncited
        # The earlier reports that the caption speaks of may be summed up in a column of their own.
        others = (column for column in sheet.columns if column not in columns)
        is_apart = any(sheet.is_earlier(column) or sheet.counts(column) for column in others)
        are_numbered = all(wording.NUMBERED_PATIENT.match(sheet.headings[c]) for c in columns)
        return uncited if is_apart and are_numbered and uncited == columns else own

    def _count(self, row: FindingRow, columns: Sequence[int]) -> Count | None:
        """Count a row's marks. One unread cell gives None, since the rest would mislead."""
        marks = [self._legend.mark(row.cells[column]) for column in columns]
        has_marks = "present" in marks or "absent" in marks
        marks = [
            self._described(row, row.cells[column], has_marks) if mark == "other" else mark
            for column, mark in zip(columns, marks, strict=True)
        ]
        n, absent = marks.count("present"), marks.count("absent")
        if "other" in marks or not n + absent:
            return None
        # Where no absence is ever marked, a blank or a dash may mean absent or not assessed.
        is_unclear = any(row.cells[column] in ("", "-") for column in columns)
        if is_unclear and not self._legend.marks_absence:
            return Count()
        return share(n, n + absent)

    def _described(self, row: FindingRow, cell: str, has_marks: bool) -> Mark:
        """Words in place of a plus, such as "mild" or the kind of a heart defect."""
        labels = self._sheet.labels
        if wording.DOUBT.search(cell) or any(sign in cell for sign in "?±") or "/-" in cell:
            return "other"
        if wording.DEGREE.match(cell):
            return "present"
        named = labels.concepts(cell)
        is_kind = any(labels.is_kind_of(concept, row.finding.concept) for concept in named)
        # Other words can only be a kind of the finding, if it has many kinds.
        kinds = labels.vocabulary.descendants(row.finding.concept.finding_id)
        is_words = has_marks and cell[:2].isalpha() and not any(map(str.isdigit, cell))
        return "present" if is_kind or (is_words and len(kinds) >= _MANY_KINDS) else "other"
