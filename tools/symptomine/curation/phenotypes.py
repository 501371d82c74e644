"""What phenotype.hpoa is to say of one finding. Only a person's review raises a row above IEA."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from symptomine.conditions.pooling import studies_of
from symptomine.curation.corrections import ONSETS
from symptomine.extraction.claims import Association, QualifierRow
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES
from symptomine.store.reviews import Review, detail_of

_EVERY = 2**31


@dataclass
class Phenotype:
    """The columns of one row that are about the finding."""

    hpo_id: str
    references: list[str]
    evidence: Literal["IEA", "TAS", "PCS"]
    frequency: str = ""
    onset: str = ""
    sex: str = ""
    modifiers: list[str] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)

    @property
    def particulars(self) -> tuple[object, ...]:
        return self.frequency, self.onset, self.sex, self.modifiers

    def correct(self, review: Review) -> None:
        if given := review.correction:
            self.hpo_id, self.onset = given.hpo_id or self.hpo_id, given.onset or self.onset
            self.frequency = f"{given.n}/{given.total}" if given.total else self.frequency
            self.sex = given.sex or self.sex


# A sentence's accepted quote, figure and conditions: each review, with its detail if it has one.
_Accepted = list[tuple[Review, Association, QualifierRow | None]]


def phenotypes_of(profile: DiseaseProfile, finding: str) -> list[Phenotype]:
    """As in HPO's file, each patient count has its own row. So has each accepted sentence."""
    return [row for row in _Rows(profile, finding).all() if row.hpo_id.startswith("HP:")]


class _Rows:
    def __init__(self, profile: DiseaseProfile, finding: str) -> None:
        self._profile, self._finding = profile, finding
        self._decisions, self._disease = profile.decisions, profile.disease.id
        self._pair = self._decisions.on_pair(self._disease, finding)
        # A frequency in a subtype is not reported for the parent disease.
        self._counts = {
            study.quote.document: study
            for study in studies_of(profile, finding)
            if study.n is not None
            and study.total
            and profile.is_direct(study.quote)
            and self._cites(study.quote)
        }

    def all(self) -> list[Phenotype]:
        rows = self._signed()
        counted = {row.references[0] for row in rows if row.frequency}
        read = {row.references[0] for row in rows}
        for document, study in self._counts.items():
            if document not in counted:
                rows.append(self._row([study.quote], "IEA"))
                rows[-1].frequency = detail_of(study)
        sure = self._profile.sure_quotes(self._finding, _EVERY)
        unread = [quote for quote in sure if self._cites(quote) and quote.document not in read]
        if self._pair and not (unread or read):
            unread = [*filter(self._cites, self._profile.quotes(self._finding, _EVERY))][:1]
        if self._pair and unread:
            rows.append(self._row(unread, "TAS"))
            rows[-1].correct(self._pair)
            rows[-1].reviews.append(self._pair)
        elif uncounted := [quote for quote in unread if quote.document not in self._counts]:
            rows.append(self._row(uncounted, "IEA"))
        return rows

    def _cites(self, quote: Association) -> bool:
        is_borrowed = any(quote.disease == namesake.id for namesake in self._profile.namesakes)
        return quote.document.startswith(("PMID:", "MONDO:")) and not is_borrowed

    def _row(self, quotes: list[Association], evidence: Literal["IEA", "TAS", "PCS"]) -> Phenotype:
        chosen = self._pair and self._pair.correction and self._pair.correction.hpo_id
        references = [quote.document for quote in quotes[:MAX_QUOTES]]
        return Phenotype(chosen or self._finding, references, evidence)

    def _signed(self) -> list[Phenotype]:
        """A row that says no more than another of its paper would count that paper twice."""
        rows = [row for each in self._accepted_sentences() if (row := self._signed_row(each))]
        bare = self._row([], "TAS")
        if self._pair:
            bare.correct(self._pair)
        rows.sort(key=lambda row: (row.references, row.particulars == bare.particulars))
        kept: list[Phenotype] = []
        for row in rows:
            same = (k for k in kept if (k.references, k.hpo_id) == (row.references, row.hpo_id))
            first = next(same, None)
            if first and row.particulars in (bare.particulars, first.particulars):
                first.reviews += row.reviews
            else:
                kept.append(row)
        return kept

    def _accepted_sentences(self) -> list[_Accepted]:
        decisions, profile = self._decisions, self._profile
        sentences = defaultdict[tuple[str, int], _Accepted](list)
        for review, quote, detail in decisions.accepted_sentences(self._finding):
            is_in_force = detail is not None or decisions.on_quote(quote, self._disease) is review
            is_ours = quote.disease in profile.family and profile.admits(quote)
            if is_in_force and is_ours and self._cites(quote):
                sentences[quote.document, quote.sentence].append((review, quote, detail))
        return [sentences[place] for place in sorted(sentences)]

    def _signed_row(self, accepted: _Accepted) -> Phenotype | None:
        quote = accepted[0][1]
        row = self._row([quote], "TAS" if quote.study in ("review", "definition") else "PCS")
        if self._pair:
            row.correct(self._pair)
        for review, _, detail in accepted:
            row.reviews.append(review)
            # Accepting a quote covers a count only if that stands in the same sentence.
            stated = detail or self._counts.get(quote.document)
            if stated and stated.quote.sentence == quote.sentence:
                self._add(row, stated)
        for review in row.reviews:
            row.correct(review)
        # A sentence that denies or doubts the finding gives a row only with a count, such as 0/9.
        return row if quote.stance == "supports" or row.frequency else None

    def _add(self, row: Phenotype, detail: QualifierRow) -> None:
        term = detail.term or ""
        if detail.type == "frequency":
            if self._profile.is_direct(detail.quote) and not detail.label:
                row.frequency = detail_of(detail)
        elif term in ONSETS:
            row.onset = term
        elif term.startswith("HP:") and term not in row.modifiers:
            row.modifiers.append(term)
