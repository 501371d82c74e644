"""HPO's annotations of diseases, from a `phenotype.hpoa` file."""

import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from symptomine.decoding import open_text
from symptomine.errors import SymptomineError
from symptomine.vocabulary.hpo import ANNOTATIONS, data_file, is_absent

COLUMNS = (
    "database_id", "disease_name", "qualifier", "hpo_id", "reference", "evidence", "onset",
    "frequency", "sex", "modifier", "aspect", "biocuration",
)  # fmt: skip


class CuratedAnnotation(NamedTuple):
    disease: str
    disease_name: str
    finding: str
    is_absent: bool
    frequency: str
    date: str
    references: str


class Annotations(NamedTuple):
    version: str
    rows: list[CuratedAnnotation]


def read_annotations(path: Path | None, diseases: Collection[str]) -> Annotations:
    """The phenotypes of these ids. With no path, from the installed file."""
    path = path or data_file(ANNOTATIONS)
    try:
        status = path.stat()
        return _read(path, (status.st_mtime_ns, status.st_size), frozenset(diseases))
    except (OSError, UnicodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise SymptomineError(f"The file in the hpoa setting cannot be read: {reason}.") from error


# The review page asks again after every decision. A file that has changed has another edition.
@lru_cache(8)
def _read(path: Path, edition: tuple[int, int], diseases: frozenset[str]) -> Annotations:
    version, rows, is_hpoa = "", [], False
    with path.open("rb") as file:
        for line in open_text(file):
            if line.partition("\t")[0].strip('"') in diseases:
                rows.append([cell.strip('"') for cell in line.rstrip("\n").split("\t")])
            elif not is_hpoa and (dated := re.match(r'"?#(?:version|date): *([\w-]+)', line)):
                version = dated[1]
            is_hpoa = is_hpoa or line.count("\t") >= len(COLUMNS) - 1
    if not is_hpoa or any(len(row) < len(COLUMNS) for row in rows):
        raise SymptomineError(
            f"The file in the hpoa setting needs {len(COLUMNS)} columns between tabs in every row."
        )
    return Annotations(
        version or "undated",
        [
            CuratedAnnotation(
                row[0], row[1], row[3], is_absent(row), row[7], _date(row[11]), row[4]
            )
            for row in rows
            if row[10] == "P"
        ],
    )


def _date(biocuration: str) -> str:
    return max(re.findall(r"\d{4}-\d\d-\d\d", biocuration), default="")
