"""What speaks for and against each listed disease, with the source that says so."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from symptomine.differential.case import Case
from symptomine.differential.features import findings_of
from symptomine.differential.links import counts, frequency_of, supporting_rows
from symptomine.differential.matching import broader_forms, frequencies
from symptomine.differential.model import Scores
from symptomine.differential.profiles import Profiles
from symptomine.differential.ranking import Suggestion
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.ranking.quotes import papers_of, precedence
from symptomine.store.rows import Citation, Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.curated import CuratedAnnotation

# A near reason rests on a broader finding: the patient has a dry cough, and the disease a cough.
Side = Literal["matched", "near", "against"]
# An absent finding that fewer of a disease's patients have says nothing against it.
_TELLING_IF_ABSENT = 0.25
# Among the reasons for a disease, an absent finding is shown as early as a fairly rare match.
_WEIGHT_OF_ABSENCE = 2.0


class Reason(NamedTuple):
    finding: Concept
    side: Side
    weight: float
    # At least one of these two is set. A stored sentence goes before a pack's citation.
    row: Association | None
    annotation: CuratedAnnotation | None
    papers: int


class Reasoner:
    """Finds the reasons for one case and one page of its diseases."""

    def __init__(
        self,
        library: Library,
        scope: Scope,
        profiles: Profiles,
        case: Case,
        scores: Scores,
        page: Sequence[Suggestion],
    ) -> None:
        self._vocabulary, self._decisions = library.vocabulary, library.decisions
        self._case, self._scores, self._has_curated = case, scores, scope.curated
        self._forms = {
            id: {id, *self._vocabulary.descendants(id)} & profiles.findings.keys()
            for id in (finding.finding_id for finding in findings_of(case) + case.absent)
        }
        self._shares = [frequencies(profiles, finding.finding_id) for finding in case.absent]
        wanted = set().union(*self._forms.values(), *map(self._vocabulary.ancestors, self._forms))
        self._rows = supporting_rows(library, scope, [s.disease.id for s in page], wanted)

    def reasons(self, suggestion: Suggestion) -> list[Reason]:
        """The reasons that have a source, in the order in which the findings were given."""
        return [reason for reason in self._reasons(suggestion) if reason.row or reason.annotation]

    def _reasons(self, suggestion: Suggestion) -> Iterator[Reason]:
        scores, disease = self._scores, suggestion.disease
        for row, finding in enumerate(findings_of(self._case)):
            place, id = (row, suggestion.number), finding.finding_id
            weight = float(scores.support[place])
            if scores.has[place]:
                yield self._reason(disease, finding, "matched", weight, self._forms[id])
            elif scores.has_broader[place] and row < len(self._case.present):
                yield self._reason(
                    disease, finding, "near", weight, broader_forms(self._vocabulary, id)
                )
        for finding, shares in zip(self._case.absent, self._shares, strict=True):
            if shares[suggestion.number] >= _TELLING_IF_ABSENT:
                forms = self._forms[finding.finding_id]
                yield self._reason(disease, finding, "against", _WEIGHT_OF_ABSENCE, forms)

    def _reason(
        self, disease: Concept, finding: Concept, side: Side, weight: float, forms: set[str]
    ) -> Reason:
        decisions, vocabulary = self._decisions, self._vocabulary

        def distance(id: str) -> int:
            """Nearer forms of the finding share more of its ancestors."""
            own = vocabulary.ancestors(finding.finding_id)
            return len(own ^ vocabulary.ancestors(id))

        rows = [row for row in self._rows.get(disease.id, ()) if row.finding in forms]
        row = min(
            (row for row in rows if decisions.is_sure(row, disease.id)),
            key=lambda r: (
                isinstance(r, Citation),
                distance(r.finding),
                precedence(r, disease.id, decisions),
            ),
            default=None,
        )
        curated = vocabulary.curated_findings(disease) if self._has_curated else {}
        annotation = min(
            (
                a
                for id in curated
                if id in forms
                for a in curated[id]
                if counts(a, disease.id, decisions)
            ),
            key=lambda a: (distance(a.finding), a.share is None, -frequency_of(a)),
            default=None,
        )
        return Reason(finding, side, weight, row, annotation, len(papers_of(rows)))
