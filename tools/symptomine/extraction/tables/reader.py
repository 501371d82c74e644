"""The figures in a document's tables."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from symptomine.extraction.annotator import Annotation, Annotator
from symptomine.extraction.mentions.mention import Sentence
from symptomine.extraction.mentions.sentences import MAX_SENTENCE
from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cohorts import Cohorts
from symptomine.extraction.tables.figure import EARLIER_REPORTS, Figure
from symptomine.extraction.tables.labels import LabelReader, abbreviations_in
from symptomine.extraction.tables.patient_columns import PatientColumns
from symptomine.extraction.tables.sheet import Sheet
from symptomine.extraction.tables.subjects import Subject, Subjects, is_syndrome
from symptomine.literature.table_text import StoredTable

# A case report that counts this many patients has taken them from the literature.
_MANY_PATIENTS = 10


class PlacedFigure(NamedTuple):
    figure: Figure
    # The row, and the number of the sentence that names the disease.
    sentence: Sentence
    named_in: int


def figures_in(annotation: Annotation, annotator: Annotator) -> Iterator[PlacedFigure]:
    if annotation.study == "preclinical":
        return
    sentences, abbreviations = annotation.sentences, abbreviations_in(annotation)
    starts = [sentence.span.start for sentence in sentences]
    subjects = Subjects(annotation, annotator.vocabulary)
    of_treatment = wording.OF_TREATMENT.search(annotation.document.title)
    for table in filter(_may_have_findings, annotation.tables):
        header = bisect_left(starts, table.header[0].start)
        caption = sentences[bisect_left(starts, table.title.start) : header]
        footnotes = "; ".join(line.text for line in table.footnotes)
        sheet = Sheet(table, LabelReader(annotator, abbreviations, footnotes))
        if not sheet.findings or any(sentence.preclinical for sentence in caption):
            continue
        ids = {row.finding.concept.finding_id for row in sheet.findings}
        subject = subjects.of(table, caption, ids)
        for figure in _figures(sheet, subject):
            if of_treatment and _is_an_outcome(sheet, figure):
                continue
            if _is_a_manifestation(sheet, figure) and len(figure.row.line.text) <= MAX_SENTENCE:
                if _is_from_the_literature(annotation.document.title, figure):
                    figure = figure._replace(group=EARLIER_REPORTS)
                row = sentences[bisect_left(starts, figure.row.line.start)]
                is_subject = subject and subject.disease == figure.disease
                yield PlacedFigure(
                    figure, row, subject.named_in if subject and is_subject else header
                )


def _may_have_findings(table: StoredTable) -> bool:
    caption = table.caption.partition(". ")[0]
    if wording.OF_COMORBIDITY.search(caption) and not wording.OF_FINDINGS.search(caption):
        return False
    return bool(table.rows) and not wording.OTHER_SUBJECT.search(caption)


def _figures(sheet: Sheet, subject: Subject | None) -> Iterator[Figure]:
    cohorts = Cohorts(sheet, subject)
    patients = PatientColumns(sheet, subject.disease) if subject else None
    if not (patients and patients.columns):
        return cohorts.figures()
    # The authors' own sum is better than ours, where they give one that can be read.
    stated = list(cohorts.figures()) if cohorts.has_own_or_total else []
    return iter(stated) if any(f.stated.total for f in stated) else patients.figures()


def _is_from_the_literature(title: str, figure: Figure) -> bool:
    """A paper with a review counts other papers' patients, unless its title claims them."""
    total = figure.stated.total or 0
    is_many = total >= _MANY_PATIENTS and str(total) not in title
    return is_many and not figure.group and wording.REVIEW.search(title) is not None


def _is_an_outcome(sheet: Sheet, figure: Figure) -> bool:
    """A caption that lists "clinical features and outcomes" does not make every row an outcome."""
    caption = "" if "clinical" in sheet.caption.lower() else sheet.caption
    return wording.OUTCOMES.search(f"{figure.row.section} {caption}") is not None


def _is_a_manifestation(sheet: Sheet, figure: Figure) -> bool:
    """A cohort's table also lists the other illnesses that its patients happen to have."""
    vocabulary, disease, row = sheet.labels.vocabulary, figure.disease, figure.row
    finding = row.finding.concept
    if vocabulary.are_kin(disease, finding) or disease.finding_id == finding.finding_id:
        return finding.id in vocabulary.ancestors(disease.id) and is_syndrome(disease)
    if row.finding.fit == "narrower" and figure.stated.percent == 0:
        return False
    if finding.kind != "disease" and not wording.COMORBIDITIES.search(row.label):
        return True
    is_listed = wording.OF_FINDINGS.search(f"{sheet.caption} {row.section}") is not None
    if wording.COMORBIDITIES.search(f"{row.label} {finding.name}"):
        return is_listed and is_syndrome(disease)
    return is_listed or disease.is_rare
