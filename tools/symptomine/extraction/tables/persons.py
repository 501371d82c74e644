"""Which columns of a table are one person each, and which of those people have the disease.

A column of plus and minus signs may just as well sum up a series, a disease or a visit, so each
needs evidence that it is a person: a sex, an age, or a patient's name.
"""

from collections.abc import Sequence

from symptomine.extraction.tables import wording
from symptomine.extraction.tables.cells import read_count
from symptomine.extraction.tables.sheet import Sheet
from symptomine.vocabulary.concept import Concept


def person_columns(sheet: Sheet) -> list[int]:
    if any("%" in row.label for row in sheet.findings):
        return []
    verdicts = {column: _is_one_person(sheet, column) for column in sheet.columns}
    columns = [column for column in sheet.columns if verdicts[column]]
    # A count of only some of the earlier patients would not be the row's count.
    if any(verdicts[column] is None and sheet.is_earlier(column) for column in sheet.columns):
        columns = [column for column in columns if not sheet.is_earlier(column)]
    return [] if _repeat_a_person(sheet, columns) else columns


def _is_one_person(sheet: Sheet, column: int) -> bool | None:
    """Whether the column is one person, or None if nothing tells."""
    heading = sheet.headings[column]
    last = heading.rpartition(", ")[2]
    if wording.TOTAL.search(heading) or wording.MANY_PATIENTS.search(last):
        return False
    if _sums_up_several(sheet, column):
        return False
    sexes = sheet.cells(wording.SEX, column)
    if any(map(wording.SEVERAL_SEXES.search, sexes)):
        return False
    if wording.NAMED_PATIENT.search(heading) or any(map(wording.ONE_SEX.search, (*sexes, last))):
        return True
    # A column that is headed by a disease lists what is typical of it.
    if wording.KIND_OF_DISEASE.search(last) or sheet.labels.diseases(last):
        return False
    ages = sheet.cells(wording.AGE, column)
    has_no_sex_given = any(map(wording.NOT_ASSESSED.match, sexes))
    return has_no_sex_given or any(map(wording.ONE_AGE.fullmatch, ages)) or None


def _sums_up_several(sheet: Sheet, column: int) -> bool:
    sizes = filter(None, map(read_count, sheet.cells(wording.COHORT_SIZE, column)))
    is_named = wording.NAMED_PATIENT.search(sheet.headings[column])
    if not is_named and any((size.n or 0) > 1 for size in sizes):
        return True
    # One patient's cell may hold a score such as "4/5".
    several = sum(bool(wording.OF_SEVERAL.search(row.cells[column])) for row in sheet.findings)
    return several > (len(sheet.findings) / 3 if is_named else 0)


def _repeat_a_person(sheet: Sheet, columns: Sequence[int]) -> bool:
    """Whether the columns are visits or eyes."""
    headings = [sheet.headings[column] for column in columns]
    if sum(bool(wording.SIDE.search(heading)) for heading in headings) > 1:
        return True
    has_sexes = any(sheet.cells(wording.SEX, column) for column in columns)
    has_sexes = has_sexes or any(map(wording.ONE_SEX.search, headings))
    if not has_sexes and sum(bool(wording.TIME.search(heading)) for heading in headings) > 1:
        return True
    numbered = [h.partition(", ")[0] for h in headings if wording.NUMBERED_PATIENT.match(h)]
    return len(set(numbered)) < len(numbered) and not any(map(wording.CITATION.search, headings))


def has_the_disease(sheet: Sheet, column: int, disease: Concept) -> bool:
    """False for a control, an unaffected relative, or a patient with another diagnosis."""
    heading = sheet.headings[column]
    diagnoses = sheet.cells(wording.DIAGNOSIS, column)
    genotypes = sheet.cells(wording.GENOTYPE, column)
    for text in (heading, *diagnoses):
        if wording.CONTROLS.search(text) or wording.NO_VARIANT.search(text):
            return False
        named = sheet.labels.diseases(text)
        if named and not any(sheet.is_same(other, disease) for other in named):
            return False
    if any(map(wording.NONE.fullmatch, diagnoses)):
        return False
    if genotypes and all(map(wording.NONE.fullmatch, genotypes)):
        return False
    # A parent is often shown only for comparison.
    return bool(genotypes or diagnoses) or not wording.RELATIVE.search(heading)
