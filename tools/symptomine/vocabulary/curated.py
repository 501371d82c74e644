"""HPO's annotations of diseases, as the compiled vocabulary keeps them.

Each OMIM, Orphanet or DECIPHER entry is one block of text with a line for each annotation, since
a row for each would take seconds to write and to read.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

# HPO's frequency terms, each with its label and the middle of its range.
_FREQUENCY_TERMS = {
    "HP:0040280": ("Obligate (100%)", 1.0),
    "HP:0040281": ("Very frequent (80-99%)", 0.895),
    "HP:0040282": ("Frequent (30-79%)", 0.545),
    "HP:0040283": ("Occasional (5-29%)", 0.17),
    "HP:0040284": ("Very rare (1-4%)", 0.025),
    "HP:0040285": ("Excluded (0%)", 0.0),
}
PHENOTYPE, CLINICAL_COURSE, INHERITANCE = "P", "C", "I"


class CuratedAnnotation(NamedTuple):
    # The OMIM, ORPHA or DECIPHER id that curators annotated.
    source: str
    finding: str
    references: tuple[str, ...]
    # As curators wrote it: "12/30", "45%" or "Very frequent (80-99%)". It is "" if they gave none.
    frequency: str
    share: float | None
    # How many patients `share` was counted in, where curators gave a count.
    patients: int | None
    # Whether curators record that the disease lacks the finding, or saw it in no patient.
    is_absent: bool
    # The HPO id of the finding's own onset, or "".
    onset: str
    # "male" or "female" for a finding of one sex only, or "".
    sex: str


def compiled_line(row: list[str], finding: str, is_absent: bool) -> str:
    """The line for a row of `phenotype.hpoa`, whose term now has the id `finding`."""
    return f"{row[10]}\t{finding}\t{row[4]}\t{row[7]}\t{'-' * is_absent}\t{row[6]}\t{row[8]}"


def parse_block(source: str, block: str, aspect: str = PHENOTYPE) -> Iterator[CuratedAnnotation]:
    for line in block.split("\n"):
        if line[0] == aspect:
            _, finding, references, frequency, absent, onset, sex = line.split("\t")
            yield CuratedAnnotation(
                source,
                finding,
                tuple(references.split(";")),
                *_read_frequency(frequency),
                bool(absent),
                onset,
                sex.lower(),
            )


@cache
def _read_frequency(written: str) -> tuple[str, float | None, int | None]:
    if written in _FREQUENCY_TERMS:
        return *_FREQUENCY_TERMS[written], None
    if written.endswith("%"):
        return written, float(written[:-1]) / 100, None
    cases, _, patients = written.partition("/")
    if patients and int(patients):
        return written, min(1.0, int(cases) / int(patients)), int(patients)
    return "", None, None
