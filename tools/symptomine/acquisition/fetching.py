"""Fetch the papers that a search or a list names, less those that are stored."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from symptomine.index.ingest import IngestReport, ingest
from symptomine.jobs import Job, OutOfTime
from symptomine.library import Library
from symptomine.literature.document import Document, Record
from symptomine.literature.services.connection import ServiceError
from symptomine.literature.services.europepmc import EuropePmc
from symptomine.literature.services.eutils import PubMed, dates_of
from symptomine.literature.services.topics import Topic

Service = Literal["pubmed", "europepmc"]
_BATCH = 200


@dataclass(frozen=True)
class Request:
    # A disease, or a search in the service's own syntax.
    query: Topic | str | None = None
    pmids: Sequence[str] = ()
    service: Service = "pubmed"
    max_papers: int = 200
    from_year: int | None = None
    to_year: int | None = None
    full_text: bool = False
    # Fetch stored papers too, for their revisions and retractions.
    refresh: bool = False


@dataclass
class FetchReport(IngestReport):
    search: str | None = None
    available: int = 0
    # Matches that needed no work, and matches that this run has dealt with.
    stored: set[str] = field(default_factory=set)
    fetched: set[str] = field(default_factory=set)
    not_found: list[str] = field(default_factory=list)
    full_texts: int = 0
    ignored: tuple[str, ...] = ()
    unreachable: int = 0
    is_exhausted: bool = False
    # Why it ended early, with some papers stored.
    stopped: str | None = None

    @property
    def remaining(self) -> int:
        left = self.available - len(self.stored | self.fetched)
        return min(left, self.unreachable) if self.is_exhausted else max(0, left)


def fetch(library: Library, request: Request, job: Job) -> FetchReport:
    """Each batch is stored as it comes, so the same request again goes on from there."""
    with PubMed(library.settings, job) as pubmed, EuropePmc(library.settings, job) as europepmc:
        run = _Run(library, request, job, pubmed, europepmc)
        try:
            run.start()
        except (OutOfTime, ServiceError) as error:
            has_begun = run.report.available if isinstance(error, OutOfTime) else run.report.fetched
            if not (has_begun or run.report.outcomes):
                raise
            run.report.stopped = str(error)
        run.report.unreachable = pubmed.unreachable
        return run.report


@dataclass
class _Run:
    library: Library
    request: Request
    job: Job
    pubmed: PubMed
    europepmc: EuropePmc
    report: FetchReport = field(default_factory=FetchReport)

    def start(self) -> None:
        request, report = self.request, self.report
        self.job.progress("Searching")
        if request.query is None:
            report.available = len(ids := list(dict.fromkeys(request.pmids)))
            self._fetch_ids([ids])
        elif request.service == "pubmed":
            self._fetch_ids(self._search_pubmed(request.query))
        else:
            self._search_europepmc(request.query)

    @property
    def _room(self) -> int:
        return self.request.max_papers - len(self.report.fetched) + len(self.report.not_found)

    def _search_pubmed(self, query: Topic | str) -> Iterator[list[str]]:
        request, report = self.request, self.report
        *narrower, broadest = query.for_pubmed() if isinstance(query, Topic) else [query]
        dates = dates_of(request.from_year, request.to_year)
        limits = dates if request.from_year or request.to_year else None
        hits = self.pubmed.search(broadest, limits)
        report.search, report.available = broadest, hits.total
        report.ignored = () if narrower else hits.ignored
        # The order matters only when some matches will be left.
        if len(self._wanted(hits.ids)) > self._room or hits.total > len(hits.ids):
            yield from (self.pubmed.search(term, limits).ids for term in narrower)
        yield hits.ids
        if hits.total > len(hits.ids):
            yield from self.pubmed.beyond_the_cap(broadest, dates)

    def _fetch_ids(self, lists: Iterable[list[str]]) -> None:
        service = self.pubmed if self.request.service == "pubmed" else self.europepmc
        for ids in lists:
            waiting = iter(self._wanted(ids))
            while batch := list(islice(waiting, min(_BATCH, self._room))):
                absent = [id for id in batch if not self._has_record(id)]
                records = service.fetch(absent) if absent else []
                found = {record.id for record in records if isinstance(record, Document)}
                self.report.not_found += [id for id in absent if id not in found]
                self._store(batch, records)
            if not self._room:
                return
        self.report.is_exhausted = True

    def _search_europepmc(self, query: Topic | str) -> None:
        request, report = self.request, self.report
        queries = query.for_europepmc() if isinstance(query, Topic) else [query]
        if request.from_year or request.to_year:
            years = f"PUB_YEAR:[{request.from_year or 1700} TO {request.to_year or 2200}]"
            queries = [f"({each}) AND {years}" for each in queries]
        report.search, report.available = queries[-1], self.europepmc.count(queries[-1])
        for page in (page for each in queries for page in self.europepmc.search(each)):
            documents = {record.id: record for record in page if isinstance(record, Document)}
            batch = self._wanted(list(documents))[: self._room]
            broken = [record for record in page if not isinstance(record, Document)]
            self._store(batch, [*broken, *(documents[id] for id in batch)])
            if not self._room:
                return
        report.is_exhausted = True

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
            id for id in index.held(ids) if self._has_record(id) and not self._lacking_text(id)
        }
        return [id for id in ids if id not in report.stored]

    def _lacking_text(self, id: str) -> Document | None:
        index = self.library.index
        stored = index.document(id) if self.request.full_text else None
        if stored is None or stored.document.body or not stored.document.pmcid or stored.retracted:
            return None
        # An embargo ends, so asking for the paper by its id tries again.
        return None if self.request.query and index.marked([id], "closed") else stored.document

    def _store(self, ids: list[str], records: Iterable[Record]) -> None:
        library, report = self.library, self.report
        ingest(library.index, library.vocabulary, records, workers=1, report=report)
        for id in ids:
            if document := self._lacking_text(id):
                self._add_full_text(document)
            report.fetched.add(id)
        self._tell()

    def _add_full_text(self, document: Document) -> None:
        library = self.library
        if body := self.europepmc.full_text(document.pmcid):
            # Undated and with no abstract, it can only add the body to what is stored by then.
            text = Document(document.id, body=body)
            done = ingest(library.index, library.vocabulary, [text], workers=1)
            self.report.full_texts += done.outcomes["updated"]
        else:
            with library.index.writing() as ledger:
                ledger.mark(document.id, "closed")
        self._tell()

    def _tell(self) -> None:
        report = self.report
        goal = min(self.request.max_papers, report.available - len(report.stored))
        self.job.progress(
            f"Fetched {len(report.fetched):,} of {max(goal, len(report.fetched)):,} papers"
        )
