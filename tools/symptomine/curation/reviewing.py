"""Propose, confirm and undo reviews, and bring the documents that they touch up to date."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import get_args

from symptomine.acquisition.ingest import ingest
from symptomine.curation.corrections import described
from symptomine.errors import SymptomineError
from symptomine.extraction.claims import Standing
from symptomine.library import Library
from symptomine.literature.document import Source
from symptomine.opening import open_library
from symptomine.progress import Progress
from symptomine.search.clauses import spellings_of
from symptomine.store.protocol import Index, WriteTransaction
from symptomine.store.reviews import Event, Review, Status, accepted_terms, confirmed_in_order
from symptomine.store.rows import Clause, Scope, Search
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.spelling import words_of

MAX_PROPOSALS = 5000
_EVERYTHING = Scope(get_args(Source), standings=get_args(Standing))


def event(status: Status, by: str, note: str | None = None) -> Event:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    return Event(status=status, by=by, at=now, note=note)


def propose(index: Index, review: Review) -> Review:
    """The same proposal again is the one that already waits."""
    with index.writing() as transaction:
        reviews = transaction.reviews()
        waiting = [other for other in reviews if other.status == "proposed"]
        apart = {"id", "history", "papers"}
        for other in waiting:
            is_same = other.model_dump(exclude=apart) == review.model_dump(exclude=apart)
            if is_same and other.history[0].by == review.history[0].by:
                return other
        if len(waiting) >= MAX_PROPOSALS:
            raise SymptomineError(
                f"{MAX_PROPOSALS:,} proposals wait. Decide some with `symptomine review`."
            )
        review = review.model_copy(update={"id": 1 + max((r.id for r in reviews), default=0)})
        transaction.put_review(review)
    return review


def settle(
    library: Library,
    ids: Sequence[int],
    status: Status,
    by: str,
    progress: Progress,
    note: str | None = None,
) -> tuple[list[Review], int]:
    """A person's word on these reviews. Also returns how many documents were annotated again."""
    for review in library.reviews if status == "confirmed" else ():
        if review.id in ids and review.status == "outdated":
            raise SymptomineError(
                f"Review {review.id} is outdated. {review.reason} Read the quote as it is now, and "
                "accept or reject that."
            )

    def change(transaction: WriteTransaction) -> None:
        reviews = {review.id: review for review in transaction.reviews()}
        if unknown := set(ids) - reviews.keys():
            raise SymptomineError(
                f"There is no review {min(unknown)}. `symptomine review --all` lists them."
            )
        named = [reviews[id] for id in ids]
        if status == "undone":
            named += _repeated_by(named, confirmed_in_order(reviews.values()))
        for review in named:
            # Confirming a review again puts it back above a later one.
            if review.status != status or status == "confirmed":
                review.status, review.history = status, [*review.history, event(status, by, note)]
                transaction.put_review(review)

    annotated = change_reviews(library, change, progress)
    current = {review.id: review for review in library.reviews}
    return [current[id] for id in ids], annotated


def _repeated_by(undone: list[Review], confirmed: list[Review]) -> list[Review]:
    """The decisions that these only repeat. Left alone, they would come back in their place."""
    repeated, ids = [], {review.id for review in undone}
    following: dict[tuple[str, str], tuple[object, ...]] = {}
    for review in reversed(confirmed):
        said = review.verdict, review.history[-1].by, review.digest
        if following.pop(review.key, None) == said:
            repeated.append(review)
        elif review.id not in ids:
            continue
        following[review.key] = said
    return repeated


def change_reviews(
    library: Library, change: Callable[[WriteTransaction], None], progress: Progress
) -> int:
    """Make the change, and annotate again the documents that have a term which it accepts or
    takes back. Returns how many those were."""
    index = library.index
    with index.writing() as transaction:
        before = accepted_terms(transaction.reviews())
        change(transaction)
        changed = set(before) ^ set(accepted_terms(transaction.reviews()))
        affected = {id for term in changed for id in _holding(index, term.name)}
        # Marked with the decision, so that `reindex` finishes the job if this process is killed.
        transaction.outdate(affected)
    if not affected:
        return 0
    library = open_library(library.settings, progress)
    stored = [found.document for _, found in sorted(index.stored(affected).items())]
    for built_in in (True, False):
        analysis = replace(library.analysis, scispacy=None) if built_in else library.analysis
        documents = [document for document in stored if document.is_built_in == built_in]
        ingest(
            index, library.vocabulary, documents, progress, None, 1, analysis, only_if_stored=True
        )
    return len(affected)


def decide(
    library: Library, review: Review, by: str, progress: Progress
) -> tuple[list[Review], int]:
    """A person's own review needs no second step."""
    return settle(library, [propose(library.index, review).id], "confirmed", by, progress)


def summary_of(vocabulary: Vocabulary, review: Review) -> str:
    def name(id: str | None, as_finding: bool = False) -> str:
        concept = vocabulary.known(id or "")
        if concept is None:
            return review.names.get(id or "", str(id))
        return concept.finding_name if as_finding else concept.name

    summary = f"{review.decision} the {review.subject}" + f" {review.detail} in" * bool(
        review.detail
    )
    summary += f' "{review.text}"' * bool(review.text)
    if review.subject == "paper":
        return f"{summary} ({review.document}) for all of {name(review.disease)}"
    if review.document:
        pair = f"{name(review.symptom, as_finding=True)} in {name(review.disease)}"
        summary += f" from {review.document}, read as {review.stance}, for {pair}"
    if review.synonym_of:
        return f"{summary} as a name of {name(review.synonym_of)} ({review.synonym_of})"
    if review.correction:
        return f"{summary}, corrected to {described(vocabulary, review.correction)}"
    return summary + f" as a new {review.kind}" * bool(review.kind)


def _holding(index: Index, name: str) -> set[str]:
    """The documents with a sentence that has each of the name's words, in any of its forms."""
    forms = [spellings_of(word) for word in words_of(name) if word.code and word.spelling.isalnum()]
    clauses = tuple(Clause(spellings[:1], spellings[1:]) for spellings in forms)
    typed = (Clause((name,)),)
    return {
        row.document
        for wanted in (clauses, typed)
        for row in index.search(
            Search(wanted, (), (), None, _EVERYTHING, 2**31, 0, exhaustive=True)
        ).rows
    }
