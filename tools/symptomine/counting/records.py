"""The form in which counts are stored.

Everything is a count of something, so any set of documents can be added or taken away. What would
not add up, such as the best probability or the number of different subtypes, is kept as a count for
each value. A record is one disease's counts for one holding and some years.
"""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from symptomine.errors import SymptomineError
from symptomine.store.compression import compressed, decompressed
from symptomine.store.facts import Holding, Integers
from symptomine.store.protocol import CountsReader


class Measure(IntEnum):
    """What is counted, for which concept, and by which detail."""

    # Papers that name a member of the family; with no concept, any member.
    NAMING = 0
    # Documents that support any finding, by their standing. Those that count are "human".
    SUPPORTING = 1
    # Documents that support a finding, by their flags, their study and how many they support.
    DOCUMENTS = 2
    # Documents that support a finding or a narrower form, by their flags.
    IMPLIED = 3
    # Supporting rows of a finding, by twice their probability in thousandths, plus 1 if clear.
    SURENESS = 4
    # Supporting rows of a finding, by the member that they are about.
    MEMBERS = 5
    # Sentences that name the family and a finding; with no concept, the family.
    SENTENCES = 6
    # For the corpus alone: a finding's `Totals`, by the field.
    TOTALS = 7
    # The other documents that pair the family with a finding, by their first stance on it.
    STANCES = 8
    # Documents by how many symptoms and signs they clearly describe, up to `MOST_DESCRIBED`.
    DESCRIBING = 9


# A document's flags: it names the disease itself, it names a typical form, it describes, and it is
# retracted. Above them lie its study's number, and then log2 of how many findings it supports.
DIRECT, TYPICAL, DESCRIBED, RETRACTED = 1, 2, 4, 8
STUDY_SHIFT, BREADTH_SHIFT = 4, 7
MOST_DESCRIBED = 3


class Totals(NamedTuple):
    """Sums over each finding's rows for all diseases, in studies of people."""

    # Papers' rows: all of them, the supporting ones, and of those the carried ones and trials'.
    paired: Integers
    supported: Integers
    carried: Integers
    in_trials: Integers
    # The supporting rows of definitions and reference pages.
    defined: Integers


# A count's key is its measure, concept, detail and year within the record, from the highest bits.
_YEAR_BITS, CONCEPT_BITS, _MEASURE_BITS = 3, 19, 4
_CONCEPT_MASK, _MEASURE_SHIFT = (1 << CONCEPT_BITS) - 1, 2 * CONCEPT_BITS + _YEAR_BITS
KEY_BITS = _MEASURE_SHIFT + _MEASURE_BITS
# Several years share a record, since writing one costs more than its size does.
YEARS_PER_RECORD = 1 << _YEAR_BITS
# The period of the record that has every year. Period 0 holds the documents with no year.
ALL_YEARS = -1
# Stands for the disease in the records of the whole corpus, and for no concept in a key.
CORPUS = ""


def key_of(
    measure: Measure, concept: Integers | int, detail: Integers | int, year: Integers | int
) -> Integers:
    code = (measure << CONCEPT_BITS | concept) << CONCEPT_BITS | detail
    return np.asarray(code << _YEAR_BITS | year % YEARS_PER_RECORD)


class Address(NamedTuple):
    disease: str
    with_subtypes: bool
    holding: Holding
    # Such a record holds only what animal and cell work adds to the counts, or takes from them.
    is_preclinical: bool
    period: int

    def __str__(self) -> str:
        (source, is_pack), flags = self.holding, (self.with_subtypes, self.is_preclinical)
        return f"{self.disease} {source} {is_pack:d}{flags[0]:d}{flags[1]:d} {self.period}"


class Counts(NamedTuple):
    # In order, and with no count of 0.
    keys: Integers
    values: Integers

    @classmethod
    def summing(cls, keys: Integers, values: Integers) -> Self:
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        sums = np.add.reduceat(values[order], starts) if len(keys) else values
        return cls(keys[starts][sums != 0], sums[sums != 0])

    @classmethod
    def total(cls, parts: Sequence[Self]) -> Self:
        if len(parts) <= 1:
            return parts[0] if parts else cls(*np.zeros((2, 0), np.int64))
        return cls.summing(*map(np.concatenate, zip(*parts, strict=True)))

    def negated(self) -> Self:
        return type(self)(self.keys, -self.values)

    def in_years(self, period: int = 0, years: range | None = None) -> Self:
        """Summed over these years of a period's record, or over all of them."""
        keys, values = self
        if years is not None:
            year = period * YEARS_PER_RECORD + keys % YEARS_PER_RECORD
            is_wanted = (years.start <= year) & (year < years.stop)
            keys, values = keys[is_wanted], values[is_wanted]
        return self.summing(keys >> _YEAR_BITS << _YEAR_BITS, values)

    def of(self, measure: Measure) -> tuple[Integers, Integers, Integers]:
        """The concepts, details and values of one measure."""
        bounds = measure << _MEASURE_SHIFT, measure + 1 << _MEASURE_SHIFT
        part = slice(*self.keys.searchsorted(bounds))
        codes = self.keys[part] >> _YEAR_BITS
        return codes >> CONCEPT_BITS & _CONCEPT_MASK, codes & _CONCEPT_MASK, self.values[part]

    def by_year(
        self, measure: Measure, concept: int, period: int
    ) -> Iterator[tuple[int, int, int]]:
        """The year, the detail and the value of each count of one concept, in a period's record."""
        bounds = [key_of(measure, concept, 0, 0), key_of(measure, concept, _CONCEPT_MASK, 0)]
        part = slice(*self.keys.searchsorted(bounds))
        for key, value in zip(self.keys[part].tolist(), self.values[part].tolist(), strict=True):
            code, year = divmod(key, YEARS_PER_RECORD)
            yield period * YEARS_PER_RECORD + year, code & _CONCEPT_MASK, value

    def to_bytes(self) -> bytes:
        """The keys go as their differences, which repeat and so compress well."""
        columns = np.array(self, "<i8")
        columns[0, 1:] -= self.keys[:-1]
        return compressed(columns.tobytes())

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        steps, values = np.frombuffer(decompressed(content), "<i8").reshape(2, -1)
        return cls(steps.cumsum(), values)


class Numbering:
    """Concepts' numbers in the keys. A concept keeps the number that it got when first counted."""

    KEY = "concepts"

    def __init__(self, reader: CountsReader) -> None:
        self.numbers = _numbers(reader.counts([self.KEY]).get(self.KEY)).copy()
        self.ids = list(self.numbers)

    def to_bytes(self) -> bytes:
        return compressed("\n".join(self.ids).encode())

    def assign(self, id: str) -> int:
        if (number := self.numbers.setdefault(id, len(self.ids))) == len(self.ids):
            if number > _CONCEPT_MASK:
                raise SymptomineError(f"An index counts at most {_CONCEPT_MASK:,} concepts.")
            self.ids.append(id)
        return number


@lru_cache(2)
def _numbers(content: bytes | None) -> dict[str, int]:
    """Most writes number no new concept, so this outlasts them."""
    ids = decompressed(content).decode().split("\n") if content else [CORPUS]
    return {id: number for number, id in enumerate(ids)}
