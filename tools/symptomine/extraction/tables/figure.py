"""A count of a finding, as one row of a table gives it."""

from typing import NamedTuple

from symptomine.extraction.tables.cells import Count
from symptomine.extraction.tables.rows import FindingRow
from symptomine.vocabulary.concept import Concept

# The groups of figures that count patients of other papers. Pooled, those would count twice.
EARLIER_REPORTS = "patients of earlier reports"
WITH_EARLIER_REPORTS = "these patients and those of earlier reports"


class Figure(NamedTuple):
    disease: Concept
    row: FindingRow
    # This is empty where the row shows the finding, but not how many patients have it.
    stated: Count
    # The first and the last column that it is read from.
    columns: tuple[int, int]
    group: str = ""
