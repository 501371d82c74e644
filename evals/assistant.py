"""Play scripted assistant runs through a real MCP client. scenarios.toml explains their form."""

import argparse
import json
import re
import shutil
import statistics
import time
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import anyio
from mcp import Client, types

from evals.client import connect

SCENARIOS = Path(__file__).with_name("scenarios.toml")
# Claude Code cuts a result at 25,000 tokens. Results like ours take 3 characters or more to one.
MAX_TOKENS, MAX_SECONDS = 8000, 10.0

Json = dict[str, Any]


@dataclass
class Played:
    faults: list[str] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    quotes: int = 0


def _at(value: Any, path: str) -> Any:
    """As in "symptoms.0.name". A name that meets a list is taken from each of its items."""
    for step in path.split("."):
        if isinstance(value, list):
            value = value[int(step)] if step.isdigit() else [item.get(step) for item in value]
        else:
            value = value[step]
    return value


def _filled(value: Any, last: Json) -> Any:
    if isinstance(value, list):
        return [_filled(item, last) for item in value]
    return _at(last, value[1:]) if isinstance(value, str) and value.startswith("$") else value


def _quotes(value: Any) -> Iterator[Json]:
    if isinstance(value, dict) and "sentence" in value and "document" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _quotes(inner)


async def _is_verbatim(client: Client, quote: Json) -> bool:
    [contents] = (
        await client.read_resource(f"symptomine://documents/{quote['document']}")
    ).contents
    assert isinstance(contents, types.TextResourceContents)
    text = json.loads(contents.text)["text"]
    return bool(
        text.startswith(quote["sentence"], quote["start"])
        and quote.get("symptom_text", "") in quote["sentence"]
        and quote.get("disease_named_in", "") in text
    )


def _unmet(step: Json, result: Json, last: Json) -> Iterator[str]:
    tests: dict[str, Callable[[Any, Any], bool]] = {
        "is": lambda found, wanted: found == wanted,
        "among": lambda found, wanted: found in wanted,
        "has": lambda found, wanted: (
            wanted in (found if isinstance(found, str) else "\n".join(map(str, found)))
        ),
        "lacks": lambda found, wanted: wanted not in found,
        "at_least": lambda found, wanted: found >= wanted,
    }
    for name, holds in tests.items():
        for path, wanted in step.get(name, {}).items():
            if not holds(found := _at(result, path), wanted := _filled(wanted, last)):
                yield f"{path} {name} {wanted!r}, but it is {str(found)[:300]}"


async def play(client: Client, scenario: Json) -> Played:
    played, last = Played(), Json()
    try:
        for step in scenario["steps"]:
            arguments = {name: _filled(value, last) for name, value in step.get("with", {}).items()}
            start = time.perf_counter()
            reply = await client.call_tool(step["call"], arguments)
            played.seconds.append(time.perf_counter() - start)
            assert isinstance(reply.content[0], types.TextContent)
            played.tokens.append(len(text := reply.content[0].text) // 3)
            if "error" in step:
                if not (reply.is_error and (found := re.search(step["error"], text))):
                    played.faults.append(
                        f"{step['call']}: no error like {step['error']!r}: {text[:300]}"
                    )
                    break
                last = {"hint": found[found.lastindex or 0]}
            elif reply.is_error:
                played.faults.append(f"{step['call']}: {text}")
                break
            else:
                played.faults += _unmet(step, reply.structured_content, last)
                last = reply.structured_content
                for quote in _quotes(last):
                    played.quotes += 1
                    if not await _is_verbatim(client, quote):
                        played.faults.append(f"not verbatim: {quote}")
    except (KeyError, IndexError, TypeError) as error:
        played.faults.append(f"{step['call']}: a result lacks {error!r}")
    if max(played.tokens) > MAX_TOKENS or max(played.seconds) > MAX_SECONDS:
        played.faults.append(f"{max(played.tokens)} tokens, {max(played.seconds):.1f} s")
    return played


async def _play_all(index: Path) -> int:
    scenarios, runs = tomllib.loads(SCENARIOS.read_text("utf-8")), []
    # A copy, because some of them propose reviews.
    with TemporaryDirectory() as folder:
        async with connect(str(shutil.copytree(index, Path(folder) / "index"))) as client:
            await client.call_tool("corpus_status")
            for name, scenario in scenarios.items():
                runs.append(played := await play(client, scenario))
                print("FAILED" if played.faults else "ok    ", name, *played.faults, sep="  ")
    tokens, seconds = [n for r in runs for n in r.tokens], [s for r in runs for s in r.seconds]
    failed = sum(bool(run.faults) for run in runs)
    print(
        f"{len(runs) - failed} of {len(runs)} scenarios pass: {len(tokens)} calls, "
        f"{sum(run.quotes for run in runs)} quotes checked. A result has about "
        f"{statistics.median(tokens):.0f} tokens, at most {max(tokens)}, and takes "
        f"{1000 * statistics.median(seconds):.0f} ms, at most {1000 * max(seconds):.0f}."
    )
    return failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("index", type=Path, help="The folder of an index of the corpus.")
    raise SystemExit(bool(anyio.run(_play_all, parser.parse_args().index)))
