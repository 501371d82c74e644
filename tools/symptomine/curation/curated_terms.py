"""Where a finding stands among the terms that HPO's curators have given a disease."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from symptomine.curation.annotations import CuratedAnnotation, read_annotations
from symptomine.curation.kindred_terms import KindredTerms
from symptomine.library import Library
from symptomine.vocabulary.concept import Concept

Group = Literal[
    "new",
    "more_specific",
    "contradicted",
    "confirmed",
    "less_specific",
    "related",
    "anecdotal",
    "changed",
]
ByTerm = dict[str, list[CuratedAnnotation]]


class Placement(NamedTuple):
    group: Group
    curated: list[CuratedAnnotation]
    reason: str | None = None


class CuratedTerms:
    def __init__(self, library: Library, disease: Concept) -> None:
        self._vocabulary = vocabulary = library.vocabulary
        own = {disease.id, *disease.xrefs}
        subtypes = filter(None, map(vocabulary.known, vocabulary.descendants(disease.id)))
        ids = own | {id for subtype in subtypes for id in subtype.xrefs}
        self.version, rows = read_annotations(library.settings.hpoa, ids)
        # These are the disease's own ids that have annotations.
        self.ids = sorted({row.disease for row in rows} & own)
        # These terms are newer than the vocabulary.
        self.unknown = {
            row.finding for row in rows if row.disease in own and not vocabulary.by_id(row.finding)
        }
        self.present = self._by_term(r for r in rows if r.disease in own and not r.is_absent)
        self._absent = self._by_term(r for r in rows if r.disease in own and r.is_absent)
        self._of_subtypes = self._by_term(
            r for r in rows if r.disease not in own and not r.is_absent
        )
        self._kindred = KindredTerms(vocabulary, {*self.present, *self._of_subtypes})

    def _by_term(self, rows: Iterable[CuratedAnnotation]) -> ByTerm:
        grouped = defaultdict(list)
        for row in rows:
            if found := self._vocabulary.by_id(row.finding):
                grouped[found[0].finding_id].append(row)
        return dict(grouped)

    def place(self, id: str) -> Placement:
        """For a finding that the literature supports."""
        present, above = self.present, self._vocabulary.ancestors(id)
        if id in present:
            return Placement("confirmed", present[id])
        if denied := ({id} | above) & self._absent.keys() - present.keys():
            reason = "Curated as absent, but the literature reports it."
            return Placement("contradicted", _rows(self._absent, denied), reason)
        below = self._vocabulary.descendants(id)
        if narrower := below & present.keys():
            return Placement("less_specific", _rows(present, narrower))
        of_subtypes = self._of_subtypes
        if terms := of_subtypes.keys() & {id} or of_subtypes.keys() & below:
            return Placement("related", _rows(of_subtypes, terms), "Curated for a subtype.")
        for curated in (present, of_subtypes):
            if broader := above & curated.keys():
                nearest = broader - {
                    i for each in broader for i in self._vocabulary.ancestors(each)
                }
                return Placement("more_specific", _rows(curated, nearest))
        if alike := self._kindred.of(id):
            rows = _rows(present, alike) or _rows(of_subtypes, alike)
            return Placement("related", rows, "A curated term may mean the same.")
        return Placement("new", [])


def _rows(curated: ByTerm, terms: Iterable[str]) -> list[CuratedAnnotation]:
    return [row for term in sorted(terms) for row in curated.get(term, ())]
