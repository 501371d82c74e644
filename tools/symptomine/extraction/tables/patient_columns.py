"""Tables with a column for each patient, whose marks are counted."""

from collections.abc import Iterator, Sequence

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import Count, Legend, Mark, share
from symptomine.extraction.tables.figure import WITH_EARLIER_REPORTS, Figure
from symptomine.extraction.tables.rows import FindingRow
from symptomine.extraction.tables.sheet import Sheet
from symptomine.vocabulary.concept import Concept

_FEWEST_PATIENTS, _MANY_KINDS, _FEW_ROWS = 2, 10, 3


class PatientColumns:
    def __init__(self, sheet: Sheet, disease: Concept) -> None:
        self._sheet, self._disease = sheet, disease
        single = [c for c in sheet.columns if self._is_one_patient(c)]
        cells = (row.cells[column] for row in sheet.findings for column in single)
        self._legend = Legend(cells, sheet.footnotes)
        marked = [column for column in single if self._has_marks(column)]
        if len(single) < len(sheet.columns) / 2:
            # Among columns of diseases or series, only a patient's name tells a patient.
            marked = [c for c in marked if wording.PATIENT.search(sheet.headings[c])]
        self.columns = (
            [c for c in marked if self._is_affected(c)] if self._are_people(marked) else []
        )
        if len(self.columns) < _FEWEST_PATIENTS:
            self.columns = []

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
        are_numbered = all(wording.ONE_PATIENT.match(sheet.headings[c]) for c in columns)
        return uncited if is_apart and are_numbered and uncited == columns else own

    def _count(self, row: FindingRow, columns: Sequence[int]) -> Count | None:
        """None if any cell cannot be read, since a count of the others would mislead."""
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

    def _is_one_patient(self, column: int) -> bool:
        sheet, heading = self._sheet, self._sheet.headings[column]
        last = heading.rpartition(", ")[2]
        if wording.TOTAL.search(heading) or wording.MANY_PATIENTS.search(last):
            return False
        if sheet.counts(column) > len(sheet.findings) / 3:
            return False
        # A column that is headed by a disease lists what is typical of it.
        is_typical = wording.KIND_OF_DISEASE.search(last) or sheet.labels.diseases(last)
        return not is_typical or wording.PATIENT.search(heading) is not None

    def _has_marks(self, column: int) -> bool:
        """A named patient is kept in any case, since leaving one out would change the counts."""
        marks = [self._legend.mark(row.cells[column]) for row in self._sheet.findings]
        filled = len(marks) - marks.count("blank")
        is_named = wording.PATIENT.search(self._sheet.headings[column]) is not None
        return is_named or marks.count("other") < filled or 0 < filled <= _FEW_ROWS

    def _are_people(self, columns: Sequence[int]) -> bool:
        """Columns may also be one patient's visits or eyes, or kinds of a disease."""
        headings = [self._sheet.headings[column] for column in columns]
        repeats = sum(bool(wording.SIDE.search(heading)) for heading in headings)
        if repeats > 1:
            return False
        named = [bool(wording.PATIENT.search(heading)) for heading in headings]
        times = [heading for heading in headings if wording.TIME.search(heading)]
        sexes = any(wording.SEX.search(text) for text in (*headings, *self._sheet.row_labels))
        if len(times) > 1 and not sexes:
            return False
        # One patient's name above several columns, and nothing that tells those apart.
        patients = [h.partition(", ")[0] for h in headings if wording.ONE_PATIENT.match(h)]
        if len(set(patients)) < len(patients) and not any(map(wording.CITATION.search, headings)):
            return False
        # A column that only cites a paper may sum up a series, unless it has an age or a sex.
        has_ages = any(map(wording.AGE.search, self._sheet.row_labels))
        return sexes or has_ages or sum(named) > len(named) / 2

    def _is_affected(self, column: int) -> bool:
        sheet, heading = self._sheet, self._sheet.headings[column]
        diagnoses = [row.cells[column] for row in sheet.rows if wording.DIAGNOSIS.match(row.label)]
        genotypes = [row.cells[column] for row in sheet.rows if wording.GENOTYPE.search(row.label)]
        for text in (heading, *diagnoses):
            if wording.CONTROLS.search(text) or wording.NO_VARIANT.search(text):
                return False
            diseases = sheet.labels.diseases(text)
            if diseases and not any(sheet.is_same(d, self._disease) for d in diseases):
                return False
        if any(self._legend.mark(text) == "absent" for text in diagnoses):
            return False
        if genotypes and all(wording.WILD_TYPE.fullmatch(text) for text in genotypes):
            return False
        # A parent is often shown only for comparison.
        return bool(genotypes or diagnoses) or not wording.RELATIVE.search(heading)
