"""`ingest` and `reindex`."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from symptomine.annotation.scispacy_setup import DEFAULT_PIPELINE, HOSTED_LINKERS, ScispacySetup
from symptomine.errors import SymptomineError
from symptomine.index.ingest import IngestReport, ingest, reindex
from symptomine.index.rows import Outcome
from symptomine.literature.files import list_files, read_records
from symptomine.settings import Settings
from symptomine_server.commands.command import Add, Options, report, working
from symptomine_server.terminal import warn


def add_commands(add: Add) -> None:
    parser = add("ingest", "Index JSON Lines or PubMed XML files, plain or gzipped", _ingest)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="Files or folders.")

    parser = add("reindex", "Analyse the stored text again, where it is out of date", _reindex)
    parser.add_argument(
        "--annotator", choices=("dictionary", "scispacy"), help="Use this one from now on."
    )
    parser.add_argument(
        "--pipeline", help=f"A spaCy package or folder. Default: {DEFAULT_PIPELINE}."
    )
    parser.add_argument(
        "--linker", help=f"{', '.join(HOSTED_LINKERS)} or a knowledge base's file. Default: umls."
    )


def _ingest(settings: Settings, options: Options) -> int:
    files = list_files(options.paths)
    if not files:
        raise SymptomineError("The folder holds no files.")
    with working(settings) as (library, progress):
        done = ingest(library.index, library.vocabulary, read_records(files), progress, warn)
    return report_ingest(options, done)


def _reindex(settings: Settings, options: Options) -> int:
    setup = _scispacy(options)
    with working(settings) as (library, progress):
        analysis = library.analysis
        if options.annotator:
            analysis = replace(analysis, scispacy=setup)
        done = reindex(library.index, library.vocabulary, analysis, progress)
    return report_ingest(options, done)


def _scispacy(options: Options) -> ScispacySetup | None:
    if options.annotator != "scispacy":
        if options.pipeline or options.linker:
            raise SymptomineError("--pipeline and --linker go with --annotator scispacy.")
        return None
    pipeline, linker = options.pipeline or DEFAULT_PIPELINE, options.linker or HOSTED_LINKERS[0]
    if linker not in HOSTED_LINKERS:
        if not Path(linker).is_file():
            raise SymptomineError(
                f"The linker {linker} is no file, nor {', '.join(HOSTED_LINKERS)}."
            )
        linker = str(Path(linker).resolve())
    # A server starts in another folder.
    return ScispacySetup(
        str(Path(pipeline).resolve()) if Path(pipeline).is_dir() else pipeline, linker
    )


def report_ingest(options: Options, done: IngestReport) -> int:
    counts = {outcome: done.outcomes[outcome] for outcome in get_args(Outcome)}
    counts["broken"] = done.broken
    report(options, counts, ", ".join(f"{number:,} {name}" for name, number in counts.items()))
    if counts["skipped"]:
        warn("Skipped: records that PubMed has deleted, or that lack an abstract already stored.")
    return 1 if done.broken else 0
