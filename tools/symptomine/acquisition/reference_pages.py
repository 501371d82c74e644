"""Add MedlinePlus's pages: those of one disease, or all of them."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Self

from symptomine.acquisition.ingest import IngestReport, ingest
from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.literature.formats.medlineplus import ReferencePage
from symptomine.literature.services.connection import ServiceError
from symptomine.literature.services.medlineplus import MedlinePlus
from symptomine.progress import Progress, silent
from symptomine.vocabulary.concept import Concept
from symptomine.vocabulary.lexicon import Vocabulary

# Once the papers are stored, a silent MedlinePlus is waited for this long at most.
_SECONDS_AFTER_PAPERS = 4.0
_ATTEMPTS_BESIDE_PAPERS, _ATTEMPTS_ALONE = 2, 6
# A download that is too slow for one call goes on for this long, so that the next call has it.
_SECONDS_IN_ALL = 120

Download = Callable[[MedlinePlus], list[ReferencePage]]


@dataclass
class ReferenceReport(IngestReport):
    # The addresses of the pages that are now stored.
    pages: list[str] = field(default_factory=list)
    # Why some of MedlinePlus is missing.
    outage: str | None = None


def add_all_pages(library: Library, job: Job) -> ReferenceReport:
    """Store every health topic and genetics summary. If one file fails, add the other."""
    report = ReferenceReport()
    downloads: dict[str, Download] = {
        "health topics": MedlinePlus.topics,
        "genetics summaries": lambda site: site.genetics(refresh=True),
    }
    with MedlinePlus(library.settings, job, _ATTEMPTS_ALONE) as site:
        for what, download in downloads.items():
            job.progress(f"Downloading MedlinePlus's {what}")
            try:
                _store(library, download(site), report, job.progress)
            except ServiceError as error:
                if report.outage:
                    raise
                report.outage = f"{error} Its {what} are missing."
    return report


class DiseasePages:
    """A disease's pages, which are downloaded while its papers are, so as not to hold them up."""

    def __init__(self, library: Library, disease: Concept) -> None:
        self._library, self._disease = library, disease
        self._job = Job(seconds=_SECONDS_IN_ALL)

    def __enter__(self) -> Self:
        self._downloads = [
            self._start(lambda service: service.search(self._disease.name), searches=True),
            self._start(MedlinePlus.genetics, searches=False),
        ]
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            self._job.cancelled.set()

    def store(self, job: Job) -> ReferenceReport:
        report, pages = ReferenceReport(), []
        wait(self._downloads, max(0, min(_SECONDS_AFTER_PAPERS, job.seconds_left)))
        for download in self._downloads:
            try:
                pages += _best_page(self._library.vocabulary, self._disease, download.result(0))
            except TimeoutError:
                report.outage = "MedlinePlus did not answer in time."
            except (SymptomineError, OSError) as error:
                report.outage = str(error)
        _store(self._library, pages, report)
        return report

    def _start(self, download: Download, searches: bool) -> Future[list[ReferencePage]]:
        future: Future[list[ReferencePage]] = Future()

        def run() -> None:
            settings = self._library.settings
            try:
                with MedlinePlus(settings, self._job, _ATTEMPTS_BESIDE_PAPERS, searches) as service:
                    future.set_result(download(service))
            except Exception as error:
                future.set_exception(error)

        # A pool's thread would keep the command from ending while MedlinePlus is silent.
        threading.Thread(target=run, daemon=True).start()
        return future


def _best_page(
    vocabulary: Vocabulary, disease: Concept, pages: list[ReferencePage]
) -> list[ReferencePage]:
    """Choose the page, if any, that has the disease as its title, its id or another name."""

    def names_it(name: str) -> bool:
        # An abbreviation may stand for several diseases.
        return not (name.isupper() and len(name) < 4) and disease in vocabulary.by_name(name)

    signs: list[Callable[[ReferencePage], bool]] = [
        lambda page: names_it(page.document.title),
        lambda page: not set(page.ids).isdisjoint(disease.xrefs),
        lambda page: any(map(names_it, page.other_names)),
    ]
    return next(([page] for sign in signs for page in pages if sign(page)), [])


def _store(
    library: Library,
    pages: list[ReferencePage],
    report: ReferenceReport,
    progress: Progress = silent,
) -> None:
    documents = [page.document for page in pages]
    # NLM rewrites its pages in place, so a new text replaces the old however much it differs.
    ingest(library.index, library.vocabulary, documents, progress, report=report, replaces=True)
    report.pages += (document.id for document in documents)
