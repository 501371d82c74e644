"""Reviews as a file, and their merging into another index."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ValidationError

from symptomine.acquisition.reviewed_quotes import ReviewedQuotes, add_aliases, detached
from symptomine.curation.reviewing import change_reviews
from symptomine.library import Library
from symptomine.literature.editions import aliases_of
from symptomine.progress import Progress
from symptomine.store.protocol import WriteTransaction
from symptomine.store.reviews import Event, Review, Subject, in_force

FORMAT = 1
# About 200,000 reviews.
MAX_BYTES = 200_000_000
# A decision from the future would override every one that is made here until then.
_CLOCK_SKEW = timedelta(days=1)
# The fields that say what each kind of review is about.
_FIELDS: dict[Subject, set[str]] = {
    "association": {"disease", "symptom"},
    "quote": {"disease", "symptom", "document"},
    "frequency": {"disease", "symptom", "document", "detail"},
    "condition": {"disease", "symptom", "document", "detail"},
    "paper": {"disease", "document"},
    "term": set(),
    "pattern": set(),
}


class _Header(BaseModel):
    kind: Literal["symptomine reviews"]
    format: int


class _File(_Header):
    reviews: list[Review]


@dataclass
class Merge:
    added: int = 0
    # Already here, but confirmed or undone since in the other index.
    updated: int = 0
    unchanged: int = 0
    # Each is the review that stands, and the one that disagrees and is overridden by it.
    conflicts: list[tuple[Review, Review]] = field(default_factory=list)
    # Of those added or updated, the ones that do not apply to this index as it is.
    lapsed: list[Review] = field(default_factory=list)
    annotated: int = 0


def export_reviews(library: Library) -> tuple[str, int]:
    """The file's text, and the number of reviews in it."""
    with library.index.snapshot():
        reviews = library.index.reviews()
        papers = library.index.stored({r.document for r in reviews if r.document})
    for review in reviews:
        if not review.is_detached and (paper := papers.get(review.document or "")):
            add_aliases(review, aliases_of(paper.document))
    saved = _File(kind="symptomine reviews", format=FORMAT, reviews=reviews)
    return saved.model_dump_json(indent=1, exclude_defaults=True) + "\n", len(reviews)


def read_reviews(text: str) -> list[Review]:
    """Raises ValueError, with the cause."""
    try:
        if (found := _Header.model_validate_json(text).format) != FORMAT:
            raise ValueError(f"it has format {found}, and this release reads {FORMAT}; upgrade")
        return [_checked(review) for review in _File.model_validate_json(text).reviews]
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise ValueError(
            f"it is not a whole file from `review export` ({place or 'JSON'}: {problem['msg']})"
        ) from error


def _checked(review: Review) -> Review:
    given = {name for name in _FIELDS["frequency"] if getattr(review, name)}
    if given != _FIELDS[review.subject] or not (review.text.strip() or review.quote_digest):
        raise ValueError(f"review {review.id} lacks its disease, symptom, document or text")
    if review.subject == "paper" and review.accepts:
        raise ValueError(f"review {review.id} accepts a whole paper, which can only be rejected")
    for event in review.history:
        time = datetime.fromisoformat(event.at)
        if time.tzinfo is None or time > datetime.now(UTC) + _CLOCK_SKEW:
            raise ValueError(f"review {review.id} is dated in the future, or has no time zone")
        event.at = time.astimezone(UTC).isoformat(timespec="microseconds")
    review.status, review.reason = review.history[-1].status, None
    return review


def unknown_to(library: Library, reviews: Iterable[Review]) -> int:
    """How many of these the index lacks."""
    return len(set(map(_identity, reviews)) - set(map(_identity, library.index.reviews())))


def import_reviews(library: Library, incoming: Iterable[Review], progress: Progress) -> Merge:
    """Nothing is overwritten: histories are joined, and of two decisions the later stands."""
    merge, touched = Merge(), set[int]()

    def change(transaction: WriteTransaction) -> None:
        known = {_identity(review): review for review in transaction.reviews()}
        last_id, new = max((review.id for review in known.values()), default=0), []
        for review in incoming:
            if own := known.get(_identity(review)):
                if (history := _joined(own.history, review.history)) == own.history:
                    merge.unchanged += 1
                    continue
                own.history, own.status = history, history[-1].status
                merge.updated += 1
            else:
                last_id += 1
                own = known[_identity(review)] = review.model_copy(update={"id": last_id})
                merge.added += 1
                # The id may belong to another text here, so the paper has to prove itself.
                new += [detached(own)] if own.document else []
            transaction.put_review(own)
            touched.add(own.id)
        _attach(library, transaction, new)

    before = in_force(library.reviews)
    merge.annotated = change_reviews(library, change, progress)
    reviews = library.reviews
    merge.lapsed = [review for review in reviews if review.id in touched and review.reason]
    merge.conflicts = _conflicts(reviews, touched, {review.id for review in before})
    return merge


def _identity(review: Review) -> tuple[str, ...]:
    """Numbers differ between indexes and ids change, but a review is made only once."""
    first = review.history[0]
    thing = review.symptom or review.disease or review.text
    return first.at, first.by, review.subject, review.decision, thing


def _joined(ours: list[Event], theirs: list[Event]) -> list[Event]:
    if new := [event for event in theirs if event not in ours]:
        return [ours[0], *sorted(ours[1:] + new, key=lambda event: (event.at, event.status))]
    return ours


def _attach(library: Library, transaction: WriteTransaction, reviews: list[Review]) -> None:
    ids = {review.document for review in reviews if review.document}
    ids |= {alias for review in reviews for alias in review.document_aliases}
    ids |= {id for alias in ids for id, _ in transaction.owners(alias)}
    quotes = ReviewedQuotes(transaction)
    for _, paper in sorted(library.index.stored(ids).items()):
        quotes.attach(paper.document, paper.sentences)


def _conflicts(
    reviews: list[Review], touched: set[int], stood_before: set[int]
) -> list[tuple[Review, Review]]:
    """Where a review from the file and one that stood here decide one thing differently."""
    ours = {r.key: r for r in in_force(r for r in reviews if r.id in stood_before - touched)}
    conflicts = []
    for theirs in in_force(review for review in reviews if review.id in touched):
        own = ours.get(theirs.key)
        if own and own.verdict != theirs.verdict:
            [stands] = in_force([own, theirs])
            conflicts.append((stands, theirs if stands is own else own))
    return conflicts
