"""The `symptomine` command."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from symptomine.errors import SymptomineError
from symptomine.settings import load_settings
from symptomine_server.cli import (
    differential,
    documents,
    exporting,
    models,
    packs,
    reviews,
    services,
    serving,
    tools,
    vocabulary,
)
from symptomine_server.cli.command import Options, Run
from symptomine_server.terminal import warn

_INTERRUPTED = 130


def build_parser() -> argparse.ArgumentParser:
    # With no defaults, these work before or after the command without one hiding the other.
    common = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    common.add_argument(
        "--index", metavar="FOLDER|URL", help="Default: SYMPTOMINE_INDEX, or your data folder."
    )
    common.add_argument("--json", action="store_true", help="Print the structured result.")
    parser = argparse.ArgumentParser(
        "symptomine",
        description="A disease's symptoms, with the sentences that say so.",
        parents=[common],
    )
    parser.add_argument("--version", action="version", version=version("symptomine"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str, run: Run) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, parents=[common])
        command.set_defaults(run=run)
        return command

    for module in (
        tools,
        differential,
        services,
        documents,
        packs,
        reviews,
        exporting,
        vocabulary,
        models,
        serving,
    ):
        module.add_commands(add)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(argv, Options(index=None, json=False))
    gc.set_threshold(100_000)  # rows come by the thousand, and have no cycles to collect
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = options.run(load_settings(options.index), options)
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
