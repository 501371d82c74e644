"""Turn a table that has a row for each patient, so that each finding can be quoted as one row."""

import re

from symptomine.literature.table_text import Grid

_AGE_OR_SEX = re.compile(r"(?i)(?:\w+[ /]+)?(?:age|sex|gender)\b")
_PATIENTS = re.compile(
    r"(?i)(?:patient|case|subject|pt|individual|proband|family|pedigree|id|no|author|ref(?:erence)?)"
    r"s?\b(?!.*(?:charact|feature|finding|data|detail))"
)
_MARK = re.compile(
    r"(?i)\(?(?:\++|[-−–—]|yes|no|y|n|present|absent|positive|negative|[✓✔√x×])(?!\w)"
)


def with_findings_in_rows(header: Grid, rows: Grid) -> tuple[Grid, Grid]:
    if not _has_patients_in_rows(header, rows):
        return header, rows
    patients = [row for row in rows if any(row[1:])]
    turned = [list(column) for column in zip(*header, *patients, strict=True)]
    # A row that only names a group of patients becomes a heading above them.
    groups = [[""] * len(header) + _groups(rows)] * (len(patients) < len(rows))
    return [*groups, turned[0]], turned[1:]


def _has_patients_in_rows(header: Grid, rows: Grid) -> bool:
    if len(rows) < 2 or any(_AGE_OR_SEX.match(row[0]) for row in rows):
        return False
    names_patients = any(
        _PATIENTS.match(line[0]) or any(map(_AGE_OR_SEX.match, line[1:])) for line in header
    )
    if not (names_patients or sum(bool(_PATIENTS.match(row[0])) for row in rows) > len(rows) / 2):
        return False
    marks = (sum(bool(_MARK.match(cell)) for cell in column) for column in zip(*rows, strict=True))
    return any(count >= max(2, len(rows) / 3) for count in marks)


def _groups(rows: Grid) -> list[str]:
    groups, group = [], ""
    for row in rows:
        if any(row[1:]):
            groups.append(group)
        else:
            group = row[0]
    return groups
