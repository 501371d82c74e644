"""Stored reviews, set against the terms and the sentences that the index has now."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from symptomine.extraction.claims import Association, QualifierRow
from symptomine.store.protocol import Index
from symptomine.store.reviews import Lapse, Review, detail_of, sentence_digest
from symptomine.store.rows import Stored
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary


class CheckedReview(NamedTuple):
    stored: Review
    # With today's ids, and with a lapse as its status if it no longer applies.
    current: Review
    # For the acceptance of a quote, the rows that have the very sentence that was read.
    read: frozenset[Association] = frozenset()
    # For a frequency or a condition, the rows that have the sentence and the figure that were read.
    details: frozenset[QualifierRow] = frozenset()
    # For a whole paper, its findings.
    findings: frozenset[str] = frozenset()


# Given diseases, whether frequencies are wanted, and a finding, this gives their rows.
_Details = Callable[[frozenset[str], bool, str], list[QualifierRow]]


def checked_reviews(index: Index, vocabulary: Vocabulary) -> list[CheckedReview]:
    reviews = index.reviews()
    quoted = {review.document for review in reviews if review.document}
    papers, claims = index.stored(quoted), defaultdict[str, list[Association]](list)
    for row in index.claims(quoted) if quoted else ():
        claims[row.document].append(row)
    details = cache(index.details)
    return [
        _checked(r, vocabulary, papers.get(r.document or ""), claims[r.document or ""], details)
        for r in reviews
    ]


def _checked(
    stored: Review,
    vocabulary: Vocabulary,
    paper: Stored | None,
    claims: list[Association],
    details: _Details,
) -> CheckedReview:
    current = _with_its_notes(stored)
    if not stored.disease:
        return CheckedReview(stored, current)
    disease, finding = (_concept(vocabulary, stored, id) for id in (stored.disease, stored.symptom))
    if not disease or (stored.symptom and not finding):
        gone = stored.symptom if disease else stored.disease
        return _lapsed(stored, current, "dormant", f"The vocabulary has no one term for {gone}.")
    current.disease, current.symptom = disease.id, finding.finding_id if finding else None
    current.subtypes = [s.id for s in map(vocabulary.replacement, stored.subtypes) if s]
    if not stored.document:
        return CheckedReview(stored, current)
    # A rejection also holds where only a pack cites the paper.
    if paper is None and (stored.accepts or stored.detail or not claims):
        return _lapsed(stored, current, "dormant", "Its paper is not in the index.")
    if paper and stored.is_detached:
        return _lapsed(
            stored, current, "outdated", "The document with its id does not have its sentence."
        )
    if stored.subject == "paper":
        named = {row.disease for row in claims}
        current.subtypes = sorted(id for id in named if disease.id in vocabulary.ancestors(id))
        return CheckedReview(stored, current, findings=frozenset(row.finding for row in claims))
    if paper and stored.detail:
        return _checked_detail(stored, current, paper, details)
    if not (paper and stored.accepts):
        return CheckedReview(stored, current)  # the paper is rejected, however it is worded
    rows = [row for row in claims if row.finding in (stored.symptom, current.symptom)]
    if read := frozenset(_as_accepted(stored, paper, rows)):
        return CheckedReview(stored, current, read)
    reason = "The sentence that was read is no longer the paper's quote, or has another stance."
    return _lapsed(stored, current, "outdated", reason)


def _with_its_notes(stored: Review) -> Review:
    """A copy whose `note` can stand under the name of whoever handled it last."""
    history = [stored.history[0].model_copy(update={"note": stored.note}), *stored.history[1:]]
    said = next((event for event in reversed(history) if event.note), history[-1])
    is_own = said.by == history[-1].by
    note = said.note if is_own else f"{said.by} wrote: {said.note}"
    return stored.model_copy(update={"history": history, "note": note})


def _checked_detail(
    stored: Review, current: Review, paper: Stored, details: _Details
) -> CheckedReview:
    read = frozenset(
        row
        for review in (stored, current)
        for row in details(
            frozenset([review.disease or "", *review.subtypes]),
            review.subject == "frequency",
            review.symptom or "",
        )
        if row.quote.document == stored.document
        and detail_of(row) == stored.detail
        and sentence_digest(paper.sentence(row.quote.sentence)) == stored.digest
    )
    if read or not stored.accepts:
        return CheckedReview(stored, current, details=read)
    reason = f"The sentence that was read no longer gives that {stored.subject}."
    return _lapsed(stored, current, "outdated", reason)


def _concept(vocabulary: Vocabulary, review: Review, id: str | None) -> Concept | None:
    """An imported vocabulary can be removed, and then only the name leads to its term."""
    if id is None:
        return None
    if concept := vocabulary.replacement(id):
        return concept
    named = vocabulary.by_name(review.names[id]) if id in review.names else []
    return named[0] if len(named) == 1 else None


def _as_accepted(review: Review, paper: Stored, rows: list[Association]) -> Iterable[Association]:
    digest = review.digest
    return (
        row
        for row in rows
        if row.stance == review.stance and sentence_digest(paper.sentence(row.sentence)) == digest
    )


def _lapsed(stored: Review, current: Review, lapse: Lapse, reason: str) -> CheckedReview:
    if stored.status == "undone":
        return CheckedReview(stored, current)
    return CheckedReview(stored, current.model_copy(update={"status": lapse, "reason": reason}))
