"""Many HTTP clients ask for a minute while papers are ingested. No answer may fail or be torn.

Each made-up paper gives one disease the same two findings, so an answer from one state of the index
has the same count for the disease and for both of them.
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio
import numpy as np
import psutil
from mcp import Client

from evals.client import listening
from evals.latency import DISEASES

_MARKER = "Kuru"
_MARKED = {"title": "A report", "abstract": f"{_MARKER} is characterized by hiccup and alopecia."}
_YEAR = 2199


def _records(corpus: Path) -> Iterator[dict[str, object]]:
    """The corpus under new ids, with a marked paper after every tenth."""
    number = 3_000_000_000
    for file in sorted(corpus.glob("*.jsonl.gz")):
        with gzip.open(file) as lines:
            for line in lines:
                yield json.loads(line) | {"pmid": (number := number + 1)}
                if not number % 10:
                    yield _MARKED | {"pmid": number + 1_000_000_000, "year": _YEAR}


async def _ask(url: str, clients: int, seconds: float) -> None:
    end, times, faults, counts = time.monotonic() + seconds, list[float](), list[str](), set[int]()

    async def ask(number: int) -> None:
        async with Client(url, mode="legacy" if number % 2 else "2026-07-28") as client:
            for name in cycle([DISEASES[number % len(DISEASES)], _MARKER]):
                if (start := time.monotonic()) > end:
                    return
                arguments = {"disease": name, "from_year": _YEAR if name == _MARKER else None}
                reply = await client.call_tool("find_symptoms", arguments)
                times.append(time.monotonic() - start)
                if reply.is_error:
                    faults.append(str(reply.content))
                elif name == _MARKER:
                    counts.add(papers := reply.structured_content["papers"])
                    each = [symptom["papers"] for symptom in reply.structured_content["symptoms"]]
                    if each != [papers] * 2 * bool(papers):
                        faults.append(f"torn: {papers} papers, but {each}")

    async with anyio.create_task_group() as tasks:
        for number in range(clients):
            tasks.start_soon(ask, number)
    median, high = np.percentile(times, [50, 95])
    print(
        f"{len(times)} calls by {clients} clients saw {len(counts)} states of the index: "
        f"{len(faults)} failed or torn; median {median:.2f} s, 95th percentile {high:.2f} s",
        *faults[:5],
        sep="\n",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("index", type=Path, help="An index of the corpus. A copy is written to.")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        index, papers = shutil.copytree(options.index, folder / "index"), folder / "papers.jsonl"
        with papers.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in _records(options.corpus))
        command = [sys.executable, "-m", "symptomine_server", "ingest", papers, "--index", index]
        with (
            listening(folder / "log", "serve", "--http", "--index", index) as server,
            subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as ingest,
        ):
            anyio.run(_ask, server.url, options.clients, options.seconds)
            print(f"the ingest was {'still running' if ingest.poll() is None else 'over too soon'}")
            memory = psutil.Process(server.process.pid).memory_info().rss
            print(f"the server's memory: {memory / 1e6:.0f} MB")
            ingest.kill()


if __name__ == "__main__":
    main()
