"""HPO's annotations of diseases, from a `phenotype.hpoa` file."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from symptomine.errors import SymptomineError
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.hpo import ANNOTATIONS, data_file, is_absent
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import candidates

COLUMNS = (
    "database_id", "disease_name", "qualifier", "hpo_id", "reference", "evidence", "onset",
    "frequency", "sex", "modifier", "aspect", "biocuration",
)  # fmt: skip


class Annotation(NamedTuple):
    disease: str
    disease_name: str
    finding: str
    is_absent: bool
    frequency: str
    date: str


class Annotations(NamedTuple):
    version: str
    rows: list[Annotation]


def read_annotations(path: Path | None, diseases: Collection[str]) -> Annotations:
    """The phenotypes of these ids. With no path, from the installed file."""
    version, rows, is_hpoa = "", [], False
    try:
        with (path or data_file(ANNOTATIONS)).open(encoding="utf-8-sig") as lines:
            for line in lines:
                if line.partition("\t")[0].strip('"') in diseases:
                    rows.append([cell.strip('"') for cell in line.rstrip("\n").split("\t")])
                elif not is_hpoa and (dated := re.match(r'"?#(?:version|date): *([\w-]+)', line)):
                    version = dated[1]
                is_hpoa = is_hpoa or line.count("\t") >= len(COLUMNS) - 1
    except (OSError, UnicodeDecodeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise SymptomineError(f"The file in the hpoa setting cannot be read: {reason}.") from error
    if not is_hpoa or any(len(row) < len(COLUMNS) for row in rows):
        raise SymptomineError(
            f"The file in the hpoa setting needs {len(COLUMNS)} columns between tabs in every row."
        )
    return Annotations(
        version or "undated",
        [
            Annotation(
                row[0], row[1], row[3], is_absent(row), row[7], max(_dates(row[11]), default="")
            )
            for row in rows
            if row[10] == "P"
        ],
    )


def of_disease(
    vocabulary: Vocabulary, disease: Concept, rows: list[Annotation]
) -> list[Annotation]:
    """Mondo links some ids to several diseases. The annotations' own name then decides."""
    own = {
        id
        for id, name in {row[:2] for row in rows}
        if vocabulary.by_id(id) == [disease] or disease in candidates(vocabulary, name)
    }
    return [row for row in rows if row.disease in own]


def _dates(biocuration: str) -> list[str]:
    return re.findall(r"\d{4}-\d\d-\d\d", biocuration)
