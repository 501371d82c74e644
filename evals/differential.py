"""How often four random curated findings bring their disease into find_diseases' top ten."""

import argparse
import random
import statistics
import time
from pathlib import Path

import anyio

from evals.client import call, connect
from evals.gold import read_set


async def _measure(gold: Path, index: str | None, draws: int) -> None:
    lots, seconds = random.Random(0), []
    # The ranking's constants were set on the first half.
    hits: tuple[list[bool], list[bool]] = [], []
    async with connect(index) as client:
        found = await call(client, "find_diseases", symptoms=["syncope", "chest pain", "dyspnea"])
        print("syncope, chest pain and dyspnea:", "; ".join(d["name"] for d in found["diseases"]))
        for number, item in enumerate(read_set(gold, "rare")):
            for _ in range(draws):
                drawn = lots.sample(item["symptoms"], min(4, len(item["symptoms"])))
                names, start = [symptom["name"] for symptom in drawn], time.perf_counter()
                found = await call(client, "find_diseases", symptoms=names, source="literature")
                seconds.append(time.perf_counter() - start)
                hits[number % 2].append(
                    item["disease"] in [d["id"] for d in found.get("diseases", ())]
                )
    for name, half in (("all", hits[0] + hits[1]), ("tuned on", hits[0]), ("held out", hits[1])):
        print(f"in the top ten, {name}: {statistics.mean(half):.1%} of {len(half)}")
    print(f"a call takes {statistics.median(seconds):.3f} s, and at most {max(seconds):.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--index")
    parser.add_argument("--draws", type=int, default=3, help="For each disease.")
    options = parser.parse_args()
    anyio.run(_measure, options.gold, options.index, options.draws)
