"""Choose the quotes that a reader sees first."""

from collections.abc import Iterable

from symptomine.index.rows import Association

# Past this length a sentence is mostly about other things.
_COMFORTABLE_LENGTH = 220


def clarity(row: Association, disease: str) -> float:
    """Sureness, less a little for each step that the reader has to take."""
    sureness = row.probability if row.stance in ("supports", "unrelated") else row.confidence
    return (
        sureness
        + (row.stance == "supports")
        - 0.08 * row.is_carried
        - 0.15 * (row.disease != disease)
        - 0.0002 * max(0, row.sentence_length - _COMFORTABLE_LENGTH)
    )


def clearest(rows: Iterable[Association], disease: str, limit: int) -> list[Association]:
    """At most one from each document."""
    chosen: dict[str, Association] = {}
    for row in sorted(rows, key=lambda r: (-clarity(r, disease), r.document, r.disease, r.finding)):
        if len(chosen) == limit:
            break
        chosen.setdefault(row.document, row)
    return list(chosen.values())


def papers_of(rows: Iterable[Association]) -> set[str]:
    """A definition is cited, but is not a paper."""
    return {row.document for row in rows if row.source != "reference"}
