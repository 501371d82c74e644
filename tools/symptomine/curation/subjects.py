"""What a review is about. Only what the index holds can be judged, so a slip is caught here."""

from collections.abc import Iterable

from symptomine.acquisition.removal import stored_id
from symptomine.errors import SymptomineError
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.literature.identifiers import document_id
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import papers_of
from symptomine.store.reviews import detail_of, sentence_digest
from symptomine.store.rows import Scope, Stored
from symptomine.vocabulary.concept import Concept

# Some of the fields of a `Review`.
Fields = dict[str, object]


def paper(library: Library, disease: Concept, document: str) -> Fields:
    """All that one paper says of a disease and its subtypes."""
    stored = _stored(library, document)
    family = DiseaseProfile(library, disease, Scope(), True).family
    rows = library.index.claims([stored.document.id]) if stored else []
    if not (stored and any(row.disease in family for row in rows)):
        raise SymptomineError(f"No quote from '{document}' in this index speaks of {disease.name}.")
    return {
        "subject": "paper",
        # If the paper leaves the index and returns, it is known by this sentence.
        "text": stored.sentence(0),
        "disease": disease.id,
        "document": stored.document.id,
        "names": {disease.id: disease.name},
    }


class Pair:
    """A disease and a finding, with what the papers say of the two."""

    def __init__(self, library: Library, disease: Concept, finding: Concept) -> None:
        self._library, self._disease, self._finding = library, disease, finding
        self._profile = DiseaseProfile(library, disease, Scope(), True)
        self._id, self._name = finding.finding_id, f"{finding.finding_name} in {disease.name}"
        family, forms = self._profile.family, library.vocabulary.descendants(self._id)
        self._rows = library.index.associations(family, {self._id, *forms})
        if not self._rows and library.index.associations(family, [self._id], packs=True):
            raise SymptomineError(
                f"Only a pack speaks of {self._name}, and a review needs the sentence. "
                "add_literature (`symptomine fetch`) gets the cited papers."
            )

    def association(self) -> Fields:
        if not self._rows:
            raise SymptomineError(f"No sentence in this index speaks of {self._name}.")
        counted = [r for r in self._rows if r.finding == self._id and r.stance == "supports"]
        return {
            "subject": "association",
            "text": self._name,
            "papers": len(papers_of(filter(self._profile.admits, counted))),
            **self._ids(self._id),
        }

    def quote(self, document: str, sentence: str | None) -> Fields:
        """With a sentence, it is that one or none. Otherwise it is the one that answers show."""
        stored, rows = self._paper(document)
        shown = [row for row in rows if _is_read(stored, row, sentence)]
        if not shown:
            raise SymptomineError(
                f"That sentence is not the quote of {stored.document.id} for {self._name}. The "
                "paper may have changed, so read its quote again."
            )
        # As explain_association shows them: a narrower form only where the finding has no support.
        supporting = [row for row in shown if row.stance == "supports"]
        own = [row for row in (shown if sentence else supporting) if row.finding == self._id]
        [quote] = self._profile.clearest(own or supporting or shown, 1)
        named = (row for row in rows if row.finding == quote.finding)
        return {"subject": "quote", **self._sentence(stored, quote, named)}

    def detail(
        self, document: str, sentence: str | None, is_frequency: bool, detail: str
    ) -> Fields:
        stored, _ = self._paper(document)
        subject = "frequency" if is_frequency else "condition"
        details = self._library.index.details(self._profile.family, is_frequency, self._id)
        stated = [each for each in details if each.quote.document == stored.document.id]
        rows = [
            each.quote
            for each in stated
            if detail_of(each) == detail and _is_read(stored, each.quote, sentence)
        ]
        if not rows:
            others = "; ".join(sorted(set(map(detail_of, stated)) - {detail}))
            raise SymptomineError(
                f"{stored.document.id} does not give the {subject} '{detail}' for {self._name}"
                + (f". It gives: {others}." if others else ".")
            )
        [quote] = self._profile.clearest(rows, 1)
        return {"subject": subject, "detail": detail, **self._sentence(stored, quote, rows)}

    def _paper(self, document: str) -> tuple[Stored, list[Association]]:
        stored = _stored(self._library, document)
        rows = [row for row in self._rows if stored and row.document == stored.document.id]
        if not (stored and rows):
            raise SymptomineError(
                f"No quote from '{document}' in this index speaks of {self._name}."
            )
        return stored, rows

    def _sentence(self, stored: Stored, quote: Association, rows: Iterable[Association]) -> Fields:
        others = {self._disease.id, *(namesake.id for namesake in self._profile.namesakes)}
        return {
            "text": stored.sentence(quote.sentence),
            "document": quote.document,
            "stance": quote.stance,
            "subtypes": sorted({row.disease for row in rows} - others),
            **self._ids(quote.finding),
        }

    def _ids(self, finding: str) -> Fields:
        disease, named = self._disease, self._library.vocabulary.known(finding) or self._finding
        names = {disease.id: disease.name, named.finding_id: named.finding_name}
        return {"disease": disease.id, "symptom": finding, "names": names}


def _stored(library: Library, document: str) -> Stored | None:
    stored = library.index.document(stored_id(library.index, document) or document)
    if not stored and library.index.cited([document_id(document)]):
        raise SymptomineError(
            f"A pack cites {document}, but a review needs its sentence. Get it with add_literature "
            "(`symptomine fetch --pmids`)."
        )
    return stored


def _is_read(stored: Stored, row: Association, sentence: str | None) -> bool:
    if sentence is None:
        return True
    return sentence_digest(stored.sentence(row.sentence)) == sentence_digest(sentence)
