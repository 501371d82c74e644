"""Decisions made on the page, and reviews as it shows them."""

from pydantic import BaseModel, Field

from symptomine.curation.corrections import ONSETS, described
from symptomine.curation.reviewing import decide, settle, summary_of
from symptomine.errors import SymptomineError
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.patterns.words import SYMPTOM
from symptomine.queries.citations import Evidence, cite
from symptomine.queries.corpus_status import census_of
from symptomine.queries.record_review import ASSISTANT, persons_review
from symptomine.queries.search_evidence import SearchEvidence, search_evidence
from symptomine.store.reviews import Review, Status, detail_of, in_force, sentence_digest, waiting
from symptomine.store.rows import Citation
from symptomine_server.review.call import Call, Json
from symptomine_server.review.names import term_of
from symptomine_server.review.worklist import profile_of

# The finding's own page has all the others.
_QUOTES = 10


class _Settling(BaseModel):
    id: int
    status: Status
    note: str | None = Field(default=None, max_length=2000)


def desk(call: Call) -> Json:
    """What every view needs."""
    return {
        "by": call.by,
        "state": call.library.index.state(),
        "waiting": len(waiting(call.library.reviews)),
        "documents": census_of(call.library).documents,
        "onsets": ONSETS,
    }


def deciding(call: Call) -> list[Json]:
    review = persons_review(call.library, call.given, call.by)
    return _with_standing(call.library, decide(call.library, review, call.by, call.job.progress)[0])


def settling(call: Call) -> list[Json]:
    """Gives the review, and then any other that stands in its place."""
    library, asked = call.library, _Settling.model_validate(call.given)
    note = (asked.note or "").strip() or None
    [review], _ = settle(library, [asked.id], asked.status, call.by, call.job.progress, note)
    others = [r for r in in_force(library.reviews) if r.key == review.key and r.id != review.id]
    return _with_standing(library, [review, *others])


def every_review(call: Call) -> list[Json]:
    return _with_standing(call.library, call.library.reviews)


def one_review(call: Call) -> Json:
    library, id = call.library, call.number("id")
    review = next((review for review in library.reviews if review.id == id), None)
    if review is None:
        raise SymptomineError(f"There is no review {id}.")
    quotes = [quote.model_dump(mode="json") for quote in _evidence(library, review)]
    return _with_standing(library, [review])[0] | {"evidence": quotes}


def shown(library: Library, review: Review) -> Json:
    vocabulary, correction = library.vocabulary, review.correction
    return review.model_dump(exclude_defaults=True) | {
        "summary": summary_of(vocabulary, review),
        "by": review.history[-1].by,
        "by_assistant": review.history[0].by == ASSISTANT,
        "corrected": correction and described(vocabulary, correction),
        "term": correction and correction.hpo_id and term_of(vocabulary, correction.hpo_id),
    }


def _with_standing(library: Library, reviews: list[Review]) -> list[Json]:
    applied = {review.id for review in in_force(library.reviews)}
    waits = {review.id for review in waiting(library.reviews)}
    return [
        shown(library, review) | {"in_force": review.id in applied, "waits": review.id in waits}
        for review in reviews
    ]


def _evidence(library: Library, review: Review) -> list[Evidence]:
    """The sentences that a review is about, rejected or not."""
    if not review.disease:
        phrases = " ".join(
            f'"{part}"' for part in review.text.replace('"', "").split(SYMPTOM) if part.strip()
        )
        return search_evidence(library, SearchEvidence(query=phrases, limit=_QUOTES)).evidence
    if not (disease := library.vocabulary.known(review.disease)):
        return []
    profile = profile_of(library, disease)
    if not review.document:
        return cite(library, profile.clearest(profile.rows_on([review.symptom or ""]), _QUOTES))
    rows = [row for row in library.index.claims([review.document]) if not isinstance(row, Citation)]
    if review.detail:
        details = library.index.details(
            profile.family, review.subject == "frequency", review.symptom
        )
        rows = [d.quote for d in details if detail_of(d) == review.detail]

    def is_meant(row: Association) -> bool:
        is_on_it = row.finding == review.symptom if review.symptom else row.stance != "unrelated"
        return is_on_it and row.document == review.document and row.disease in profile.family

    quotes = cite(library, [row for row in rows if is_meant(row)])
    read = [q for q in quotes if review.symptom and sentence_digest(q.sentence) == review.digest]
    return read[:1] or quotes
