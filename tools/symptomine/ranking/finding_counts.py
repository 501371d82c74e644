"""A family's counts within one scope, as the ranking reads them."""

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symptomine.counting.reading import ByHolding
from symptomine.counting.records import (
    BREADTH_SHIFT,
    DESCRIBED,
    RETRACTED,
    STUDY_SHIFT,
    Counts,
    Measure,
    Numbering,
)
from symptomine.extraction.claims import Standing
from symptomine.extraction.study import Study
from symptomine.store.facts import HOLDINGS, STANCES, STANDINGS, STUDIES, Integers

Flags = NDArray[np.bool_]


class _Table(NamedTuple):
    concept: Integers
    detail: Integers
    value: Integers
    # Definitions and reference pages are cited, but are not papers.
    is_paper: Flags
    is_stored: Flags


class FindingCounts:
    """Each array has a number for every one of `findings`, those with support, and the others."""

    def __init__(self, numbering: Numbering, counts: ByHolding, others: Iterable[str] = ()) -> None:
        self._numbering = numbering
        self._counts = counts or {HOLDINGS[0]: Counts.total([])}
        self._documents = self._table(Measure.DOCUMENTS)
        supported = np.flatnonzero(np.bincount(self._documents.concept)).tolist()
        self.findings = sorted({*others, *(numbering.ids[number] for number in supported)})
        # A finding that was never counted takes the number of no concept.
        self.numbers = np.array([numbering.numbers.get(id, 0) for id in self.findings], np.int64)

    def _table(self, measure: Measure) -> _Table:
        parts = []
        for (source, is_pack), counts in self._counts.items():
            concept, detail, value = counts.of(measure)
            is_paper, is_stored = (
                np.full(len(value), f) for f in (source != "reference", not is_pack)
            )
            parts.append((concept, detail, value, is_paper, is_stored))
        return _Table(*map(np.concatenate, zip(*parts, strict=True)))

    def _sum(self, table: _Table, weights: Integers | Flags | int = 1) -> Integers:
        sums = np.bincount(table.concept, table.value * weights, len(self._numbering.ids))
        return sums[self.numbers].astype(np.int64)

    def _flagged(self, table: _Table, flags: int, papers_only: bool) -> Flags:
        has_flags = table.detail & (flags | RETRACTED) == flags
        return np.asarray(has_flags & (table.is_paper | (not papers_only)))

    def documents(
        self, flags: int = 0, papers_only: bool = False, study: Study | None = None
    ) -> Integers:
        """Those that support the finding itself, and have all these flags."""
        table = self._documents
        is_counted = self._flagged(table, flags, papers_only)
        if study:
            is_counted &= table.detail % (1 << BREADTH_SHIFT) >> STUDY_SHIFT == STUDIES.index(study)
        return self._sum(table, is_counted)

    @cached_property
    def _implied(self) -> _Table:
        return self._table(Measure.IMPLIED)

    def with_narrower_forms(self, flags: int = 0, papers_only: bool = False) -> Integers:
        """Documents that support the finding or a narrower form, and have all these flags."""
        return self._sum(self._implied, self._flagged(self._implied, flags, papers_only))

    def independent_documents(self, flags: int) -> NDArray[np.float64]:
        """A document counts for less the more findings it supports: 1 over their square root."""
        table = self._documents
        thousandths = (1000 * 0.5 ** ((table.detail >> BREADTH_SHIFT) / 2)).astype(np.int64)
        return self._sum(table, thousandths * self._flagged(table, flags, False)) / 1000

    def usual_treatment_effects(self) -> Flags:
        """No document describes the disease with it, and more blame a treatment than support it.

        The few that seem to support such a finding are nearly always misread trials.
        """
        table = self._table(Measure.STANCES)
        blaming = self._sum(table, table.detail == STANCES.index("treatment_effect"))
        is_undescribed = self.with_narrower_forms(DESCRIBED) == 0
        return np.asarray(is_undescribed & (blaming > self.with_narrower_forms()))

    def describing_papers(self, findings: int = 2) -> int:
        """Papers that clearly describe at least this many symptoms or signs."""
        table = self._table(Measure.DESCRIBING)
        return int(table.value[table.is_paper & (table.detail >= findings)].sum())

    @cached_property
    def _sureness(self) -> _Table:
        return self._table(Measure.SURENESS)

    def rows(self, clear: bool = False, stored: bool = False) -> Integers:
        table = self._sureness
        return self._sum(table, (table.detail % 2 >= clear) & (table.is_stored | (not stored)))

    def mean_probabilities(self) -> NDArray[np.float64]:
        return (
            self._sum(self._sureness, self._sureness.detail // 2)
            / 1000
            / np.maximum(1, self.rows())
        )

    def best_probabilities(self) -> NDArray[np.float64]:
        best = np.zeros(len(self._numbering.ids), np.int64)
        np.maximum.at(best, self._sureness.concept, self._sureness.detail // 2)
        return best[self.numbers] / 1000

    @cached_property
    def _members(self) -> _Table:
        return self._table(Measure.MEMBERS)

    def members_with(
        self, findings: Collection[str], papers_only: bool = False, stored: bool | None = None
    ) -> list[str]:
        """The members of the family that have a supporting row of any of these.

        `stored` chooses between stored rows and packs' rows. By default both count.
        """
        table, ids = self._members, self._numbering.ids
        rows = np.flatnonzero(self._flags(findings)[table.concept])
        if papers_only:
            rows = rows[table.is_paper[rows]]
        if stored is not None:
            rows = rows[table.is_stored[rows] == stored]
        return [ids[member] for member in set(table.detail[rows].tolist())]

    def _flags(self, ids: Collection[str]) -> Flags:
        """For each concept's number, whether it is one of these."""
        flags, numbers = np.zeros(len(self._numbering.ids), np.bool_), self._numbering.numbers
        flags[[numbers[id] for id in ids if id in numbers]] = True
        return flags

    def is_supported_for(self, diseases: Collection[str]) -> Flags:
        return self._sum(self._members, self._flags(diseases)[self._members.detail]) > 0

    def different_members(self, among: Collection[str]) -> Integers:
        """For how many of these the papers support each finding."""
        table, size, is_among = self._members, len(self._numbering.ids), self._flags(among)
        pairs = np.sort(
            (table.concept * size + table.detail)[table.is_paper & is_among[table.detail]]
        )
        findings = pairs[np.diff(pairs, prepend=-1) != 0] // size
        return np.bincount(findings, minlength=size)[self.numbers]

    def supporting(self, standing: Standing = "human", papers_only: bool = False) -> int:
        """Documents that support any finding. Those that count in the scope are "human"."""
        table = self._table(Measure.SUPPORTING)
        has_standing = table.detail == STANDINGS.index(standing)
        return int(table.value[has_standing & (table.is_paper | (not papers_only))].sum())

    def papers_naming(self, share: float) -> tuple[int, set[str]]:
        """How many name the family, and the members that at least this share of them name."""
        table = self._table(Measure.NAMING)
        each = np.bincount(table.concept, table.value, 1)
        frequent = np.flatnonzero(each >= max(1, share * each[0])).tolist()
        return int(each[0]), {self._numbering.ids[number] for number in frequent if number}

    def sentences(self, finding: str | None = None) -> int:
        """Stored sentences that name the family and, if one is given, the finding too."""
        table = self._table(Measure.SENTENCES)
        number = self._numbering.numbers.get(finding, -1) if finding else 0
        return int(table.value[table.concept == number].sum())
