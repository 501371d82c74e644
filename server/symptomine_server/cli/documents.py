"""`ingest`, `remove`, `reindex`, `backup` and `copy`."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from symptomine import extras
from symptomine.acquisition.ingest import ingest, reindex
from symptomine.acquisition.removal import remove_documents
from symptomine.errors import SymptomineError
from symptomine.export.output_files import draft_of
from symptomine.extraction.mentions.scispacy_setup import (
    DEFAULT_PIPELINE,
    HOSTED_LINKERS,
    ScispacySetup,
)
from symptomine.library import storage_errors
from symptomine.literature.document import Source
from symptomine.literature.files import list_files, read_records
from symptomine.literature.formats.pdf.reader import Omission
from symptomine.queries.ingest_summary import IngestSummary
from symptomine.queries.notes import count
from symptomine.settings import Settings, load_settings
from symptomine.store.sqlite.file import NAME, is_backup
from symptomine.store.sqlite.index import SqliteIndex
from symptomine_server.cli.command import Add, Options, report, report_ingest, working
from symptomine_server.terminal import showing_progress, warn


def add_commands(add: Add) -> None:
    parser = add("ingest", "Index exports, articles and texts of any supported format", _ingest)
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="Files or folders.")
    parser.add_argument(
        "--source",
        choices=get_args(Source),
        help="reference for encyclopedia entries, web for saved pages. Default: literature.",
    )
    parser.add_argument(
        "--replace",
        action="store_true",
        help="Let each text replace whatever has its own id or came from its file.",
    )

    parser = add("remove", "Take papers out of the index", _remove)
    parser.add_argument(
        "ids", nargs="+", metavar="ID", help="PMIDs, DOIs or the ids that are cited."
    )

    parser = add("backup", "Copy the whole index to one file; safe at any time", _backup)
    parser.add_argument("file", type=Path, metavar="FILE")

    parser = add("copy", "Copy the embedded index to a cluster", _copy)
    parser.add_argument("url", metavar="URL", help="It ends in the name of a new index.")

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
    omissions: list[Omission] = []
    with working(settings) as (library, progress):
        records = read_records(files, options.source, omissions.append)
        done = ingest(
            library.index, library.vocabulary, records, progress, warn, replaces=options.replace
        )
    ingested = IngestSummary.of(done)
    ingested.notes += map(str, omissions)
    if ingested.without_abstract:
        ingested.notes.append(
            f"{count(ingested.without_abstract, 'record')} had no abstract, so only the titles are "
            "indexed. `symptomine fetch --missing-abstracts` gets those that have a PMID."
        )
    return report_ingest(options, ingested)


def _reindex(settings: Settings, options: Options) -> int:
    setup = _scispacy(options)
    with working(settings) as (library, progress):
        analysis = library.analysis
        if options.annotator:
            analysis = replace(analysis, scispacy=setup)
        done = reindex(library.index, library.vocabulary, analysis, progress)
    return report_ingest(options, IngestSummary.of(done))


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


def _copy(settings: Settings, options: Options) -> int:
    extras.require("elasticsearch", "A copy to a cluster")
    from symptomine.store.cluster.copying import copy_index
    from symptomine.store.cluster.index import ClusterIndex

    target = load_settings(options.url)
    if isinstance(target.index, Path) or not isinstance(settings.index, Path):
        raise SymptomineError("copy goes from a folder, named by --index, to a cluster's URL.")
    with (
        showing_progress() as progress,
        storage_errors(),
        _existing(settings.index).contents() as source,
    ):
        copied = copy_index(source, ClusterIndex(target), progress)
    report(options, {"copied": copied}, f"{copied:,} documents copied to {target.index}")
    return 0


def _existing(folder: Path) -> SqliteIndex:
    """The index as it is, with nothing set up or created."""
    if not (folder / NAME).exists():
        raise SymptomineError(f"There is no index in {folder}.")
    return SqliteIndex(folder)


def _backup(settings: Settings, options: Options) -> int:
    file: Path = options.file
    if not isinstance(settings.index, Path):
        raise SymptomineError(
            "A cluster is backed up by its own snapshots. `symptomine review export FILE` saves "
            "its reviews."
        )
    with storage_errors():
        index = _existing(settings.index)
        if file.exists() and (file.samefile(settings.index / NAME) or not is_backup(file)):
            raise SymptomineError(f"{file} exists, and is no earlier backup. Choose another name.")
        with draft_of(file) as draft:
            draft.touch()  # so that a missing or read-only folder is named as the cause
            index.back_up(draft)
    report(options, {"backup": str(file)}, f"The index and its reviews are saved in {file}")
    return 0


def _remove(settings: Settings, options: Options) -> int:
    with working(settings) as (library, progress):
        progress("Removing, and erasing the words from the index")
        removed, unmarked = remove_documents(library.index, options.ids)
    report(options, {"removed": removed}, f"{removed:,} removed")
    if unmarked:
        warn(f"No longer marked as retracted, since only a file said so: {', '.join(unmarked)}.")
    if not isinstance(settings.index, Path):
        warn("A cluster keeps removed text on its disks until it merges those segments.")
    return 0
