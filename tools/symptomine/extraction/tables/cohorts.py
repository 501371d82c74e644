"""Whose patients each column of a summary table counts, and which columns make up the cohort."""

from collections import defaultdict
from collections.abc import Iterator

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import share
from symptomine.extraction.tables.count_columns import CountColumn, count_columns, size_in
from symptomine.extraction.tables.figure import EARLIER_REPORTS, WITH_EARLIER_REPORTS, Figure
from symptomine.extraction.tables.rows import FindingRow
from symptomine.extraction.tables.sheet import Sheet
from symptomine.extraction.tables.subjects import Subject, is_syndrome
from symptomine.vocabulary.concept import Concept


class Cohorts:
    def __init__(self, sheet: Sheet, subject: Subject | None) -> None:
        self._sheet, self._subject = sheet, subject
        self._by_disease: dict[Concept, list[CountColumn]] = defaultdict(list)
        columns = list(count_columns(sheet))
        diseases = [self._disease_of(column) for column in columns]
        # A total that takes in controls or another disease is no disease's total.
        is_mixed = len(set(diseases)) > 1
        size = size_in(sheet.caption) or size_in(sheet.footnotes)
        for column, disease in zip(columns, diseases, strict=True):
            is_whole = len(columns) == 1 or self._is_total(column)
            column.find_size(size if is_whole else None)
            # Bare percentages beside other columns are what the literature says of a disease.
            if not (column.has_counts or self._is_alone(column, columns)):
                continue
            is_named = bool(sheet.labels.diseases(column.heading))
            if disease and (is_named or not (is_mixed and self._is_total(column))):
                self._by_disease[disease].append(column)
        self._has_rivals = len(columns) > 1

    @property
    def has_own_or_total(self) -> bool:
        """Whether a column counts this paper's patients, or all of the table's."""
        columns = (column for columns in self._by_disease.values() for column in columns)
        return any(self._is_total(c) or self._sheet.is_own(c.place) for c in columns)

    def _is_alone(self, column: CountColumn, columns: list[CountColumn]) -> bool:
        others = (self._sheet.headings[c] for c in self._sheet.columns if c != column.place)
        return len(columns) == 1 and not any(map(wording.NAMED_PATIENT.search, others))

    def _is_total(self, column: CountColumn) -> bool:
        if wording.TOTAL.search(column.heading):
            return True
        is_last = column.place >= len(self._sheet.headings) - 2
        return is_last and column.heading.lower().startswith("frequency")

    def _disease_of(self, column: CountColumn) -> Concept | None:
        sheet, heading = self._sheet, column.heading
        own = self._subject.disease if self._subject else None
        if wording.CONTROLS.search(heading) or wording.NO_VARIANT.search(heading):
            return None
        named = sheet.labels.diseases(heading)
        is_own = own and any(sheet.is_same(disease, own) for disease in named)
        if wording.WITHOUT.search(_name(column)):
            return None if is_own else own
        if not named:
            return None if wording.UNKNOWN_SYNDROME.search(heading) else own
        if own and is_own:
            subtypes = [d for d in named if own.id in sheet.labels.vocabulary.ancestors(d.id)]
            return subtypes[0] if subtypes else own
        # Under a caption that names the disease, "With anemia" heads a part of its patients.
        if self._subject and self._subject.is_in_caption and not is_syndrome(named[0]):
            return own
        return named[0] if len(set(named)) == 1 else None

    def figures(self) -> Iterator[Figure]:
        """A row's main figure comes first, and then those of its parts."""
        for disease, columns in self._by_disease.items():
            whole, group, parts = self._plan(columns)
            for row in self._sheet.findings:
                figures = [_figure(disease, row, whole, group)] if whole else []
                if all(figures):
                    figures += [_figure(disease, row, [part], name) for part, name in parts]
                    yield from filter(None, figures)

    def _plan(
        self, columns: list[CountColumn]
    ) -> tuple[list[CountColumn], str, list[tuple[CountColumn, str]]]:
        """The columns that add up to the cohort, its group, and each part with its name."""
        sheet = self._sheet
        totals = [c for c in columns if self._is_total(c)]
        own = [c for c in columns if sheet.is_own(c.place)]
        whole = [c for c in totals if c not in own and not sheet.is_earlier(c.place)]
        if whole and sheet.has_earlier_reports(sheet.columns):
            return whole[-1:], WITH_EARLIER_REPORTS, [(c, "") for c in own if len(own) == 1]
        rest = own or [c for c in columns if not sheet.is_earlier(c.place)]
        group = ""
        if sheet.is_review and not own:
            if len(sheet.columns) > len(rest) * 2 or len(rest) != len(columns):
                return [], "", []
            group = EARLIER_REPORTS
        parts = [(c, _name(c) or c.heading) for c in rest if c not in totals and not group]
        if total := [c for c in rest if c in totals]:
            return total[:1], group, parts
        if len(times := [c for c in rest if wording.TIME.search(c.heading)]) > 1:
            first = [c for c in times if wording.FIRST_TIME.search(c.heading)]
            return first * (len(first) == 1), group, []
        if len(rest) == 1:
            is_part = not own and self._is_subgroup(rest[0])
            return rest, group or _name(rest[0]) * is_part, []
        # Columns that are named otherwise may hold patients without the disease.
        is_in_caption = bool(self._subject and self._subject.is_in_caption)
        adds_up = size_in(sheet.caption) == sum(c.size or 0 for c in rest)
        has_opposite = any(wording.WITHOUT.search(name) for _, name in parts)
        is_pair = len(rest) == 2 and all(wording.SUBGROUP.search(c.heading) for c in rest)
        if not group and (
            (adds_up and is_in_caption) or (is_pair and (is_in_caption or not has_opposite))
        ):
            return rest, "", parts
        return [], "", parts * is_in_caption

    def _is_subgroup(self, column: CountColumn) -> bool:
        """Whether the only column of a disease is named for a part of its patients."""
        name = _name(column)
        is_named = wording.SUBGROUP.search(name) and not self._sheet.labels.diseases(name)
        return self._has_rivals and bool(is_named)


def _name(column: CountColumn) -> str:
    return wording.NUMBER_SIGN.sub("", column.heading).strip(" ,")


def _figure(
    disease: Concept, row: FindingRow, columns: list[CountColumn], group: str
) -> Figure | None:
    counts = [count for column in columns if (count := column.count(row))]
    span = columns[0].span[0], columns[-1].span[1]
    if len(counts) < len(columns):
        return None
    if len(counts) == 1:
        return Figure(disease, row, counts[0], span, group)
    if not all(count.total for count in counts):
        return None
    n, total = sum(c.n or 0 for c in counts), sum(c.total or 0 for c in counts)
    return Figure(disease, row, share(n, total), span, group)
