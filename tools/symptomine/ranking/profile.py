"""Everything that an index holds on one disease, within one scope."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from symptomine.counting.families import typical_subtypes
from symptomine.counting.reading import undated
from symptomine.counting.records import TYPICAL
from symptomine.extraction.claims import Association, QualifierRow
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.ranking.family import Kin
from symptomine.ranking.family_counts import FamilyCounts
from symptomine.ranking.finding_counts import FindingCounts, Flags
from symptomine.ranking.quotes import clearest
from symptomine.store.facts import Integers
from symptomine.store.reviews import Review
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.curated import CuratedAnnotation

# A subtype that this share of the family's papers name is the disease as most people meet it.
_MAJOR_SHARE = 0.15
# A finding of this many different subtypes is the family's, not one member's.
_SHARED_BY = 3
# With fewer papers that describe a disease, which symptoms they happen to name is mostly chance.
_THIN_BELOW = 10

ByFinding = dict[str, list[Association]]


class LeftOut(NamedTuple):
    # Supporting documents, by the reason.
    documents: Mapping[str, int]
    rejections: list[Review]


class DiseaseProfile:
    def __init__(
        self, library: Library, disease: Concept, scope: Scope, include_subtypes: bool
    ) -> None:
        self._library, self.disease, self.scope = library, disease, scope
        self.decisions = library.decisions
        self.family_counts = FamilyCounts.of(library, disease, include_subtypes, scope.packs)
        self.family, self.namesakes = self.family_counts.members
        self.curated = self._annotations() if scope.curated else {}
        self.counts = self._counts_within(scope, self.curated)
        self.papers, frequent = self.counts.papers_naming(_MAJOR_SHARE)
        # The members that speak for the disease by themselves.
        self.major = {disease.id, *(namesake.id for namesake in self.namesakes)}
        self.major |= self.typical(frequent)
        self.kin = Kin(library.vocabulary, disease, self.family)

    def _annotations(self) -> dict[str, Sequence[CuratedAnnotation]]:
        """HPO's, less those of the findings that a person has rejected."""
        found = self._library.vocabulary.curated_findings(self.disease)
        reviews = {id: self.decisions.on_pair(self.disease.id, id) for id in found}
        return {id: found[id] for id, review in reviews.items() if not review or review.accepts}

    def _counts_within(self, scope: Scope, others: Iterable[str] = ()) -> FindingCounts:
        family = self.family_counts
        return family.within(scope, family.without_rejected_support, others)

    def rejections_of(self, rows: Iterable[Association]) -> list[Review]:
        found = (self.decisions.rejection_of(row, self.disease.id) for row in rows)
        return list({review.id: review for review in found if review}.values())

    @property
    def rejections(self) -> list[Review]:
        """The reviews that take a supporting row away."""
        return self.rejections_of(self.family_counts.rejected_support)

    @property
    def is_thin(self) -> bool:
        return self.counts.describing_papers() < _THIN_BELOW

    def typical(self, members: Iterable[str]) -> set[str]:
        return typical_subtypes(self._library.vocabulary, self.disease.id, members)

    def is_direct(self, row: Association) -> bool:
        return row.disease == self.disease.id

    def admits(self, row: Association) -> bool:
        return self.scope.admits(row) and not self.decisions.rejection_of(row, self.disease.id)

    def left_out(self, rows: Collection[Association] | None = None) -> LeftOut:
        """What the scope and the reviews keep out of these rows, or of all the disease's."""
        scope, counts = self.scope, Counter[str]()
        if rows is None:
            counts["preclinical"] = self.counts.supporting("preclinical")
            counts["retracted"] = self.counts.supporting("retracted")
            if scope.has_years:
                of_no_year = self._counts_within(undated(scope))
                counts["undated"] = of_no_year.supporting(papers_only=True)
                counts["reference"] = of_no_year.supporting() - counts["undated"]
            return LeftOut(+counts, self.rejections)
        rejections, reasons, counted = {}, {}, set()
        for row in rows:
            if review := self.decisions.rejection_of(row, self.disease.id):
                if scope.admits(row):
                    rejections[review.id] = review
            elif row.stance != "supports" or not scope.has_source_of(row):
                continue
            elif scope.admits(row):
                counted.add(row.document)
            elif scope.spans(row.year):
                reasons[row.document] = str(row.standing)
            elif row.year is None and row.standing in scope.standings:
                reasons[row.document] = "reference" if row.source == "reference" else "undated"
        counts.update(reason for document, reason in reasons.items() if document not in counted)
        return LeftOut(counts, list(rejections.values()))

    @cached_property
    def rows(self) -> ByFinding:
        """The stored ones, of every stance. Reading them takes time in proportion to the papers."""
        return by_finding(filter(self.admits, self._library.index.associations(self.family)))

    def rows_on(self, findings: Collection[str]) -> list[Association]:
        """The stored ones, with those that are rejected."""
        rows = self._library.index.associations(self.family, findings)
        return sorted(filter(self.scope.admits, rows), key=lambda row: row[:3])

    def quotes(self, finding: str, limit: int) -> list[Association]:
        """The best stored rows in support, one for each document."""
        members = self.counts.members_with([finding], stored=True)
        return self.best(members, finding, "supports", self.scope.stored, limit, self.admits)

    def citations(self, finding: str, limit: int) -> list[Association]:
        """The packs' best rows in support, one for each document."""
        members = self.counts.members_with([finding], stored=False)
        return self.best(members, finding, "supports", self.scope.of_packs, limit, self.admits)

    def best(
        self,
        members: Collection[str],
        finding: str,
        stance: Stance,
        scope: Scope,
        limit: int,
        counts: Callable[[Association], bool],
    ) -> list[Association]:
        """Of the rows that count, one for each document. The scope has stored ones or citations."""
        accepted = self.decisions.accepted_rows(finding, stance)
        found = [r for r in accepted if r.disease in self.family and scope.admits(r) and counts(r)]
        # The disease's own rows are read apart, since they go before a subtype's equal ones.
        for diseases in ({self.disease.id} & set(members), set(members) - {self.disease.id}):
            wanted, rows = limit, list[Association]()
            # A row may be rejected, or be the second of its document.
            while diseases and len({row.document for row in rows}) < limit:
                read = self._library.index.clearest(diseases, finding, stance, scope, wanted)
                rows = [row for row in read if counts(row)]
                if len(read) < wanted:
                    break
                wanted *= 4
            found += rows
        return self.clearest(found, limit)

    def is_sure(self, row: Association) -> bool:
        return self.decisions.is_sure(row, self.disease.id)

    def sure_quotes(self, finding: str, limit: int) -> list[Association]:
        """Those that are clear, or that a person has accepted."""
        return list(takewhile(self.is_sure, self.quotes(finding, limit)))

    def clearest(self, rows: Iterable[Association], limit: int) -> list[Association]:
        return clearest(rows, self.disease.id, self.decisions, limit)

    def frequencies(self, finding: str) -> list[QualifierRow]:
        """A minor subtype's frequency is not its parent's."""
        stated = self._library.index.details(self.major, True, finding)
        return self.decisions.as_reviewed(d for d in stated if self.admits(d.quote))

    def conditions(self, finding: str | None = None) -> list[QualifierRow]:
        stated = self._library.index.details(self.family, False, finding)
        return self.decisions.as_reviewed(d for d in stated if self.admits(d.quote))

    def with_own_support(self) -> Flags:
        """For each finding of the counts."""
        counts = self.counts
        members = counts.members_with(counts.findings, papers_only=True)
        return is_own_support(
            counts.is_supported_for(self.major),
            counts.different_members(self.typical(members)),
            counts.documents(TYPICAL, papers_only=True),
        )


def is_own_support(
    for_a_major: Flags | bool, members: Integers | int, papers: Integers | int
) -> Flags:
    """Whether the support is more than the word of one or two minor subtypes."""
    return np.asarray(for_a_major | (np.minimum(members, papers) >= _SHARED_BY))


def by_finding(rows: Iterable[Association]) -> ByFinding:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.finding].append(row)
    return dict(grouped)
