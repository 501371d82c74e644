"""Fetch the papers that a search or a list names, less those that are stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Literal

from symptomine.acquisition.full_texts import FullTexts
from symptomine.acquisition.ingest import IngestReport, ingest
from symptomine.jobs import Job, OutOfTime
from symptomine.library import Library
from symptomine.literature.document import Document, Record
from symptomine.literature.services.connection import ServiceError
from symptomine.literature.services.europepmc import EuropePmc
from symptomine.literature.services.eutils import Dates, PubMed, dates_of
from symptomine.literature.services.topics import DiseaseSearch

Service = Literal["pubmed", "europepmc"]
_BATCH = 200
# A common disease is named in many of GeneReviews' chapters, and is the subject of few or none.
_MOST_CHAPTERS = 3


@dataclass(frozen=True)
class Request:
    # A disease, or a search in the service's own syntax.
    query: DiseaseSearch | str | None = None
    pmids: Sequence[str] = ()
    service: Service = "pubmed"
    max_papers: int = 200
    from_year: int | None = None
    to_year: int | None = None
    full_text: bool = False
    # Fetch stored papers too, for their revisions and retractions.
    refresh: bool = False
    # With a query, papers to get before its matches.
    first: Sequence[str] = ()
    # With a disease, get its GeneReviews chapter before all else.
    chapter: bool = False


@dataclass
class FetchReport(IngestReport):
    search: str | None = None
    available: int = 0
    # Matches that needed no work, and matches that this run has dealt with.
    stored: set[str] = field(default_factory=set)
    fetched: set[str] = field(default_factory=set)
    not_found: list[str] = field(default_factory=list)
    # Stored papers that turned out to be retracted.
    retracted: list[str] = field(default_factory=list)
    full_texts: int = 0
    # Papers whose full text did not come, though nothing says that they are closed.
    missed_texts: set[str] = field(default_factory=set)
    ignored: tuple[str, ...] = ()
    unreachable: int = 0
    is_exhausted: bool = False
    # Why GeneReviews could not be searched.
    missed_chapter: str | None = None
    # Why it ended early, with some papers stored.
    stopped: str | None = None

    @property
    def remaining(self) -> int:
        left = self.available - len(self.stored | self.fetched)
        return min(left, self.unreachable) if self.is_exhausted else max(0, left)


def fetch(library: Library, request: Request, job: Job) -> FetchReport:
    """Each batch is stored as it comes, so the same request again goes on from there."""
    with PubMed(library.settings, job) as pubmed, EuropePmc(library.settings, job) as europepmc:
        # An embargo ends, so asking for a paper by its id tries again.
        texts = FullTexts(library, europepmc, rechecks_closed=request.query is None)
        run = _Run(library, request, job, pubmed, europepmc, texts)
        report = run.report
        try:
            run.start()
            report.stopped = texts.outage
        except (OutOfTime, ServiceError) as error:
            has_begun = report.available if isinstance(error, OutOfTime) else report.fetched
            if not (has_begun or report.outcomes):
                raise
            report.stopped = str(error)
        finally:
            texts.remember_failures()
        report.unreachable = pubmed.unreachable
        report.full_texts, report.missed_texts = texts.added, texts.missed
        return report


@dataclass
class _Run:
    library: Library
    request: Request
    job: Job
    pubmed: PubMed
    europepmc: EuropePmc
    texts: FullTexts
    report: FetchReport = field(default_factory=FetchReport)

    def start(self) -> None:
        request, report = self.request, self.report
        self.job.progress("Searching")
        if request.query is None:
            report.available = len(ids := list(dict.fromkeys(request.pmids)))
            self._check_listed(ids)
            report.is_exhausted = self._fetch_ids([ids])
        elif request.service == "pubmed":
            report.is_exhausted = self._fetch_ids(self._search_pubmed(request.query))
        else:
            self._search_europepmc(request.query)
        waiting = iter(self.texts.waiting())
        while batch := list(islice(waiting, _BATCH)):
            for _ in self.texts.add(batch):
                self.job.progress(f"Trying {len(self.texts.missed):,} full texts again")

    @property
    def _service(self) -> PubMed | EuropePmc:
        return self.pubmed if self.request.service == "pubmed" else self.europepmc

    @property
    def _room(self) -> int:
        return self.request.max_papers - len(self.report.fetched) + len(self.report.not_found)

    @property
    def _dates(self) -> Dates | None:
        years = self.request.from_year, self.request.to_year
        return dates_of(*years) if any(years) else None

    def _first(self) -> list[str]:
        return list(dict.fromkeys([*self._chapters(), *self.request.first]))

    def _chapters(self) -> list[str]:
        """Only PubMed can search by book, so it is asked whichever service sends the papers."""
        query = self.request.query
        if not (self.request.chapter and isinstance(query, DiseaseSearch)):
            return []
        in_text, in_title = query.for_genereviews()
        try:
            ids = self.pubmed.search(in_text, self._dates, is_optional=True).ids
            own = self.pubmed.search(in_title, self._dates, is_optional=True).ids if ids[1:] else []
        except ServiceError as error:
            self.report.missed_chapter = str(error)
            return []
        # A chapter may cover a group, as "Dystrophinopathies" does, and name each member inside.
        return own[:_MOST_CHAPTERS] or (ids if len(ids) <= _MOST_CHAPTERS else [])

    def _search_pubmed(self, query: DiseaseSearch | str) -> Iterator[list[str]]:
        request, report = self.request, self.report
        *narrower, broadest = query.for_pubmed() if isinstance(query, DiseaseSearch) else [query]
        dates, limits = dates_of(request.from_year, request.to_year), self._dates
        hits = self.pubmed.search(broadest, limits)
        report.search, report.available, report.ignored = broadest, hits.total, hits.ignored
        self._apply_retractions(self.pubmed.retracted(broadest))
        yield self._first()
        # The order matters only when some matches will be left.
        if len(self._wanted(hits.ids)) > self._room or hits.total > len(hits.ids):
            yield from (self.pubmed.search(term, limits).ids for term in narrower)
        yield hits.ids
        if hits.total > len(hits.ids):
            yield from self.pubmed.beyond_the_cap(broadest, dates)

    def _fetch_ids(self, lists: Iterable[list[str]]) -> bool:
        """Returns whether there was room for all of them."""
        for ids in lists:
            waiting = iter(self._wanted(ids))
            while batch := list(islice(waiting, min(_BATCH, self._room))):
                absent = [id for id in batch if not self._has_record(id)]
                records = self._service.fetch(absent) if absent else []
                found = {record.id for record in records if isinstance(record, Document)}
                self.report.not_found += [id for id in absent if id not in found]
                self._store(batch, records)
            if not self._room:
                return False
        return True

    def _search_europepmc(self, query: DiseaseSearch | str) -> None:
        request, report = self.request, self.report
        queries = query.for_europepmc() if isinstance(query, DiseaseSearch) else [query]
        of_any_year = queries[-1]
        if request.from_year or request.to_year:
            years = f"PUB_YEAR:[{request.from_year or 1700} TO {request.to_year or 2200}]"
            queries = [f"({each}) AND {years}" for each in queries]
        report.search, report.available = queries[-1], self.europepmc.count(queries[-1])
        self._apply_retractions(self.europepmc.retracted(of_any_year))
        if not self._fetch_ids([self._first()]):
            return
        for page in (page for each in queries for page in self.europepmc.search(each)):
            documents = {record.id: record for record in page if isinstance(record, Document)}
            # The search for retractions misses a paper that only links to its notice.
            self._apply_retractions([id for id in documents if documents[id].is_retracted])
            batch = self._wanted(list(documents))[: self._room]
            broken = [record for record in page if not isinstance(record, Document)]
            self._store(batch, [*broken, *(documents[id] for id in batch)])
            if not self._room:
                return
        report.is_exhausted = True

    def _check_listed(self, ids: list[str]) -> None:
        """One batch is fetched again as cheaply as it is searched for retractions."""
        stored = [] if self.request.refresh else list(self.library.index.held(ids))
        is_short = len(stored) <= _BATCH
        self._apply_retractions(stored if is_short else list(self._service.retracted_among(stored)))

    def _apply_retractions(self, suspects: list[str]) -> None:
        """Fetch again those that are stored or cited, and store the ones that are retracted."""
        library = self.library
        stored = (id for id, found in library.index.stored(suspects).items() if not found.retracted)
        ids = chain(stored, library.index.cited(suspects))
        while batch := list(islice(ids, _BATCH)):
            records = self._service.fetch(batch)
            retracted = [r for r in records if isinstance(r, Document) and r.is_retracted]
            ingest(library.index, library.vocabulary, retracted, workers=1, report=self.report)
            self.report.retracted += [document.id for document in retracted]

    def _has_record(self, id: str) -> bool:
        """An export may have given only the title, or no PMCID to find the full text by."""
        stored = None if self.request.refresh else self.library.index.document(id)
        return stored is not None and bool(
            stored.document.revised or (stored.document.abstract and not self.request.full_text)
        )

    def _wanted(self, ids: list[str]) -> list[str]:
        index, report = self.library.index, self.report
        ids = [id for id in ids if id not in report.stored and id not in report.fetched]
        report.stored |= index.marked(ids, "deleted")
        report.stored |= {
            id
            for id in index.held(ids)
            if self._has_record(id) and not (self.request.full_text and self.texts.take_up(id))
        }
        return [id for id in ids if id not in report.stored]

    def _store(self, ids: list[str], records: Iterable[Record]) -> None:
        library, report = self.library, self.report
        ingest(library.index, library.vocabulary, records, workers=1, report=report)
        for id in self.texts.add(ids) if self.request.full_text else ids:
            report.fetched.add(id)
            self._tell()

    def _tell(self) -> None:
        report = self.report
        goal = min(self.request.max_papers, report.available - len(report.stored))
        self.job.progress(
            f"Fetched {len(report.fetched):,} of {max(goal, len(report.fetched)):,} papers"
        )
