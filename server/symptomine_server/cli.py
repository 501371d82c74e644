"""The `symptomine` command. A tool's options come from its declared arguments."""

import argparse
import io
import json
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, get_args

from symptomine.errors import SymptomineError
from symptomine.index.ingest import ingest
from symptomine.index.rows import Outcome
from symptomine.library import open_library, storage_errors
from symptomine.literature.files import list_files, read_records
from symptomine.queries.catalogue import TOOLS
from symptomine.settings import Settings, load_settings
from symptomine_server import tables
from symptomine_server.schemas import input_schema
from symptomine_server.terminal import showing_progress, warn

# command: (tool, its positional arguments)
_TOOL_COMMANDS = {
    "find": ("find_symptoms", ("disease",)),
    "explain": ("explain_association", ("disease", "symptom")),
    "search": ("search_evidence", ("query",)),
    "status": ("corpus_status", ()),
}
_INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    # With no defaults, these work before or after the command without one hiding the other.
    common = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    common.add_argument(
        "--index", metavar="FOLDER", help="Default: SYMPTOMINE_INDEX, or your data folder."
    )
    common.add_argument("--json", action="store_true", help="Print the structured result.")
    parser = argparse.ArgumentParser(
        "symptomine",
        description="A disease's symptoms, with the sentences that say so.",
        parents=[common],
    )
    parser.add_argument("--version", action="version", version=version("symptomine"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[common])

    for name, (tool, positional) in _TOOL_COMMANDS.items():
        _add_arguments(add(name, TOOLS[tool].title), tool, positional)
    call = add("call", "Call any tool with JSON arguments, and print JSON")
    call.add_argument("tool", choices=TOOLS, metavar="TOOL", help=", ".join(TOOLS))
    call.add_argument("arguments", nargs="?", default="{}", metavar="JSON", help="Or - for stdin.")
    loading = add("ingest", "Index JSON Lines or PubMed XML files, plain or gzipped")
    loading.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="Files or folders.")
    add("serve", "Run the MCP server over stdio")
    return parser


def _add_arguments(parser: argparse.ArgumentParser, tool: str, positional: tuple[str, ...]) -> None:
    for name, field in input_schema(TOOLS[tool].arguments)["properties"].items():
        help = field.get("description", "").replace("%", "%%")
        flag = "--" + name.replace("_", "-")
        if "default" in field:
            help += f" Default: {field['default']}."
        if name in positional:
            # A lone positional takes all the words, so that a name needs no quotation marks.
            count = None if len(positional) > 1 else "*" if name == "query" else "+"
            parser.add_argument(name, nargs=count, help=help)
        elif field["type"] == "boolean":
            parser.add_argument(flag, action=argparse.BooleanOptionalAction, help=help)
        else:
            parser.add_argument(flag, choices=field.get("enum"), help=help)


def main(argv: Sequence[str] | None = None) -> int:
    options = vars(build_parser().parse_args(argv))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = _run(options.pop("command"), options)
        sys.stdout.flush()
        return status
    except SymptomineError as error:
        warn(f"symptomine: {error}")
    except KeyboardInterrupt:
        warn("symptomine: interrupted. What was stored is kept.")
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("SYMPTOMINE_DEBUG"):
            raise
        warn(f"symptomine: unexpected fault: {error!r}. SYMPTOMINE_DEBUG=1 shows where.")
    return 1


def _run(command: str, options: dict[str, Any]) -> int:
    settings, as_json = load_settings(options.pop("index", None)), options.pop("json", False)
    if command == "serve":
        # The SDK takes a second to import, which no other command should pay.
        from symptomine_server.mcp_server import serve

        serve(settings)
    elif command == "ingest":
        return _ingest(settings, options["paths"], as_json)
    elif command == "call":
        _print_json(_call(settings, options["tool"], _parse_json(options["arguments"])).as_json())
    else:
        given = {name: " ".join(v) if isinstance(v, list) else v for name, v in options.items()}
        result = _call(settings, _TOOL_COMMANDS[command][0], given)
        _print_json(result.as_json()) if as_json else tables.show(result)
    return 0


def _call(settings: Settings, name: str, given: dict[str, Any]) -> Any:
    tool = TOOLS[name]
    arguments = tool.parse(given)
    with showing_progress() as progress:
        return tool.run(open_library(settings, progress), arguments)


def _parse_json(text: str) -> dict[str, Any]:
    try:
        given = json.loads(sys.stdin.buffer.read() if text == "-" else text)
    except (ValueError, RecursionError) as error:
        raise SymptomineError(f"The arguments are not JSON: {error}.") from error
    if not isinstance(given, dict):
        raise SymptomineError('The arguments must be a JSON object, like {"disease": "asthma"}.')
    return given


def _print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def _interrupt_once(number: int, frame: object) -> None:
    """A second Ctrl-C would break off the workers' shutdown, and the exit would wait for ever."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _ingest(settings: Settings, paths: list[Path], as_json: bool) -> int:
    signal.signal(signal.SIGINT, _interrupt_once)
    files = list_files(paths)
    if not files:
        raise SymptomineError("The folder holds no files.")
    with showing_progress() as progress, storage_errors():
        library = open_library(settings, progress)
        report = ingest(library.index, library.vocabulary, read_records(files), progress, warn)
    counts = {outcome: report.outcomes[outcome] for outcome in get_args(Outcome)}
    counts["broken"] = report.broken
    if as_json:
        _print_json(counts)
    else:
        print(", ".join(f"{number:,} {outcome}" for outcome, number in counts.items()))
    if counts["skipped"]:
        warn("Skipped: records that PubMed has deleted, or that lack an abstract already stored.")
    return 1 if report.broken else 0
