"""Findings as rows of HPO's `phenotype.hpoa`. Only a person's review raises a row above IEA."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

from symptomine.conditions.pooling import studies_of
from symptomine.curation.annotations import read_annotations
from symptomine.export.table import Listed, Selection, findings_of
from symptomine.extraction.claims import Association
from symptomine.library import Library
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES
from symptomine.store.reviews import Review
from symptomine.vocabulary.catalogues import CATALOGUES
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.resolution import as_id

_EVERY = 2**31


class HpoaRows:
    def __init__(self, library: Library, listed: Sequence[Listed], selection: Selection) -> None:
        # A curator signs what a paper says, so a row needs its sentence.
        self._library, self._selection = library, selection._replace(scope=selection.scope.stored)
        ids = {id for item in listed if item.disease for id in item.disease.xrefs}
        rows = read_annotations(library.settings.hpoa, ids).rows
        self._labels = {row.disease: row.disease_name for row in rows}
        # The date is the index's last change, so that the same index always gives the same file.
        self._mined = f"HPO:symptomine[{library.index.state()[:10]}]"
        # This counts the findings with no HPO term, or with no paper that the format can cite.
        self.left_out = 0

    def rows_of(self, item: Listed, cited: set[str]) -> Iterator[list[str]]:
        if item.problem or not item.disease:
            return
        typed = None if item.is_obsolete else as_id(item.query)
        id = _database_id(typed, item.disease, self._labels)
        name = " ".join(self._labels.get(id, item.disease.name).split())
        profile, found = findings_of(self._library, item.disease, self._selection, folded=False)
        for finding in (candidate.finding.finding_id for candidate in found):
            claims = list(_claims(profile, finding)) if finding.startswith("HP:") else []
            self.left_out += not claims
            for quotes, evidence, frequency, review in claims:
                cited.update(references := [quote.document for quote in quotes])
                curation = ";".join([self._mined, *([_signature(review)] if review else [])])
                yield [
                    id,
                    name,
                    "",
                    finding,
                    ";".join(references),
                    evidence,
                    "",
                    frequency,
                    "",
                    "",
                    "P",
                    curation,
                ]


def _claims(
    profile: DiseaseProfile, finding: str
) -> Iterator[tuple[list[Association], str, str, Review | None]]:
    """Yield the quotes, evidence code, frequency and review of each of a finding's rows.

    As in HPO's file, each patient count has its own row. So has each quote that a person accepted.
    """
    disease, decisions = profile.disease.id, profile.decisions
    namesakes = {namesake.id for namesake in profile.namesakes}

    def is_citable(quote: Association) -> bool:
        return quote.document.startswith(("PMID:", "MONDO:")) and quote.disease not in namesakes

    quotes = list(filter(is_citable, profile.sure_quotes(finding, _EVERY)))
    # A frequency in a subtype is not reported for the parent disease.
    counts = {
        study.quote.document: study
        for study in studies_of(profile, finding)
        if study.n is not None
        and study.total
        and profile.is_direct(study.quote)
        and is_citable(study.quote)
    }
    unread = []
    for quote in quotes:
        study = counts.get(quote.document)
        if not (review := decisions.on_quote(quote, disease)):
            unread += [quote] * (study is None)
            continue
        # The review covers the count only if it stands in the sentence that was accepted.
        is_read = study is not None and study.quote.sentence == quote.sentence
        frequency = f"{study.n}/{study.total}" if study and is_read else ""
        if is_read:
            del counts[quote.document]
        yield (
            [quote],
            "TAS" if quote.study in ("review", "definition") else "PCS",
            frequency,
            review,
        )
    for study in counts.values():
        yield [study.quote], "IEA", f"{study.n}/{study.total}", None
    pair = decisions.on_pair(disease, finding)
    if pair and (cited := quotes or [*filter(is_citable, profile.quotes(finding, 1))]):
        yield cited[:MAX_QUOTES], "TAS", "", pair
    elif unread:
        yield unread[:MAX_QUOTES], "IEA", "", None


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
    name = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", last.by).strip())
    return f"HPO:{name}[{last.at[:10]}]"
