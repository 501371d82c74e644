"""What an ingest, a fetch or a sync did."""

from pydantic import Field

from symptomine.acquisition.ingest import IngestReport
from symptomine.queries.notes import count
from symptomine.queries.tool import Result

_SKIPPED = {
    "deleted": "PubMed has deleted them",
    "superseded": "a newer or fuller record of each paper is stored",
    "published": "they are preprints of papers that are stored",
}


class IngestSummary(Result):
    added: int
    updated: int
    unchanged: int
    removed: int
    skipped: int
    broken: int = Field(description="Records, or ends of files, that could not be read.")
    skipped_because: dict[str, int] = Field(
        default={}, description="deleted, superseded or published."
    )
    without_abstract: int = Field(default=0, description="Of those added.")
    in_other_languages: int = Field(default=0, description="Stored, but cannot be read.")
    notes: list[str]

    @staticmethod
    def of(report: IngestReport) -> "IngestSummary":
        outcomes = {str(outcome): number for outcome, number in report.outcomes.items()}
        skipped = {reason: outcomes[reason] for reason in _SKIPPED if outcomes.get(reason)}
        notes = [f"Skipped {count(n, 'record')}: {_SKIPPED[why]}." for why, n in skipped.items()]
        if apart := outcomes.get("kept_apart", 0):
            notes.append(
                f"Stored as new: {count(apart, 'record')} with the id or the file of an unrelated "
                "text, which is kept too. For your own ids and files, `ingest --replace` replaces."
            )
        if foreign := report.in_other_languages:
            notes.append(
                f"Stored {count(foreign, 'record')} in a language other than English or Chinese. "
                "Most findings and negations in such text are missed: add a translation."
            )
        return IngestSummary(
            added=outcomes.get("added", 0) + apart,
            updated=outcomes.get("updated", 0),
            unchanged=outcomes.get("unchanged", 0),
            removed=outcomes.get("removed", 0),
            skipped=sum(skipped.values()),
            broken=report.broken,
            skipped_because=skipped,
            without_abstract=report.without_abstract,
            in_other_languages=report.in_other_languages,
            notes=notes,
        )
