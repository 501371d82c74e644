"""Findings as rows of HPO's `phenotype.hpoa`."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence

from symptomine.curation.annotations import read_annotations
from symptomine.curation.phenotypes import phenotypes_of
from symptomine.export.subsets import Only, subset_of
from symptomine.export.table import Listed, Selection
from symptomine.library import Library
from symptomine.ranking.learned import Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.store.imports import imported
from symptomine.store.reviews import Review
from symptomine.vocabulary.cache import SOURCES
from symptomine.vocabulary.catalogues import CATALOGUES
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import as_id

_ORCID = re.compile(r"(?i)(?:orcid[: ]*|(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class HpoaRows:
    def __init__(
        self,
        library: Library,
        listed: Sequence[Listed],
        selection: Selection,
        only: Collection[Only] = (),
    ) -> None:
        self._library, self._only, self._limit = library, only, selection.limit
        # A curator signs what a paper says, so a row needs its sentence.
        self._scope, self._include_subtypes = selection.scope.stored, selection.include_subtypes
        ids = {id for item in listed if item.disease for id in item.disease.xrefs}
        rows = read_annotations(library.settings.hpoa, ids).rows
        self._labels = {row.disease: row.disease_name for row in rows}
        # The date is the index's last change, so that the same index always gives the same file.
        self._date = library.index.state()[:10]
        # This counts the findings with no HPO term, or with no paper that the format can cite.
        self.left_out = 0

    @property
    def header(self) -> dict[str, str]:
        """The lines that HPO's own file opens with."""
        about = "Each row was accepted by a person." if "accepted" in self._only else None
        release = _hpo_release(self._library)
        return {
            "description": f'"Mined from the literature. {about or "IEA rows are unreviewed."}"',
            "version": self._date,
            "hpo-version": f"http://purl.obolibrary.org/obo/hp/releases/{release}/hp.json",
        }

    def rows_of(self, item: Listed, cited: set[str]) -> Iterator[list[str]]:
        if item.problem or not item.disease:
            return
        library, disease = self._library, item.disease
        id = _database_id(None if item.is_obsolete else as_id(item.query), disease, self._labels)
        name = " ".join(self._labels.get(id, disease.name).split())
        profile = DiseaseProfile(library, disease, self._scope, self._include_subtypes)
        accepted = subset_of(library, profile, ["accepted"])
        if self._only:
            findings = subset_of(library, profile, self._only)
        else:
            ranked = (c for c in Ranking(library, profile).candidates if not c.is_doubtful)
            # What a person has accepted is written even where the ranking has no place for it.
            findings = list(dict.fromkeys([*(c.finding.finding_id for c in ranked), *accepted]))
        for finding in findings[: self._limit]:
            rows = phenotypes_of(profile, finding)
            rows = [row for row in rows if row.reviews or "accepted" not in self._only]
            # A finding that only curators give has nothing to be left out.
            is_due = finding in accepted or bool(profile.sure_quotes(finding, 1))
            self.left_out += is_due and not rows
            for row in rows:
                cited.update(row.references)
                curators = [f"HPO:symptomine[{self._date}]", *map(_signature, row.reviews)]
                yield [
                    *(id, name, "", row.hpo_id, ";".join(row.references), row.evidence, row.onset),
                    *(row.frequency, row.sex.upper(), ";".join(row.modifiers), "P"),
                    ";".join(dict.fromkeys(curators)),
                ]


def _hpo_release(library: Library) -> str:
    """The release date of an imported hp.obo, or else of the installed one."""
    versions = (item.version or "" for item in imported(library.index))
    dates = (_DATE.search(version) for version in versions if version.startswith("hp/"))
    return max((date[0] for date in dates if date), default=SOURCES["HPO"])


def _database_id(typed: str | None, disease: Concept, labels: Mapping[str, str]) -> str:
    """Choose the catalogue id that was typed, or else the only annotated OMIM or Orphanet id."""
    if typed and typed.startswith(CATALOGUES) and typed in disease.xrefs:
        return typed
    for prefix in ("OMIM:", "ORPHA:"):
        ids = [id for id in disease.xrefs if id.startswith(prefix) and id in labels]
        if len(ids) == 1:
            return ids[0]
    return disease.id


def _signature(review: Review) -> str:
    last = review.history[-1]
    by, day = unicodedata.normalize("NFC", last.by).strip(), last.at[:10]
    if orcid := _ORCID.fullmatch(by):
        return f"ORCID:{orcid[1].upper()}[{day}]"
    name = re.sub(r"[^\w.-]+", "_", by.removeprefix("HPO:"))
    return f"HPO:{name}[{day}]"
