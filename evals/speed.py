"""Time a first run, an ingest and the answers after it, in a fresh cache and a fresh index."""

import argparse
import os
import statistics
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio
import psutil

from evals.client import call, connect

_DISEASES = (
    "asthma",
    "Marfan syndrome",
    "Pompe disease",
    "migraine",
    "diabetes",
    "sickle cell disease",
)


def _run(*arguments: str) -> tuple[float, float]:
    """Seconds, and the peak of all the command's processes' memory together, in MB."""
    command = [sys.executable, "-m", "symptomine_server", *arguments]
    start, peak = time.perf_counter(), [0]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def watch() -> None:
        with suppress(psutil.Error):
            while True:
                family = (process, *process.children(recursive=True))
                peak.append(sum(member.memory_info().rss for member in family))
                time.sleep(0.5)

    threading.Thread(target=watch, daemon=True).start()
    if process.wait():
        raise SystemExit(f"symptomine {' '.join(arguments)} failed")
    return time.perf_counter() - start, max(peak) / 1e6


async def _first_run() -> None:
    start = time.perf_counter()
    async with connect(None) as client:
        await client.list_tools()
        print(f"first run, tools listed: {time.perf_counter() - start:.1f} s")
        await call(client, "find_symptoms", disease="asthma")
        print(f"first run, first answer: {time.perf_counter() - start:.1f} s")


async def _warm_calls() -> None:
    async with connect(None) as client:
        for disease in (*_DISEASES, "cancer"):
            seconds = []
            for _ in range(6):
                start = time.perf_counter()
                await call(client, "find_symptoms", disease=disease)
                seconds.append(time.perf_counter() - start)
            print(
                f"find_symptoms over MCP, {disease}: {1000 * statistics.median(seconds[1:]):.0f} ms"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--keep", type=Path, help="A new folder to leave the index in.")
    arguments = parser.parse_args()
    corpus = arguments.corpus
    with TemporaryDirectory() as folder:
        index = arguments.keep or Path(folder) / "index"
        os.environ |= {"SYMPTOMINE_INDEX": str(index), "SYMPTOMINE_CACHE": f"{folder}/cache"}
        anyio.run(_first_run)
        for name in ("ingest", "ingest again"):
            print("{}: {:.0f} s, {:.0f} MB".format(name, *_run("ingest", corpus)))
        print(f"index on disk: {sum(file.stat().st_size for file in index.iterdir()) / 1e6:.0f} MB")
        print(f"symptomine find asthma: {_run('find', 'asthma')[0]:.2f} s")
        anyio.run(_warm_calls)


if __name__ == "__main__":
    main()
