"""A disease's findings in one group of patients, or at one stage."""

from dataclasses import replace
from math import exp, log

from symptomine.extraction.claims import Association, group_bits
from symptomine.extraction.clarity import is_clear
from symptomine.extraction.qualifiers.groups import Group
from symptomine.extraction.qualifiers.stages import Stage
from symptomine.library import Library
from symptomine.ranking.learned import Candidate
from symptomine.ranking.profile import DiseaseProfile, by_finding
from symptomine.ranking.quotes import papers_of
from symptomine.store.rows import Citation


class Subset:
    """The supporting claims that say so. Most claims name no group and no stage."""

    def __init__(
        self, library: Library, profile: DiseaseProfile, group: Group | None, stage: Stage | None
    ) -> None:
        self._profile, bits = profile, group_bits([group] if group else [])
        packs = bool(profile.scope.packs)
        self._rows = by_finding(
            row
            for row in library.index.associations(profile.family, None, ["supports"], packs)
            if row.groups & bits == bits and stage in (None, row.stage) and profile.admits(row)
        )
        self.papers = len(papers_of(row for rows in self._rows.values() for row in rows))

    def ranked(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those with a claim here, counted here.

        These claims are few, so each finding starts from its score for the whole disease.
        """
        found = [self._own(c) for c in candidates if c.finding.finding_id in self._rows]
        return sorted(found, key=lambda candidate: -candidate.score)

    def _own(self, candidate: Candidate) -> Candidate:
        rows = self._rows[candidate.finding.finding_id]
        papers, clear = papers_of(rows), list(filter(is_clear, rows))
        documents = len({row.document for row in rows})
        odds = log(candidate.score + 1e-9) - log(1 + 1e-9 - candidate.score) + log(documents / 2)
        return replace(
            candidate,
            score=1 / (1 + exp(-odds)),
            papers=len(papers),
            inherited_papers=len(papers - papers_of(filter(self._profile.is_direct, rows))),
            is_doubtful=not clear,
            is_quoted=not all(isinstance(row, Citation) for row in clear or rows),
        )

    def quotes(self, finding: str, limit: int) -> list[Association]:
        rows = (row for row in self._rows[finding] if not isinstance(row, Citation))
        return self._profile.clearest(rows, limit)

    def citations(self, finding: str, limit: int) -> list[Association]:
        rows = (row for row in self._rows[finding] if isinstance(row, Citation))
        return self._profile.clearest(rows, limit)
