"""How well a sentence serves as a quote."""

from symptomine.extraction.claims import Association
from symptomine.extraction.manifest import (
    CARRIED_FROM_ABSTRACT_PENALTY,
    CARRIED_FROM_TITLE_PENALTY,
    CARRIED_INTO_BODY_PENALTY,
    CLEAR_AT,
    COMFORTABLE_LENGTH,
    LENGTH_PENALTY,
    PRESUPPOSING_PENALTY,
)


def _sureness(row: Association) -> float:
    sureness = row.probability if row.stance in ("supports", "unrelated") else row.confidence
    sureness -= PRESUPPOSING_PENALTY * (not row.describes)
    if row.is_carried and row.source != "reference" and not row.in_table:
        if row.in_body:
            return sureness - CARRIED_INTO_BODY_PENALTY
        if row.named_in == 0:
            return sureness - CARRIED_FROM_TITLE_PENALTY
        return sureness - CARRIED_FROM_ABSTRACT_PENALTY
    return sureness


def is_clear(row: Association) -> bool:
    """Whether a sentence is sure enough to be the quote that a symptom is listed with."""
    return row.stance == "supports" and _sureness(row) >= CLEAR_AT


def clarity(row: Association) -> float:
    """A score for choosing quotes: clear support beats support, which beats other stances.

    Within each of those, a surer or a describing sentence scores more, and a long one less.
    """
    return (
        _sureness(row)
        + (row.stance == "supports")
        + is_clear(row)
        - LENGTH_PENALTY * max(0, row.sentence_length - COMFORTABLE_LENGTH)
    )
