"""A disease's findings in the literature, set against HPO's annotations of it."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import get_args

from symptomine.curation.annotations import CuratedAnnotation
from symptomine.curation.attested import Attested, attested_findings
from symptomine.curation.curated_terms import CuratedTerms
from symptomine.curation.curated_terms import Group as Group
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.ranking import verdicts
from symptomine.ranking.profile import DiseaseProfile, by_finding
from symptomine.ranking.quotes import papers_of
from symptomine.store.reviews import Review
from symptomine.vocabulary.concept import Concept


@dataclass
class Difference:
    finding: Concept
    group: Group
    curated: list[CuratedAnnotation] = field(default_factory=list)
    reason: str | None = None
    # To be quoted in place of the clearest in support.
    rows: list[Association] | None = None


class Comparison:
    def __init__(self, library: Library, profile: DiseaseProfile) -> None:
        self._library, self._profile = library, profile
        self.curated = CuratedTerms(library, profile.disease)
        self.disputed = self._disputed()

    @cached_property
    def _clear(self) -> list[Attested]:
        return [each for each in attested_findings(self._library, self._profile) if not each.doubt]

    @cached_property
    def _terms(self) -> list[Concept]:
        return [each.finding for each in self._clear if each.finding.finding_id.startswith("HP:")]

    @property
    def outside_hpo(self) -> int:
        return len(self._clear) - len(self._terms)

    @cached_property
    def not_found(self) -> list[Concept]:
        vocabulary, met = self._library.vocabulary, {term.finding_id for term in self._terms}
        met |= {id for each in met for id in vocabulary.ancestors(each)} | self.disputed.keys()
        return [vocabulary.concept(id) for id in sorted(self.curated.present.keys() - met)]

    def groups(self) -> dict[Group, list[Difference]]:
        """The clearly quoted HPO terms, the best attested first. `changed` is left empty."""
        groups: dict[Group, list[Difference]] = {group: [] for group in get_args(Group)}
        ids = {term.finding_id for term in self._terms} - self.disputed.keys()
        undisputed = (each for each in self._clear if each.finding.finding_id in ids)
        for difference in (*self.disputed.values(), *map(self.place, undisputed)):
            groups[difference.group].append(difference)
        return groups

    def place(self, attested: Attested) -> Difference:
        finding, id = attested.finding, attested.finding.finding_id
        placed = self.disputed.get(id) or Difference(finding, *self.curated.place(id))
        is_anecdotal = placed.group == "new" and attested.is_anecdotal
        return Difference(finding, "anecdotal") if is_anecdotal else placed

    def _disputed(self) -> dict[str, Difference]:
        profile, present, disputed = self._profile, self.curated.present, {}
        for id, rows in by_finding(filter(profile.admits, profile.rows_on(present))).items():
            stances = verdicts.by_stance(rows)
            against = verdicts.objections(profile, stances["negated"])
            if verdicts.is_disputed(against, len(papers_of(stances["supports"]))):
                reason = f"Curated as present; {len(papers_of(against))} papers report its absence."
                finding = self._library.vocabulary.concept(id)
                disputed[id] = Difference(finding, "contradicted", present[id], reason, against)
        return disputed

    def changes(self, since: datetime, by_own_review: bool) -> list[Difference]:
        """Papers that came in since then, reviewed pairs that have lost some, and newer rows.

        With `by_own_review`, a finding that was judged before then counts from that day, so that
        a decision on one finding does not hide what has happened to another.
        """
        vocabulary, judged = self._library.vocabulary, self._judged
        ids = [*(term.finding_id for term in self._terms), *sorted(self.curated.present), *judged]
        days = {id: since for id in ids if vocabulary.known(id)}
        if by_own_review:
            days |= {id: min(since, _time_of(judged[id])) for id in days if id in judged}
        return self._changed(days)

    def changes_to_judged(self) -> list[Difference]:
        """What has happened to each finding since a person last decided on it."""
        return self._changed({id: _time_of(review) for id, review in self._judged.items()})

    @cached_property
    def _judged(self) -> dict[str, Review]:
        return {
            review.symptom: review
            for review in self._profile.decisions.reviews
            if review.disease == self._profile.disease.id
            and review.subject == "association"
            and review.symptom
        }

    def _changed(self, days: dict[str, datetime]) -> list[Difference]:
        # A rejected pair is here too, since a new paper is a reason to look again.
        rows = self._profile.rows_on(days) if days else []
        grouped = by_finding(row for row in rows if row.stance in ("supports", "negated"))
        papers: dict[datetime, set[str]] = {day: set() for day in days.values()}
        for id, own in grouped.items():
            papers[days[id]] |= papers_of(own)
        index = self._library.index
        added = {day: index.added_since(ids, day.timestamp()) for day, ids in papers.items()}
        changes = (
            self._change(id, grouped.get(id, []), added[day], day) for id, day in days.items()
        )
        return [change for change in changes if change.reason]

    def _change(
        self, id: str, rows: list[Association], added: set[str], since: datetime
    ) -> Difference:
        profile, review, reasons = self._profile, self._judged.get(id), []
        unread = [row for row in rows if not profile.decisions.on_quote(row, profile.disease.id)]
        new = [row for row in unread if row.document in added]
        for stance, words in (("supports", "in support"), ("negated", "against")):
            if count := len(papers_of(row for row in new if row.stance == stance)):
                reasons.append(f"New papers {words}: {count}.")
        now = len(papers_of(row for row in rows if row.stance == "supports"))
        if review and review.papers and now < review.papers:
            reasons.append(f"It had {review.papers} papers in support when judged; now {now}.")
        curated = self.curated.present.get(id, [])
        if (latest := max((row.date for row in curated), default="")) > f"{since:%Y-%m-%d}":
            reasons.append(f"HPO annotated it on {latest}.")
        finding = self._library.vocabulary.concept(id)
        return Difference(finding, "changed", curated, " ".join(reasons), new or None)


def _time_of(review: Review) -> datetime:
    return datetime.fromisoformat(review.history[-1].at)
