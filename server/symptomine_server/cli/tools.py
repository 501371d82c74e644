"""The tools as commands. Their options come from their declared arguments."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

from symptomine.errors import SymptomineError
from symptomine.jobs import Job
from symptomine.opening import open_library
from symptomine.queries.add_literature import disease_named
from symptomine.queries.catalogue import TOOLS
from symptomine.queries.choices import as_choice
from symptomine.queries.find_symptoms import FindSymptoms
from symptomine.queries.tool import Arguments
from symptomine.settings import Settings
from symptomine.vocabulary.resolution import resolve_disease
from symptomine_server.cli import tables
from symptomine_server.cli.command import Add, Options, summary
from symptomine_server.schemas import input_schema
from symptomine_server.terminal import showing_progress, warn

# command: (tool, its positional arguments)
_COMMANDS = {
    "find": ("find_symptoms", ("disease",)),
    "explain": ("explain_association", ("disease", "symptom")),
    "versus": ("compare_diseases", ("first", "second")),
    "compare": ("compare_with_curated", ("disease",)),
    "conditions": ("find_conditions", ("disease",)),
    "search": ("search_evidence", ("query",)),
    "patterns": ("mine_patterns", ()),
    "status": ("corpus_status", ()),
}


def add_commands(add: Add) -> None:
    for name, (tool, positional) in _COMMANDS.items():
        parser = add(name, TOOLS[tool].title, partial(_show, tool))
        add_arguments(parser, TOOLS[tool].arguments, positional)
        if name == "find":
            parser.add_argument(
                "--fetch", action="store_true", help="First get papers from PubMed."
            )
        if name == "compare":
            parser.add_argument("--hpoa", type=Path, metavar="FILE", help="A newer phenotype.hpoa.")
    call = add("call", "Call any tool with JSON arguments, and print JSON", _call_with_json)
    call.add_argument("tool", choices=TOOLS, metavar="TOOL", help=", ".join(TOOLS))
    call.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="Or - for stdin.")


def add_arguments(
    parser: argparse.ArgumentParser, model: type[Arguments], positional: tuple[str, ...]
) -> None:
    for name, field in input_schema(model)["properties"].items():
        help = field.get("description", "").replace("%", "%%")
        flag = "--" + name.replace("_", "-")
        if "default" in field:
            help += f" Default: {field['default']}."
        if name in positional:
            # A lone positional takes all the words, so that a name needs no quotation marks.
            count = None if len(positional) > 1 else "*" if name in ("query", "symptoms") else "+"
            parser.add_argument(name, nargs=count, help=help)
        elif field["type"] == "boolean":
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=help)
        elif field["type"] == "array":
            parser.add_argument(flag, nargs="+", action="extend", help=help)
        else:
            meant = partial(as_choice, model.model_fields[name].annotation)
            parser.add_argument(flag, type=meant, choices=field.get("enum"), help=help)


def given_for(tool: str, options: Options) -> dict[str, Any]:
    return {
        name: " ".join(value) if name in ("query", "disease") and isinstance(value, list) else value
        for name, value in vars(options).items()
        if name in TOOLS[tool].arguments.model_fields
    }


def _show(tool: str, settings: Settings, options: Options) -> int:
    given = given_for(tool, options)
    if getattr(options, "hpoa", None):
        settings = settings.model_copy(update={"hpoa": options.hpoa})
    if getattr(options, "fetch", False):
        _fetch_first(settings, TOOLS[tool].parse(given))
    result = call_tool(settings, tool, given)
    print(json.dumps(result.as_json(), indent=2)) if options.json else tables.show(result)
    return 0


def _fetch_first(settings: Settings, asked: FindSymptoms) -> None:
    with showing_progress() as progress:
        vocabulary = open_library(settings, progress).vocabulary
    # A misspelt name must not fetch whatever PubMed makes of it.
    disease = resolve_disease(vocabulary, asked.disease)
    # The name is searched for as it was typed, unless it would be taken for PubMed's syntax.
    query = asked.disease if disease_named(vocabulary, asked.disease) else disease.id
    years = {"from_year": asked.from_year, "to_year": asked.to_year}
    added = call_tool(settings, "add_literature", {"query": query, **years})
    for line in (summary(added), *added.notes):
        warn(line)


def _call_with_json(settings: Settings, options: Options) -> int:
    text = options.arguments
    try:
        given = json.loads(sys.stdin.buffer.read() if text == "-" else text)
    except (ValueError, RecursionError) as error:
        raise SymptomineError(f"The arguments are not JSON: {error}.") from error
    if not isinstance(given, dict):
        raise SymptomineError('The arguments must be a JSON object, like {"disease": "asthma"}.')
    print(json.dumps(call_tool(settings, options.tool, given).as_json(), indent=2))
    return 0


def call_tool(settings: Settings, name: str, given: dict[str, Any]) -> Any:
    tool = TOOLS[name]
    arguments = tool.parse(given)
    with showing_progress() as progress:
        library = open_library(settings, progress, may_spawn=True)
        return tool.run(library, arguments, Job(progress))
