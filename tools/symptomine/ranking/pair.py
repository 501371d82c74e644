"""The evidence on one disease having one finding, from the counts and a few rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from symptomine.counting.reading import holdings_of
from symptomine.counting.records import DIRECT, RETRACTED, TYPICAL, Measure
from symptomine.extraction.claims import Association
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.ranking import verdicts
from symptomine.ranking.profile import DiseaseProfile, LeftOut, is_own_support
from symptomine.store.facts import STANCES, Holding
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept


class _Count(NamedTuple):
    holding: Holding
    is_preclinical: bool
    year: int | None
    detail: int
    documents: int


class PairEvidence:
    """A focal seizure is a seizure, so support for a narrower form counts. Its absence does not."""

    def __init__(self, library: Library, profile: DiseaseProfile, finding: Concept) -> None:
        self._index, self._profile, self._id = library.index, profile, finding.finding_id
        self._scope, family = profile.scope, profile.family_counts
        self.review = profile.decisions.on_pair(profile.disease.id, self._id)
        self.is_curated = self._id in profile.curated
        self._forms = {self._id, *library.vocabulary.descendants(self._id)}
        self._rejected = family.rejected_rows(self._forms)
        corrections = family.without([row for row in self._rejected if not self._is_kept(row)])
        self._counts = family.within(self._scope, corrections)
        with_animals = replace(self._scope, standings=("human", "preclinical"))
        parts = [*family.parts(with_animals, by_year=True), *corrections]
        number, holdings = library.counts.numbering.numbers.get(self._id), holdings_of(self._scope)
        self._implied, self._others = (
            [
                _Count(part.holding, part.is_preclinical, year or None, detail, documents)
                for part in (parts if number else ())
                if part.holding in holdings
                for year, detail, documents in part.counts.by_year(
                    measure, number or 0, part.period
                )
            ]
            for measure in (Measure.IMPLIED, Measure.STANCES)
        )
        self._support = [c for c in self._in_scope(self._implied) if c.detail != RETRACTED]
        self._stance_of = cache(self._first_stance)

    def _in_scope(self, counts: Iterable[_Count]) -> list[_Count]:
        with_animals = "preclinical" in self._scope.standings
        return [c for c in counts if self._scope.spans(c.year) and c.is_preclinical <= with_animals]

    def _is_kept(self, row: Association) -> bool:
        """The rows of a rejected pair stay, for whoever would undo that."""
        profile = self._profile
        return profile.decisions.rejection_of(row, profile.disease.id) in (None, self.review)

    @property
    def papers(self) -> dict[Stance, int]:
        others = self._in_scope(self._others)
        papers = {
            stance: _papers(count for count in others if count.detail == number)
            for number, stance in enumerate(STANCES)
        }
        papers["supports"] = _papers(self._support)
        return papers

    @property
    def supporting_documents(self) -> int:
        return sum(count.documents for count in self._support)

    @property
    def stored_documents(self) -> int:
        """Of every stance."""
        counts = self._support + self._in_scope(self._others)
        return sum(count.documents for count in counts if not count.holding.is_pack)

    @property
    def inherited_papers(self) -> int:
        return _papers(count for count in self._support if not count.detail & DIRECT)

    @property
    def papers_on_narrower_forms(self) -> int:
        own = dict(
            zip(self._counts.findings, self._counts.documents(papers_only=True), strict=True)
        )
        return _papers(self._support) - int(own.get(self._id, 0))

    @property
    def papers_by_year(self) -> Counter[int | None]:
        years = Counter[int | None]()
        for count in self._support:
            years[count.year] += _papers([count])
        return +years

    @property
    def has_own_support(self) -> bool:
        counts, profile = self._counts, self._profile
        members = counts.members_with(self._forms, papers_only=True)
        return bool(
            is_own_support(
                not profile.major.isdisjoint(counts.members_with(self._forms)),
                len(profile.typical(members)),
                _papers(count for count in self._support if count.detail & TYPICAL),
            )
        )

    @property
    def is_raised(self) -> bool:
        """Whether any document hedges it."""
        hedged = (c for c in self._in_scope(self._others) if STANCES[c.detail] == "hedged")
        return sum(count.documents for count in hedged) > 0

    @property
    def has_a_clear_row(self) -> bool:
        clear = zip(self._counts.findings, self._counts.rows(clear=True).tolist(), strict=True)
        return any(rows for finding, rows in clear if finding in self._forms)

    @property
    def is_usually_a_treatment_effect(self) -> bool:
        flags = zip(self._counts.findings, self._counts.usual_treatment_effects(), strict=True)
        return bool(dict(flags).get(self._id))

    @property
    def left_out(self) -> LeftOut:
        scope, reasons = self._scope, Counter[str]()
        for count in self._implied:
            is_counted = not count.is_preclinical or "preclinical" in scope.standings
            if count.detail == RETRACTED:
                reasons["retracted"] += count.documents * scope.spans(count.year)
            elif scope.spans(count.year):
                reasons["preclinical"] += count.documents * (not is_counted)
            elif count.year is None and is_counted:
                is_paper = count.holding.source != "reference"
                reasons["undated" if is_paper else "reference"] += count.documents
        rejected = (row for row in self._rejected if self._bears_on_it(row))
        return LeftOut(+reasons, self._profile.rejections_of(rejected))

    def _bears_on_it(self, row: Association) -> bool:
        is_on_it = row.finding == self._id or (
            row.finding in self._forms and row.stance == "supports"
        )
        return is_on_it and row.disease in self._profile.family and self._scope.admits(row)

    def _first_stance(self, document: str) -> Stance:
        rows = filter(self._is_kept, filter(self._bears_on_it, self._index.claims([document])))
        return min((row.stance for row in rows), key=STANCES.index)

    def _counts_for_its_stance(self, row: Association) -> bool:
        """A paper with several rows, for several subtypes, goes under the first of its stances."""
        is_kept = self._bears_on_it(row) and self._is_kept(row)
        return is_kept and (row.stance == "supports" or self._stance_of(row.document) == row.stance)

    @property
    def objections(self) -> list[Association]:
        profile, packs = self._profile, bool(self._scope.packs)
        if not self.papers["negated"]:
            return []
        negated = self._index.associations(profile.major, [self._id], ["negated"], packs)
        return [
            row for row in verdicts.objections(profile, negated) if self._counts_for_its_stance(row)
        ]

    def best(self, scope: Scope, limit: int) -> list[Association]:
        """Rows in support, and half as many of each other stance but unrelated."""
        profile, counts = self._profile, self._counts_for_its_stance
        if not (scope.sources or scope.packs):
            return []

        def supporting(form: str) -> list[Association]:
            members = self._counts.members_with([form])
            return profile.best(members, form, "supports", scope, limit, counts)

        rows = supporting(self._id)
        if len(rows) < limit:
            quoted, forms = {row.document for row in rows}, self._forms & set(self._counts.findings)
            rest = [row for form in forms for row in supporting(form) if row.document not in quoted]
            rows += profile.clearest(rest, limit - len(rows))
        stances = {STANCES[count.detail] for count in self._in_scope(self._others)}
        for stance in (stance for stance in STANCES if stance in stances - {"unrelated"}):
            rows += profile.best(
                profile.family, self._id, stance, scope, max(1, limit // 2), counts
            )
        return rows


def _papers(counts: Iterable[_Count]) -> int:
    """A definition is cited, but is not a paper."""
    return sum(count.documents for count in counts if count.holding.source != "reference")
