"""What the reviews that are in force do to pairs, papers, quotes, frequencies and conditions."""

from collections.abc import Iterable, Iterator, Sequence

from symptomine.extraction.claims import Association, QualifierRow
from symptomine.extraction.clarity import is_clear
from symptomine.extraction.relations.statement import Stance
from symptomine.store.review_status import CheckedReview
from symptomine.store.reviews import Review, in_force


class Decisions:
    """In each method, `asked` is the disease of the question."""

    def __init__(self, checked: Sequence[CheckedReview] = ()) -> None:
        self._checked = {each.stored.id: each for each in checked}
        self.reviews = [r for r in in_force(each.current for each in checked) if r.disease]
        self._by_key = {
            (disease, each.symptom, each.document): review
            for review in self.reviews
            if review.subject in ("association", "quote")
            # Until a reindex, the rows have a replaced term's former id.
            for each in (self._checked[review.id].stored, review)
            for disease in (each.disease, *each.subtypes)
        }
        # A rejected paper counts as a rejection of each of its quotes, whatever was said of them.
        self._by_key |= {
            (disease, finding, review.document): review
            for review in self.reviews
            for finding in self._checked[review.id].findings
            for disease in (review.disease, *review.subtypes)
        }
        self._by_detail = {row: r for r in self.reviews for row in self._checked[r.id].details}
        self._accepted: dict[str | None, set[str | None]] = {}
        for review in self.reviews:
            if review.accepts and review.stance in (None, "supports"):
                self._accepted.setdefault(review.disease, set()).add(review.symptom)

    def on_pair(self, disease: str, finding: str) -> Review | None:
        return self._by_key.get((disease, finding, None))

    def accepted(self, disease: str) -> set[str | None]:
        """The findings of which a person has accepted the pair or a quote in its support."""
        return self._accepted.get(disease, set())

    def on_quote(self, row: Association, asked: str) -> Review | None:
        if not self._by_key:
            return None
        found = self._by_key.get((row.disease, row.finding, row.document))
        # A quote on a namesake may be judged for the narrower disease alone.
        if not found and (found := self._by_key.get((asked, row.finding, row.document))):
            found = found if found.disease == asked else None
        # An acceptance signs one sentence, and not what the paper says of a subtype elsewhere.
        is_unread = found and found.accepts and row not in self._checked[found.id].read
        return None if is_unread else found

    def on_detail(self, detail: QualifierRow) -> Review | None:
        return self._by_detail.get(detail)

    def as_reviewed(self, details: Iterable[QualifierRow]) -> list[QualifierRow]:
        """Frequencies and conditions, less the rejected ones, and with the corrected counts."""
        judged = ((detail, self.on_detail(detail)) for detail in details)
        return [corrected(d, review) for d, review in judged if not review or review.accepts]

    def is_sure(self, row: Association, asked: str) -> bool:
        """Whether a supporting row that is not rejected may be the quote of a listed symptom."""
        return is_clear(row) or self.on_quote(row, asked) is not None

    def accepted_rows(self, finding: str, stance: Stance) -> list[Association]:
        read = (self._checked[r.id].read for r in self.reviews if r.symptom == finding)
        return [row for rows in read for row in rows if row.stance == stance]

    def accepted_sentences(
        self, finding: str
    ) -> Iterator[tuple[Review, Association, QualifierRow | None]]:
        """Each accepted quote, frequency and condition of a finding, the earliest first."""
        for review in self.reviews:
            if review.symptom == finding and review.accepts:
                checked = self._checked[review.id]
                yield from ((review, row, None) for row in sorted(checked.read))
                yield from ((review, each.quote, each) for each in sorted(checked.details))

    def rejection_of(self, row: Association, asked: str) -> Review | None:
        """A pair that is rejected for a disease stays with its subtypes, which may have it."""
        if not self._by_key:
            return None
        pairs = (self.on_pair(disease, row.finding) for disease in (asked, row.disease))
        reviews = (self.on_quote(row, asked), *pairs)
        return next((review for review in reviews if review and not review.accepts), None)

    def rejected(self, asked: str | None, family: Iterable[str]) -> set[tuple[str, str, str]]:
        """The rejections as (disease, finding, document), with no document for a whole pair."""
        return {
            (each, finding or "", document or "")
            for (disease, finding, document), review in self._by_key.items()
            if not review.accepts
            for each in (family if disease == asked == review.disease else [disease])
            if each
        }


def corrected(detail: QualifierRow, review: Review | None) -> QualifierRow:
    given = review.correction if review and detail.type == "frequency" else None
    if given is None or given.n is None or given.total is None:
        return detail
    percent = round(100 * given.n / given.total, 1)
    return detail._replace(n=given.n, total=given.total, percent=percent)
