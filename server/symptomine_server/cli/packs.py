"""`pack`: build, merge, add, list and remove files of mined facts."""

from pathlib import Path
from typing import get_args

from symptomine.acquisition import packs
from symptomine.acquisition.pack_building import PackBuilder, common_analysis
from symptomine.errors import SymptomineError
from symptomine.export.output_files import replacing
from symptomine.literature.document import Source
from symptomine.literature.files import list_files, read_records
from symptomine.opening import chosen_analysis
from symptomine.queries.notes import count
from symptomine.settings import Settings
from symptomine.store.installed_packs import BUILT_IN, installed_packs
from symptomine.store.pack_file import read_header
from symptomine_server.cli.command import Add, Options, interruptible, report, working
from symptomine_server.terminal import warn

_SKIPPED = {
    "unchanged": "unchanged",
    "stored": "stored here as text",
    "superseded": "newer in another pack",
    "withdrawn": "retracted or deleted",
}


def add_commands(add: Add) -> None:
    parser = add("pack", "Build, merge and add packs: mined facts with no text", _pack)
    option = parser.add_argument
    option("action", choices=_ACTIONS)
    option(
        "paths",
        nargs="*",
        type=Path,
        metavar="PATH",
        help="For build, files or folders of papers; with none, the index. For merge and add, "
        f"packs. For remove, a pack's name. The built-in one is called {BUILT_IN}.",
    )
    option("-o", "--output", type=Path, metavar="FILE", help="The pack to build or merge into.")
    option("--source", choices=get_args(Source), help="Of the files. Default: literature.")
    option(
        "--include-own",
        action="store_true",
        help="Also pack documents with no public address, such as your notes.",
    )


def _pack(settings: Settings, options: Options) -> int:
    action = options.action
    if bool(options.output) != (action in ("build", "merge")):
        raise SymptomineError("build and merge need -o FILE, and the other actions take none.")
    if action != "build" and bool(options.paths) == (action == "list"):
        raise SymptomineError("merge, add and remove need a pack, and list takes none.")
    if options.output and options.output.is_file() and options.output.stat().st_size:
        try:
            read_header(options.output)
        except SymptomineError as error:
            raise SymptomineError(f"{options.output} exists, and is no pack to replace.") from error
    return _ACTIONS[action](settings, options)


def _build(settings: Settings, options: Options) -> int:
    if not options.paths:
        with (
            working(settings) as (library, progress),
            PackBuilder(library.analysis.version, options.include_own) as builder,
        ):
            builder.add_index(library.index, library.vocabulary, progress)
            return _write(builder, options)
    records = read_records(list_files(options.paths), options.source)
    with interruptible() as progress:
        analysis = chosen_analysis(settings, progress)
        with PackBuilder(analysis.version, options.include_own) as builder:
            broken = builder.add_records(records, analysis, progress, warn)
            return _write(builder, options, broken)


def _merge(settings: Settings, options: Options) -> int:
    files = list_files(options.paths)
    if not files:
        raise SymptomineError("The folder holds no packs.")
    with interruptible() as progress, PackBuilder(common_analysis(files)) as builder:
        for file in files:
            progress(f"Reading {file}")
            builder.add_pack(file)
        return _write(builder, options)


def _write(builder: PackBuilder, options: Options, broken: int = 0) -> int:
    own = count(builder.own_left_out, "document") + " with no public address (see --include-own)"
    with replacing(options.output) as file:
        documents = builder.write(file).documents
        if not documents:
            raise SymptomineError(
                "There is nothing to pack" + f" but {own}" * bool(builder.own_left_out) + "."
            )
    result = {"documents": documents, "own_left_out": builder.own_left_out, "broken": broken}
    report(options, result, f"{count(documents, 'document')} packed in {options.output}")
    if builder.own_left_out:
        warn(f"Left out: {own}.")
    return 1 if broken else 0


def _add(settings: Settings, options: Options) -> int:
    outcomes = dict.fromkeys(get_args(packs.Outcome), 0)
    with working(settings) as (library, progress):
        index, vocabulary = library.index, library.vocabulary
        for path in options.paths:
            if path == Path(BUILT_IN) and not path.exists():
                done = packs.add_built_in(index, vocabulary, progress)
            else:
                done = packs.add_pack(index, vocabulary, path, progress)
                if read_header(path).analysis != library.analysis.version:
                    warn(
                        f"{path} was built by another release or vocabulary, and is used as it is."
                    )
            outcomes = {outcome: number + done[outcome] for outcome, number in outcomes.items()}
    skipped = [f"{outcomes[name]:,} {words}" for name, words in _SKIPPED.items() if outcomes[name]]
    report(options, outcomes, ", ".join([f"{outcomes['added']:,} added", *skipped]))
    return 0


def _list(settings: Settings, options: Options) -> int:
    with working(settings) as (library, _):
        found = installed_packs(library.index)
    lines = [f"{pack.name}: {count(pack.documents, 'document')}" for pack in found]
    report(options, {"packs": [pack._asdict() for pack in found]}, "\n".join(lines) or "No packs.")
    return 0


def _remove(settings: Settings, options: Options) -> int:
    with working(settings) as (library, _):
        removed = sum(
            packs.remove_pack(library.index, library.vocabulary, str(name))
            for name in options.paths
        )
    report(options, {"removed": removed}, f"{count(removed, 'document')} no longer cited")
    return 0


_ACTIONS = {"build": _build, "merge": _merge, "add": _add, "list": _list, "remove": _remove}
