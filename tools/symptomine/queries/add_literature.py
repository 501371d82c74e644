"""Fetch papers into the index."""

import re
from itertools import chain, zip_longest
from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from symptomine.acquisition.fetching import FetchReport, Request, Service, fetch
from symptomine.acquisition.reference_pages import DiseasePages
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.literature.identifiers import pmids_in
from symptomine.literature.services.topics import DiseaseSearch
from symptomine.queries.citations import Named
from symptomine.queries.ingest_summary import IngestSummary
from symptomine.queries.notes import count
from symptomine.queries.tool import LongTool, Years
from symptomine.ranking.learned import Ranking
from symptomine.ranking.profile import DiseaseProfile
from symptomine.ranking.quotes import MAX_QUOTES
from symptomine.store.rows import Scope
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary
from symptomine.vocabulary.resolution import candidates, is_id, resolve_disease

_MAX_PMIDS = 10_000
# The cited papers of this many symptoms are fetched before any other.
_LINES = 100


class AddLiterature(Years):
    query: str | None = Field(
        default=None, max_length=4000, description="A disease's name or id, or a PubMed search."
    )
    pmids: list[str] | None = Field(
        default=None, max_length=_MAX_PMIDS, description="Instead of a query."
    )
    max_papers: int | None = Field(
        default=None,
        ge=1,
        le=10_000_000,
        description="New papers to get. Default: 500, or all the pmids.",
    )
    service: Service = "pubmed"
    full_text: bool = Field(
        default=False, description="Also open-access full text: richer, but slower."
    )

    @field_validator("pmids", mode="before")
    @classmethod
    def _as_pmids(cls, given: Any) -> Any:
        if isinstance(given, str | int | list):
            return (
                pmids_in(" ".join(map(str, given)) if isinstance(given, list) else str(given))
                or None
            )
        return given

    @model_validator(mode="after")
    def _names_papers_once(self) -> Self:
        if (
            self.query
            and not self.pmids
            and re.fullmatch(r"(?i)(?:pmid:?|\d{4,9}|[\s,;])+", self.query)
        ):
            self.pmids, self.query = pmids_in(self.query), None
        if bool(self.query) == bool(self.pmids):
            raise ValueError(
                "Give a query or pmids, not both" if self.query else "Give a query or pmids"
            )
        if self.pmids and (self.from_year or self.to_year):
            raise ValueError("Years go with a query, not with pmids")
        return self


class Added(IngestSummary):
    disease: Named | None = Field(
        default=None, description="Set if the query was taken as a disease."
    )
    search: str | None = Field(default=None, description="The broadest search that was sent.")
    available: int = Field(description="Papers that match.")
    already_stored: int
    remaining: int = Field(description="At most this many matches are still to get.")
    full_texts: int = 0
    reference_pages: list[str] = Field(default=[], description="From MedlinePlus.")
    stopped_early: bool = Field(
        default=False, description="By the time limit or a fault: see the notes."
    )


def disease_named(vocabulary: Vocabulary, query: str) -> Concept | None:
    """None if the query is a search in a service's own syntax."""
    if len(query) > 300 or re.search(r'[\["]| (?:AND|OR|NOT) ', query):
        return None
    names_a_disease = any(concept.is_disease for concept in candidates(vocabulary, query))
    return resolve_disease(vocabulary, query) if names_a_disease or is_id(query) else None


def add_literature(library: Library, arguments: AddLiterature, job: Job) -> Added:
    vocabulary, query = library.vocabulary, arguments.query
    disease = disease_named(vocabulary, query) if query else None
    pmids = arguments.pmids or ()
    request = Request(
        DiseaseSearch.of(vocabulary, disease, query) if disease and query else query,
        pmids,
        arguments.service,
        arguments.max_papers or len(pmids) or 500,
        arguments.from_year,
        arguments.to_year,
        arguments.full_text,
        first=_cited_papers(library, disease, arguments) if disease else (),
        chapter=True,
    )
    if disease:
        return _with_reference_pages(library, disease, request, job)
    added = added_from(fetch(library, request, job))
    if query:
        added.notes.append("The query names no known disease, so it was sent as it stands.")
    return added


def _with_reference_pages(library: Library, disease: Concept, request: Request, job: Job) -> Added:
    with DiseasePages(library, disease) as pages:
        added = added_from(fetch(library, request, job))
        stored = pages.store(job)
    added.disease, added.reference_pages = Named.disease(disease), stored.pages
    if stored.outage:
        added.notes.append(f"{stored.outage} The same call tries for its pages again.")
    return added


def _cited_papers(library: Library, disease: Concept, asked: Years) -> list[str]:
    """The papers that packs cite for its symptoms: each line's best, and then each one's next."""
    scope = Scope(from_year=asked.from_year, to_year=asked.to_year, packs=Scope().sources)
    with library.index.snapshot():
        profile = DiseaseProfile(library, disease, scope, True)
        lines = Ranking(library, profile).listed()[:_LINES]
        cited = [profile.citations(line.finding.finding_id, MAX_QUOTES) for line in lines]
    papers = [[row.document for row in rows if row.document.startswith("PMID:")] for rows in cited]
    return list(dict.fromkeys(filter(None, chain(*zip_longest(*papers)))))


def warnings_of(report: FetchReport) -> list[str]:
    notes = []
    if retracted := report.retracted:
        notes.append(
            "Retracted since they were stored, and no longer evidence: "
            f"{count(len(retracted), 'paper')} ({', '.join(retracted[:10])})."
        )
    if missed := sorted(report.missed_texts):
        notes.append(
            f"Europe PMC did not send the full text of {count(len(missed), 'paper')} "
            f"({', '.join(missed[:10])}). The same call tries again."
        )
    if report.missed_chapter:
        notes.append(f"{report.missed_chapter} The GeneReviews chapter may be missing.")
    if ignored := report.ignored[:5]:
        remedy = ' To find a phrase all the same, write "the phrase"[tiab:~0].'
        notes.append(
            f"PubMed does not know, and searched without: {', '.join(ignored)}."
            + remedy * any(" " in phrase for phrase in ignored)
        )
    if absent := report.not_found:
        notes.append(f"The service has no record of {len(absent):,}: {', '.join(absent[:10])}.")
    return notes + [str(problem) for problem in report.problems[:5]]


def added_from(report: FetchReport) -> Added:
    ingested, notes = IngestSummary.of(report), []
    if report.stopped:
        notes.append(f"{report.stopped} What was fetched is stored.")
    if report.remaining > report.unreachable:
        notes.append(f"{count(report.remaining, 'paper')} left: the same call again gets the next.")
    if report.unreachable:
        notes.append(
            f"PubMed lists at most 9,999 matches of one day, so {report.unreachable:,} cannot be "
            "reached. Narrow the search, or use `symptomine sync`."
        )
    if not report.available:
        notes.append("Nothing matches.")
    notes += warnings_of(report)
    return Added(
        **ingested.model_dump() | {"notes": notes + ingested.notes},
        search=report.search,
        available=report.available,
        already_stored=len(report.stored),
        remaining=report.remaining,
        full_texts=report.full_texts,
        stopped_early=report.stopped is not None,
    )


TOOL = LongTool(
    add_literature,
    AddLiterature,
    Added,
    "Fetch papers",
    "Use when an answer is thin. Searches PubMed or Europe PMC and stores the papers, those that "
    "describe symptoms first. Returns within 45 s; call it again for more, then ask again.",
    writes=True,
    uses_network=True,
)
