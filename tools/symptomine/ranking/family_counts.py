"""Where a family's counts come from: the stored records, less the rows that must not count."""

from collections.abc import Collection, Iterable
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter

from symptomine.counting.measures import Counted
from symptomine.counting.reading import within
from symptomine.extraction.claims import Association
from symptomine.extraction.relations.statement import Stance
from symptomine.library import Library
from symptomine.literature.document import Source
from symptomine.ranking.family import family_of
from symptomine.ranking.finding_counts import FindingCounts
from symptomine.store.facts import DocumentFacts, Holding
from symptomine.store.rows import EVERYTHING, Citation, Scope
from symptomine.vocabulary.concept import Concept

_DOCUMENT = attrgetter("document")


class FamilyCounts:
    def __init__(
        self, library: Library, disease: Concept, include_subtypes: bool, packs: tuple[Source, ...]
    ) -> None:
        self._library, self._disease, self._stored = library, disease.id, library.counts
        self.members = family_of(library, disease, include_subtypes, packs)
        # A disease with no subtypes has only the records that include them.
        self._with_subtypes = include_subtypes or not library.vocabulary.children(disease.id)

    @staticmethod
    def of(
        library: Library, disease: Concept, include_subtypes: bool, packs: tuple[Source, ...]
    ) -> "FamilyCounts":
        return library.remembered(
            ("family", disease.id, include_subtypes, packs),
            partial(FamilyCounts, library, disease, include_subtypes, packs),
            lambda family: len(family.members.ids) // 5,
        )

    def parts(self, scope: Scope, by_year: bool = False) -> list[Counted]:
        """Before any review. They may hold more than the scope."""
        records = self._stored.stored(self._disease, self._with_subtypes, scope, by_year)
        return [*self._unstored, *(() if self.members.namesakes else records)]

    @cached_property
    def _unstored(self) -> list[Counted]:
        index, family = self._library.index, self.members.ids
        if not self.members.namesakes:
            return self._stored.pending(self._disease, family)
        # Only a thin disease borrows its namesakes' papers, so that family is not stored.
        ids = set(index.documents_naming(family, EVERYTHING))
        ids |= {row.document for row in index.associations(family, packs=True)}
        return self._stored.counted(
            self._disease, family, ((1, f) for f in index.facts(ids).values())
        )

    def within(
        self, scope: Scope, corrections: Iterable[Counted], others: Iterable[str] = ()
    ) -> FindingCounts:
        parts = [*self.parts(scope), *corrections]
        return FindingCounts(self._stored.numbering, within(scope, parts), others)

    @cached_property
    def rejected_support(self) -> list[Association]:
        return self.rejected_rows(None, ["supports"])

    @cached_property
    def without_rejected_support(self) -> list[Counted]:
        return self.without(self.rejected_support)

    def rejected_rows(
        self, findings: Collection[str] | None, stances: Collection[Stance] | None = None
    ) -> list[Association]:
        index, decisions, family = self._library.index, self._library.decisions, self.members.ids
        rows, documents = [], set()
        for disease, finding, document in decisions.rejected(self._disease, [self._disease]):
            if disease not in family or (findings is not None and finding not in findings):
                continue
            if document:
                documents.add(document)
            else:
                diseases = family if disease == self._disease else [disease]
                rows += index.associations(diseases, [finding], stances, packs=True)
        return [
            row
            for row in {*rows, *self._claims(documents)}
            if (findings is None or row.finding in findings)
            and (stances is None or row.stance in stances)
            and decisions.rejection_of(row, self._disease)
        ]

    def without(self, rows: Collection[Association]) -> list[Counted]:
        """What corrects the counts for these rows: each of their documents is taken away, and is
        added again without them."""
        dropped, changes = set(rows), []
        claims = sorted(self._claims({row.document for row in rows}), key=_DOCUMENT)
        for _, group in groupby(claims, _DOCUMENT):
            facts = _facts_of(list(group))
            kept = [row for row in facts.claims if row not in dropped]
            changes += [(-1, facts), (1, facts._replace(claims=kept))]
        return self._stored.counted(self._disease, self.members.ids, changes) if changes else []

    def _claims(self, documents: Collection[str]) -> list[Association]:
        claims = self._library.index.claims(documents) if documents else []
        return [row for row in claims if row.disease in self.members.ids]


def _facts_of(rows: list[Association]) -> DocumentFacts:
    """Only the claims of one document, since leaving a row out changes nothing else."""
    row = rows[0]
    holding = Holding(row.source, isinstance(row, Citation))
    return DocumentFacts(holding, row.year, row.study, row.standing, 0, rows)
