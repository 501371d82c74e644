"""`export`."""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from symptomine.errors import SymptomineError
from symptomine.export.disease_lists import MAX_BYTES, read_list
from symptomine.export.exporting import Exported, Format, export, format_of, output_file
from symptomine.export.output_files import replacing
from symptomine.export.subsets import Only
from symptomine.export.table import Selection, resolve
from symptomine.queries.find_symptoms import TOOL
from symptomine.queries.notes import count, on_unused_packs
from symptomine.queries.tool import Filters
from symptomine.settings import Settings
from symptomine_server.cli.command import Add, Options, between, working
from symptomine_server.cli.tools import add_arguments
from symptomine_server.terminal import warn

_A_FILE = re.compile(r"(?i).*\.(?:txt|csv|tsv|xlsx?|md|list)")


def add_commands(add: Add) -> None:
    parser = add("export", "Write many diseases' symptoms as a table", _export)
    option = parser.add_argument
    option(
        "lists", nargs="+", metavar="LIST", help="A text, CSV or xlsx file, - for stdin, or a name."
    )
    option("-o", "--output", type=Path, help="Default: stdout.")
    option("--format", choices=get_args(Format), help="Default: by the output's suffix, or csv.")
    option("--ris", type=Path, metavar="FILE", help="Also write the cited papers here.")
    option(
        "--only",
        action="append",
        choices=get_args(Only),
        default=[],
        help="What a person accepted, or what is new to HPO. Give it twice for both at once.",
    )
    option("--require-quote", action="store_true", help="Only rows with a stored sentence.")
    option("--no-quotes", action="store_true", help="Leave out the papers' text.")
    option(
        "--limit", type=between(int, 1, 100_000), help="Findings for each disease. Default: all."
    )
    add_arguments(parser, Filters, ())


def _export(settings: Settings, options: Options) -> int:
    output, format = options.output, _format(options)
    given = {name: getattr(options, name) for name in Filters.model_fields}
    filters = TOOL.parse({"disease": "any", **given})
    sources = [_content(item) for item in options.lists]
    targets = [path.resolve() for path in (output, options.ris) if path]
    read = {
        Path(item).resolve()
        for item, s in zip(options.lists, sources, strict=True)
        if s is not None
    }
    if len(set(targets) - read) < len(targets):
        raise SymptomineError("The output, the RIS file and the list must be different files.")
    with working(settings) as (library, progress), ExitStack() as stack:
        names = [
            name
            for item, content in zip(options.lists, sources, strict=True)
            for name in (
                [item.strip()] if content is None else read_list(content, library.vocabulary)
            )
        ]
        listed = resolve(library, names)
        if all(item.problem for item in listed):
            raise SymptomineError(
                " ".join(["No disease is known.", *(i.message for i in listed[:3])])
            )
        file = stack.enter_context(output_file(output, format)) if output else sys.stdout.buffer
        ris = stack.enter_context(replacing(options.ris)) if options.ris else None
        selection = Selection(
            filters.scope_with_packs, filters.include_subtypes, options.limit, options.require_quote
        )
        quotes = not options.no_quotes
        done = export(library, listed, selection, format, file, ris, quotes, progress, options.only)
        if format == "hpoa":
            for note in on_unused_packs(library, selection.scope, None, "phenotype.hpoa"):
                warn(note)
    if options.json and output:
        print(json.dumps(asdict(done), indent=2))
    for line in _report(done, options.only):
        warn(line)
    return 0


def _format(options: Options) -> Format:
    unnamed: Format = "jsonl" if options.json else "csv"
    format: Format = options.format or (format_of(options.output) if options.output else unnamed)
    if format == "xlsx" and not options.output:
        raise SymptomineError("A workbook needs --output.")
    return format


def _content(item: str) -> bytes | None:
    """None if it is a disease's name."""
    if item == "-":
        return sys.stdin.buffer.read(MAX_BYTES + 1)
    if not (_A_FILE.fullmatch(item) or os.path.isfile(item)):  # noqa: PTH113 - a name can be too long for Path
        return None
    try:
        with Path(item).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SymptomineError(f"{item} cannot be read: {error.strerror}.") from error


def _report(done: Exported, only: list[Only]) -> Iterator[str]:
    yield from (*done.unknown.values(), *done.ambiguous.values(), *done.duplicate.values())
    yield from done.obsolete.values()
    if done.no_findings:
        kind = " and ".join(dict.fromkeys(only)) or "clear"
        yield f"No {kind} finding in this index for: {'; '.join(done.no_findings)}."
    if done.left_out:
        yield f"Left out for want of an HPO term or a PMID: {count(done.left_out, 'finding')}."
    yield (
        f"{count(done.rows, 'row')} for {count(done.diseases, 'disease')}, citing "
        f"{count(done.cited, 'document')}. {len(done.unknown):,} unknown, "
        f"{len(done.ambiguous):,} ambiguous."
    )
