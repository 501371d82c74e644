"""From findings to the diseases that the literature gives them to.

A disease gets BM25's score, with findings for words and supporting papers for their counts: a
finding of few diseases says most, more papers add less and less, and a disease that is written
about with everything needs more of them.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log, sqrt
from typing import NamedTuple

from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.ranking.quotes import precedence
from symptomine.store.rows import Citation, Scope
from symptomine.vocabulary.concept import Concept

# Set on half of the `rare` set; `evals.differential` reports the other half apart.
_SATURATION, _BY_SIZE, _USUAL_ROWS = 0.5, 0.9, 30
_DOUBTFUL, _RELATED, _ABSENT = 0.5, 0.7, 0.5
# About how many diseases a large index describes.
_DISEASES = 8000
# A class with more members than this does not make them alike.
_WIDEST_CLASS = 400
_SHORTLIST = 600


@dataclass(slots=True)
class Support:
    """One disease's, for a finding and its narrower forms."""

    weight: float = 0.0
    papers: int = 0
    # The best of the clear ones, if there are any. A stored sentence goes before a citation.
    quote: Association | None = None


class Suggestion(NamedTuple):
    disease: Concept
    score: float
    # By the finding asked about. `near` has only doubtful support, or that of a related finding.
    matched: dict[Concept, Support]
    near: list[Concept]
    against: dict[Concept, Support]


@dataclass(slots=True)
class _Case:
    # For each finding, what it says and on how many papers.
    terms: list[tuple[float, float]] = field(default_factory=list)
    matched: dict[Concept, Support] = field(default_factory=dict)
    near: list[Concept] = field(default_factory=list)

    def score(self, rows: int) -> float:
        needed = _SATURATION * (1 - _BY_SIZE + _BY_SIZE * sqrt(rows / _USUAL_ROWS))
        return sum(worth * weight / (weight + needed) for worth, weight in self.terms)


def differential(
    library: Library, present: Sequence[Concept], absent: Sequence[Concept], scope: Scope
) -> list[Suggestion]:
    """The best first. Each has a clear quote for at least one of the findings."""
    cases: dict[str, _Case] = defaultdict(_Case)
    for finding in present:
        own = _support(library, finding.finding_id, scope)
        terms = _related(library, finding, scope)
        terms |= {id: (_rarity(own), support.weight) for id, support in own.items()}
        for id, term in terms.items():
            cases[id].terms.append(term)
            if id in own and own[id].quote:
                cases[id].matched[finding] = own[id]
            else:
                cases[id].near.append(finding)
    shortlist = sorted(
        (id for id, case in cases.items() if case.matched and _is_answer(library, id, present)),
        key=lambda id: (-cases[id].score(_USUAL_ROWS), id),
    )[:_SHORTLIST]
    sizes, suggestions = library.index.support_counts(shortlist, scope), []
    lacking = {finding: _support(library, finding.finding_id, scope) for finding in absent}
    for id in shortlist:
        case = cases[id]
        against = {f: own[id] for f, own in lacking.items() if id in own and own[id].quote}
        case.terms += [(-_ABSENT * _rarity(lacking[f]), s.weight) for f, s in against.items()]
        disease, score = library.vocabulary.concept(id), round(case.score(sizes[id]), 3)
        suggestions.append(Suggestion(disease, score, case.matched, case.near, against))
    return sorted(suggestions, key=lambda suggestion: (-suggestion.score, suggestion.disease.id))


def _rarity(support: dict[str, Support]) -> float:
    return log(1 + _DISEASES / (1 + len(support)))


def _related(library: Library, finding: Concept, scope: Scope) -> dict[str, tuple[float, float]]:
    """A finding of the same class counts as the class does, less a little."""
    vocabulary, terms = library.vocabulary, dict[str, tuple[float, float]]()
    for parent in vocabulary.parents(finding.finding_id):
        if parent.startswith("HP:") and len(vocabulary.descendants(parent)) <= _WIDEST_CLASS:
            found = _support(library, parent, scope)
            for id, support in found.items():
                term = _RELATED * _rarity(found), support.weight
                terms[id] = max(term, terms.get(id, term))
    return terms


def _is_answer(library: Library, id: str, present: Sequence[Concept]) -> bool:
    """A class such as "cancer" is none, and neither is one of the findings under another name."""
    vocabulary, disease = library.vocabulary, library.vocabulary.known(id)
    if disease is None or disease.is_vague:
        return False
    kinds = {disease.finding_id, *vocabulary.ancestors(disease.finding_id)}
    return not any(
        finding.finding_id == disease.finding_id
        or (disease.kind != "disease" and finding.finding_id in kinds)
        for finding in present
    )


def _support(library: Library, finding: str, scope: Scope) -> dict[str, Support]:
    def read() -> dict[str, Support]:
        decisions, found = library.decisions, defaultdict[str, Support](Support)
        weights: dict[tuple[str, str, bool], float] = defaultdict(float)
        forms = {finding, *library.vocabulary.descendants(finding)}
        for row in library.index.associations(None, forms, ["supports"], bool(scope.packs)):
            if not scope.admits(row) or decisions.rejection_of(row, row.disease):
                continue
            is_sure = decisions.is_sure(row, row.disease)
            key = row.disease, row.document, row.source != "reference"
            weights[key] = max(weights[key], 1 if is_sure else _DOUBTFUL)
            if is_sure:
                support = found[row.disease]
                support.quote = min(
                    filter(None, (row, support.quote)),
                    key=lambda r: (
                        isinstance(r, Citation),
                        r.finding != finding,
                        precedence(r, r.disease, decisions),
                    ),
                )
        for (disease, _, is_paper), weight in weights.items():
            found[disease].weight += weight
            found[disease].papers += is_paper
        return dict(found)

    return library.remembered(("support", finding, scope), read, len)
