"""`fetch` and `sync`."""

from contextlib import ExitStack
from pathlib import Path

from symptomine.acquisition.fetching import Request, fetch
from symptomine.acquisition.query_expansion import web_queries, widen_literature, widen_web
from symptomine.acquisition.reference_pages import add_all_pages
from symptomine.acquisition.syncing import sync
from symptomine.conditions.seeds import seeds_of
from symptomine.decoding import decoded
from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.library import Library
from symptomine.literature.identifiers import pmids_in
from symptomine.literature.services.baseline import NLM, LocalMirror, RemoteMirror
from symptomine.literature.services.topics import DiseaseSearch
from symptomine.literature.services.web import Crawler
from symptomine.queries import add_literature
from symptomine.queries.ingest_summary import IngestSummary
from symptomine.queries.notes import count
from symptomine.ranking.profile import DiseaseProfile
from symptomine.settings import Settings
from symptomine.store.rows import Scope
from symptomine.vocabulary.resolution import resolve_disease
from symptomine_server.cli.command import Add, Options, between, report_ingest, working
from symptomine_server.cli.tools import add_arguments, given_for
from symptomine_server.terminal import warn


class Synced(IngestSummary):
    files: int
    files_left: int


def add_commands(add: Add) -> None:
    parser = add(
        "fetch", "Fetch papers from PubMed or Europe PMC, and pages from MedlinePlus", _fetch
    )
    add_arguments(parser, add_literature.AddLiterature, ("query",))
    stored = parser.add_mutually_exclusive_group()
    stored.add_argument(
        "--missing-abstracts", action="store_true", help="Get them for the stored titles."
    )
    stored.add_argument(
        "--refresh",
        action="store_true",
        help="Check the stored papers for changes and retractions.",
    )
    stored.add_argument(
        "--expand", action="store_true", help="Search for the disease with each seed symptom."
    )
    stored.add_argument("--web", action="store_true", help="The same, on the web, through SearXNG.")
    stored.add_argument(
        "--reference",
        action="store_true",
        help="Get all of MedlinePlus's health topics and genetics summaries.",
    )

    parser = add("sync", "Apply PubMed's baseline and daily update files", _sync)
    parser.add_argument("mirror", nargs="?", default=NLM, help="A folder or a URL. Default: NLM.")
    parser.add_argument("--updates-only", action="store_true", help="Leave out the baseline.")
    parser.add_argument("--max-files", type=between(int, 1, 10_000), help="Stop after this many.")


def _fetch(settings: Settings, options: Options) -> int:
    tool, given = add_literature.TOOL, given_for("add_literature", options)
    if options.reference:
        if given["query"] or given["pmids"]:
            raise SymptomineError(
                "--reference gets every page, and takes no query and no --pmids. "
                "`symptomine fetch DISEASE` gets one disease's pages with its papers."
            )
        return _fetch_reference(settings, options)
    if options.expand or options.web:
        return _widen(settings, options, tool.parse(given))
    pmids = _pmids(given.pop("pmids") or [])
    of_stored = options.missing_abstracts or options.refresh
    if of_stored and (pmids or given["query"]):
        raise SymptomineError("--missing-abstracts and --refresh take no query and no --pmids.")
    # A list from a file or from the index may be longer than a tool call's, so one stands for it.
    arguments = tool.parse(given | {"pmids": ["1"] if of_stored else pmids[:1]})
    with working(settings) as (library, progress):
        if arguments.query or not (pmids or of_stored):
            added = tool.run(library, arguments, Job(progress))
        else:
            pmids = pmids or _stored_pmids(library, options.missing_abstracts)
            request = Request(
                pmids=pmids,
                service=arguments.service,
                max_papers=arguments.max_papers or len(pmids),
                full_text=arguments.full_text,
                refresh=options.refresh,
            )
            added = add_literature.added_from(fetch(library, request, Job(progress)))
    more = f"; {added.available:,} match, {added.already_stored:,} were stored already"
    more += f"; {added.full_texts:,} full texts" * arguments.full_text
    if added.reference_pages:
        more += f"; {count(len(added.reference_pages), 'page')} from MedlinePlus"
    return report_ingest(options, added, more) or int(added.stopped_early)


def _fetch_reference(settings: Settings, options: Options) -> int:
    with working(settings) as (library, progress):
        done = add_all_pages(library, Job(progress))
    ingested = IngestSummary.of(done)
    ingested.notes += filter(None, [done.outage])
    credit = "; courtesy of the U.S. National Library of Medicine"
    return report_ingest(options, ingested, credit) or int(bool(done.outage))


def _widen(settings: Settings, options: Options, asked: add_literature.AddLiterature) -> int:
    if not asked.query:
        raise SymptomineError("--expand and --web take a disease.")
    with working(settings) as (library, progress):
        disease, job = resolve_disease(library.vocabulary, asked.query), Job(progress)
        profile = DiseaseProfile(library, disease, Scope(), True)
        seeds = seeds_of(library, profile, "both").findings
        if options.web:
            queries = web_queries(library.vocabulary, asked.query, disease, seeds)
            done = widen_web(library, queries, asked.max_papers or 100, Crawler(job), job, warn)
            ingested = IngestSummary.of(done)
        else:
            request = Request(
                service=asked.service,
                max_papers=asked.max_papers or 500,
                from_year=asked.from_year,
                to_year=asked.to_year,
                full_text=asked.full_text,
            )
            topic = DiseaseSearch.of(library.vocabulary, disease, asked.query)
            fetched = widen_literature(library, request, topic, seeds, job)
            ingested = IngestSummary.of(fetched)
            ingested.notes += add_literature.warnings_of(fetched)
    return report_ingest(options, ingested, f"; {len(seeds)} seeds")


def _pmids(given: list[str]) -> list[str]:
    """Each is a PMID, or a file of them."""
    try:
        return pmids_in(
            " ".join(
                decoded(Path(item).read_bytes()) if Path(item[:250]).is_file() else item
                for item in given
            )
        )
    except UnicodeError as error:
        raise SymptomineError(f"--pmids cannot read the file, at {error}.") from error
    except ValueError as error:
        raise SymptomineError(f"--pmids takes PMIDs or files of them, and {error}.") from error


def _stored_pmids(library: Library, only_titles: bool) -> list[str]:
    return [
        document.id
        for document in library.index.documents()
        if document.id.startswith("PMID:") and not (only_titles and document.abstract)
    ]


def _sync(settings: Settings, options: Options) -> int:
    with working(settings) as (library, progress), ExitStack() as stack:
        mirror: LocalMirror | RemoteMirror
        if "://" in options.mirror:
            mirror = stack.enter_context(
                RemoteMirror(options.mirror, settings.cache, Job(progress))
            )
        else:
            mirror = LocalMirror(Path(options.mirror))
        done = sync(library, mirror, progress, warn, options.updates_only, options.max_files)
    synced = Synced(
        **IngestSummary.of(done).model_dump(), files=done.files, files_left=done.files_left
    )
    synced.notes += done.notes
    return report_ingest(options, synced, f"; {done.files:,} files, {done.files_left:,} left")
